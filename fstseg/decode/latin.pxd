from libc.stdint cimport uint8_t, uint64_t

from fstseg.decode.structs cimport Text, Vector
from fstseg.model.layout cimport Index


cdef enum:
    KEY_CELLS = 16          # A cell is eight bytes.
    LONGEST_STRETCH = 8 * KEY_CELLS - 1
    MEMO_BITS = 14          # The memo has 2 to this power slots,
    MEMO_CELLS = 1 << 16    # and starts afresh at so many cells, which is all that a slot can name.

cdef struct Stretch:
    Index size              # -1 where the text has no stretch.
    bint is_plain
    Index slot
    uint64_t key[KEY_CELLS] # Its bytes and the whitespace after it, which a condition may see.

cdef class Memo:
    cdef Vector slots       # Of uint16_t: where in `records` the slot's stretch is.
    cdef Vector records     # Of cells: a key; then in bytes, the number of tokens and their ends.

    cdef Index cut(self, const Text* text, Index start, Index* ends, Index enough) noexcept nogil
    cdef uint8_t* add(self, const Stretch* stretch) except NULL nogil


cdef void read_stretch(const Text* text, Index start, Stretch* stretch) noexcept nogil
