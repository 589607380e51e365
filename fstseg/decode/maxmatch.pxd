from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from fstseg.decode.matcher cimport Matcher
from fstseg.decode.path cimport Path
from fstseg.decode.structs cimport Vector
from fstseg.model.layout cimport Index


cdef struct Node:           # The gap before a cluster.
    uint64_t starting       # Bit n is set if a listed word of n + 1 clusters starts here.
    uint64_t ending         # The same for the words that end here.
    int32_t end             # Of the word that the method takes from here.
    uint32_t label          # Of that word.
    int64_t to_end          # For `Fewest`: the price of the best path from here on.

cdef class MaxMatch:
    cdef int find_path(self, Matcher matcher, Path path, Vector* scratch) except -1 nogil
    cdef void choose(self, Node* nodes, Index size) noexcept nogil
