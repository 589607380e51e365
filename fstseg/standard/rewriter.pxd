from fstseg.decode.path cimport Path
from fstseg.decode.structs cimport Vector
from fstseg.decode.window cimport Window
from fstseg.model.layout cimport Index
from fstseg.standard.rulebook cimport Change, Rulebook
from fstseg.standard.spans cimport Segment


cdef class Rewriter:
    cdef readonly Rulebook book

    cdef int rewrite(self, Path path, Vector* scratch) except -1 nogil
    cdef int on_change(
        self, Window window, Index rule, Change change, const Segment* starting
    ) except -1 nogil
