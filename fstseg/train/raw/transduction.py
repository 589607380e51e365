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
from fstseg.train.crf.gold import Sentence, spans_of, text_of
from fstseg.train.raw import arc_arrays
from fstseg.train.raw.evidence import Evidence, lattices

FOLDS = 4
FEWEST_WORDS = 10_000  # In a corpus. Fewer repeat too few strings to learn from.
MOST_IN_FOLD = 150_000  # Words. A longer fold is cut short, and its model trains on the rest.
ENOUGH_WORDS = 300_000  # In the folds played so far.
RARE = 11.5  # The surprisal of a word seen ten times in a million.
BINS = 12
STANDINGS = 4  # A character, an unlisted string, a rare word, a common word.
ROUNDS, RATE, L2 = 12, 0.2, 2.0
WRONG = 30.0  # Nats on an arc that is no gold word, to find the lattice's nearest path to gold.


def features(evidence: Evidence) -> Array:
    """For each measure and string, an index into the weights, which differ with its standing."""
    strings = evidence.strings
    measures = [
        strings.lengths,
        np.log2(strings.counts),
        np.log2(evidence.expected + 2**-5) + 5,
        evidence.log_odds + 3,
        strings.mutual_information() / 1.5,
        np.log2(np.maximum(strings.likelihood_ratio(), 1)),
        np.log2(strings.c_value() + 1),
        np.log2(strings.accessor_variety()),
        strings.autonomy() * 1.5 + 3,
    ]
    standing = np.select(
        [strings.lengths == 1, ~evidence.listed, evidence.surprisals > RARE], [0, 1, 2], 3
    )
    bins = [np.rint(measure).clip(0, BINS - 1).astype(np.int16) for measure in measures]
    rows = [(n * BINS + row) * STANDINGS + standing for n, row in enumerate(bins)]
    return np.array(rows, np.int16)


class Fold:
    """Held-back sentences, as a model that never saw them finds them."""

    def __init__(self, model: Parameters, sentences: Sequence[Sentence]) -> None:
        evidence = Evidence(Model.unsaved(model), "\n".join(map(text_of, sentences)))
        self.strings, self.prior = evidence.strings, evidence.shifts()
        self.features, self.listed = features(evidence), evidence.listed
        self.lattices = list(lattices(evidence.model, self.strings.text))
        self.numbers = [self.strings.at(each["start"], each["end"]) for each in self.lattices]

        text, words = self.strings.text, " ".join(chain.from_iterable(sentences)).split()
        ends = np.zeros(len(text), int)  # Of the gold word that starts at each offset.
        np.put(ends, *spans_of(words, text))
        self.gold_counts = self.strings.totals(
            (each, arc_arrays.posteriors(each, WRONG * (ends[each["start"]] != each["end"])))
            for each in self.lattices
        )

    def gradient(self, weights: Array) -> Array:
        shifts = np.append(self.prior + weights[self.features].sum(axis=0), 0)
        expected = self.strings.totals(
            (each, arc_arrays.posteriors(each, shifts[numbers]))
            for each, numbers in zip(self.lattices, self.numbers, strict=True)
        )
        excess = np.tile(self.gold_counts - expected, len(self.features))
        return np.bincount(self.features.ravel(), excess, len(weights))


def learned_shifts(
    evidence: Evidence,
    sentences: Sequence[Sentence],
    train: Callable[[Sequence[Sentence]], Parameters],
) -> Array:
    """The shifts of `evidence`, corrected by what folds of `sentences` show."""
    folds = [
        Fold(train([*sentences[:start], *sentences[end:]]), sentences[start:end])
        for start, end in progress(_folds(sentences), "training on folds")
    ]
    indexes = features(evidence)
    weights = np.zeros(len(indexes) * BINS * STANDINGS)
    squares = np.ones_like(weights)
    for fold in progress(folds * ROUNDS, "weighing the evidence"):
        gradient = fold.gradient(weights) + L2 * weights
        squares += gradient**2
        weights -= RATE * gradient / np.sqrt(squares)
    return evidence.shifts() + weights[indexes].sum(axis=0)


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
