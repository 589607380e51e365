from libc.stdint cimport int32_t, uint8_t

from fstseg.decode.worker cimport Worker
from fstseg.user.trie cimport Node, Trie


cdef struct Occurrence:     # Of an entry in a window. A worker has them by start, then by end.
    int32_t start, end
    Node node               # Where the entry ends in the trie.
    uint8_t role, level     # As its `Branch` has them.
    uint8_t obstacle        # Why it cannot win here, once that is known.

cdef enum:  # Obstacles.
    NO_OBSTACLE, IMPOSED_WALL, CLOSED_GATE, LISTED_WORD, AMOUNT

cdef int find_holders(Worker worker) except -1 nogil
cdef bint weigh_occurrences(Worker worker, Trie trie) except -1 nogil
