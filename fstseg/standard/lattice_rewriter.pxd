cimport cython
from libc.stdint cimport int32_t

from fstseg.decode.structs cimport Vector
from fstseg.model.layout cimport Index
from fstseg.standard.determinizer cimport Determinizer
from fstseg.standard.draft cimport Draft
from fstseg.standard.match_finder cimport MatchFinder
from fstseg.standard.rulebook cimport LONGEST_WORD, WIDEST, Rulebook


cdef struct State:          # Of a rule: the last words read, as far as they may open a match.
    int32_t count
    int32_t words[WIDEST]

cdef struct Item:           # A state of the composition.
    State state
    int32_t read            # The old node up to which the rule has read.
    int32_t written         # The node up to which it has written.
    int32_t made_at         # The place of that node if it was made for this item, else NONE.
    int32_t next            # Of the items of one old node.
    double cost             # Of what it has read since it last wrote.

cdef struct Output:         # The words that one step writes.
    int32_t count
    int32_t words[WIDEST + LONGEST_WORD]
    int32_t end             # The place where the writing stands.


@cython.final
cdef class LatticeRewriter:
    cdef Rulebook book
    cdef Draft draft
    cdef MatchFinder finder
    cdef Determinizer determinizer
    cdef Index room, dense_room
    cdef Vector items
    cdef Vector agenda      # A heap of (place, item).

    cdef int rewrite(self, Vector* arcs, Index first) except -1 nogil
