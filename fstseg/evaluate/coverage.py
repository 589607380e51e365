"""How much of the gold segmentation a lattice holds, and at what size."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fstseg.errors import FstsegError
from fstseg.evaluate.words import share, spans_of


class Arc(NamedTuple):
    """A word between two nodes. Its offsets count the characters that are not whitespace."""

    start: int
    end: int
    source: int
    target: int
    forward: float  # Along a path, these add up to its log probability.


class Oracle(NamedTuple):
    """Counts over lattices, and the figures that follow from them."""

    gold: int = 0
    held: int = 0  # Gold words that are arcs.
    arcs: int = 0
    best_words: int = 0
    oracle_words: int = 0
    oracle_correct: int = 0

    @property
    def recall(self) -> float:
        return share(self.held, self.gold)

    @property
    def f1(self) -> float:
        return share(2 * self.oracle_correct, self.gold + self.oracle_words)

    @property
    def density(self) -> float:
        """Arcs per word of the best path."""
        return share(self.arcs, self.best_words)


def best_path(arcs: Sequence[Arc], gain: Callable[[Arc], float]) -> list[Arc]:
    """The path from node 0 to the last node whose arcs gain most. The first one wins a tie."""
    best: dict[int, tuple[float, Arc | None]] = {0: (0.0, None)}
    for arc in sorted(arcs):  # By start, so every arc into a node comes before any out of it.
        if arc.source in best:
            gained = best[arc.source][0] + gain(arc)
            if arc.target not in best or gained > best[arc.target][0]:
                best[arc.target] = gained, arc
    node = max((arc.target for arc in arcs), default=-1)
    path: list[Arc] = []
    while node in best and (last := best[node][1]) and len(path) < len(arcs):
        path.append(last)
        node = last.source
    if node != 0:
        raise FstsegError("no path leads through this lattice")
    return path[::-1]


def score_lattice(gold: Sequence[str], arcs: Sequence[Arc]) -> Oracle:
    """Compare a lattice with the gold words of its text.

    The oracle path has the most right words less wrong ones. That choice maximises the F of a
    whole text as F nears 1, and unlike F itself it can be made one sentence at a time.
    """
    spans = set(spans_of(gold))
    oracle = best_path(arcs, lambda arc: 1 if arc[:2] in spans else -1)
    return Oracle(
        gold=len(gold),
        held=len(spans.intersection(arc[:2] for arc in arcs)),
        arcs=len(arcs),
        best_words=len(best_path(arcs, lambda arc: arc.forward)),
        oracle_words=len(oracle),
        oracle_correct=sum(arc[:2] in spans for arc in oracle),
    )
