from libc.stdint cimport int64_t

from fstseg.decode.chart cimport Chart
from fstseg.decode.path cimport Path
from fstseg.decode.structs cimport Vector


cdef class Search:
    cdef Chart chart
    cdef Vector nodes, columns

    cdef int find_path(self, Path path, bint labelled) except -1 nogil
    cdef int append_lattice(self, Vector* arcs, int64_t beam) except -1 nogil
