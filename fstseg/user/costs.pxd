from fstseg.decode.worker cimport Worker
from fstseg.user.trie cimport Trie


cdef int find_holders(Worker worker) except -1 nogil
cdef bint weigh_occurrences(Worker worker, Trie trie) except -1 nogil
