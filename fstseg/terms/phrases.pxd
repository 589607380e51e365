#   a phrase's key --buckets--> Phrase --last--> Mention --earlier--> Mention ...

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from fstseg.decode.path cimport Path
from fstseg.decode.structs cimport Vector
from fstseg.model.layout cimport Index
from fstseg.standard.word_table cimport WordTable


cdef enum:  # Roles: what a word can be in a keyword. Those from NOUN on continue a noun phrase.
    BARRED, VERB, NOUN, NAME, MODIFIER, SUFFIX

cdef enum:  # Marks, as bits: a sign opens a quotation, closes one, or is a full stop.
    OPENS = 1
    CLOSES = 2
    STOPS = 4

cdef enum:
    NONE = -1
    MOST_WORDS = 4          # In a phrase that is no term.
    MOST_IN_TERM = 5

cdef struct Item:           # A word of the path.
    uint64_t key, scale     # A key that this word extends becomes `key + scale * that`.
    uint64_t term_lengths   # A bit for the length of each term that begins here.
    double idf
    uint8_t role, mark
    uint8_t is_single       # Whether it has one character.
    uint8_t is_latin, is_users_own, in_heading
    uint8_t is_in_term      # Whether the boundary after it lies inside an established term,
    uint8_t is_taken        # and whether inside a keyword that was chosen.

cdef struct Mention:        # One occurrence of a phrase.
    int32_t first, last     # Words.
    int32_t earlier
    float share             # What it counts for.

cdef struct Phrase:
    uint64_t key
    int32_t first, last     # Mentions.
    bint is_term, in_heading, in_body
    double count            # The shares of all its mentions.
    double worth            # Of a mention whose share is 1.


@cython.final
cdef class Phrases:
    cdef Path path
    cdef str text
    cdef WordTable terms
    cdef Item* items        # With a barred one at -1 and at the end.
    cdef Vector item_store, mentions, phrases, buckets, heap
    cdef readonly Index content_words

    cdef Mention* mention(self, Index number) noexcept
    cdef Phrase* phrase(self, Index number) noexcept
    cdef str spelling(self, Index first, Index last)
