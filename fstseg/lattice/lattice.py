"""The segmentations of one line, with their weights."""

import dataclasses
import functools
import math
import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

from fstseg.errors import FstsegError
from fstseg.lattice import formats, paths, pruning, shapes, weights
from fstseg.lattice.graph import Graph
from fstseg.lattice.word_graph import Annotate, WordGraph
from fstseg.lattice.word_graph import Arc as Arc

if TYPE_CHECKING:
    from fstseg.lattice.neural import LatticeArrays

MAX_PATHS = 10_000
MAX_LISTED_WORDS = 20_000_000  # Over all the paths of one n-best list.
MAX_SHOWN = 300  # Characters in a line that a notebook draws unasked.


class Segmentation(NamedTuple):
    words: list[str]
    probability: float


class Lattice(WordGraph):
    """An acyclic graph whose paths are distinct segmentations of `text`, without its whitespace.

    A path's probability is in proportion to exp(-cost). A lattice never changes: the methods that
    reshape one return another.
    """

    @classmethod
    def from_search(
        cls,
        text: str,
        arcs: bytes,
        best: Sequence[int],
        kinds: Sequence[str],
        gates: bytes | None = None,
        annotate: Annotate | None = None,
    ) -> Self:
        """Take over the packed `arcs` of a search, as laid out in `decode/arcs.pxd`.

        `best` holds the end of each token that `cut` gives, whitespace included. If another
        path is as cheap, its cost is raised until that one wins.
        """
        space = kinds.index("space") if "space" in kinds else -1
        graph = shapes.full(arcs, len(text), space, best)
        return cls(text, graph, tuple(kinds), gates=gates, annotate=annotate)

    def nbest(self, n: int) -> list[Segmentation]:
        """The `n` likeliest segmentations, or all if there are fewer, the best first."""
        self._check_count(n, "list", ", or sample")
        surprise = max(self.cost - weights.total_cost(self.graph), 0)
        return [
            Segmentation(words, math.exp(-surprise - excess))
            for words, excess in paths.cheapest(self.graph, self.text, n)
        ]

    def sample(
        self, seed: int | random.Random | None = None, temperature: float = 1.0
    ) -> list[str]:
        """The words of a random path. Costs are divided by `temperature`; 0 gives the best."""
        return self.samples(1, seed, temperature)[0]

    def samples(
        self, n: int, seed: int | random.Random | None = None, temperature: float = 1.0
    ) -> list[list[str]]:
        """`n` independent samples, some of which may be the same."""
        self._check_count(n, "draw", "")
        if not 0 <= temperature <= 1e9:
            raise FstsegError(f"the temperature must be from 0 to 1e9, not {temperature}")
        if temperature == 0:
            return [self.best() for _ in range(n)]
        generator = seed if isinstance(seed, random.Random) else random.Random(seed)
        return paths.samples(self.graph, self.text, n, generator, temperature)

    def posteriors(self) -> dict[tuple[int, int], float]:
        """For each span (start, end), the probability that it is a word."""
        return {row[2:4]: posterior for row, posterior in self.compact()._rows()}

    def confidences(self) -> list[float]:
        """The posterior of each word of `best()`."""
        graph = self.compact().graph
        posteriors = weights.list_posteriors(graph)
        return [posteriors[i] for i in graph.best_path()]

    def pruned(self, beam: float | None = None, density: float | None = None) -> Self:
        """Fewer arcs, with the best path always among them.

        `beam` keeps the paths that cost at most so many nats more than the best. `density` then
        keeps the likeliest arcs, at most so many for each word of the best path.
        """
        lattice = self
        if beam is not None:
            if not beam >= 0:
                raise FstsegError(f"the beam must be 0 or more, not {beam}")
            lattice = self._with(pruning.to_beam(self.graph, beam), self.kinds, self.is_compact)
        return lattice if density is None else self.pruned_together([lattice], density)[0]

    @classmethod
    def pruned_together(cls, lattices: Sequence[Self], density: float) -> list[Self]:
        """Prune to `density` on average, so that sure lines leave their room to doubtful ones."""
        if not density >= 1:
            raise FstsegError(f"the density must be 1 (the best path) or more, not {density}")
        graphs = pruning.to_density([lattice.graph for lattice in lattices], density)
        return [
            lattice._with(graph, lattice.kinds, lattice.is_compact)
            for lattice, graph in zip(lattices, graphs, strict=True)
        ]

    def compact(self) -> Self:
        """One node for each offset and one arc for each span.

        Posteriors and the best path stay exactly as they are. Path weights are approximate,
        since a word no longer knows which came before it.
        """
        return self if self.is_compact else self._with(shapes.compact(self.graph), self.kinds, True)

    def with_characters(self) -> Self:
        """The compact lattice, in which every character is also an unlikely word."""
        import regex  # Slow to import, and segmenting has no use for it.

        graph, clusters = self.compact().graph, regex.findall(r"\X", self.text)
        graph = shapes.with_characters(graph, self.text, clusters, len(self.kinds), self.gates)
        return self._with(graph, (*self.kinds, "character"), True)

    def with_max_span(self, nodes: int) -> Self:
        """The compact lattice, in which no arc runs more than so many nodes on, now or later."""
        if not nodes >= 1:
            raise FstsegError(f"the longest span must be 1 node or more, not {nodes}")
        limited = dataclasses.replace(self.compact(), max_span=min(nodes, len(self.text) + 1))
        return limited._with(limited.graph, self.kinds, True)

    def mixed_with(self, others: Sequence[Self]) -> Self:
        """The compact lattice with the words of other lattices of the same text as well.

        This one has half of the probability and the best path. All of them, this one included,
        share the other half equally. Pruning spares the best path of each.
        """
        if any(other.text != self.text for other in others):
            raise FstsegError("only lattices of the same text can be mixed")
        lattices = [self, *others]
        shares = [0.5 / len(lattices)] * len(lattices)
        shares[0] += 0.5
        kinds, numbers = _united(*(lattice.kinds for lattice in lattices))
        return self._with(shapes.mixed([x.graph for x in lattices], shares, numbers), kinds, True)

    def arrays(self) -> "LatticeArrays":
        """The positions and masks that a lattice encoder takes, with a token for each arc."""
        from fstseg.lattice.neural import arrays_of

        return arrays_of(self)

    def unweighted(self) -> Self:
        """The same arcs at no cost. `best()` stays as it was."""
        return dataclasses.replace(self, graph=shapes.unweighted(self.graph), is_weighted=False)

    def format(self, name: str, number: int = 1) -> str:
        """The record that `fstseg lattice --format NAME` writes for this as line `number`."""
        return self.record(name, number).decode("utf-8", "surrogatepass")

    def record(self, name: str, number: int, label: formats.Label | None = None) -> bytes:
        """The same in UTF-8. Where a format has symbols, `label` may number them in its own way."""
        shaped = self.compact() if name in formats.ALWAYS_COMPACT else self
        labels = self._labels() if label is None and name in formats.WITH_SYMBOLS else {}
        return formats.write(shaped, name, number, label or labels.__getitem__)

    def symbols(self) -> str:
        """The symbol table that goes with `format("fst")` and `format("kaldi")`."""
        return "".join(f"{word}\t{label}\n" for word, label in self._labels().items())

    def _labels(self) -> dict[str, int]:
        words = dict.fromkeys([formats.EPSILON, *formats.symbols_of(self)])
        return {word: label for label, word in enumerate(words)}

    def _check_count(self, n: int, verb: str, remedy: str) -> None:
        if n == 1:
            return
        limit = min(MAX_PATHS, max(MAX_LISTED_WORDS // max(len(self.graph.best_path()), 1), 1))
        if not 1 <= n <= limit:
            raise FstsegError(
                f"cannot {verb} {n} segmentations of this line; ask for 1 to {limit}{remedy}"
            )

    def _with(self, graph: Graph, kinds: tuple[str, ...], is_compact: bool) -> Self:
        """Another graph, under this lattice's limit on spans, and as weighted as it is."""
        if self.max_span:
            graph = pruning.to_span(graph, self.max_span)
        if not self.is_weighted:
            graph = shapes.unweighted(graph)
        kept = self.is_weighted, self.max_span, self.gates, self.annotate
        return type(self)(self.text, graph, kinds, is_compact, *kept)

    def __repr__(self) -> str:
        words = " ".join(self.best())
        shown = words if len(words) <= 60 else words[:59] + "…"
        return f"<Lattice {shown!r}: {self.nodes} nodes, {self.graph.size} arcs>"

    def _repr_svg_(self) -> str | None:
        return self.format("svg") if len(self.text) <= MAX_SHOWN else None


@functools.lru_cache
def _united(*lists: tuple[str, ...]) -> tuple[tuple[str, ...], list[list[int]]]:
    """The first list of kinds with those that it lacks, and where each list's kinds are in that."""
    kinds = (*lists[0], *sorted(set().union(*lists) - set(lists[0])))
    return kinds, [list(map(kinds.index, each)) for each in lists]
