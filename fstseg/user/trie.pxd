from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fstseg.decode.structs cimport Text, code_at
from fstseg.model.layout cimport Index, bit, scramble

ctypedef uint64_t Node      # Within SPELLED codes of the root, a 1 and then those codes. Never 0.

cdef enum:
    SHARDS = 1024
    CODE_POINTS = 0x110000  # Also the base of the codes that mark where a split is cut.
    CODE_BITS = 21
    ROOT = 1
    SPELLED = 3
    FILTER_BITS = 17        # The filter has 2 to this power words,
    PATTERN_BITS = 9        # and 2 to this power patterns.

cdef enum:  # The filter knows what follows a node: a code, `tail_of` two codes, or one of these.
    ENDS = CODE_POINTS      # Nothing. It is also the code of every place after a text's end.
    ANY = CODE_POINTS + 1   # Whatever: an entry begins so.
    FIRM = CODE_POINTS + 2  # Likewise, and that entry is marked, a split or a removal.

cdef enum:  # Roles: what the user said of the word that ends at an edge.
    PREFIX, REMOVED, SPLIT, UNMARKED, MARKED

cdef struct Branch:         # An edge of the trie.
    Node source             # 0 in an empty slot.
    uint32_t code
    uint32_t number         # Edges are numbered from 1, as they are added.
    uint32_t tag            # Its number, or 0.
    uint16_t followers      # Past the spelled nodes: `follower_bit(code)` of each edge that follows.
    uint8_t role
    uint8_t level           # The number of bits in the word's count.

cdef struct Shard:          # A hash table with linear probing. It always has an empty slot.
    Branch* slots
    uint32_t capacity, size

cdef struct Filter:         # A Bloom filter of facts about the spelled nodes.
    uint64_t words[1 << FILTER_BITS]
    uint64_t patterns[1 << PATTERN_BITS]    # A fact sets the four bits of one of these in one word.


cdef class Alphabet:
    cdef uint32_t* changes  # By code point: what to XOR it with, to fold it.
    cdef Filter* filter
    cdef object filter_store
    # For the entries that open in ASCII, by their first two codes: a bit for the third, modulo 32.
    cdef uint32_t ascii_openings[128][128]

cdef class Trie:
    cdef Alphabet alphabet
    cdef Shard shards[SHARDS]
    cdef list stores        # The memory of each shard. Copies of a trie share it,
    cdef bint owned[SHARDS] # and only a trie that owns a shard may write to it.
    cdef uint32_t edge_count
    cdef Index entry_count
    cdef bint has_singles, has_removals, has_firm

    cpdef Trie copy(self)
    cpdef int put(self, str word, uint8_t role, double count, uint32_t tag, tuple cuts) except -1


cdef inline uint32_t fold(const uint32_t* changes, uint32_t code) noexcept nogil:
    return code ^ changes[code]

cdef inline uint16_t follower_bit(uint32_t code) noexcept nogil:
    return 1 << (code & 15)

cdef inline Node spell(Node node, uint32_t code) noexcept nogil:
    """The child of a node that is fewer than SPELLED codes from the root."""
    return node << CODE_BITS | code

cdef inline Node target_of(const Branch* branch) noexcept nogil:
    """Further from the root, a node has its edge's number, and a bit that tells it from the rest."""
    if 0 < branch.source < bit(SPELLED * CODE_BITS - 1):
        return spell(branch.source, branch.code)
    return bit(SPELLED * CODE_BITS - 1) | branch.number

cdef inline bint is_numbered(Node node) noexcept nogil:
    return node >> (SPELLED * CODE_BITS - 1) == 1

cdef inline uint32_t tail_of(uint32_t code, uint32_t following) noexcept nogil:
    return (code * 0x2F0B1U + following) * 0x9E3779B1U >> 20

cdef inline uint32_t filter_key(Node node) noexcept nogil:
    return node * 0x9E3779B97F4A7C15ULL >> (64 - FILTER_BITS - PATTERN_BITS)

cdef inline Index filter_word(uint32_t key, uint32_t fact) noexcept nogil:
    """All that is known of a node is in one cache line, of eight words."""
    return key >> PATTERN_BITS ^ fact & 7

cdef inline uint64_t filter_bits(const Filter* filter, uint32_t key, uint32_t fact) noexcept nogil:
    return filter.patterns[(key ^ fact >> 3) & (bit(PATTERN_BITS) - 1)]

cdef inline bint may_hold(const Filter* filter, uint32_t key, uint32_t fact) noexcept nogil:
    return filter_bits(filter, key, fact) & ~filter.words[filter_word(key, fact)] == 0

cdef inline uint64_t hash_of(Node source, uint32_t code) noexcept nogil:
    return (scramble(source) ^ code) * 0xD6E8FEB86659FD93ULL

cdef inline Index shard_of(uint64_t hashed) noexcept nogil:
    return (hashed >> 22) & (SHARDS - 1)

cdef inline Branch* home_in(const Shard* shard, uint64_t hashed) noexcept nogil:
    return shard.slots + ((hashed >> 32) * shard.capacity >> 32)

cdef inline Branch* slot_in(const Shard* shard, Node source, uint32_t code) noexcept nogil:
    """The edge, or the empty slot where it would go."""
    cdef Branch* slot = home_in(shard, hash_of(source, code))
    while slot.source and (slot.source != source or slot.code != code):
        slot += 1
        if slot == shard.slots + shard.capacity:
            slot = shard.slots
    return slot

cdef inline const Branch* branch_of(const Shard* shards, Node source, uint32_t code) noexcept nogil:
    """The edge, or an empty slot, which is no word and has no followers."""
    return slot_in(shards + shard_of(hash_of(source, code)), source, code)

cdef inline const Branch* last_branch(
    Trie trie, const Text* text, Index start, Index end
) noexcept nogil:
    """The edge that ends a piece of a text, or an empty slot. The piece must not be empty."""
    cdef Node node = ROOT
    cdef uint32_t code = fold(trie.alphabet.changes, code_at(text, start))
    cdef Index offset
    for offset in range(start + 1, end):
        if offset - start <= SPELLED:
            node = spell(node, code)
        else:
            node = target_of(branch_of(trie.shards, node, code))
        code = fold(trie.alphabet.changes, code_at(text, offset))
    return branch_of(trie.shards, node, code)
