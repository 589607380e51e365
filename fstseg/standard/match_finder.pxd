cimport cython
from libc.stdint cimport int32_t, uint64_t

from fstseg.decode.structs cimport Vector
from fstseg.model.layout cimport Index
from fstseg.standard.draft cimport Draft, Word, word_at
from fstseg.standard.rulebook cimport Change, Rule, Rulebook

cdef enum:
    REMEMBERED = 256

cdef struct Memo:           # How a rule cut a span. Many rows of words cover the same one.
    Index turn, start, end
    uint64_t cuts


@cython.final
cdef class MatchFinder:
    cdef Rulebook book
    cdef Draft draft
    cdef int32_t* firsts    # By rule: a linked list, in `anchors`, of the words that may anchor it.
    cdef Vector waiting     # A heap of the rules whose lists are not empty.
    cdef Vector store, anchors, found
    cdef Index indexed      # How many of the draft's words have looked up their rules.
    cdef Index number       # Of the rule in hand.
    cdef const Rule* rule
    cdef Index width        # How many words it reads.
    cdef Vector openers     # The words that open one of its matches.
    cdef Memo memos[REMEMBERED]     # By a hash of the span.
    cdef Index turn         # Counts the rules taken in hand, through all windows.

    cdef void restart(self) noexcept nogil
    cdef bint next_rule(self) except -1 nogil
    cdef Change change(self, const int32_t* words) noexcept nogil


cdef inline bint has_role(MatchFinder finder, Index word, Index role) noexcept nogil:
    """Whether the word stands at that place in some match of the rule in hand."""
    cdef Word* found = word_at(finder.draft, word)
    return found.rule == finder.number and found.roles >> role & 1
