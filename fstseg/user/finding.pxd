from fstseg.decode.structs cimport Text
from fstseg.decode.worker cimport Worker
from fstseg.model.layout cimport Index
from fstseg.model.tables cimport Tables
from fstseg.user.trie cimport Trie


cdef enum:
    ONE = 1                 # These two are bits in a set of lengths.
    TWO = 2
    PADDING = 4             # Codes that may be read past a window's end.

cdef Index untouched_end(Trie trie, Tables tables, const Text* text, Index start) noexcept nogil
cdef int prepare(Trie trie, Worker worker) except -1 nogil
cdef bint may_have_firm(Trie trie, Worker worker) except -1 nogil
cdef Index seek_all(Trie trie, Worker worker) except -1 nogil
cdef Index seek_changing(Trie trie, Worker worker) except -1 nogil
cdef int look_up(Trie trie, Worker worker, Index count) except -1 nogil
