# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Tokens that need no search, as most of an English text does not.

A boundary falls on each side of whitespace, and no word's cost depends on what lies past it. So:

- A run of letters between two spaces is a *plain token*, whatever the model.
- Any other short *stretch* of ASCII between two spaces, such as `don't` or `(e.g.`, is cut the same
  way wherever it stands. It is searched once, and a memo keeps the cuts.

Only the labels are in doubt, and `cut` does not ask for them.
"""

import cython
from cython.cimports.fstseg.decode.latin import LONGEST_STRETCH, MEMO_BITS, Stretch
from cython.cimports.fstseg.decode.structs import Text, code_at, release, reserve
from cython.cimports.fstseg.model.layout import LONGEST_MATCH, Index, scramble
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.string import memset


@cython.final
@cython.cclass
class Memo:
    """The cuts of recent stretches, under one model and one method."""

    def __dealloc__(self) -> None:
        release(cython.address(self.slots))

    def recall(self, stretch: Stretch) -> uint32_t:
        """The stretch's cuts, or 0."""
        if not (stretch.size and self.slots.size):
            return 0
        slot = _slot_of(self, stretch)
        return slot.cuts if slot.low == stretch.low and slot.high == stretch.high else 0

    def keep(self, stretch: Stretch) -> cython.int:
        if not self.slots.size:
            count, size = cython.cast(Index, 1) << MEMO_BITS, cython.sizeof(Stretch)
            memset(reserve(cython.address(self.slots), count, size), 0, count * size)
            self.slots.size = count
        _slot_of(self, stretch)[0] = stretch
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _slot_of(memo: Memo, stretch: Stretch) -> cython.pointer[Stretch]:
    number = scramble(scramble(stretch.high) ^ stretch.low) >> 64 - MEMO_BITS
    return cython.cast(cython.pointer[Stretch], memo.slots.data) + number


def stretch_at(text: cython.pointer[cython.const[Text]], start: Index) -> Stretch:
    """The stretch that begins after a wall at `start`."""
    found: Stretch = Stretch(0, 0, 0, 0)
    end, limit = start, min(text.length, start + LONGEST_STRETCH)
    while end < limit and ord(" ") < code_at(text, end) <= ord("~"):
        found.high, found.low = found.high << 8 | found.low >> 56, found.low << 8
        found.low |= code_at(text, end)
        end += 1
    if end == text.length or _is_lone_space(text, end):
        found.high, found.low = found.high << 8 | found.low >> 56, found.low << 8
        found.low |= end < text.length and code_at(text, end) == ord(" ")  # A condition may see it.
        found.size = end - start
    return found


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
