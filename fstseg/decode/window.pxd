from libc.stdint cimport uint8_t, uint16_t, uint32_t

from fstseg.decode.latin cimport Memo
from fstseg.decode.structs cimport CLOSED, FREE, Text, Vector
from fstseg.model.layout cimport DIGIT, LETTER, Index, Symbol
from fstseg.model.tables cimport Tables


cdef enum:
    BLOCK = 16              # A vectorized loop runs over whole blocks, and so needs no scalar end.
    LONG_WINDOW = 1 << 14   # Clusters of one line, after which a window may end inside it.

cdef class Window:
    cdef Tables tables
    cdef Text text
    cdef Index size         # In clusters.
    cdef Symbol* symbols    # With SPACE at -1 and in the BLOCK places from `size` on.
    cdef Symbol* features   # Those of the symbols' records, padded alike,
    cdef uint16_t* shapes   # and likewise their shapes.
    cdef Index* offsets     # Of each cluster in the text, and of the end.
    cdef uint8_t* gates     # Before each cluster, and at the end.
    cdef bint stops_at_latin    # Whether a window ends before a stretch: see `latin.py`.
    cdef bint has_runs      # Whether any cluster is a digit or a letter.
    cdef Vector fixed       # Of Match: the words that are tokens, whatever else is found.
    cdef Vector imposed     # Of gates: those that a user has set, and FREE elsewhere. Or empty.
    cdef Vector symbol_store, offset_store, gate_store, feature_store

    cdef Index read(self, const Text* text, Index start, const uint8_t* constraints) except -1 nogil
    cdef Index read_known(self, const Text* text, Index start, Memo memo) except -1 nogil
    cdef int append(self, Window other) except -1 nogil
    cdef int fix(self, Index start, Index end, uint32_t label) except -1 nogil
    cdef int impose(self, Index at, uint8_t gate) except -1 nogil
    cdef int impose_word(self, Index start, Index end) except -1 nogil
    cdef bint has_imposed_wall(self, Index start, Index end) noexcept nogil


cdef inline Index in_blocks(Index size) noexcept nogil:
    return (size + BLOCK - 1) & -BLOCK

cdef inline uint8_t is_running(uint8_t shape) noexcept nogil:
    """Whether it is that of a digit or a letter. In bytes, for vectorized loops."""
    return <uint8_t> (shape - DIGIT) <= LETTER - DIGIT

cdef inline uint8_t imposed_at(Window window, Index at) noexcept nogil:
    return (<uint8_t*> window.imposed.data)[at] if window.imposed.size else FREE

cdef inline Index shape_at(Window window, Index at) noexcept nogil:
    return window.tables.characters[window.symbols[at]].shape

cdef inline bint has_letter(Window window, Index start, Index end) noexcept nogil:
    while start < end and shape_at(window, start) != LETTER:
        start += 1
    return start < end

cdef inline bint is_divisible(Window window, Index start, Index end) noexcept nogil:
    """Whether a boundary may fall anywhere inside a span."""
    start += 1
    while start < end and window.gates[start] == CLOSED:
        start += 1
    return start < end
