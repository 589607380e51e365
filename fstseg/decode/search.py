# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Compose the chart with G, but only the words on a path within the beam of its best.

Where one word is left, G cannot change the result and is not consulted. From a word with a rival,
the search keeps a node for each place and history, until they have merged into one again.

G adds `scale * (cost(word | history) - cost(word))`. Whitespace ends a sentence.
"""

import cython
from cython.cimports.fstseg.decode.arcs import Arc
from cython.cimports.fstseg.decode.chart import Chart, choices_of, no_path, own_label
from cython.cimports.fstseg.decode.path import Path, Word, reserve_words
from cython.cimports.fstseg.decode.structs import Vector, push, release, reserve
from cython.cimports.fstseg.decode.viterbi import choose
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import (
    END_TOKEN,
    OPEN_LABEL,
    SPACE_LABEL,
    START_TOKEN,
    TICK_BITS,
    USER_LABEL,
    Index,
    slot_of,
)
from cython.cimports.fstseg.model.lookup import listed_label
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import int32_t, int64_t, uint32_t

from fstseg.errors import FstsegError

MOST_ARCS = cython.declare(Index, 20_000_000)

# A place and a history of G, with the cheapest way there: the node before, and the word's label.
Node = cython.struct(
    cost=int64_t, at=int32_t, history=uint32_t, sibling=int32_t, before=int32_t, label=uint32_t
)
# The nodes of one place: the newest or -1, and how far the best path through the place
# is behind the best of all.
Column = cython.struct(newest=Index, slack=int64_t)
Step = cython.struct(cost=int32_t, history=uint32_t)


@cython.final
@cython.cclass
class Search:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart

    def __dealloc__(self) -> None:
        release(cython.address(self.nodes))
        release(cython.address(self.columns))

    def find_path(self, path: Path, labelled: cython.bint) -> cython.int:
        """Write the best path through the chart, which Viterbi has solved.

        Unless `labelled`, a word may have SHORT_LABEL in place of its own label.
        """
        size, places = self.chart.window.size, self.chart.places
        beam, scale = self.chart.settings.beam, self.chart.settings.ngram_scale
        words = reserve_words(path, size)
        count: Index = 0
        at: Index = 0
        while at < size:
            if scale and places[at].has_rival:
                last = _expand(
                    self, at, _history_after(self.chart, words, count), beam, cython.NULL
                )
                traced = _backtrace(self, last, words + count)
                if traced:
                    count += traced
                    at = words[count - 1].end
                    continue
            end, label = at + places[at].best_length, places[at].best_label
            if not at < end <= size:  # Only costs that overflow can do this.
                end, label = size, OPEN_LABEL
            words[count] = Word(at, end, label)
            count += 1
            at = end
        path.size = count
        for i in range(count if labelled else 0):
            words[i] = _labelled(self.chart, words[i])
        return 0

    def append_lattice(self, arcs: cython.pointer[Vector], beam: int64_t) -> cython.int:
        """Add the window's arcs. Its first node is the last node of the arcs already there."""
        first_arc, number = arcs.size, 0
        if first_arc:
            number = cython.cast(cython.pointer[Arc], arcs.data)[first_arc - 1].target
        _expand(self, 0, _history_after(self.chart, cython.NULL, 0), beam, arcs)

        nodes = cython.cast(cython.pointer[Node], self.nodes.data)
        columns = cython.cast(cython.pointer[Column], self.columns.data)
        for at in range(self.chart.window.size + 1):  # In the order that `_expand` left them.
            node = columns[at].newest
            while node >= 0:
                nodes[node].before = number
                node, number = nodes[node].sibling, number + 1
        for i in range(first_arc, arcs.size):
            arc = cython.cast(cython.pointer[Arc], arcs.data) + i
            arc.source, arc.target = nodes[arc.source].before, nodes[arc.target].before
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _expand(
    s: Search, start: Index, history: uint32_t, beam: int64_t, arcs: cython.pointer[Vector]
) -> Index:
    """Search from a place on the best path, and return the node where all paths meet again.

    With `arcs`, go on to the end of the window, and record each step there.
    """
    size, places = s.chart.window.size, s.chart.places
    scale = s.chart.settings.ngram_scale
    columns = cython.cast(
        cython.pointer[Column], reserve(cython.address(s.columns), size, cython.sizeof(Column))
    )
    s.nodes.size = 0
    columns[start] = Column(-1, 0)
    _node_at(s, start, history)
    _node(s, 0).cost = 0
    frontier = start  # Columns are valid up to here.
    for at in range(start, size):
        node = columns[at].newest
        if node < 0:
            continue
        if at == frontier and at > start and _node(s, node).sibling < 0 and arcs == cython.NULL:
            return node
        count = choose(s.chart, at, places[at].to_end + beam - columns[at].slack)
        choices = choices_of(s.chart)
        for k in range(count):
            end = min(choices[k].end, size)
            while frontier < end:
                frontier += 1
                columns[frontier] = Column(-1, no_path())
            slack = columns[at].slack + choices[k].cost + places[end].to_end - places[at].to_end
            columns[end].slack = min(columns[end].slack, slack)
        if frontier == at:  # No word fits, which only costs that overflow can do.
            return 0
        while node >= 0:
            source = _node(s, node)[0]
            for k in range(count):
                end, label = min(choices[k].end, size), choices[k].label
                token = _token_of(s.chart.window, Word(at, end, label))
                step = _weigh(s.chart.window.tables, scale, source.history, token)
                if end == size:
                    closing = _weigh(s.chart.window.tables, scale, step.history, END_TOKEN)
                    step = Step(step.cost + closing.cost, 0)
                cost = choices[k].cost + step.cost
                number = _node_at(s, end, step.history)
                target = _node(s, number)
                if source.cost + cost < target.cost or (
                    source.cost + cost == target.cost
                    and label == SPACE_LABEL
                    and _came_first(s, node, target.before)
                ):
                    target.cost, target.before, target.label = source.cost + cost, node, label
                if arcs != cython.NULL:
                    _record(s, arcs, node, number, label, cost)
            node = source.sibling
    return columns[size].newest


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _node(s: Search, number: Index) -> cython.pointer[Node]:
    return cython.cast(cython.pointer[Node], s.nodes.data) + number


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _came_first(s: Search, one: Index, other: Index) -> cython.bint:
    """Of two nodes of a place, whether the first one's last word was tried first.

    At the end of the text that settles a tie, so it must before whitespace too.
    """
    a, b = _node(s, one).before, _node(s, other).before
    return _node(s, a).at < _node(s, b).at or (_node(s, a).at == _node(s, b).at and a > b)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _node_at(s: Search, at: Index, history: uint32_t) -> Index:
    """The node of a place and a history, added if it is new."""
    column = cython.cast(cython.pointer[Column], s.columns.data) + at
    number = column.newest
    while number >= 0:
        if _node(s, number).history == history:
            return number
        number = _node(s, number).sibling
    new = cython.cast(cython.pointer[Node], push(cython.address(s.nodes), cython.sizeof(Node)))
    new[0] = Node(no_path(), at, history, column.newest, 0, OPEN_LABEL)
    column.newest = s.nodes.size - 1
    return column.newest


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _record(
    s: Search,
    arcs: cython.pointer[Vector],
    source: Index,
    target: Index,
    label: uint32_t,
    cost: cython.double,
) -> cython.int:
    if arcs.size >= MOST_ARCS:
        with cython.gil:
            raise FstsegError(
                f"a lattice has over {MOST_ARCS:,} arcs; narrow the beam, or the line"
            )
    offsets = s.chart.window.offsets
    arc = cython.cast(cython.pointer[Arc], push(arcs, cython.sizeof(Arc)))
    arc[0] = Arc(
        source,
        target,
        offsets[_node(s, source).at],
        offsets[_node(s, target).at],
        s.chart.window.tables.entries[label].kind,
        0,
        cost / (1 << TICK_BITS),
    )
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _backtrace(s: Search, last: Index, words: cython.pointer[Word]) -> Index:
    """Write the cheapest path from node 0 to `last`, and return its length."""
    count: Index = 0
    node = last
    while node:
        node, count = _node(s, node).before, count + 1
    node = last
    for i in range(count - 1, -1, -1):
        this = _node(s, node)
        node = this.before
        words[i] = Word(_node(s, node).at, this.at, this.label)
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _history_after(chart: Chart, words: cython.pointer[Word], count: Index) -> uint32_t:
    """G is a trigram, so the last two words tell."""
    history: uint32_t = chart.window.tables.unigrams[START_TOKEN].next if count < 2 else 0
    for i in range(max(count - 2, 0), count):
        word = _labelled(chart, words[i])
        history = _weigh(chart.window.tables, 1, history, _token_of(chart.window, word)).history
    return history


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _labelled(chart: Chart, word: Word) -> Word:
    return Word(word.start, word.end, own_label(chart, word.start, word.end, word.label))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _token_of(window: Window, word: Word) -> uint32_t:
    """The word's token in G. A user's word that the lexicon lists too keeps its token."""
    if word.label == USER_LABEL:
        word.label = listed_label(window.tables, window.symbols + word.start, word.end - word.start)
    return window.tables.entries[word.label].token


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _weigh(tables: Tables, scale: int64_t, history: uint32_t, token: uint32_t) -> Step:
    """One step of G, backing off only while a history lacks the token."""
    if scale == 0:
        return Step(0, 0)
    found = tables.unigrams + token
    backoffs: int64_t = 0
    while history:
        state = tables.histories + history
        if state.followers >> (token & 63) & 1:
            ngram = tables.ngrams + slot_of(cython.address(tables.ngram_hash), history, token)
            if ngram.history == history and ngram.token == token:
                found = ngram
                break
        backoffs += state.backoff
        history = state.shorter
    after = tables.unigrams[START_TOKEN].next if token == END_TOKEN else found.next
    return Step(scale * (backoffs + found.cost) >> TICK_BITS, after)
