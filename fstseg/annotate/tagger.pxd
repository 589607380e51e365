from libc.stdint cimport int8_t, int16_t

from fstseg.annotate.annotations cimport Annotations, Stage
from fstseg.annotate.profiles cimport Passage, Profiler
from fstseg.annotate.templates cimport Run, Templates
from fstseg.model.layout cimport Index


cdef enum:
    LANES = 16              # Weights are added this many at a time.
    MOST_STATES = 256       # The labels, and the edge.
    USUAL_TAGS = 32
    OPEN = -1               # In place of a label that is yet to be chosen.

cdef class Tagger(Stage):
    cdef readonly object weights        # Without the bytes, which are below.
    cdef readonly Profiler profiler
    cdef readonly Templates filter_templates, templates
    cdef bint stops_at_spaces
    cdef Index edge                     # The state of whitespace, which follows the labels.
    cdef Index width                    # The number of labels, rounded up to whole LANES.
    cdef int16_t defaults[USUAL_TAGS]
    cdef const int8_t[::1] filter, emissions
    cdef int16_t[::1] leaving, entering # The transitions: a row of `width` for each state.

    cdef prepare(self, Annotations annotations)
    cdef bint read(self, Annotations annotations, Passage* passage) noexcept nogil
    cdef void constrain(self, Annotations annotations, Passage* passage) noexcept nogil
    cdef void settle(self, Passage* passage) noexcept nogil
    cdef bint find_run(
        self, Annotations annotations, const Passage* passage, Index first, Run* run
    ) noexcept nogil
    cdef void decode(self, Passage* passage, const Run* run) noexcept nogil
    cdef int write(self, Annotations annotations, const Passage* passage) except -1 nogil


cdef inline Index default_of(Tagger tagger, const Passage* passage, Index at) noexcept nogil:
    return tagger.defaults[passage.profiles[at].classes % USUAL_TAGS]

cdef inline Index state_at(Tagger tagger, const Passage* passage, Index at) noexcept nogil:
    """That of a run's neighbour. A run that was too long to go on ends as the text does."""
    return tagger.edge if passage.labels[at] == OPEN else passage.labels[at]
