from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from fstseg.annotate.annotations cimport Annotations
from fstseg.annotate.profiles cimport Passage, Profile, Profiler
from fstseg.model.layout cimport Index


cdef enum:
    MOST_TEMPLATES = 48
    MOST_FEATURES = 64      # Of one word.
    LONGEST_RUN = 32

cdef enum:  # The templates that are code, in the order of `COMPUTED`.
    CHARACTERS, FIRST_PAIR, LAST_PAIR, PLACE_IN_RUN, GRAMMAR_MATCHES, KNOWN_NAMES, COMPUTED_COUNT

cdef enum:  # A word's role in a span of words.
    ALONE, BEGINS, INSIDE, ENDS, ROLES

cdef struct Term:           # Some bits of one number of a nearby profile.
    int32_t offset          # In numbers, from the start of the word's own profile.
    uint32_t mask

cdef struct Template:
    uint32_t number         # Its place in the list of templates.
    Term terms[3]

cdef struct Run:            # Words in a row whose labels are open, with their features.
    Index first, size       # In the passage.
    Index counts[LONGEST_RUN]
    uint32_t rows[LONGEST_RUN][MOST_FEATURES]       # Where each begins among the weights.
    uint8_t templates[LONGEST_RUN][MOST_FEATURES]   # The number of each computed one's template.

cdef class Templates:
    cdef readonly list names
    cdef Profiler profiler
    cdef uint64_t row_count                 # A row may begin at any of so many bytes,
    cdef uint32_t kept                      # if its offset has only these bits.
    cdef Index count                        # Of the plain ones.
    cdef Template plain[MOST_TEMPLATES]
    cdef int32_t computed[COMPUTED_COUNT]   # The number of each, or -1.
    cdef uint64_t guessers[16]              # A bit for each machine whose matches are features.
    cdef uint32_t[::1] machine_keys         # For each of those, a number that every model gives it.

    cdef void extract(self, Annotations annotations, const Passage* passage, Run* run) noexcept nogil


cdef inline uint32_t row_of(
    uint64_t template, uint64_t a, uint64_t b, uint64_t c, uint64_t row_count
) noexcept nogil:
    """Fibonacci hashing of a template's number and its values."""
    cdef uint64_t key = (a << 32 | b) + (template << 24) + c * 0xD6E8FEB86659FD93ULL
    return (key * 0x9E3779B97F4A7C15ULL >> 32) * row_count >> 32

cdef inline uint32_t row_for(
    const Template* template, const Profile* profile, uint64_t row_count
) noexcept nogil:
    cdef const uint32_t* numbers = <const uint32_t*> profile
    cdef const Term* terms = &template.terms[0]
    return row_of(
        template.number,
        numbers[terms[0].offset] & terms[0].mask,
        numbers[terms[1].offset] & terms[1].mask,
        numbers[terms[2].offset] & terms[2].mask,
        row_count,
    )
