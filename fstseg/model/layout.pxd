# The records of the packed tables. `dtypes.py` has the same layouts as NumPy types.
#
#   code point --blocks, symbols--> symbol --characters--> Character     costs, one-character word
#   two symbols ------------------------------pairs------> Pair          costs, two-character word
#   base + symbol ----------------------------edges------> Edge          longer words
#   symbol --columns--> column; state + column --steps---> Step          the class automata
#   machine --transducer--> Node ----------moves--------> Move          their outputs and conditions
#   label ------------------------------------entries----> Entry         kind, and token in G
#   history, token ---------------------------ngrams-----> Ngram         G, with `histories`
#
# pairs and ngrams are perfect hash tables; edges and steps are double arrays. Either way a look-up
# is one probe and a comparison. A cache miss costs as much as decoding two characters, so records
# are small, and symbols, labels and states are numbered commonest first.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

ctypedef Py_ssize_t Index
ctypedef uint16_t Symbol

cdef enum:
    TICK_BITS = 8           # A nat is 256 ticks.
    PAIR_TICKS = 16         # The unit of a pair's costs.
    PAIR_RAISE = 128
    PLACE_RAISE = 6144
    NEVER = 0x7FFF
    BAND = 8                # Clusters in the longest open word.
    LONGEST_MATCH = 64
    LONGEST_GAP = 256
    FILTERED = 3            # Characters that are checked before an automaton is walked.
    SHAPE_BITS = 3
    SHAPES = 4096           # Three shapes and three repetition flags.
    JOININGS = 32           # Width of a row of the cluster automaton.

cdef enum:  # Shapes. The first seven are the categories, and the symbols of unnamed characters.
    SPACE, HAN, DIGIT, LETTER, PUNCTUATION, EMOJI, OTHER, NUMERAL

cdef enum:  # Labels say where a word came from. Of two that tie on a span, the smaller wins.
    USER_LABEL, SPACE_LABEL, OPEN_LABEL, FIRST_CLASS
    FIRST_WORD = 1024
    BANKS = 16              # Of 64 machines each.

cdef enum:  # Tokens of G.
    UNKNOWN_TOKEN, START_TOKEN, END_TOKEN

cdef enum:  # The kinds that every model has. Those of its classes follow.
    WORD_KIND, UNKNOWN_KIND, USER_KIND, SPACE_KIND, PUNCTUATION_KIND
    PERSON_KIND, PLACE_KIND, ORGANIZATION_KIND

cdef enum:
    GUESS, SURE, FORCED

cdef enum:  # Bits of a parse.
    PART_MARK = 1
    CUT_MARK = 2
    AFFIX_MARK = 4

cdef enum:  # What a move that names no symbol does. Those below CAPITAL read any of a category.
    CAPITAL = 7
    AHEAD, NOT_AHEAD, BEHIND, NOT_BEHIND, NO_INPUT
    COPY = 0x10FF00         # As an output: the cluster that the move reads.

# Costs are for a place in a word; standing alone costs nothing. They are stored raised, so that
# none is negative and three add up in the 16-bit lanes of one integer: see `lanes`.
cdef struct Places:
    uint16_t begin, middle, end

cdef struct Spelling:
    int16_t begin, middle, end

cdef struct Character:      # Half a cache line. The label of its word is in `singles`.
    Places as_previous, as_current, as_next
    Spelling spelling       # Paid inside an open word only.
    int16_t alone           # The same for an open word of one character.
    int16_t cost            # As a word of the lexicon, or NEVER.
    Symbol feature          # Itself, but all digits are one symbol, and all letters another.
    uint8_t shape, joining

cdef struct Pair:           # A quarter of a cache line. The label of its word is in `pair_labels`.
    uint32_t key            # See `pair_key`.
    uint8_t costs[3][2]     # By place, for the first and the second character.
    int16_t cost
    uint32_t onward         # The base of the longer words, over 8 bits for their next symbols mod 8.

cdef struct Edge:
    Symbol symbol
    int16_t cost
    uint32_t label
    uint32_t base           # 0 if no word goes on.

cdef struct Step:           # A state is its base.
    uint16_t column
    int16_t cost
    int16_t final           # The cost of stopping after this step, or NEVER.
    uint16_t followers      # A bit for each column that the next state has, modulo 16.
    uint32_t state

cdef struct Entry:
    uint32_t token
    int16_t surprisal       # The word's cost under the unigram model.
    uint16_t kind

