"""Apply a standard's rules to every path of a lattice.

Rules run in order, as on a single path, and each rebuilds only the stretches where it matches.
Paths may then spell the same words, and `merging.py` adds them up.
"""

import heapq
import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fstseg.decode.arcs import FIELDS
from fstseg.decode.window import Window
from fstseg.errors import FstsegError
from fstseg.standard.merging import Edge, Node, Word, merged
from fstseg.standard.probe import Probe
from fstseg.standard.rulebook import Rulebook
from fstseg.standard.syntax import Rule

ARC = struct.Struct("=" + "".join(FIELDS.values()))
MOST_GROWTH = 200  # Steps of work for each arc of the search, beyond the first `FREE_STEPS`.
FREE_STEPS = 1_000_000

Words = tuple[Word, ...]


def rewritten(packed: bytes, book: Rulebook, windows: Sequence[Window]) -> bytes:
    """Packed arcs in and out. `windows` are those in which the text was searched."""
    if not packed:
        return packed
    arcs = list(ARC.iter_unpack(packed))
    nodes = [Node(0) for _ in range(arcs[-1][1] + 1)]
    budget = Budget(FREE_STEPS + MOST_GROWTH * len(arcs))
    stretches = (_Stretch(Probe(book, window), book.tables.source, budget) for window in windows)
    changed, stretch = False, next(stretches)
    for source, target, start, end, kind, _, cost in arcs:
        if start >= stretch.probe.offsets[-1]:
            changed |= stretch.rewrite()
            stretch = next(stretches)
        nodes[target].offset = end
        stretch.add(nodes[source], ((start, end, kind), nodes[target], cost), -1)
    if not stretch.rewrite() and not changed:
        return packed
    return b"".join(ARC.pack(*arc) for arc in merged(nodes[0], budget.spend))


class Budget:
    """Rules with many wildcards can multiply a wide lattice without end."""

    def __init__(self, steps: int) -> None:
        self._steps = steps

    def spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise FstsegError("the standard's rules make this lattice too large; narrow the beam")


class _Stretch:
    """The arcs of one window, with their words indexed by place and by the rules they anchor."""

    def __init__(self, probe: Probe, rules: Sequence[Rule], budget: Budget) -> None:
        self.probe, self._rules, self._budget = probe, rules, budget
        self._sources: dict[Word, dict[Node, None]] = {}
        self._starting: dict[int, list[Word]] = defaultdict(list)
        self._ending: dict[int, list[Word]] = defaultdict(list)
        self._anchors: dict[int, list[Word]] = {}
        self._waiting: list[int] = []

    def add(self, source: Node, edge: Edge, after: int) -> None:
        word, target, _ = edge
        source.edges.append(edge)
        target.entrances += 1
        if word not in self._sources:
            self._sources[word] = {}
            self._starting[word[0]].append(word)
            self._ending[word[1]].append(word)
            for number in self.probe.anchored(word, after):
                if number not in self._anchors:
                    heapq.heappush(self._waiting, number)
                self._anchors.setdefault(number, []).append(word)
        self._sources[word][source] = None

    def rewrite(self) -> bool:
        """Whether any rule matched."""
        changed = False
        while self._waiting:
            number = heapq.heappop(self._waiting)
            matches = {
                window: new
                for anchor in self._anchors.pop(number)
                for window in self._windows(number, anchor)
                if (new := self.probe.rewritten(number, window))
            }
            if matches:
                self._apply(number, matches)
                changed = True
        return changed

    def _windows(self, number: int, anchor: Word) -> list[Words]:
        """The runs of adjacent words around an anchor that pass the rule's patterns."""
        passes, place = self.probe.passes, self.probe.anchor(number)
        windows: list[Words] = [(anchor,)]
        for i in range(place - 1, -1, -1):
            windows = [
                (word, *window)
                for window in windows
                for word in self._ending[window[0][0]]
                if passes(number, i, word)
            ]
        for i in range(place + 1, len(self._rules[number].window)):
            windows = [
                (*window, word)
                for window in windows
                for word in self._starting[window[-1][1]]
                if passes(number, i, word)
            ]
        self._budget.spend(len(windows))
        return windows

    def _apply(self, number: int, matches: dict[Words, Words]) -> None:
        """Replace each arc that opens a match with a detour, which rejoins the old arcs."""
        detours = _Detours(self._rules[number], matches, self._budget)
        openers = dict.fromkeys(window[0] for window in matches)
        sources = dict.fromkeys(
            node for word in openers for node in self._sources[word] if node.is_reached
        )
        for source in sources:
            detours.explore(source, [edge for edge in source.edges if edge[0] in openers])
        dropped = []
        for source in sources:
            dropped += [edge for edge in source.edges if edge[0] in openers]
            source.edges = [edge for edge in source.edges if edge[0] not in openers]
        for source, edge in detours.added:
            self.add(source, edge, number)
        while dropped:
            _, target, _ = dropped.pop()
            target.entrances -= 1
            if not target.entrances:
                dropped += target.edges
                target.edges = []


class _Detours:
    """One rule as a transducer that holds words back while they may belong to a match.

    Its state is the last words read, as far as they open a match, and the offset up to which it
    has written. With no such words it is back on the old arcs.
    """

    def __init__(self, rule: Rule, matches: dict[Words, Words], budget: Budget) -> None:
        self._left, self._matches, self._budget = len(rule.left), matches, budget
        self._openings = {window[:i] for window in matches for i in range(len(window))}
        self._nodes: dict[tuple[Node, Words, int], Node] = {}
        self.added: list[tuple[Node, Edge]] = []

    def explore(self, origin: Node, edges: list[Edge]) -> None:
        """Each step on the stack has come from the node `source`, and has written nothing since."""
        stack: list[tuple[Node, Words, Edge, float]] = [(origin, (), edge, 0.0) for edge in edges]
        while stack:
            self._budget.spend(1)
            source, held, (word, target, cost), spent = stack.pop()
            written, held = self._read((*held, word), source.offset)
            if not written:
                stack += [(source, held, edge, spent + cost) for edge in target.edges]
                continue
            if held:
                state = target, held, written[-1][1]
                if state not in self._nodes:
                    self._nodes[state] = Node(written[-1][1])
                    stack += [(self._nodes[state], held, edge, 0.0) for edge in target.edges]
                target = self._nodes[state]
            self.added += _chain(source, written, target, spent + cost)

    def _read(self, held: Words, done: int) -> tuple[list[Word], Words]:
        """What can be written once the last of `held` is read, and what is still held."""
        written: list[Word] = []
        new = self._matches.get(held)
        if new and new[0][0] >= done:
            written = [word for word in held[: self._left] if word[0] >= done] + list(new)
            done = new[-1][1]
        skipped = next(i for i in range(len(held) + 1) if held[i:] in self._openings)
        written += [word for word in held[: skipped + self._left] if word[0] >= done]
        return written, held[skipped:]


def _chain(source: Node, words: list[Word], last: Node, cost: float) -> Iterator[tuple[Node, Edge]]:
    for word in words:
        target = last if word is words[-1] else Node(word[1])
        yield source, (word, target, cost)
        source, cost = target, 0.0
