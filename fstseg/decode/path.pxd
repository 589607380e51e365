from libc.stdint cimport int32_t, uint32_t

from fstseg.decode.structs cimport Vector, reserve
from fstseg.decode.window cimport Window
from fstseg.model.layout cimport Index


cdef struct Word:
    int32_t start, end      # In clusters of the path's window.
    uint32_t label          # Where the word came from.

cdef class Path:
    cdef Window window
    cdef Word* words        # They cover the window, in order.
    cdef Index size
    cdef Vector store

    cdef int append(self, Path other) except -1 nogil


cdef inline Word* reserve_words(Path path, Index count) except NULL nogil:
    """The path's words, with room for `count` in all."""
    path.words = <Word*> reserve(&path.store, count, sizeof(Word))
    return path.words
