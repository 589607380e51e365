"""The words of a text that a model does not list."""

from typing import NamedTuple

import numpy as np

from fstseg.decode import methods
from fstseg.errors import StrPath
from fstseg.model.model import Model
from fstseg.model.parts import Array
from fstseg.pipeline import Pipeline
from fstseg.train.raw import arc_arrays
from fstseg.train.raw.adaptation import TextStatistics, adapted, listable

LEAST_CONFIDENCE = 0.4
SIGNIFICANT = 10.83  # The likelihood ratio that chance exceeds once in a thousand times.
MOST_FOR_TERMS = 0.7  # The confidence that association can give without the model's support.
CONTEXT = 12  # Characters on each side of a word in its example.


class NewWord(NamedTuple):
    word: str  # As its example spells it.
    occurrences: int
    score: float  # Confidence x log2(1 + accessor variety).
    posterior: float  # The mean over its occurrences, once their evidence is pooled.
    mutual_information: float
    likelihood_ratio: float
    c_value: float
    accessor_variety: int
    example: str


def discover(text: str, model: Model | StrPath | None = None, min_count: int = 2) -> list[NewWord]:
    """The new words that occur `min_count` times, and at least twice; the best first.

    A string counts if the model, adapted to the text, takes it for a word; or, with less
    confidence, if it is a term whose parts the model keeps apart.
    """
    statistics = TextStatistics(Model.load(model), text)
    strings = statistics.strings
    posteriors = adapted(statistics, statistics.shifts())[1] / strings.counts
    confidence = 1 - (1 - posteriors) * (1 - MOST_FOR_TERMS * _termhood(statistics))
    scores = confidence * np.log2(1 + strings.accessor_variety())
    likely = (confidence >= LEAST_CONFIDENCE) & (strings.counts >= min_count)
    found, *_ = listable(statistics, likely)
    found = found[np.lexsort((-strings.counts[found], -scores[found]))]
    columns = (
        strings.places,
        strings.lengths,
        strings.counts,
        scores,
        posteriors,
        strings.mutual_information(),
        strings.likelihood_ratio(),
        strings.c_value(),
        strings.accessor_variety(),
    )
    return [
        NewWord._make([text[start : start + length], *figures, _example(text, start, length)])
        for start, length, *figures in zip(*(c[found].tolist() for c in columns), strict=True)
    ]


def _termhood(statistics: TextStatistics) -> Array:
    """From 0 to 1: how far a string is whole words that hold together and stand free."""
    strings, model = statistics.strings, statistics.model
    cut = Pipeline(methods.decoder_for(model, "full", model.scorings["full"])).cut
    boundary = np.zeros(len(strings.text) + 1, bool)
    for offset, piece in arc_arrays.pieces(strings.text):
        boundary[offset + np.cumsum([0, *map(len, cut(piece))])] = True
    whole = strings.count_between(boundary) / strings.counts

    cohesive = statistics.cohesive * (strings.likelihood_ratio() > SIGNIFICANT)
    free = 1 - 1 / strings.accessor_variety()
    unnested = strings.c_value() / (strings.counts * np.log2(np.maximum(strings.lengths, 2.0)))
    return whole * cohesive * free * np.minimum(2 * unnested, 1)


def _example(text: str, start: int, length: int) -> str:
    before = text[max(start - CONTEXT, 0) : start].rpartition("\n")[2]
    rest = text[start : start + length + CONTEXT].partition("\n")[0]
    return " ".join((before + rest).split())
