# The records and the growing array that the steps of the search share.

from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.stdlib cimport free, realloc

from fstseg.model.layout cimport BAND, Index

# A cell is a word on a span: its cost, its length and its label in one integer, from the high
# bits down. So cells add like costs, and a branch-free `min` chooses a word along with its cost.
ctypedef int64_t Cell

cdef enum:
    LENGTH_SHIFT = 24
    COST_SHIFT = 28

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

cdef struct Choice:         # A word that starts at a known place.
    Index end
    Cell cell

cdef struct Row:            # The words that start at one cluster, by length from 1.
    Cell cells[BAND]

cdef struct Long:           # A word longer than BAND.
    Choice choice
    Index sibling           # The next that starts at the same place, or -1.

cdef struct Place:          # The gap before a cluster. Costs are cells without length or label.
    Cell enter, leave       # The characters of a span cost `enter` at its start, `leave` at its end.
    Cell open_enter         # The same for the open word; `open_leaves` is the other half.
    int32_t first_long
    bint has_rival          # Whether another word from here may be within the beam of the best.
    Choice best             # How the best path from here begins.

cdef struct Weights:        # Of the open word, or of one machine.
    int32_t lengths[BAND]   # A cost for each length from 1.
    int32_t slope           # For each cluster past BAND.
    int32_t scale           # On the automaton's own cost, in 256ths.

cdef struct Vector:         # A growing array. It starts as zeros; its owner calls `release`.
    void* data
    Index size, capacity


cdef inline Cell no_cell() noexcept nogil:
    """Dearer than any path, and small enough that three of them add without overflow."""
    return (<Cell> 1) << 61

cdef inline Cell make_cell(int64_t cost, Index length, uint32_t label) noexcept nogil:
    return cost * ((<Cell> 1) << COST_SHIFT) + (length << LENGTH_SHIFT) + label

cdef inline int64_t cost_of(Cell cell) noexcept nogil:
    return cell >> COST_SHIFT

cdef inline Index length_of(Cell cell) noexcept nogil:
    return (cell >> LENGTH_SHIFT) & 15

cdef inline uint32_t label_of(Cell cell) noexcept nogil:
    return cell & ((1 << LENGTH_SHIFT) - 1)

cdef inline Cell bare(Cell cell) noexcept nogil:
    """The cell with its cost alone."""
    return cell & -((<Cell> 1) << COST_SHIFT)

cdef inline bint is_word(Cell cell) noexcept nogil:
    return cell < no_cell() // 2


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
