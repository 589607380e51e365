from libc.stdint cimport int32_t, uint32_t

from fstseg.decode.path cimport Path
from fstseg.decode.structs cimport Vector
from fstseg.decode.transducer cimport Form
from fstseg.model.layout cimport Index
from fstseg.model.tables cimport Tables


cdef struct Annotation:     # Of one word of a path.
    uint32_t label          # The word's own; for a user's word, the one that the model gives it.
    int32_t kind            # That of the name or match that the word is in, else its label's.
    int32_t tagged_kind     # By the user's tag: a kind of name, USER_KIND for no name, or 0 if none.
    bint continues          # Whether it goes on with the name or match of the word before.
    int32_t form            # For the first word of a match: where its form's codes begin, or 0.
    int32_t part_of_speech  # A label of the model's `Tags`, or NO_TAG: whitespace, or not yet known.

cdef enum:
    NO_TAG = -1

cdef struct Name:
    int32_t start, end      # In clusters.
    int32_t kind

cdef class Annotations:
    cdef readonly Path path
    cdef readonly str text
    cdef Annotation* of     # By the number of the word.
    cdef Vector store
    cdef Vector names       # Of Name, in order: those that begin or end inside a word.
    cdef list user_tags     # The number and the tag of each user's word that has one.
    cdef bint by_line       # Whether each line is a text of its own.
    cdef Vector codes       # The normal forms of matches: each is its length and its code points.

    cdef int add_form(self, Index word, const Form* form) except -1 nogil
    cdef str form_of(self, Index word)

cdef class Stage:
    cdef int annotate(self, Annotations annotations) except -1 nogil


cdef bint stands_alone(Tables tables, uint32_t label) noexcept nogil
cdef Index first_of_whole(Annotations annotations, Index number) noexcept nogil
cdef Index last_of_whole(Annotations annotations, Index number) noexcept nogil
