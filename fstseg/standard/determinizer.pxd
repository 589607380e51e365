cimport cython

from fstseg.decode.structs cimport Vector
from fstseg.model.layout cimport Index
from fstseg.standard.draft cimport Draft


@cython.final
cdef class Determinizer:
    cdef Draft draft
    cdef bint is_summing    # Whether paths together cost their sum, or the least of them.
    cdef Vector rests       # By node of the draft: the cost of all paths from it to the end.
    cdef Vector firsts      # By place: the first of a linked list.
    cdef Vector links       # By node of the draft: the next at its place.
    cdef Vector arrivals, members, subsets
    cdef Vector current     # Of members: those of the new node in hand.
    cdef Vector steps       # Of members: where the edges that leave it lead.

    cdef int write(self, Vector* arcs, Index first, Index room) except -1 nogil
