"""What a training corpus has shown a segmenter, measured as Ma and Gerdemann (2013) do."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import log
from operator import add
from statistics import linear_regression
from typing import Any, NamedTuple

from fstseg.evaluate.words import share

ABSENCES = ("I", "II", "III", "none")
GROWTH = 1.25  # From one point of a curve to the next.


class Stage(NamedTuple):
    """How far the corpus had come at the end of a sentence."""

    size: int  # In words.
    word_types: int
    bigram_types: int


class Evidence:
    """Counts of a corpus's words and character bigrams, each in order of first sight."""

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self.words: Counter[str] = Counter()
        self.bigrams: Counter[str] = Counter()
        self.stages: list[Stage] = []
        self._openers: set[str] = set()  # Characters that have begun a sentence,
        self._closers: set[str] = set()  # and that have ended one.
        size = 0
        for words in sentences:
            text = "".join(words)
            self.words.update(words)
            self.bigrams.update(map(add, text, text[1:]))
            self._openers.add(text[0])
            self._closers.add(text[-1])
            size += len(words)
            if len(self.stages) > 1 and self.stages[-1].size < GROWTH * self.stages[-2].size:
                self.stages.pop()
            self.stages.append(Stage(size, len(self.words), len(self.bigrams)))
        self._characters = set("".join(self.words))

    def absence(self, text: str, at: int) -> str:
        """Which features of a character in a sentence were never seen.

        Type I lacks the character itself, type II both of its bigrams, and type III one of them.
        """
        if text[at] not in self._characters:
            return "I"
        left = text[at - 1 : at + 1] in self.bigrams if at else text[at] in self._openers
        right = (
            text[at : at + 2] in self.bigrams if at + 1 < len(text) else text[at] in self._closers
        )
        return ABSENCES[1 + left + right]

    def coverage(self, other: "Evidence") -> list[dict[str, float]]:
        """At each stage of this corpus, the shares of the other's words and bigrams it had seen."""
        words = [0, *accumulate(other.words[word] for word in self.words)]
        bigrams = [0, *accumulate(other.bigrams[bigram] for bigram in self.bigrams)]
        all_words, all_bigrams = other.words.total(), other.bigrams.total()
        return [
            {
                "training_words": stage.size,
                "words": share(words[stage.word_types], all_words),
                "bigrams": share(bigrams[stage.bigram_types], all_bigrams),
            }
            for stage in self.stages
        ]


def zipf(counts: Counter[str]) -> dict[str, Any]:
    """Count against rank, at ranks spread evenly on a log scale, and the slope of that line."""
    ranked = sorted(counts.values(), reverse=True)
    ranks = [1] if ranked else []
    while ranks and ranks[-1] < len(ranked):
        ranks.append(min(int(ranks[-1] * GROWTH) + 1, len(ranked)))
    heights = [ranked[rank - 1] for rank in ranks]
    logs = [*map(log, ranks)], [*map(log, heights)]
    return {
        "tokens": sum(ranked),
        "types": len(ranked),
        "seen_once": share(ranked.count(1), len(ranked)),
        "slope": linear_regression(*logs).slope if len(ranks) > 1 else None,
        "ranks": ranks,
        "counts": heights,
    }
