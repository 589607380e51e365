from fstseg.decode.worker cimport Worker
from fstseg.user.trie cimport Trie


cdef bint may_have_firm(Trie trie, Worker worker) except -1 nogil
cdef int find_all(Trie trie, Worker worker) except -1 nogil
cdef int find_changing(Trie trie, Worker worker) except -1 nogil
