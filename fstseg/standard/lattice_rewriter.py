# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Apply a standard's rules to every path of a lattice.

Rules run in order, as on a single path. Each one that `match_finder.py` turns up is composed with
the lattice, as a transducer that holds words back while they may belong to a match, but only from
each edge that opens one:

    old    (a)--2024年--(b)--3月--(c)       The rule is `join <date> <date>`.
                         '--3--(d)--月--(c)
    new    (a)--2024年3月--(c)              Once it holds nothing, it is back on the old nodes.
            '--2024年--(e)--3--(d)

Paths may then spell the same words, and `determinizer.py` adds them up.
"""

import cython
from cython.cimports.fstseg.decode.structs import Vector, push, release
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.standard.determinizer import Determinizer
from cython.cimports.fstseg.standard.draft import (
    NONE,
    Draft,
    Edge,
    edge_at,
    either,
    node_at,
    segment_at,
    spend,
    word_at,
)
from cython.cimports.fstseg.standard.heap import heap_push, pop_minor
from cython.cimports.fstseg.standard.lattice_rewriter import Item, Output
from cython.cimports.fstseg.standard.match_finder import MatchFinder, has_role
from cython.cimports.fstseg.standard.rulebook import (
    CLOSES,
    CONTINUES,
    REOPENS,
    Change,
    Rulebook,
    piece_end,
)
from cython.cimports.fstseg.standard.spans import looked_up
from cython.cimports.libc.stdint import int32_t
from cython.cimports.libc.string import memcmp

ROOM = 32  # For nodes at one place.
# In a dense window, as of one word repeated, the histories of G are pooled before the rules
# multiply them. Its paths stay the same.
DENSE_ROOM = 2
DENSE_ARCS = cython.declare(Index, 6)  # For each cluster, beyond the first `FREE_ARCS`.
FREE_ARCS = cython.declare(Index, 2048)


@cython.final
@cython.cclass
class LatticeRewriter:
    """For the thread that searches in `window`."""

    def __init__(self, book: Rulebook, window: Window) -> None:
        self.book, self.draft = book, Draft(window)
        self.finder, self.determinizer = MatchFinder(book, self.draft), Determinizer(self.draft)
        self.room, self.dense_room = ROOM, DENSE_ROOM

    def __dealloc__(self) -> None:
        release(cython.address(self.items))
        release(cython.address(self.agenda))

    def rewrite(self, arcs: cython.pointer[Vector], first: Index) -> cython.int:
        """Rewrite the window's arcs, which are those from `first` on."""
        self.draft.read(arcs, first)
        is_dense: cython.bint = arcs.size - first > FREE_ARCS + DENSE_ARCS * self.draft.window.size
        if is_dense:
            self.determinizer.write(arcs, first, 0)
            self.draft.read(arcs, first)
        self.finder.restart()
        changed: cython.bint = False
        while self.finder.next_rule():
            _compose(self)
            changed = True
        if changed:
            self.determinizer.write(arcs, first, self.dense_room if is_dense else self.room)
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _compose(r: LatticeRewriter) -> cython.int:
    """Replace each edge that opens a match with the ways that the rule goes from there."""
    old_edges = r.draft.edges.size
    r.items.size = r.agenda.size = 0
    idle = cython.declare(Item)
    idle.state.count, idle.cost = 0, 0
    for i in range(r.finder.openers.size):
        number: Index = _first_old_edge(r, i, old_edges)
        while number != NONE:
            edge = edge_at(r.draft, number)[0]
            if edge.source != NONE:
                idle.written = edge.source
                _step(r, idle, edge)
            number = edge.next_of_word

    while r.agenda.size:  # In order of place, so an item's cost is whole when it is taken.
        item = _item(r, pop_minor(cython.address(r.agenda)))[0]
        number = node_at(r.draft, item.read).edges
        while number != NONE:
            edge = edge_at(r.draft, number)[0]
            if number < old_edges:
                _step(r, item, edge)
            number = edge.next_of_source
        node_at(r.draft, item.read).items = NONE

    for i in range(r.finder.openers.size):
        number = _first_old_edge(r, i, old_edges)
        while number != NONE:
            if edge_at(r.draft, number).source != NONE:
                r.draft.remove_edge(number)
            number = edge_at(r.draft, number).next_of_word
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _first_old_edge(r: LatticeRewriter, opener: Index, old_edges: Index) -> Index:
    number: Index = word_at(
        r.draft, cython.cast(cython.pointer[Index], r.finder.openers.data)[opener]
    ).edges
    while number >= old_edges:  # The newest come first.
        number = edge_at(r.draft, number).next_of_word
    return number


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _step(r: LatticeRewriter, item: Item, edge: Edge) -> cython.int:
    """Read one edge."""
    spend(r.draft, 1)
    item.read, item.cost = edge.target, item.cost + edge.cost
    out = cython.declare(Output)
    out.count, out.end = 0, node_at(r.draft, item.written).at
    if r.finder.rule.is_paired:
        return _step_in_pair(r, item, cython.address(out), edge.word)

    held = cython.address(item.state)
    held.words[held.count] = edge.word
    held.count += 1
    if held.count == r.finder.width and has_role(r.finder, edge.word, held.count - 1):
        change = r.finder.change(held.words)
        if change.new and change.start >= out.end:
            _write_old(r, cython.address(out), held.words, r.finder.rule.left)
            _write_new(r, cython.address(out), change)
    passed: Index = 0
    while not _may_open(r, held.words + passed, held.count - passed, out.end):
        passed += 1
    _write_old(r, cython.address(out), held.words, min(passed + r.finder.rule.left, held.count))
    held.count -= passed
    for i in range(held.count):
        held.words[i] = held.words[passed + i]
    return _advance(r, item, cython.address(out))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _may_open(
    r: LatticeRewriter, words: cython.pointer[int32_t], count: Index, free: Index
) -> cython.bint:
    """Whether more words could make these a match that changes nothing before `free`."""
    if count == r.finder.width or (
        count > r.finder.rule.left and segment_at(r.draft, words[r.finder.rule.left]).start < free
    ):
        return False
    role: Index = 0
    while role < count and has_role(r.finder, words[role], role):
        role += 1
    return role == count


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _step_in_pair(
    r: LatticeRewriter, item: Item, out: cython.pointer[Output], word: int32_t
) -> cython.int:
    """There is no end to the words that a pair may hold, so the rule guesses at its opening mark.

    One way writes each word as it comes, and its state is the mark. The other writes nothing
    until it joins, and its state is the mark and the first word to be joined, or NONE before that.
    The way that guessed wrong is a dead end.
    """
    held, segment = cython.address(item.state), segment_at(r.draft, word)
    role = r.book.role_in_pair(r.draft.window, r.finder.rule, segment) if held.count else REOPENS
    is_joining: cython.bint = held.count == 2
    if role == CLOSES:
        change = r.book.join_pair(
            r.draft.window, r.finder.rule, segment_at(r.draft, held.words[0]), segment
        )
        if is_joining != (change.new != 0 and change.start < change.end):
            return 0
        if is_joining:
            _write_old(r, out, held.words, r.finder.rule.left)
            if r.finder.rule.left and segment_at(r.draft, held.words[1]).end == change.end:
                _write_old(r, out, held.words + 1, 1)  # One word keeps what it is.
            else:
                _write_new(r, out, change)
    elif is_joining:
        if held.words[1] == NONE:
            held.words[1] = word
        return _advance(r, item, out) if role == CONTINUES else 0
    elif role == REOPENS:
        held.count, held.words[0], held.words[1] = 2, word, NONE if r.finder.rule.left else word
        _advance(r, item, out)
    _write_old(r, out, cython.address(word), 1)
    held.count = role in (CONTINUES, REOPENS) and item.read != r.draft.final
    return _advance(r, item, out)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _write_old(
    r: LatticeRewriter, out: cython.pointer[Output], words: cython.pointer[int32_t], count: Index
) -> cython.void:
    """Those of the words that are not written or replaced yet."""
    for i in range(count):
        if segment_at(r.draft, words[i]).start >= out.end:
            out.words[out.count], out.end = words[i], segment_at(r.draft, words[i]).end
            out.count += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _write_new(r: LatticeRewriter, out: cython.pointer[Output], change: Change) -> cython.int:
    while out.end < change.end:
        segment = looked_up(r.draft.window, out.end, piece_end(change, out.end))
        out.words[out.count], out.end = r.draft.word_for(segment), segment.end
        out.count += 1
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _advance(r: LatticeRewriter, item: Item, out: cython.pointer[Output]) -> cython.int:
    """Add the item that a step comes to, unless it is known, and edges for what the step wrote."""
    source, cost = item.written, item.cost
    item.made_at = out.end if out.count else NONE
    last: Index = item.read
    if item.state.count:
        known = _find(r, cython.address(item))
        if known == cython.NULL:
            if out.count:
                item.written, item.cost = r.draft.add_node(out.end), 0
            known = _item(r, _add_item(r, item))
        elif not out.count:
            known.cost = either(known.cost, cost)
        last = known.written
    for i in range(out.count):
        target = (
            last if i == out.count - 1 else r.draft.add_node(segment_at(r.draft, out.words[i]).end)
        )
        r.draft.add_edge(source, target, out.words[i], cost)
        source, cost = target, 0
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find(r: LatticeRewriter, item: cython.pointer[Item]) -> cython.pointer[Item]:
    """The item that does the same from here on, or NULL."""
    number: Index = node_at(r.draft, item.read).items
    while number != NONE:
        known = _item(r, number)
        if (
            known.made_at == item.made_at
            and (item.made_at != NONE or known.written == item.written)
            and known.state.count == item.state.count
            and not memcmp(known.state.words, item.state.words, 4 * item.state.count)
        ):
            return known
        number = known.next
        r.draft.steps -= 1
    return cython.NULL


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _add_item(r: LatticeRewriter, item: Item) -> Index:
    number, node = r.items.size, node_at(r.draft, item.read)
    item.next, node.items = node.items, number
    heap_push(cython.address(r.agenda), node.at, number)
    push(cython.address(r.items), cython.sizeof(Item))
    _item(r, number)[0] = item
    return number


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _item(r: LatticeRewriter, number: Index) -> cython.pointer[Item]:
    return cython.cast(cython.pointer[Item], r.items.data) + number
