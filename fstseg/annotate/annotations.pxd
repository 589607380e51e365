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

cdef struct Written:
    Index word, start, size # The first word of a match, and its form's place among the codes.

cdef class Annotations:
    cdef readonly Path path
    cdef Annotation* of     # By the number of the word.
    cdef Vector store
    cdef Vector forms       # Of Written: the normal forms of matches, in the order of their words.
    cdef Vector codes       # Their code points.

    cdef int add_form(self, Index word, const Form* form) except -1 nogil
    cdef dict forms_by_word(self)

cdef class Stage:
    cdef int annotate(self, Annotations annotations) except -1 nogil


cdef bint stands_alone(Tables tables, uint32_t label) noexcept nogil
