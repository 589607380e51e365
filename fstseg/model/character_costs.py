"""I, from the portable weights: what each cluster of a line costs at each place in a word."""

from typing import NamedTuple

from fstseg.model.alphabet import Alphabet
from fstseg.model.classes import wildcard
from fstseg.model.dtypes import PAIR_TICKS
from fstseg.model.parameters import Parameters
from fstseg.text.characters import Category, category
from fstseg.text.clusters import EMOJI_MAKERS

BEGIN, MIDDLE, END, ALONE = range(4)
_AROUND_DOT = {Category.HAN}, {Category.HAN, Category.LETTER}  # Between these, ． is a name's dot.


class Line(NamedTuple):
    labels: list[int]
    categories: list[Category]
    contexts: list[list[int]]  # [cluster][place]
    spellings: list[list[int]]

    def context(self, start: int, end: int) -> int:
        return _over(self.contexts, start, end)

    def spelling(self, start: int, end: int) -> int:
        return _over(self.spellings, start, end)


def _over(costs: list[list[int]], start: int, end: int) -> int:
    if end == start + 1:
        return costs[start][ALONE]
    middles = sum(costs[at][MIDDLE] for at in range(start + 1, end - 1))
    return costs[start][BEGIN] + middles + costs[end - 1][END]


class CharacterCosts:
    def __init__(self, model: Parameters) -> None:
        self._alphabet, self._weights = Alphabet(model), model.characters
        symbols = self._alphabet.of_labels(model.characters.characters)
        self._rows = {symbol: row for row, symbol in enumerate(symbols.tolist())}
        pairs = map(tuple, symbols[model.characters.pairs].tolist())
        self._pairs = {pair: row for row, pair in enumerate(pairs)}

    def read(self, clusters: list[str], weighted: bool) -> Line:
        alphabet, symbols = self._alphabet, [self._symbol(cluster) for cluster in clusters]
        categories = [Category(kind) for kind in alphabet.categories[symbols]]
        for at in range(1, len(clusters) - 1):
            if clusters[at][0] == "．" and {categories[at - 1], categories[at + 1]} in _AROUND_DOT:
                symbols[at] = self._symbol("·")
        named = alphabet.labels[symbols].tolist()
        labels = [label or wildcard(Category.OTHER) for label in named]  # NUL would be epsilon.
        padded = [Category.SPACE, *symbols, Category.SPACE]
        costs = [
            self._costs(padded[at : at + 3]) if weighted else ([0] * 4, [0] * 4)
            for at in range(len(symbols))
        ]
        return Line(labels, categories, [c for c, _ in costs], [s for _, s in costs])

    def _symbol(self, cluster: str) -> int:
        """A cluster is its first character, unless the rest make it something else."""
        symbol = int(self._alphabet.symbols[ord(cluster[0])])
        for character in cluster[1:]:
            if character in EMOJI_MAKERS:
                symbol = Category.EMOJI
            elif (category(character) is Category.SPACE) != (
                self._alphabet.categories[symbol] == Category.SPACE
            ):
                symbol = Category.OTHER
        return symbol

    def _costs(self, window: list[int]) -> tuple[list[int], list[int]]:
        weights = self._weights
        left, this, right = features = self._alphabet.features[window].tolist()
        shape = (left == this) << 2 | (this == right) << 1 | (left == right)
        for each in self._alphabet.shapes[window].tolist():
            shape = shape << 3 | each
        context = weights.shapes[shape].astype(int)
        for at, feature in enumerate(features):
            if feature in self._rows:
                context += weights.context[self._rows[feature], at]
        for side, pair in enumerate([(this, right), (left, this)]):
            if pair in self._pairs:
                context += PAIR_TICKS * weights.pair_costs[self._pairs[pair], side].astype(int)
        spelling = weights.spelling[self._rows[this]].tolist() if this in self._rows else [0] * 4
        return [*context.tolist(), 0], spelling
