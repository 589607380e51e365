#   a string's key --scramble--> Slot       its number, and whether a longer word begins with it
#   three symbols --hash--> openings        a Bloom filter, which spares most places the slots
#
# A word's first three symbols choose a word of the filter, and its first four the bits in it.

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from fstseg.decode.structs cimport code_at
from fstseg.decode.window cimport Window
from fstseg.model.layout cimport Index, Symbol, bit, lanes, scramble
from fstseg.model.tables cimport Tables

cdef enum:
    OPENING = 3             # Characters: `SHORTEST_TERM` of the part.
    OPENING_BITS = 15       # The filter has 2 to this power words.
    LONGEST_ENTRY = 32
    GOES_ON = 1 << 24       # In a slot's value, above the word's number.

cdef struct Slot:
    uint32_t check          # The high half of the key.
    uint32_t value          # 0 if the slot is empty.


@cython.final
cdef class WordTable:
    cdef readonly dict header
    cdef bytes planes
    cdef Tables tables      # Whose symbols the filter reads.
    cdef Slot* slots        # With linear probing. The last is empty, so no search wraps around.
    cdef uint64_t homes
    cdef uint64_t* openings
    cdef int32_t* shifts    # What folding adds to a code point.
    cdef uint32_t shift_count
    cdef list stores

    cdef uint64_t walk(self, Window window, Index start) noexcept nogil


cdef inline uint64_t scaled(uint64_t key) noexcept nogil:
    return key * 0xD6E8FEB86659FD93ULL

cdef inline uint64_t extended(uint64_t key, uint32_t folded) noexcept nogil:
    """The key of a string that is one character longer. That of the empty string is 0."""
    return scaled(key + folded + 1)

cdef inline uint32_t fold(WordTable table, uint32_t code) noexcept nogil:
    return code + table.shifts[code] if code < table.shift_count else code

cdef inline uint32_t folded_at(WordTable table, Window window, Index at) noexcept nogil:
    return fold(table, code_at(&window.text, window.offsets[at]))

cdef inline uint64_t key_of(WordTable table, Window window, Index start, Index end) noexcept nogil:
    cdef uint64_t key = 0
    for at in range(start, end):
        key = extended(key, folded_at(table, window, at))
    return key

cdef inline Slot* home_of(WordTable table, uint64_t key) noexcept nogil:
    return table.slots + ((scramble(key) & 0xFFFFFFFFULL) * table.homes >> 32)

cdef inline Slot* slot_of(WordTable table, uint64_t key) noexcept nogil:
    """The string's slot, or the empty one where it would go."""
    cdef Slot* slot = home_of(table, key)
    while slot.value and slot.check != key >> 32:
        slot += 1
    return slot

cdef inline uint32_t number_of(WordTable table, uint64_t key) noexcept nogil:
    """The number of the word with this key, or 0."""
    return slot_of(table, key).value % GOES_ON

cdef inline uint64_t opening_of(const Symbol* symbols, Index count) noexcept nogil:
    """A hash of the first three symbols, or four. It reads four, as a window always allows."""
    cdef uint64_t packed = lanes(symbols) << 16 * (OPENING + 1 - count)
    return (packed ^ packed >> 32) * 0x9E3779B97F4A7C15ULL

cdef inline uint64_t* filter_word(WordTable table, const Symbol* symbols) noexcept nogil:
    return table.openings + (opening_of(symbols, OPENING) >> 64 - OPENING_BITS)

cdef inline uint64_t filter_bits(const Symbol* symbols, Index count) noexcept nogil:
    cdef uint64_t hashed = opening_of(symbols, count)
    return bit(hashed >> 43 & 63) | bit(hashed >> 37 & 63)

cdef inline bint may_open(WordTable table, Window window, Index start) noexcept nogil:
    """False if no word of three characters or more begins at a place."""
    cdef const Symbol* symbols = window.symbols + start
    cdef uint64_t absent = ~filter_word(table, symbols)[0]
    return (
        (filter_bits(symbols, OPENING) & absent == 0)
        | (filter_bits(symbols, OPENING + 1) & absent == 0)
        | (window.tables is not table.tables)  # As under the method `crf`.
    )

cdef inline uint64_t lengths_from(WordTable table, Window window, Index start) noexcept nogil:
    """A bit for the length of each such word."""
    return table.walk(window, start) if may_open(table, window, start) else 0
