"""A lattice's data: its text and its graph. The writers of formats need no more."""

import dataclasses
import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

from fstseg.lattice import weights
from fstseg.lattice.graph import Graph, Row


class Arc(NamedTuple):
    """One word between two nodes. `best` says whether it is on the best path."""

    source: int
    target: int
    word: str
    start: int
    end: int
    kind: str
    cost: float
    posterior: float
    best: bool


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class WordGraph:
    """Node 0 is the start and the last node is final. An arc spells a span of the text."""

    text: str
    graph: Graph
    kinds: tuple[str, ...]
    is_compact: bool = False
    is_weighted: bool = True

    @property
    def nodes(self) -> int:
        """How many nodes there are."""
        return self.graph.final + 1

    @functools.cached_property
    def arcs(self) -> tuple[Arc, ...]:
        """Every arc, in order of source."""
        text, kinds = self.text, self.kinds
        return tuple(
            Arc(source, target, text[start:end], start, end, kinds[kind], cost, posterior, best)
            for (source, target, start, end, kind, cost, best), posterior in self._rows()
        )

    @property
    def cost(self) -> float:
        """The cost of the best path, in nats."""
        return math.fsum(cost for *_, cost, _ in map(self.graph.row, self.graph.best_path()))

    def best(self) -> list[str]:
        """The words of the best path: what `cut` gives, less whitespace."""
        rows = map(self.graph.row, self.graph.best_path())
        return [self.text[start:end] for _, _, start, end, _, _, _ in rows]

    def _rows(self) -> Iterator[tuple[Row, float]]:
        rows = map(self.graph.row, range(self.graph.size))
        return zip(rows, weights.list_posteriors(self.graph), strict=True)
