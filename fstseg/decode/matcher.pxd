from libc.stdint cimport uint64_t

from fstseg.decode.window cimport Window
from fstseg.decode.structs cimport Vector
from fstseg.model.layout cimport Index, Pair


cdef class Matcher:
    cdef Window window
    cdef bint splits_runs       # Whether to find words that start inside a run, too.
    cdef const Pair** pairs     # The pair that starts at each cluster, from -1.
    cdef Vector matches         # Of Match: listed words and sure matches before guesses.
    cdef Index rounds           # That the walks have made.
    cdef Vector pair_store, starts, root_flags, word_walks, class_walks

    cdef int match(self, const uint64_t* enabled) except -1 nogil
    cdef int launch(self, const uint64_t* enabled) except -1 nogil
    cdef int advance(self, Index rounds) except -1 nogil
