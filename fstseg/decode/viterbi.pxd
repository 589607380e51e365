from libc.stdint cimport int64_t

from fstseg.decode.chart cimport Chart
from fstseg.model.layout cimport Index


cdef int solve(Chart c) except -1 nogil
cdef int repair(Chart c) except -1 nogil
cdef Index choose(Chart c, Index start, int64_t limit) except -1 nogil
