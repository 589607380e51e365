# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The user's words: a trie over folded code points that is cheap to copy and to change.

    node, code --hash--> one of SHARDS tables --probe--> Branch     the next node, and its word
    a split's last node, CODE_POINTS + offset ---------> Branch     SPLIT if it is cut there

A node within three codes of the root is *spelled*: its number is made of those codes. So an entry
of up to four characters is one probe away, and an edge to such a node exists only if it ends one.

A copy shares every shard with its original until one of them writes there. So a thread can go on
reading a trie without locks while its successor is written, and no change, not even one that
makes a table grow, touches more than a small part of the whole.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import cython
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
from cython.cimports.fstseg.decode.structs import text_of
from cython.cimports.fstseg.model.layout import Index, bit
from cython.cimports.fstseg.user.trie import (
    ANY,
    CODE_BITS,
    CODE_POINTS,
    ENDS,
    FIRM,
    PATTERN_BITS,
    PREFIX,
    REMOVED,
    ROOT,
    SHARDS,
    SPELLED,
    SPLIT,
    UNMARKED,
    Branch,
    Filter,
    Node,
    Shard,
    branch_of,
    filter_bits,
    filter_key,
    filter_word,
    fold,
    follower_bit,
    hash_of,
    is_numbered,
    last_branch,
    shard_of,
    slot_in,
    spell,
    tail_of,
    target_of,
)
from cython.cimports.libc.math import ilogb
from cython.cimports.libc.stdint import uint8_t, uint32_t
from cython.cimports.libc.stdlib import calloc, free

from fstseg.model.container import table_memory

NO_BRANCH = cython.declare(Branch)  # The one slot of every shard that is still empty.


@cython.final
@cython.cclass
class Alphabet:
    """What all copies of a trie share. A bit that a later copy sets only costs a look-up."""

    def __init__(self, folding: Iterable[tuple[int, int]]) -> None:
        self.changes = cython.cast(cython.pointer[uint32_t], calloc(CODE_POINTS, 4))
        if self.changes == cython.NULL:
            raise MemoryError
        self.filter_store = table_memory(cython.sizeof(Filter))
        view = memoryview(self.filter_store)  # A typed one would double the size of this module.
        self.filter = cython.cast(cython.pointer[Filter], PyMemoryView_GET_BUFFER(view).buf)
        for i in range(4 << PATTERN_BITS):  # One bit in each quarter of a pattern.
            self.filter.patterns[i // 4] |= bit(i % 4 * 16 + (hash_of(i, 0) >> 60))
        for code, folded in folding:
            if not (0 <= code < CODE_POINTS and 0 <= folded < CODE_POINTS):
                raise ValueError("the folding is inconsistent")
            self.changes[code] = code ^ folded

    def __dealloc__(self) -> None:
        free(self.changes)


@cython.final
@cython.cclass
class Trie:
    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet, self.stores = alphabet, [bytearray()] * SHARDS
        for i in range(SHARDS):
            self.shards[i] = Shard(cython.address(NO_BRANCH), 1, 0)

    def __len__(self) -> int:
        """How many entries there are, removals and splits included."""
        return self.entry_count

    def copy(self) -> Trie:
        new: Trie = Trie.__new__(Trie)
        new.alphabet, new.stores = self.alphabet, self.stores.copy()
        new.edge_count, new.entry_count = self.edge_count, self.entry_count
        new.has_firm = self.has_firm
        new.has_singles, new.has_removals = self.has_singles, self.has_removals
        for i in range(SHARDS):
            new.shards[i], self.owned[i] = self.shards[i], False
        return new

    def put(self, word: str, role: uint8_t, count: float, tag: uint32_t, cuts: tuple) -> cython.int:
        """Enter a word that is not empty. With no `tag`, it keeps the one it has."""
        changes, size = self.alphabet.changes, len(word)
        codes = cython.declare(uint32_t[5])
        for i in range(5):
            codes[i] = fold(changes, ord(word[i])) if i < size else ENDS
        _add_facts(self.alphabet, codes, size, role)
        if codes[0] < 128 and _opens_in_ascii(changes, word):
            _add_ascii_opening(self.alphabet, codes)
        self.has_firm |= role != UNMARKED
        self.has_singles |= size == 1
        self.has_removals |= role == REMOVED

        node: Node = ROOT
        depth: Index = min(size - 1, SPELLED)
        for i in range(depth):
            node = spell(node, codes[i])
        branch = _writable(self, node, codes[depth])
        for i in range(depth + 1, size):
            code = fold(changes, ord(word[i]))
            branch.followers |= follower_bit(code)
            branch = _writable(self, target_of(branch), code)
        self.entry_count += branch.role == PREFIX
        branch.role, branch.tag = role, (tag or branch.tag) * (role > SPLIT)
        if count >= 1:
            branch.level = max(branch.level, min(ilogb(count) + 1, 32))
        if role == SPLIT:
            node = target_of(branch)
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
            calloc(self.edge_count + 1, cython.sizeof(cython.p_void)),
        )
        if branches == cython.NULL:
            raise MemoryError
        try:
            for i in range(SHARDS):
                for k in range(self.shards[i].capacity):
                    branches[self.shards[i].slots[k].number] = self.shards[i].slots + k
            for number in range(1, self.edge_count + 1):
                last = branches[number]
                if last.role != PREFIX and last.code < CODE_POINTS:
                    yield _entry(self, branches, last)
        finally:
            free(branches)


