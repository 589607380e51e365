# The lattice of one window while rules change it. Places count clusters.
#
#   place --starting, ending--> Word     a span and a kind, once however many edges read it
#   Node, Word -----edges-----> Edge
#
# All the arrows are linked lists of indices, which end at NONE. Node 0 is the start.

cimport cython
from libc.math cimport INFINITY, exp, log
from libc.stdint cimport int32_t

from fstseg.decode.structs cimport Vector
from fstseg.decode.window cimport Window
from fstseg.model.layout cimport Index
from fstseg.standard.spans cimport Segment

cdef enum:
    NONE = -1

cdef struct Place:
    int32_t starting, ending

cdef struct Word:
    Segment segment
    int32_t next_starting, next_ending
    int32_t edges           # Those that were removed stay in this list.
    int32_t uses            # How many were not.
    int32_t rule, roles     # The match finder's: a bit for each of its places in the rule's matches.

cdef struct Node:
    int32_t at
    int32_t edges
    int32_t entrances       # How many edges lead here.
    int32_t items           # The rewriter's.

cdef struct Edge:
    int32_t source          # NONE once the edge is removed.
    int32_t target, word
    int32_t next_of_source, next_of_word
    double cost


@cython.final
cdef class Draft:
    cdef Window window
    cdef Vector places, words, nodes, edges
    cdef Vector orphans     # Nodes that have lost their last entrance, and still have edges.
    cdef Index final
    cdef Index steps        # How much more work the window may take.
    cdef Index free_steps, steps_per_arc, most_steps

    cdef int read(self, const Vector* arcs, Index first) except -1 nogil
    cdef Index word_for(self, Segment segment) except -1 nogil
    cdef Index add_node(self, Index at) except -1 nogil
    cdef int add_edge(self, Index source, Index target, Index word, double cost) except -1 nogil
    cdef int remove_edge(self, Index edge) except -1 nogil
    cdef int refuse(self) except -1 nogil


cdef inline Place* place_at(Draft draft, Index at) noexcept nogil:
    return <Place*> draft.places.data + at

cdef inline Word* word_at(Draft draft, Index word) noexcept nogil:
    return <Word*> draft.words.data + word

cdef inline Segment segment_at(Draft draft, Index word) noexcept nogil:
    return word_at(draft, word).segment

cdef inline Node* node_at(Draft draft, Index node) noexcept nogil:
    return <Node*> draft.nodes.data + node

cdef inline Edge* edge_at(Draft draft, Index edge) noexcept nogil:
    return <Edge*> draft.edges.data + edge

cdef inline int spend(Draft draft, Index steps) except -1 nogil:
    draft.steps -= steps
    return draft.refuse() if draft.steps < 0 else 0

cdef inline double either(double one, double other) noexcept nogil:
    """The cost of two alternatives together."""
    if one > other:
        one, other = other, one
    return one if other == INFINITY else one - log(1 + exp(one - other))
