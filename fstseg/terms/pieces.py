# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The pieces of a code, an address or a handle, by their spelling alone.

In Qwen2.5-72B-Instruct they are

    runs of one script      Qwen  2.5  72  B  Instruct
    letters with a number   Qwen2.5
    fields between signs    Qwen2.5  72B  Instruct
    all before a hyphen     Qwen2.5  Qwen2.5-72B
"""

import cython
from cython.cimports.fstseg.decode.structs import code_at
from cython.cimports.fstseg.decode.window import Window, shape_at
from cython.cimports.fstseg.model.layout import DIGIT, HAN, LETTER, NUMERAL, OTHER, Index
from cython.cimports.fstseg.terms.pieces import length_bit
from cython.cimports.libc.stdint import uint64_t

SIGN = cython.declare(Index, -1)


def is_in_run(window: Window, at: Index) -> cython.bint:
    """Whether a place lies between two letters or two digits."""
    shape = shape_at(window, at)
    return shape in (LETTER, DIGIT) and shape == shape_at(window, at - 1)


def want_pieces(
    window: Window, start: Index, end: Index, wanted: cython.pointer[uint64_t]
) -> cython.void:
    run = field = start  # Where the one in hand begins.
    letters: Index = -1  # Where the run before it begins, if that is of letters.
    script = _script(window, start)
    for at in range(start + 1, end + 1):
        following = _script(window, at) if at < end else SIGN
        if following == script:
            continue
        if script == SIGN:
            field = at
        else:
            wanted[run] |= length_bit(at - run)
            if script == DIGIT and letters >= 0:
                wanted[letters] |= length_bit(at - letters)
            if following == SIGN:
                wanted[field] |= length_bit(at - field)
            if at < end and _is(window, at, ord("-")):
                wanted[start] |= length_bit(at - start)
        letters, run, script = run if script == LETTER else -1, at, following


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _script(window: Window, at: Index) -> Index:
    """A decimal point counts as a digit."""
    shape = shape_at(window, at)
    if shape in (DIGIT, LETTER, HAN, OTHER):
        return shape
    if shape == NUMERAL:
        return HAN
    is_between: cython.bint = shape_at(window, at - 1) == DIGIT == shape_at(window, at + 1)
    return DIGIT if is_between and _is(window, at, ord(".")) else SIGN


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is(window: Window, at: Index, sign: Index) -> cython.bint:
    return code_at(cython.address(window.text), window.offsets[at]) == sign
