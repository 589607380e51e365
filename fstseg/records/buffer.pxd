cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, strlen

from fstseg.decode.structs cimport Text, Vector, reserve
from fstseg.model.layout cimport Index


cdef enum:
    ESCAPABLE = 0x3001      # Code points from here on are never escaped. None is whitespace.

@cython.final
cdef class Escapes:
    cdef uint8_t applies[ESCAPABLE]
    cdef dict replacements

@cython.final
cdef class Buffer:
    cdef Vector store

    cdef int add_text(self, const Text* text, Index start, Index end, Escapes escapes) except -1
    cdef int add_string(self, str text, Escapes escapes) except -1
    cdef bytes take(self)


cdef inline char* extend(Buffer buffer, Index size) except NULL:
    """So many new bytes at the end, to be filled in."""
    cdef char* end = <char*> reserve(&buffer.store, buffer.store.size + size, 1) + buffer.store.size
    buffer.store.size += size
    return end

cdef inline int add(Buffer buffer, const char* literal) except -1:
    memcpy(extend(buffer, strlen(literal)), literal, strlen(literal))
    return 0

cdef inline int add_bytes(Buffer buffer, bytes data) except -1:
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
