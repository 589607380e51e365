"""Tsai's method: a segmented corpus teaches how far to trust the evidence of raw text.

A model is too sure of the text that it was trained on. So each fold of the corpus is played as raw
text to a model of the other folds. Its strings get binned features, from association measures and
that model's posteriors, whose weights are fitted to the fold's gold words on the lattice's log
loss. The weights then give the shifts of the real raw text.
"""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from fstseg.model.model import Model
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array
from fstseg.progress import progress
from fstseg.train.crf.gold import Sentence, text_of, word_offsets
from fstseg.train.raw import arc_arrays
from fstseg.train.raw.adaptation import TextStatistics, lattices

FOLDS = 4
FEWEST_WORDS = 10_000  # In a corpus. Fewer repeat too few strings to learn from.
MOST_IN_FOLD = 150_000  # Words. A longer fold is cut short, and its model trains on the rest.
ENOUGH_WORDS = 300_000  # In the folds played so far.
RARE = 11.5  # The surprisal of a word seen ten times in a million.
BINS = 12
GROUPS = 4  # A character, an unlisted string, a rare word, a common word.
ROUNDS, RATE, L2 = 12, 0.2, 2.0
WRONG = 30.0  # Nats on an arc that is no gold word, to find the lattice's nearest path to gold.


def features(statistics: TextStatistics) -> Array:
    """For each measure and string, an index into the weights, which differ with its group."""
    strings = statistics.strings
    measures = [
        strings.lengths,
        np.log2(strings.counts),
        np.log2(statistics.expected + 2**-5) + 5,
        statistics.log_odds + 3,
        strings.mutual_information() / 1.5,
        np.log2(np.maximum(strings.likelihood_ratio(), 1)),
        np.log2(strings.c_value() + 1),
        np.log2(strings.accessor_variety()),
        strings.autonomy() * 1.5 + 3,
    ]
    group = np.select(
        [strings.lengths == 1, ~statistics.listed, statistics.surprisals > RARE], [0, 1, 2], 3
    )
    bins = [np.rint(measure).clip(0, BINS - 1).astype(np.int16) for measure in measures]
    rows = [(n * BINS + row) * GROUPS + group for n, row in enumerate(bins)]
    return np.array(rows, np.int16)


class Fold:
    """Held-back sentences, as a model that never saw them finds them."""

    def __init__(self, model: Parameters, sentences: Sequence[Sentence]) -> None:
        statistics = TextStatistics(Model.unsaved(model), "\n".join(map(text_of, sentences)))
        self.strings, self.fixed = statistics.strings, statistics.shifts()
        self.features = features(statistics)
        self.lattices = list(lattices(statistics.model, self.strings.text))
        self.numbers = [self.strings.at(each["start"], each["end"]) for each in self.lattices]

        text, words = self.strings.text, " ".join(chain.from_iterable(sentences)).split()
        ends = np.zeros(len(text), int)  # Of the gold word that starts at each offset.
        starts = word_offsets(" ".join(words), text)
        ends[starts] = starts + list(map(len, words))
        self.gold_counts = self.strings.totals(
            (each, arc_arrays.posteriors(each, WRONG * (ends[each["start"]] != each["end"])))
            for each in self.lattices
        )

    def gradient(self, weights: Array) -> Array:
        shifts = np.append(_shifts(weights, self.fixed, self.features), 0)
        expected = self.strings.totals(
            (each, arc_arrays.posteriors(each, shifts[numbers]))
            for each, numbers in zip(self.lattices, self.numbers, strict=True)
        )
        excess = self.gold_counts - expected
        by_bin = np.bincount(
            self.features.ravel(), np.tile(excess, len(self.features)), len(weights) - 1
        )
        return np.append(by_bin, excess @ self.fixed)


def _shifts(weights: Array, fixed: Array, features: Array) -> Array:
    """The weights of each string's bins, added to the fixed rule. The last weight scales that."""
    return (1 + weights[-1]) * fixed + weights[features].sum(axis=0)


def learned_shifts(
    statistics: TextStatistics,
    sentences: Sequence[Sentence],
    train: Callable[[Sequence[Sentence]], Parameters],
) -> Array:
    """The shifts of `evidence`, corrected by what folds of `sentences` show."""
    folds = [
        Fold(train([*sentences[:start], *sentences[end:]]), sentences[start:end])
        for start, end in progress(_folds(sentences), "training on folds")
    ]
    indexes = features(statistics)
    weights = np.zeros(len(indexes) * BINS * GROUPS + 1)
    squares = np.ones_like(weights)
    for fold in progress(folds * ROUNDS, "weighing the evidence"):
        gradient = fold.gradient(weights) + L2 * weights
        squares += gradient**2
        weights -= RATE * gradient / np.sqrt(squares)
    return _shifts(weights, statistics.shifts(), indexes)


def _folds(sentences: Sequence[Sentence]) -> list[tuple[int, int]]:
    """Contiguous, since a new word recurs within its article. A large corpus needs only some."""
    before = np.cumsum([0, *map(len, sentences)])
    if before[-1] < FEWEST_WORDS:
        return []
    size = min(before[-1] // FOLDS, MOST_IN_FOLD)
    count = min(FOLDS, -(-ENOUGH_WORDS // size))
    firsts = np.arange(count) * before[-1] // count
    starts, ends = np.searchsorted(before, [firsts, firsts + size]).tolist()
    return [
        (start, end)
        for start, end in zip(starts, ends, strict=True)
        if 0 < end - start < len(sentences)
    ]
