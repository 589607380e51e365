from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t

from fstseg.decode.matcher cimport Matcher
from fstseg.decode.settings cimport Settings
from fstseg.decode.structs cimport Vector
from fstseg.decode.window cimport Window
from fstseg.model.layout cimport NEVER, OPEN_LABEL, Index, Spelling


cdef struct Choice:         # A word that starts at a known place.
    int64_t cost            # Its own and its characters', or `no_path()` if the span has no word.
    int32_t end
    uint32_t label

cdef struct Entered:        # A word that has been put in the chart.
    Choice word
    Index sibling           # The next that starts at the same place, or -1.

cdef struct Place:          # A cluster, and the gap before it.
    Spelling context        # What the cluster costs at each place in a word,
    int16_t unused
    Spelling spelling       # and what an open word pays besides.
    int16_t alone
    int16_t one, two        # The lexicon's words of one and two clusters from here, or NEVER.
    int32_t first_entered   # The head of the list of those that start here, or -1.
    # Viterbi fills in the rest.
    int64_t to_end          # The cost of the best path from here.
    int64_t open_to_end     # At most that of going on from here inside an open word.
    int32_t best_length     # Of the first word of that path.
    uint32_t best_label     # Its label, or SHORT_LABEL.
    uint8_t has_rival       # Whether another word from here is within the beam.

cdef enum:  # Stands for `short_label` of a word that was never entered. Few words are asked theirs.
    SHORT_LABEL = 1 << 24

cdef class Chart:
    cdef Window window
    cdef Matcher matcher
    cdef Settings settings
    cdef Place* places
    cdef int64_t cheapest_long  # The least that an open word of over two clusters pays for its length.
    cdef Vector place_store, row_store, entered
    cdef Vector choices     # Of Choice.

    cdef int fill(self, bint keeps_all) except -1 nogil
    cdef Choice get(self, Index start, Index end) noexcept nogil
    cdef int put(self, Index start, Choice word) except -1 nogil
    cdef int solve(self) except -1 nogil
    cdef Index choose(self, Index start, int64_t limit) except -1 nogil


cdef inline int64_t no_path() noexcept nogil:
    """Dearer than any path, and small enough that a few of them add without overflow."""
    return (<int64_t> 1) << 60

cdef inline bint is_possible(int64_t cost) noexcept nogil:
    return cost < no_path() // 2

cdef inline Entered* entered_at(Chart chart, Index number) noexcept nogil:
    return <Entered*> chart.entered.data + number

cdef inline Choice* choices_of(Chart chart) noexcept nogil:
    return <Choice*> chart.choices.data

cdef inline bint is_listed_short(Chart chart, Index start, Index end) noexcept nogil:
    """Whether the lexicon has a span of one or two clusters."""
    return (&chart.places[start].one)[end - start - 1] != NEVER

cdef inline uint32_t short_label(Chart chart, Index start, Index end) noexcept nogil:
    """The label of a span of one or two clusters: the lexicon's, or else the open word's."""
    if not is_listed_short(chart, start, end):
        return OPEN_LABEL
    if end == start + 1:
        return chart.window.tables.singles[chart.window.symbols[start]]
    return chart.window.tables.pair_labels[chart.matcher.pairs[start] - chart.window.tables.pairs]
