# The records and the growing array that the steps of the search share.

from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free, realloc

from fstseg.model.layout cimport BAND, Index

cdef enum:  # Gates: what may happen before a cluster.
    FREE        # A boundary may fall here.
    CLOSED      # None may.
    WALL        # One must.

cdef struct Text:           # The code points of a `str`, readable without the GIL.
    const void* data
    int width
    Index length

cdef struct Match:          # A word that the lexicon or a class offers for a span of clusters.
    int32_t start, end
    uint32_t label
    int32_t cost            # In the lexicon, or in the class's automaton.

cdef struct Weights:        # Of the open word, or of one machine.
    int32_t lengths[BAND]   # A cost for each length from 1.
    int32_t slope           # For each cluster past BAND.
    int32_t scale           # On the automaton's own cost, in 256ths.

cdef struct Vector:         # A growing array. It starts as zeros; its owner calls `release`.
    void* data
    Index size, capacity


cdef inline void* reserve(Vector* vector, Index count, size_t size) except NULL nogil:
    """The data, with room for `count` items of `size` bytes. It may have moved."""
    cdef void* data
    if count >= vector.capacity:
        data = realloc(vector.data, (count + count // 2 + 64) * size)
        if data == NULL:
            with gil:
                raise MemoryError
        vector.data, vector.capacity = data, count + count // 2 + 64
    return vector.data

cdef inline void* push(Vector* vector, size_t size) except NULL nogil:
    """A new last item, to be filled in."""
    cdef char* data = <char*> reserve(vector, vector.size + 1, size)
    vector.size += 1
    return data + (vector.size - 1) * size

cdef inline Match* reserve_matches(Vector* matches, Index more) except NULL nogil:
    return <Match*> reserve(matches, matches.size + more, sizeof(Match))

cdef inline int push_match(
    Vector* matches, Index start, Index end, uint32_t label, int32_t cost
) except -1 nogil:
    (<Match*> push(matches, sizeof(Match)))[0] = Match(start, end, label, cost)
    return 0

cdef inline void release(Vector* vector) noexcept nogil:
    free(vector.data)
    vector[0] = Vector(NULL, 0, 0)


cdef extern from "Python.h":
    uint32_t PyUnicode_READ(int width, const void* data, Index index) nogil
    bint Py_UNICODE_ISSPACE(uint32_t code) nogil
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)

cdef inline Text text_of(str text) noexcept:
    return Text(PyUnicode_DATA(text), PyUnicode_KIND(text), len(text))

cdef inline uint32_t code_at(const Text* text, Index offset) noexcept nogil:
    return PyUnicode_READ(text.width, text.data, offset)
