from fstseg.annotate.structure cimport Structure, Structures
from fstseg.annotate.tokens cimport Source
from fstseg.decode.structs cimport Text
from fstseg.model.layout cimport Index
from fstseg.records.buffer cimport Buffer, Escapes
from fstseg.records.excerpts cimport Excerpt


cdef class Record:          # Where one call has come to.
    cdef Buffer out
    cdef Buffer later       # What is to follow the line's words.
    cdef str line
    cdef Index number       # Of the line.
    cdef Index word_count, entity_count     # So far.
    cdef list confidences   # One for each word, spelled out.

    # The present word or entity. Its offsets are into `text`; `shift` makes them the line's.
    cdef Text text
    cdef Index start, end, shift
    cdef Index kind, label
    cdef str tag, form
    cdef Index whole_start, whole_end       # Of the match that it is in, or else its own.
    cdef Structure structure

cdef class Writer:
    cdef object segmenter
    cdef Structures structures  # None if the format has no use for them.
    cdef bint with_entities, with_confidences
    cdef dict values            # As the format spells them, by their normal form.

    cdef int open(self, Record record) except -1
    cdef int add_excerpt(self, Record record, Excerpt excerpt) except -1
    cdef int add_word(self, Record record, Excerpt excerpt) except -1
    cdef int end_words(self, Record record) except -1
    cdef int close(self, Record record) except -1
    cdef int move_to_word(self, Record record, Source source, Index number) except -1
    cdef int move_to_span(self, Record record, Index start, Index end, Index kind, str form) except -1
    cdef int add_value(self, Record record, Buffer out) except -1


cdef bint add_parts(
    Record record, Buffer out, const char* opening, const char* between, Escapes escapes
) except -1
cdef bint add_lemma(Record record, Buffer out, const char* opening, Escapes escapes) except -1
