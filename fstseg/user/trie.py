# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The user's words: a trie over folded code points that is cheap to copy and to change.

    node, code --hash--> one of SHARDS tables --probe--> Branch     the next node, and its word
    a split's last node, CODE_POINTS + offset ---------> Branch     SPLIT if it is cut there

A copy shares every shard with its original until one of them writes there. So a thread can go on
reading a trie without locks while its successor is written, and no change, not even one that
makes a table grow, touches more than a small part of the whole.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import cython
from cython.cimports.fstseg.decode.structs import text_of
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.user.trie import (
    ANY,
    CODE_POINTS,
    ENDS,
    FIRM,
    FIRST_NODE,
    OPENING_BITS,
    PREFIX,
    REMOVED,
    ROOT,
    SHARDS,
    SPLIT,
    UNMARKED,
    Branch,
    Shard,
    bits_of,
    branch_of,
    fold,
    follower_bit,
    hash_of,
    last_branch,
    opening_of,
    shard_of,
    slot_in,
    two_as_one,
)
from cython.cimports.libc.math import ilogb
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free

NO_BRANCH = cython.declare(Branch)  # The one slot of every shard that is still empty.


@cython.final
@cython.cclass
class Alphabet:
    """What all copies of a trie share. A bit that a later copy sets only costs a look-up."""

    def __init__(self, folding: Iterable[tuple[int, int]]) -> None:
        self.changes = cython.cast(cython.pointer[uint32_t], calloc(CODE_POINTS, 4))
        self.openings = cython.cast(cython.pointer[uint64_t], calloc(1 << OPENING_BITS, 8))
        if self.changes == cython.NULL or self.openings == cython.NULL:
            raise MemoryError
        for code, folded in folding:
            if not (0 <= code < CODE_POINTS and 0 <= folded < CODE_POINTS):
                raise ValueError("the folding is inconsistent")
            self.changes[code] = code ^ folded

    def __dealloc__(self) -> None:
        free(self.changes)
        free(self.openings)


@cython.final
@cython.cclass
class Trie:
    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet, self.stores = alphabet, [bytearray()] * SHARDS
        self.node_count = FIRST_NODE + CODE_POINTS
        for i in range(SHARDS):
            self.shards[i] = Shard(cython.address(NO_BRANCH), 1, 0)

    def copy(self) -> Trie:
        new: Trie = Trie.__new__(Trie)
        new.alphabet, new.stores = self.alphabet, self.stores.copy()
        new.node_count, new.has_firm = self.node_count, self.has_firm
        new.has_singles, new.has_removals = self.has_singles, self.has_removals
        for i in range(SHARDS):
            new.shards[i], self.owned[i] = self.shards[i], False
        return new

    def put(self, word: str, role: uint8_t, count: float, tag: uint32_t, cuts: tuple) -> cython.int:
        """Enter a word that is not empty. With no `tag`, it keeps the one it has."""
        changes, size = self.alphabet.changes, len(word)
        codes = cython.declare(uint32_t[4])
        for i in range(4):
            codes[i] = fold(changes, ord(word[i])) if i < size else ENDS
        _add_opening(self.alphabet, codes[0], codes[1], ANY)
        _add_opening(self.alphabet, codes[0], codes[1], codes[2])
        if size > 2:
            _add_opening(self.alphabet, two_as_one(codes), codes[2], codes[3])
        if role != UNMARKED:
            _add_opening(self.alphabet, codes[0], codes[1], FIRM)
        self.has_firm |= role != UNMARKED
        self.has_singles |= size == 1
        self.has_removals |= role == REMOVED

        branch = _writable(self, ROOT, codes[0])
        for i in range(1, size):
            code = fold(changes, ord(word[i]))
            branch.followers |= follower_bit(code)
            branch = _writable(self, branch.node, code)
        branch.role, branch.tag = role, (tag or branch.tag) * (role > SPLIT)
        if count >= 1:
            branch.level = max(branch.level, min(ilogb(count) + 1, 32))
        if role == SPLIT:
            node = branch.node
            for i in range(1, size):
                _writable(self, node, CODE_POINTS + i).role = SPLIT if i in cuts else PREFIX
        return 0

    def tag_of(self, word: str) -> int:
        return _last_branch(self, word).tag

    def refuses(self, word: str) -> bool:
        """Whether the word was removed or split."""
        return _last_branch(self, word).role in (REMOVED, SPLIT)

    def entries(self) -> Iterator[tuple]:
        """What `put` would take to make this trie again, in the order of first mention."""
        branches = cython.cast(
            cython.pointer[cython.pointer[Branch]],
            calloc(self.node_count, cython.sizeof(cython.p_void)),
        )
        if branches == cython.NULL:
            raise MemoryError
        try:
            for i in range(SHARDS):
                for k in range(self.shards[i].capacity):
                    branches[self.shards[i].slots[k].node] = self.shards[i].slots + k
            for node in range(FIRST_NODE, self.node_count):
                last = branches[node]
                if last != cython.NULL and last.role != PREFIX and last.code < CODE_POINTS:
                    yield _entry(self, branches, last)
        finally:
            free(branches)


