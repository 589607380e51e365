from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t

from fstseg.decode.matcher cimport Matcher
from fstseg.decode.settings cimport Settings
from fstseg.decode.structs cimport Vector, Weights
from fstseg.decode.window cimport Window
from fstseg.model.layout cimport BAND, NEVER, OPEN_LABEL, TICK_BITS, Index, Spelling


cdef struct Choice:         # A word that starts at a known place.
    int64_t cost            # Its own and its characters', or `no_path()` if the span has no word.
    int32_t end
    uint32_t label

cdef struct Entered:        # A word that has been put in the chart.
    Choice word
    Index sibling           # The next that starts at the same place, or -1.

cdef struct Place:          # A cluster, and the gap before it.
    Spelling context        # What the cluster costs at each place in a word.
    int16_t has_rival       # From Viterbi: whether another word from here may be within the beam.
    Spelling spelling       # What an open word pays besides the context.
    int16_t alone
    int16_t one, two        # The lexicon's words of one and two clusters from here, or NEVER.
    int32_t first_entered   # The head of the list of those that start here, or -1.
    # Viterbi fills in the rest.
    int64_t to_end          # The cost of the best path from here.
    int64_t open_to_end     # At most that of going on from here inside an open word.
    int32_t best_length     # Of the first word of that path.
    uint32_t best_label     # Its label, or SHORT_LABEL.

cdef enum:  # Stands for `short_label` of a word that was never entered. Few words are asked theirs.
    SHORT_LABEL = 1 << 24

cdef enum:  # As `has_rival`: a word has been put there since Viterbi passed.
    UNSOLVED = -1

cdef class Chart:
    cdef Window window
    cdef Matcher matcher
    cdef Settings settings
    cdef Place* places
    cdef int64_t cheapest_long  # The least that an open word of over two clusters pays for its length.
    cdef Index longest      # No word is longer.
    cdef Vector place_store, row_store, entered, rises
    cdef Vector choices     # Of Choice.

    cdef int fill(self, bint keeps_all) except -1 nogil
    cdef Choice get(self, Index start, Index end) noexcept nogil
    cdef int put(self, Index start, Choice word) except -1 nogil


cdef inline int64_t no_path() noexcept nogil:
    """Dearer than any path, and small enough that a few of them add without overflow."""
    return (<int64_t> 1) << 60

cdef inline bint is_possible(int64_t cost) noexcept nogil:
    return cost < no_path() // 2

cdef inline Entered* entered_at(Chart chart, Index number) noexcept nogil:
    return <Entered*> chart.entered.data + number

cdef inline Choice* choices_of(Chart chart) noexcept nogil:
    return <Choice*> chart.choices.data

cdef inline int16_t short_cost(const Place* first, Index length) noexcept nogil:
    """The cost in the lexicon of a span of one or two clusters, or NEVER."""
    return (&first.one)[length > 1]

cdef inline uint32_t short_label(Chart chart, Index start, Index end) noexcept nogil:
    """The label of a span of one or two clusters: the lexicon's, or else the open word's."""
    if short_cost(chart.places + start, end - start) == NEVER:
        return OPEN_LABEL
    if end == start + 1:
        return chart.window.tables.singles[chart.window.symbols[start]]
    return chart.window.tables.pair_labels[chart.matcher.pairs[start] - chart.window.tables.pairs]

cdef inline uint32_t own_label(Chart chart, Index start, Index end, uint32_t label) noexcept nogil:
    return short_label(chart, start, end) if label == SHORT_LABEL else label

cdef inline int64_t listed_or(int64_t listed, int64_t spelled) noexcept nogil:
    """A listed word keeps the open word off its span. Branch-free, since either is likely."""
    return spelled + ((listed - spelled) & (listed - NEVER) >> 63)

cdef inline int64_t weighted(const Weights* weights, Index length, int64_t cost) noexcept nogil:
    cdef Index in_band = min(length, <Index> BAND)
    cdef int64_t by_length = weights.lengths[in_band - 1] + weights.slope * (length - in_band)
    return by_length + (weights.scale * cost >> TICK_BITS)

cdef inline int64_t context_cost(const Place* first, Index length) noexcept nogil:
    """A word pays `begin`, each `middle` and `end` for its clusters. One alone pays nothing."""
    cdef int64_t cost = (first.context.begin + first[length - 1].context.end) * (length > 1)
    cdef Index i
    for i in range(1, length - 1):
        cost += first[i].context.middle
    return cost

cdef inline int64_t implied_cost(Chart chart, const Place* first, Index length) noexcept nogil:
    """The cost of the word on a span where none is entered."""
    if length == 1:
        return listed_or(first.one, chart.settings.open_word.lengths[0] + first.alone)
    cdef int64_t cost = weighted(&chart.settings.open_word, length, 0)
    cdef Index i
    cost += first.spelling.begin + first[length - 1].spelling.end
    for i in range(1, length - 1):
        cost += first[i].spelling.middle
    return (listed_or(first.two, cost) if length == 2 else cost) + context_cost(first, length)
