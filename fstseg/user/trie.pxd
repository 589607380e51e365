from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fstseg.decode.structs cimport Text, code_at
from fstseg.model.layout cimport Index, bit, scramble

cdef enum:
    SHARDS = 1024
    CODE_POINTS = 0x110000  # Also the base of the codes that mark where a split is cut.
    ROOT = 1                # No node is 0, so an edge from 0 is an empty slot.
    FIRST_NODE = 2          # Plus a code: where the root's edge for that code leads.
    OPENING_BITS = 17       # The filter has 2 to this power words of 64 bits.
    # In an opening, these stand for the last code.
    ENDS = CODE_POINTS      # The entry has no more. For one of one character, also the second.
    ANY = CODE_POINTS + 1
    FIRM = CODE_POINTS + 2  # The entry is marked, a split or a removal.

cdef enum:  # Roles: what the user said of the word that ends at an edge.
    PREFIX, REMOVED, SPLIT, UNMARKED, MARKED

cdef struct Branch:         # An edge of the trie.
    uint32_t source, code, node
    uint32_t tag            # Its number, or 0.
    uint16_t followers      # `follower_bit(code)` of each edge that leaves `node`.
    uint8_t role
    uint8_t level           # The number of bits in the word's count.

cdef struct Shard:          # A hash table with linear probing. It always has an empty slot.
    Branch* slots
    uint32_t capacity, size


cdef class Alphabet:
    cdef uint32_t* changes  # By code point: what to XOR it with, to fold it.
    cdef uint64_t* openings # A Bloom filter of the first two, three and four codes of every entry.

cdef class Trie:
    cdef Alphabet alphabet
    cdef Shard shards[SHARDS]
    cdef list stores        # The memory of each shard. Copies of a trie share it,
    cdef bint owned[SHARDS] # and only a trie that owns a shard may write to it.
    cdef uint32_t node_count
    cdef bint has_singles, has_removals, has_firm

    cpdef Trie copy(self)
    cpdef int put(self, str word, uint8_t role, double count, uint32_t tag, tuple cuts) except -1


cdef inline uint32_t fold(const uint32_t* changes, uint32_t code) noexcept nogil:
    return code ^ changes[code]

cdef inline uint16_t follower_bit(uint32_t code) noexcept nogil:
    return 1 << (code & 15)

cdef inline uint64_t hash_of(uint32_t source, uint32_t code) noexcept nogil:
    return scramble(<uint64_t> source << 32 | code) * 0xD6E8FEB86659FD93ULL

cdef inline uint64_t opening_of(uint64_t first, uint64_t second, uint64_t third) noexcept nogil:
    """A hash whose top bits choose a word of the filter, and the next twelve two of its bits."""
    return (first << 42 | second << 21 | third) * 0x9E3779B97F4A7C15ULL

cdef inline uint32_t two_as_one(const uint32_t* codes) noexcept nogil:
    """A first code that stands for two, so that an opening can have four."""
    return codes[0] ^ codes[1] * 0x2F0B1

cdef inline uint64_t bits_of(uint64_t opening) noexcept nogil:
    return bit(opening >> 41 & 63) | bit(opening >> 35 & 63)

cdef inline bint may_open(
    const uint64_t* openings, uint32_t first, uint32_t second, uint32_t third
) noexcept nogil:
    cdef uint64_t opening = opening_of(first, second, third)
    return bits_of(opening) & ~openings[opening >> (64 - OPENING_BITS)] == 0

cdef inline Index shard_of(uint64_t hashed) noexcept nogil:
    return (hashed >> 22) & (SHARDS - 1)

cdef inline Branch* home_in(const Shard* shard, uint64_t hashed) noexcept nogil:
    return shard.slots + ((hashed >> 32) * shard.capacity >> 32)

cdef inline Branch* slot_in(const Shard* shard, uint32_t source, uint32_t code) noexcept nogil:
    """The edge, or the empty slot where it would go."""
    cdef Branch* slot = home_in(shard, hash_of(source, code))
    while slot.source and (slot.source != source or slot.code != code):
        slot += 1
        if slot == shard.slots + shard.capacity:
            slot = shard.slots
    return slot

cdef inline const Branch* branch_of(const Shard* shards, uint32_t source, uint32_t code) noexcept nogil:
    """The edge, or an empty slot, which is no word and has no followers."""
    return slot_in(shards + shard_of(hash_of(source, code)), source, code)

cdef inline const Branch* last_branch(
    Trie trie, const Text* text, Index start, Index end
) noexcept nogil:
    """The edge that ends a piece of a text, or an empty slot. The piece must not be empty."""
    cdef const Branch* branch = NULL
    cdef uint32_t node = ROOT
    for offset in range(start, end):
        branch = branch_of(trie.shards, node, fold(trie.alphabet.changes, code_at(text, offset)))
        node = branch.node
    return branch
