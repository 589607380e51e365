from fstseg.decode.window cimport Window
from fstseg.decode.matcher cimport Matcher
from fstseg.decode.structs cimport Cell, Place, Row, Vector
from fstseg.decode.settings cimport Settings
from fstseg.model.layout cimport Index


cdef class Chart:
    cdef Window window
    cdef Matcher matcher
    cdef Settings settings
    cdef Row* rows
    cdef Place* places
    cdef Cell* open_leaves
    cdef Cell* to_end       # The cost of the best path from each place to the end.
    cdef Vector longs, choices
    cdef Vector row_store, place_store, open_store, to_end_store

    cdef int fill(self) except -1 nogil
    cdef Cell* cell(self, Index start, Index end) except NULL nogil
    cdef void solve(self) noexcept nogil
    cdef Index choose(self, Index start, Cell limit) except -1 nogil
