from libc.stdint cimport int32_t, uint32_t, uint64_t

from fstseg.decode.window cimport Window
from fstseg.decode.structs cimport Vector, code_at
from fstseg.user.trie cimport Trie
from fstseg.model.layout cimport Index, lowest_bit
from fstseg.standard.spans cimport Segment
from fstseg.standard.word_table cimport WordTable

cdef enum:
    WIDEST = 6              # Words that a rule reads: `MOST_WORDS` of the rule file.
    LENGTHS = 5             # Buckets to a kind. The last is for longer words too.
    LONGEST_WORD = 63       # Clusters that a pattern reads or a rule rewrites, so a place is a bit.

cdef enum:  # `Sort` of the rule file.
    ONE_OF, NONE_OF, STAR

cdef enum:  # What a word does to a pair of marks that is open before it.
    CONTINUES, CLOSES, REOPENS, ENDS_LINE

cdef enum:
    UNCUT = 1               # The way to cut a span of any length into one word.

cdef struct Range:
    int32_t first, last     # `last` is exclusive.

cdef struct Atom:
    int32_t sort
    Range choices           # In `codes`, sorted: where each has its length and folded characters.

cdef struct Pattern:
    Range atoms, kinds      # The kinds are in `codes`.
    int32_t negated, length

cdef struct Rule:
    int32_t patterns        # Where they begin: left, old, right, then new.
    int32_t left, old, right, new
    int32_t opens, closes
    int32_t is_paired       # It reads an opening mark, any number of other words, and a closing one.
    int32_t makes_term      # The word that it joins must be in `terms`.
    int32_t anchor          # The word, of those that it reads, by which the index finds it.

cdef struct Posting:        # What the anchor must look like. A zero stands for anything.
    int32_t rule
    int32_t first, last, length
    int32_t before, after   # The characters on either side, which no rule can change.

cdef struct Change:
    Index start, end
    uint64_t old, new       # Ways to cut the span. `new` is 0 if the rule does not apply.


cdef class Rulebook:
    cdef readonly object tables  # Keeps the memory alive.
    cdef Trie user          # The user's entries, or None. No rule makes a word that they remove.
    cdef WordTable terms    # None unless a rule asks for them.
    cdef const int32_t* term_rules
    cdef Index term_rule_count
    cdef const Rule* rules
    cdef const Pattern* patterns
    cdef const Atom* atoms
    cdef const int32_t* codes
    cdef const Posting* postings
    cdef const int32_t* buckets     # Where each one's postings begin. The kinds' come first.
    cdef const int32_t* filters     # By bucket: a bit for each neighbour that its postings allow.
    cdef const int32_t* frozen      # By kind.
    cdef const int32_t* shifts      # What folding adds to a code point.
    cdef uint32_t shift_count
    cdef uint32_t hashed, mask      # The first bucket of characters, and their number less one.

    cdef int look_up(
        self, Window window, const Segment* words, Index count, Index after, Vector* found
    ) except -1 nogil
    cdef bint passes(self, Window window, const Pattern* pattern, Segment word) noexcept nogil
    cdef Change change(self, Window window, const Rule* rule, const Segment* segments) noexcept nogil
    cdef Change site(self, Window window, const Rule* rule, const Segment* segments) noexcept nogil
    cdef uint64_t new_cuts(
        self, Window window, const Rule* rule, Change site, Segment first
    ) noexcept nogil
    cdef int role_in_pair(self, Window window, const Rule* rule, Segment word) noexcept nogil
    cdef Change join_pair(
        self, Window window, const Rule* rule, Segment opener, Segment closer
    ) noexcept nogil


cdef inline Index piece_end(Change change, Index start) noexcept nogil:
    """The end of the new word that begins at `start`."""
    cdef uint64_t cuts = change.new >> (start - change.start + 1)
    return start + 1 + lowest_bit(cuts) if cuts else change.end

cdef inline int32_t folded(Rulebook book, Window window, Index at) noexcept nogil:
    cdef uint32_t code = code_at(&window.text, window.offsets[at])
    return code + book.shifts[code] if code < book.shift_count else code
