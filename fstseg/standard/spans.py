# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""What rules may ask of any span, on the path or not: which classes take it, and its parts."""

import cython
from cython.cimports.fstseg.decode.structs import CLOSED
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import CUT_MARK, PART_MARK, UNKNOWN_KIND, Index, bit
from cython.cimports.fstseg.model.lookup import likely_machine
from cython.cimports.fstseg.model.parser import Marks, parse
from cython.cimports.fstseg.standard.spans import Segment
from cython.cimports.libc.stdint import uint64_t


def in_class(window: Window, word: Segment, kind: Index) -> cython.bint:
    symbols, size = window.symbols + word.start, word.end - word.start
    return kind > UNKNOWN_KIND and likely_machine(window.tables, symbols, size, kind) >= 0


def parts_of(window: Window, word: Segment) -> uint64_t:
    """A bit for the end of each part that the word's class marks, or 0 if it has no parts."""
    symbols, size = window.symbols + word.start, word.end - word.start
    machine = likely_machine(window.tables, symbols, size, word.kind)
    marks = cython.declare(Marks)
    if machine < 0 or not parse(window.tables, machine, symbols, size, cython.address(marks)):
        return 0
    cuts: uint64_t = 0
    for i in range(1, size):
        if marks.before[i] & (PART_MARK | CUT_MARK) and window.gates[word.start + i] != CLOSED:
            cuts |= bit(i)
    return cuts | bit(size) if cuts else 0
