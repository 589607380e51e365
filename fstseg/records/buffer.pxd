cimport cython
from libc.string cimport memcpy

from fstseg.decode.structs cimport Vector, reserve
from fstseg.model.layout cimport Index


@cython.final
cdef class Buffer:
    cdef Vector store

    cdef bytes take(self)


cdef inline char* extend(Buffer buffer, Index size) except NULL:
    """So many new bytes at the end, to be filled in."""
    cdef char* end = <char*> reserve(&buffer.store, buffer.store.size + size, 1) + buffer.store.size
    buffer.store.size += size
    return end

cdef inline int add(Buffer buffer, bytes data) except -1:
    memcpy(extend(buffer, len(data)), <const char*> data, len(data))
    return 0

cdef inline int add_number(Buffer buffer, size_t number) except -1:
    cdef size_t size = 1, rest = number
    while rest >= 10:
        rest, size = rest // 10, size + 1
    cdef char* digits = extend(buffer, size)
    while size:
        size -= 1
        digits[size], number = c"0" + number % 10, number // 10
    return 0
