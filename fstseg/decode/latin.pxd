from libc.stdint cimport uint8_t, uint64_t

from fstseg.decode.structs cimport Text, Vector
from fstseg.model.layout cimport Index


cdef enum:
    KEY_WORDS = 16
    LONGEST_STRETCH = 8 * KEY_WORDS - 1
    MEMO_BITS = 14          # The memo has 2 to this power slots,
    MEMO_WORDS = 1 << 16    # and starts afresh when its records fill so many words.

cdef struct Stretch:
    Index size              # -1 where the text has no stretch.
    bint is_plain
    Index slot
    uint64_t key[KEY_WORDS] # Its bytes and the whitespace after it, which a condition may see.

cdef class Memo:
    cdef Vector slots       # Of uint16_t: where in `records` the slot's stretch is.
    cdef Vector records     # Of uint64_t: a key; then in bytes, the number of tokens and their ends.

    cdef Index cut(self, const Text* text, Index start, Index* ends, Index enough) noexcept nogil
    cdef uint8_t* add(self, const Stretch* stretch) except NULL nogil


cdef void read_stretch(const Text* text, Index start, Stretch* stretch) noexcept nogil
