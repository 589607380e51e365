cimport cython

from fstseg.decode.arcs cimport Arc


@cython.final
cdef class Scratch:
    cdef void** newest      # A block. Each opens with the address of the one before.

    cdef void* reserve(self, Py_ssize_t size) except NULL
    cdef double* doubles(self, Py_ssize_t count, double value) except NULL
    cdef int* integers(self, Py_ssize_t count, int value) except NULL


@cython.final
cdef class Graph:
    cdef Scratch memory
    cdef Arc* arcs
    cdef int* first
    cdef double* posteriors
    cdef readonly int size, final

    cdef Graph finish(self)
    cdef Graph select(self, int* keep)
