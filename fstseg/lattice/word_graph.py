"""A lattice's data: its text and its graph. The writers of formats need no more."""

import dataclasses
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from fstseg.lattice import shapes, weights
from fstseg.lattice.graph import Graph, Row

Annotate = Callable[[], tuple[list[int], list[int]]]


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
    """Node 0 is the start and the last node is final. An arc spells a span of the text.

    gates     what the caller required of the text, as in `decode.constraints`
    annotate  gives the ends and kinds of the best path's tokens. That is dear, so it waits until
              kinds are wanted; until then, arcs have the kinds that the search gave them.
    """

    text: str
    graph: Graph
    kinds: tuple[str, ...]
    is_compact: bool = False
    is_weighted: bool = True
    max_span: int | None = None
    gates: bytes | None = None
    annotate: Annotate | None = None

    @property
    def nodes(self) -> int:
        """How many nodes there are."""
        return self.graph.final + 1

    @functools.cached_property
    def arcs(self) -> tuple[Arc, ...]:
        """Every arc, in order of source."""
        text, kinds, rows = self.text, self.kinds, zip(self._rows(), self.kind_numbers, strict=True)
        return tuple(
            Arc(source, target, text[start:end], start, end, kinds[kind], cost, posterior, best)
            for ((source, target, start, end, _, cost, best), posterior), kind in rows
        )

    @functools.cached_property
    def kind_numbers(self) -> list[int]:
        """Each arc's kind, as an index into `kinds`."""
        return shapes.kinds_of_arcs(self.graph, *(self.annotate() if self.annotate else ([], [])))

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

    def __getstate__(self) -> dict[str, Any]:
        """With the annotations themselves, and not the model that makes them."""
        state = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        return state | {"annotate": self.annotate and functools.partial(tuple, self.annotate())}
