from libc.stdint cimport int8_t, uint16_t, uint32_t, uint64_t

from fstseg.annotate.annotations cimport Annotations, Stage
from fstseg.decode.structs cimport Vector
from fstseg.model.layout cimport Index
from fstseg.model.tables cimport Tables


cdef enum:  # A token's role in a name. Its tag is `ROLES * (kind - PERSON_KIND) + role`.
    ALONE, BEGINS, INSIDE, ENDS, ROLES

cdef enum:
    NAME_KINDS = 3
    TAGS = 12               # Being in no name scores 0, and has no tag.
    LANES = 16              # Weights are added this many at a time; those past TAGS are ignored.
    PREFILTER_FEATURES = 8
    MOST_FEATURES = 48
    LONGEST_RUN = 32
    PREFILTER_WEIGHTS = 1 << 16
    WEIGHTS = 1 << 21       # Those of the prefilter come first.

cdef struct Profile:         # What features know of a token. All zeros for whitespace.
    uint32_t word, first, last, sort

cdef struct Run:            # Tokens in a row that the prefilter let through.
    Index first, size
    Index counts[LONGEST_RUN]
    uint32_t features[LONGEST_RUN][MOST_FEATURES]  # Each is where its TAGS weights begin.

cdef class Names(Stage):
    cdef Tables tables
    cdef const int8_t[::1] weights
    cdef uint32_t[::1] characters   # For each symbol, a number that every model gives it.
    cdef uint32_t[::1] classes      # The same for each machine that guesses at names; else 0.
    cdef uint64_t guessers[16]      # A bit for each of those machines.

    cdef Profile* profile(self, Annotations annotations, Vector* store) except NULL nogil
    cdef bint next_run(self, Annotations annotations, const Profile* profiles, Run* run) noexcept nogil

cdef void prefilter_features(const Profile* token, uint32_t* features) noexcept nogil
