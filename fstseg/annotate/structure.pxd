from libc.stdint cimport uint64_t

from fstseg.decode.structs cimport Text
from fstseg.decode.window cimport Window
from fstseg.model.layout cimport Index, bit


cdef struct Structure:      # Of a word or a whole match: a bit for each of its code points.
    uint64_t cuts           # A part begins here.
    uint64_t affixes

cdef struct Remembered:
    uint64_t key
    Structure structure

cdef class Structures:
    cdef tuple kinds
    cdef Window window
    cdef const unsigned char[::1] enabled   # By machine.
    cdef Remembered* remembered             # A cache, in which each key has one place.

    cdef Structure parse(self, const Text* text, Index start, Index end, Index kind) except *


# These take offsets from the start of the whole.

cdef inline uint64_t bits_between(Index start, Index end) noexcept nogil:
    return (bit(end) if end < 64 else 0) - (bit(start) if start < 64 else 0)

cdef inline bint has_parts(Structure whole, Index start, Index end) noexcept nogil:
    return whole.cuts & bits_between(start + 1, end) != 0

cdef inline Index end_of_part(Structure whole, Index start, Index end) noexcept nogil:
    start += 1
    while start < end and not whole.cuts & bits_between(start, start + 1):
        start += 1
    return start

cdef inline bint has_lemma(Structure whole, Index start, Index end) noexcept nogil:
    """The lemma is the whole without its affixes. A token that is only an affix has none."""
    return whole.affixes != 0 and ~whole.affixes & bits_between(start, end) != 0
