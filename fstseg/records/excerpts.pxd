from fstseg.annotate.tokens cimport Source
from fstseg.model.layout cimport Index


cdef class Excerpt:
    cdef Source source      # With its tags and, if entities are wanted, its kinds.
    cdef Index first, end   # The excerpt's words.
    cdef Index shift        # From an offset in the source's text to one in the line.
    cdef list entities      # Those that begin in the excerpt. It ends inside none.
    cdef Index passed       # For a writer: the entities that end before its present word,
    cdef Index labelled     # and those that it has begun to label.
