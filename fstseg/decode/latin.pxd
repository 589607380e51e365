from libc.stdint cimport int32_t, uint32_t, uint64_t

from fstseg.decode.structs cimport Text, Vector
from fstseg.model.layout cimport Index


cdef enum:
    LONGEST_STRETCH = 15
    MEMO_BITS = 13          # The memo has 2 to this power slots.

cdef struct Stretch:
    uint64_t high, low      # Its bytes, and one more for whether a space follows.
    int32_t size            # 0 where the text has no stretch.
    uint32_t cuts           # In the memo: bit k is set if a token ends after k characters.

cdef class Memo:
    cdef Vector slots       # Of Stretch. Empty until there is something to keep.

    cdef uint32_t recall(self, Stretch stretch) noexcept nogil
    cdef int keep(self, Stretch stretch) except -1 nogil


cdef Index plain_token_end(const Text* text, Index start) noexcept nogil
cdef Stretch stretch_at(const Text* text, Index start) noexcept nogil
