"""The segmentations of one line, with their weights."""

import dataclasses
import math
import random
from collections.abc import Sequence
from typing import NamedTuple, Self

from fstseg.errors import FstsegError
from fstseg.lattice import formats, paths, pruning, shapes, weights
from fstseg.lattice.graph import Graph
from fstseg.lattice.word_graph import Arc as Arc
from fstseg.lattice.word_graph import WordGraph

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
    def from_search(cls, text: str, arcs: bytes, best: Sequence[int], kinds: Sequence[str]) -> Self:
        """Take over the packed `arcs` of a search, as laid out in `decode/arcs.pxd`.

        `best` holds the end of each token that `cut` gives, whitespace included. If another
        path is as cheap, its cost is raised until that one wins.
        """
        space = kinds.index("space") if "space" in kinds else -1
        return cls(text, shapes.full(arcs, len(text), space, best), tuple(kinds))

    def nbest(self, n: int) -> list[Segmentation]:
        """The `n` likeliest segmentations, or all if there are fewer, the best first."""
        limit = min(MAX_PATHS, max(MAX_LISTED_WORDS // max(len(self.graph.best_path()), 1), 1))
        if not 1 <= n <= limit:
            raise FstsegError(
                f"cannot list {n} segmentations of this line; ask for 1 to {limit}, or sample"
            )
        surprise = max(self.cost - weights.total_cost(self.graph), 0)
        return [
            Segmentation(words, math.exp(-surprise - excess))
            for words, excess in paths.cheapest(self.graph, self.text, n)
        ]

    def sample(
        self, seed: int | random.Random | None = None, temperature: float = 1.0
    ) -> list[str]:
        """The words of a random path. Costs are divided by `temperature`; 0 gives the best."""
        if not 0 <= temperature <= 1e9:
            raise FstsegError(f"the temperature must be from 0 to 1e9, not {temperature}")
        if temperature == 0:
            return self.best()
        generator = seed if isinstance(seed, random.Random) else random.Random(seed)
        return paths.sample(self.graph, self.text, generator, temperature)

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

        graph = shapes.with_characters(
            self.compact().graph, self.text, regex.findall(r"\X", self.text), len(self.kinds)
        )
        return self._with(graph, (*self.kinds, "character"), True)

    def unweighted(self) -> Self:
        """The same arcs at no cost. `best()` stays as it was."""
        return dataclasses.replace(self, graph=shapes.unweighted(self.graph), is_weighted=False)

    def format(self, name: str, number: int = 1) -> str:
        """The record that `fstseg lattice --format NAME` writes for this as line `number`."""
        labels = self._labels() if name in formats.WITH_SYMBOLS else {}
        return self.record(name, number, labels.__getitem__).decode("utf-8", "surrogatepass")

    def record(self, name: str, number: int, label: formats.Label) -> bytes:
        """The same in UTF-8, with `label` to number the words in formats that have symbols."""
        shaped = self.compact() if name in formats.ALWAYS_COMPACT else self
        return formats.write(shaped, name, number, label)

    def symbols(self) -> str:
        """The symbol table that goes with `format("fst")` and `format("kaldi")`."""
        return "".join(f"{word}\t{label}\n" for word, label in self._labels().items())

    def _labels(self) -> dict[str, int]:
        words = dict.fromkeys([formats.EPSILON, *formats.symbols_of(self)])
        return {word: label for label, word in enumerate(words)}

    def _with(self, graph: Graph, kinds: tuple[str, ...], is_compact: bool) -> Self:
        lattice = type(self)(self.text, graph, kinds, is_compact)
        return lattice if self.is_weighted else lattice.unweighted()

    def __repr__(self) -> str:
        words = " ".join(self.best())
        shown = words if len(words) <= 60 else words[:59] + "…"
        return f"<Lattice {shown!r}: {self.nodes} nodes, {self.graph.size} arcs>"

    def _repr_svg_(self) -> str | None:
        return self.format("svg") if len(self.text) <= MAX_SHOWN else None
