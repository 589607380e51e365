# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The classic methods, which ask of the lexicon only whether it lists a word.

Each place in the window has a `Node`, with a bit for each length of word that starts or ends there.
A method reads those bits and sets `end` at every place where one of its words begins.

A cluster is a word wherever nothing longer is, listed or not. As in the papers, these methods
know nothing of numbers or Latin words, so they pay no heed to the window's gates.
"""

import cython
from cython.cimports.fstseg.decode.matcher import Matcher
from cython.cimports.fstseg.decode.maxmatch import Node
from cython.cimports.fstseg.decode.path import Path, Word, reserve_words
from cython.cimports.fstseg.decode.structs import Match, Vector, reserve
from cython.cimports.fstseg.model.layout import (
    BANKS,
    FIRST_WORD,
    NEVER,
    OPEN_LABEL,
    SPACE,
    SPACE_LABEL,
    Index,
    lowest_bit,
)
from cython.cimports.libc.stdint import int32_t, int64_t, uint32_t, uint64_t

NO_CLASSES = cython.declare(uint64_t[BANKS])
REMOVED = cython.declare(int32_t, NEVER - 1)  # The cost of a word that is listed only to bar it.


@cython.cclass
class MaxMatch:
    def find_path(
        self, matcher: Matcher, path: Path, scratch: cython.pointer[Vector]
    ) -> cython.int:
        size = matcher.window.size
        matcher.splits_runs = True
        matcher.match(NO_CLASSES)
        room = (size + 2) * cython.sizeof(Node)
        nodes = cython.cast(cython.pointer[Node], reserve(scratch, room, 1))
        _mark_words(matcher, nodes)
        self.choose(nodes, size)
        _label_words(matcher, nodes)

        words = reserve_words(path, size)
        count: Index = 0
        at: Index = 0
        while at < size:
            words[count] = Word(at, nodes[at].end, nodes[at].label)
            count, at = count + 1, nodes[at].end
        path.size = count
        return 0

    def choose(self, nodes: cython.pointer[Node], size: Index) -> cython.void:
        """Set `end` along a path from the first place to the last."""


@cython.cclass
class Forward(MaxMatch):
    """From the left, the longest word."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, nodes: cython.pointer[Node], size: Index) -> cython.void:
        for at in range(size):
            nodes[at].end = _farthest(nodes, at)


@cython.cclass
class Backward(MaxMatch):
    """From the right, the longest word."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, nodes: cython.pointer[Node], size: Index) -> cython.void:
        _match_backward(nodes, size)


@cython.cclass
class BothWays(MaxMatch):
    """Both directions. Between two boundaries that they share, the cheaper wins; else backward."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, nodes: cython.pointer[Node], size: Index) -> cython.void:
        _match_backward(nodes, size)
        shared: Index = 0
        ahead: Index = 0  # How far the forward path has come,
        behind: Index = 0  # and the backward one.
        saving: int64_t = 0
        while shared < size:
            if ahead <= behind:
                end = _farthest(nodes, ahead)
                ahead, saving = end, saving - _price(end - ahead)
            if behind < ahead:
                behind, saving = nodes[behind].end, saving + _price(nodes[behind].end - behind)
            if ahead == behind:
                while saving > 0 and shared < ahead:
                    nodes[shared].end = _farthest(nodes, shared)
                    shared = nodes[shared].end
                shared, saving = ahead, 0


@cython.cclass
class Backtracking(MaxMatch):
    """From the left, the longest word, unless the character after it would stand alone.

    Then the longest listed word is taken whose own next word holds that character, if one does.
    """

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, nodes: cython.pointer[Node], size: Index) -> cython.void:
        at: Index = 0
        while at < size:
            longest = _farthest(nodes, at)
            nodes[at].end = longest
            if _farthest(nodes, longest) == longest + 1:
                for end in range(at + 1, longest):
                    if nodes[at].starting >> (end - at - 1) & 1 and _farthest(nodes, end) > longest:
                        nodes[at].end = end
            at = nodes[at].end


@cython.cclass
class Fewest(MaxMatch):
    """The cheapest of all paths; of those that tie, the one whose words are longest first."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, nodes: cython.pointer[Node], size: Index) -> cython.void:
        for at in range(size - 1, -1, -1):
            node = nodes + at
            node.end, node.to_end = at + 1, _price(1) + nodes[at + 1].to_end
            longer: uint64_t = node.starting >> 1
            while longer:
                length = lowest_bit(longer) + 2
                longer &= longer - 1
                if _price(length) + nodes[at + length].to_end <= node.to_end:
                    node.end, node.to_end = at + length, _price(length) + nodes[at + length].to_end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _price(length: Index) -> int64_t:
    """A path with fewer words is cheaper; then one with fewer single characters."""
    return (cython.cast(int64_t, 1) << 32) + (length == 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _longest(lengths: uint64_t) -> Index:
    """The greatest of the lengths, or 1. Nearly all words are short, and take no branch."""
    length: Index = 1
    while lengths >= 16:
        lengths, length = lengths >> 1, length + 1
    return length + (lengths >= 2) + (lengths >= 4) + (lengths >= 8)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _farthest(nodes: cython.pointer[Node], start: Index) -> Index:
    return start + _longest(nodes[start].starting)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _match_backward(nodes: cython.pointer[Node], end: Index) -> cython.void:
    while end > 0:
        start = end - _longest(nodes[end].ending)
        nodes[start].end, end = end, start


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mark(nodes: cython.pointer[Node], start: Index, end: Index, cost: int32_t) -> cython.void:
    bit: uint64_t = cython.cast(uint64_t, cost < REMOVED) << (end - start - 1)
    nodes[start].starting |= bit
    nodes[end].ending |= bit


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _mark_words(m: Matcher, nodes: cython.pointer[Node]) -> cython.void:
    characters, symbols, size = m.window.tables.characters, m.window.symbols, m.window.size
    for at in range(size + 2):
        nodes[at] = Node(0, 0, 0, 0, 0)
    for at in range(size):
        _mark(nodes, at, at + 1, characters[symbols[at]].cost)
        _mark(nodes, at, at + 2, m.pairs[at].cost)
    matches = cython.cast(cython.pointer[Match], m.matches.data)
    for i in range(m.matches.size):
        if matches[i].label >= FIRST_WORD:
            _mark(nodes, matches[i].start, matches[i].end, matches[i].cost)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _label_words(m: Matcher, nodes: cython.pointer[Node]) -> cython.void:
    either = cython.declare(uint32_t[2])
    for at in range(m.window.size):
        character = m.window.tables.characters + m.window.symbols[at]
        either[0], either[1] = OPEN_LABEL, m.window.tables.singles[m.window.symbols[at]]
        if nodes[at].end == at + 2 and m.pairs[at].cost != NEVER:
            either[0] = m.window.tables.pair_labels[m.pairs[at] - m.window.tables.pairs]
        if character.cost >= REMOVED:
            either[1] = SPACE_LABEL if character.shape == SPACE else OPEN_LABEL
        nodes[at].label = either[nodes[at].end == at + 1]
    matches = cython.cast(cython.pointer[Match], m.matches.data)
    for i in range(m.matches.size):
        node = nodes + matches[i].start
        if (matches[i].label >= FIRST_WORD) & (matches[i].end == node.end):
            node.label = matches[i].label
