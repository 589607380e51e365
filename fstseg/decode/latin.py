# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Plain tokens: those that need no search, as most of an English text does not.

No boundary falls inside a run of letters, and one falls on each side of whitespace. So a run
between two spaces is a token whatever the model, and no word's cost depends on what lies past a
space. Only its label is in doubt, and `cut` does not ask for that.
"""

import cython
from cython.cimports.fstseg.decode.structs import Text, code_at
from cython.cimports.fstseg.model.layout import LONGEST_MATCH, Index
from cython.cimports.libc.stdint import uint32_t


def plain_token_end(text: cython.pointer[cython.const[Text]], start: Index) -> Index:
    """Where a plain token ends that begins after a wall at `start`, or `start` if there is none."""
    end, limit = start, min(text.length, start + LONGEST_MATCH)
    while end < limit and cython.cast(uint32_t, (code_at(text, end) | 0x20) - ord("a")) < 26:
        end += 1
    if end == text.length or _is_lone_space(text, end):
        return end + (start == end < text.length)
    return start


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_lone_space(text: cython.pointer[cython.const[Text]], at: Index) -> cython.bint:
    """Whether a character is whitespace that no combining mark can follow."""
    code = code_at(text, at)
    if code != ord(" "):
        return code == ord("\n")
    following: uint32_t = code_at(text, at + 1) if at + 1 < text.length else 0
    return following < 0x300 or 0x4E00 <= following < 0xA000
