cimport cython

from fstseg.annotate.annotations cimport Annotations
from fstseg.decode.path cimport Path
from fstseg.model.layout cimport Index


@cython.final
cdef class Source:
    cdef str text
    cdef Path path
    cdef object annotator
    cdef Annotations annotations    # None until a token asks for its kind.
    cdef tuple kinds
    cdef dict wholes                # By their `Entity`.
    cdef Annotations tagged         # None until a token asks for its part of speech.
    cdef tuple pos, xpos            # By label.

    cdef int find_kinds(self, bint by_line) except -1
    cdef int find_tags(self) except -1
    cdef object token(self, Index number, str word)
    cdef object whole_of(self, Index number)
    cdef tuple entity_around(self, Index number)


cdef Source source_of(str text, Path path, object annotator)
cdef list tokens_of(str text, Path path, list words, object annotator)
cdef Source source_behind(object token)
cdef Index number_of(object token) except -1