cdef struct Node:           # A state of a transducer. Its moves end where the next node's begin.
    uint32_t first, named   # Its first move, and the first of those that name a symbol.
    int16_t final
    uint8_t reads_on        # Whether any path from here reads a symbol.
    uint8_t shapes          # A bit for each shape that one of its moves may read.

cdef struct Move:
    Symbol symbol
    int16_t cost
    uint32_t output         # A code point, or 0. For a condition, the first node of its pattern.
    uint32_t target

cdef struct Machine:        # One acceptor of a class.
    uint32_t start, parse   # States: its own start, and that of the class's parse automaton.
    uint32_t columns        # Where its row of `columns` begins.
    uint32_t transducer     # The first node of the class's, or 0.
    uint8_t strength, entity
    uint8_t has_cuts        # Whether the class has matches of several tokens.
    uint8_t yields          # Whether, though forced, it lets other classes name its words.

cdef struct Filter:         # For one symbol and 64 machines: which can have it at each place.
    uint64_t at[FILTERED]

cdef struct RunFilter:      # Likewise: which can have it after the run that opens their match.
    uint64_t after_digits, after_letters

cdef struct ClusterStep:
    uint8_t state, joins, makes_emoji

cdef struct Ngram:
    uint32_t history, token, next
    int32_t cost            # Less the token's cost out of context.

cdef struct History:
    uint32_t shorter        # Where it backs off to; always a lower number.
    int32_t backoff
    uint64_t followers      # A bit for each token that it has an n-gram for, modulo 64.

cdef struct Hash:
    const uint16_t* pilots
    uint64_t buckets, slots


cdef inline uint64_t bit(Index number) noexcept nogil:
    return (<uint64_t> 1) << number

cdef inline Index lowest_bit(uint64_t bits) noexcept nogil:
    """The number of the lowest bit that is set: the exponent of that bit as a double."""
    cdef double power = bits & -bits
    memcpy(&bits, &power, 8)
    return <Index> (bits >> 52) - 1023

cdef inline uint64_t scramble(uint64_t key) noexcept nogil:
    key *= 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 29)

cdef inline uint64_t bucket_of(uint64_t scrambled, uint64_t buckets) noexcept nogil:
    return ((scrambled >> 32) * buckets) >> 32

cdef inline uint64_t slot_with(uint64_t scrambled, uint64_t pilot, uint64_t slots) noexcept nogil:
    return ((((scrambled ^ pilot) * 0xD6E8FEB86659FD93ULL) >> 32) * slots) >> 32

cdef inline uint64_t slot_of(const Hash* table, uint64_t high, uint32_t low) noexcept nogil:
    """The only slot that can hold the key. It is inside the table whatever the key."""
    cdef uint64_t scrambled = scramble(high << 32 | low)
    return slot_with(scrambled, table.pilots[bucket_of(scrambled, table.buckets)], table.slots)

cdef inline uint32_t pair_key(const Symbol* features) noexcept nogil:
    return features[0] | <uint32_t> features[1] << 16  # As they lie in memory, so one load.

cdef inline uint32_t base_of(const Pair* pair) noexcept nogil:
    return pair.onward >> 8

cdef inline bint may_go_on(const Pair* pair, Symbol symbol) noexcept nogil:
    return pair.onward >> (symbol & 7) & 1

cdef inline const Step* follow(const Step* steps, uint32_t state, uint16_t column) noexcept nogil:
    """The step, or NULL."""
    return steps + state + column if steps[state + column].column == column else NULL

cdef inline uint64_t lanes(const void* places) noexcept nogil:
    """Six bytes, as three lanes. The fourth lane holds whatever follows them."""
    cdef uint64_t value
    memcpy(&value, places, 8)
    return value

cdef inline uint16_t shape_context(const Symbol* feature, const uint16_t* shape) noexcept nogil:
    """The row of `shapes` for the middle one of three characters: which repeat, and their shapes."""
    cdef uint16_t row = (feature[0] == feature[1]) << 2 | (feature[1] == feature[2]) << 1
    row |= feature[0] == feature[2]
    return ((row << SHAPE_BITS | shape[0]) << SHAPE_BITS | shape[1]) << SHAPE_BITS | shape[2]


cdef extern from *:  # setup.py defines it away for compilers that lack it.
    void prefetch "__builtin_prefetch"(const void* address) nogil
