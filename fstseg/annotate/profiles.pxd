from libc.stdint cimport int16_t, int32_t, uint32_t

from fstseg.annotate.annotations cimport Annotations
from fstseg.annotate.word_classes cimport WordClasses
from fstseg.model.layout cimport Index
from fstseg.model.tables cimport Tables


cdef enum:
    REACH = 2               # How many words a template can look to each side.
    LONGEST_PASSAGE = 512   # Profiles.
    ROOM = 520              # The same, with the blank ones on either side.
    NO_WORD = -1

cdef struct Profile:        # What templates can see of a word. A blank one is all zeros.
    uint32_t word, first, last
    uint32_t form           # Its length, shape, kind, rarity, pattern and head.
    uint32_t brevity        # Its length, up to 3.
    uint32_t single         # Whether that is 1.
    uint32_t classes        # Its fields in `WordClasses`.
    int32_t number          # Its place on the path, or NO_WORD.

cdef struct Passage:        # Words of one line. Those from REACH to `end` are to be labelled.
    Index end
    Index next_word         # On the path: where the next passage begins.
    Profile profiles[ROOM]
    int16_t labels[ROOM]

cdef class Profiler:
    cdef readonly Tables tables
    cdef WordClasses classes
    cdef uint32_t[::1] characters   # For each symbol, a number that every model gives it.

    cdef uint32_t key_of(self, str text, Index start, Index end) noexcept
    cdef bint read(
        self, Annotations annotations, Passage* passage, bint stops_at_spaces
    ) noexcept nogil