@cython.cfunc
@cython.exceptval(check=False)
def _add_facts(
    alphabet: Alphabet, codes: cython.pointer[uint32_t], size: Index, role: uint8_t
) -> cython.void:
    """Tell the filter of an entry, given its first five codes."""
    node: Node = spell(ROOT, codes[0])
    if size > 1:
        node = spell(node, codes[1])
        _add_fact(alphabet.filter, node, codes[2])
    _add_fact(alphabet.filter, node, ANY)
    if role != UNMARKED:
        _add_fact(alphabet.filter, node, FIRM)
    if size > 2:
        _add_fact(alphabet.filter, spell(node, codes[2]), tail_of(codes[3], codes[4]))


@cython.cfunc
@cython.exceptval(check=False)
def _add_fact(bloom: cython.pointer[Filter], node: Node, fact: uint32_t) -> cython.void:
    key = filter_key(node)
    bloom.words[filter_word(key, fact)] |= filter_bits(bloom, key, fact)


@cython.cfunc
def _opens_in_ascii(changes: cython.pointer[uint32_t], word: str) -> cython.bint:
    """Whether the word folds to ASCII, all of it or up to a space before its first other code."""
    before: uint32_t = 0
    for character in word:
        if fold(changes, ord(character)) >= 128:
            return before == ord(" ")
        before = fold(changes, ord(character))
    return True


@cython.cfunc
@cython.exceptval(check=False)
def _add_ascii_opening(alphabet: Alphabet, codes: cython.pointer[uint32_t]) -> cython.void:
    """Any code may follow where the ASCII ends."""
    thirds: uint32_t = 0xFFFF_FFFF if codes[2] >= 128 else bit(codes[2] % 32)
    for second in range(128):
        if codes[1] == ENDS or codes[1] == second:
            alphabet.ascii_openings[codes[0]][second] |= thirds


@cython.cfunc
def _last_branch(trie: Trie, word: str) -> Branch:
    """An empty one if no entry begins with the word."""
    codes = text_of(word)
    return last_branch(trie, cython.address(codes), 0, codes.length)[0] if word else NO_BRANCH


@cython.cfunc
def _entry(
    trie: Trie, branches: cython.pointer[cython.pointer[Branch]], last: cython.pointer[Branch]
) -> tuple:
    node, word = last.source, chr(last.code)
    while is_numbered(node):
        branch = branches[cython.cast(uint32_t, node)]
        node, word = branch.source, chr(branch.code) + word
    while node != ROOT:
        node, word = node >> CODE_BITS, chr(node & (1 << CODE_BITS) - 1) + word
    cuts = []
    for i in range(len(word) * (last.role == SPLIT)):
        if branch_of(trie.shards, target_of(last), CODE_POINTS + i).role == SPLIT:
            cuts.append(i)
    return word, last.role, 2.0**last.level // 2, last.tag, tuple(cuts)


@cython.cfunc
def _writable(trie: Trie, source: Node, code: uint32_t) -> cython.pointer[Branch]:
    """The edge, added if it is new. It is valid until the next call."""
    number = shard_of(hash_of(source, code))
    shard = trie.shards + number
    if 2 * (shard.size + 1) > shard.capacity:
        _move(trie, number, shard.capacity + shard.capacity // 2 + 8)
    elif not trie.owned[number]:
        _move(trie, number, shard.capacity)
    slot = slot_in(shard, source, code)
    if not slot.source:
        trie.edge_count += 1
        slot.source, slot.code, slot.number = source, code, trie.edge_count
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