@cython.cfunc
@cython.exceptval(check=False)
def _add_opening(
    alphabet: Alphabet, first: uint32_t, second: uint32_t, third: uint32_t
) -> cython.void:
    opening = opening_of(first, second, third)
    alphabet.openings[opening >> 64 - OPENING_BITS] |= bits_of(opening)


@cython.cfunc
def _last_branch(trie: Trie, word: str) -> Branch:
    """An empty one if no entry begins with the word."""
    codes = text_of(word)
    return last_branch(trie, cython.address(codes), 0, codes.length)[0] if word else NO_BRANCH


@cython.cfunc
def _entry(
    trie: Trie, branches: cython.pointer[cython.pointer[Branch]], last: cython.pointer[Branch]
) -> tuple:
    branch, word = last, chr(last.code)
    while branch.source != ROOT:
        branch = branches[branch.source]
        word = chr(branch.code) + word
    cuts = []
    for i in range(len(word) * (last.role == SPLIT)):
        if branch_of(trie.shards, last.node, CODE_POINTS + i).role == SPLIT:
            cuts.append(i)
    return word, last.role, 2.0**last.level // 2, last.tag, tuple(cuts)


@cython.cfunc
def _writable(trie: Trie, source: uint32_t, code: uint32_t) -> cython.pointer[Branch]:
    """The edge, added if it is new. It is valid until the next call."""
    number = shard_of(hash_of(source, code))
    shard = trie.shards + number
    if 4 * (shard.size + 1) > 3 * shard.capacity:
        _move(trie, number, shard.capacity + shard.capacity // 2 + 8)
    elif not trie.owned[number]:
        _move(trie, number, shard.capacity)
    slot = slot_in(shard, source, code)
    if not slot.source:
        slot.source, slot.code = source, code
        slot.node = FIRST_NODE + code if source == ROOT else trie.node_count
        trie.node_count += source != ROOT
        shard.size += 1
    return slot


@cython.cfunc
def _move(trie: Trie, number: Index, capacity: uint32_t) -> cython.int:
    """Give a shard new memory, which this trie owns."""
    old = trie.shards[number]
    same: cython.bint = capacity == old.capacity
    store = bytearray(trie.stores[number] if same else capacity * cython.sizeof(Branch))
    slots = cython.cast(cython.pointer[Branch], cython.cast(cython.p_char, store))
    trie.shards[number] = Shard(slots, capacity, old.size)
    for k in range(0 if same else old.capacity):
        if old.slots[k].source:
            slot = slot_in(trie.shards + number, old.slots[k].source, old.slots[k].code)
            slot[0] = old.slots[k]
    trie.stores[number], trie.owned[number] = store, True
    return 0
