from libc.stdint cimport uint8_t, uint64_t

from fstseg.decode.structs cimport Text
from fstseg.model.layout cimport Index


cdef enum:
    LONGEST_STRETCH = 31
    MEMO_BITS = 13          # The memo has 2 to this power slots.

cdef struct Stretch:
    uint64_t key[4]         # Its bytes and the whitespace after it, which a condition may see.
    Index size              # -1 where the text has no stretch.
    bint is_plain

cdef struct Slot:           # A cache line.
    uint64_t key[4]
    uint8_t ends[LONGEST_STRETCH]   # Of the stretch's tokens.
    uint8_t count

cdef class Memo:
    cdef Slot* slots        # NULL until there is something to keep.

    cdef Index cut(self, const Text* text, Index start, Index* ends, Index enough) noexcept nogil
    cdef Slot* slot_for(self, const Stretch* stretch) except NULL nogil


cdef Stretch stretch_at(const Text* text, Index start) noexcept nogil
