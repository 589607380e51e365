"""A segmented corpus, seen as the decoder would see its text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from fstseg.model.classes import wildcard
from fstseg.model.parts import Array
from fstseg.model.tables import Tables
from fstseg.text.characters import Category, Folding, categories, code_points
from fstseg.train.crf.candidates import CLOSED_GATE, WALL_GATE, Survey, survey

Sentence = Sequence[str]

FEWEST_HELD_BACK = 2_000  # Words. Fewer would choose a setting by chance.

_RUNNING = (Category.DIGIT, Category.LETTER)


def text_of(sentence: Sentence) -> str:
    """The words run together, but for a space where two would make one run: Mac OS."""
    table = categories().data
    pieces = [sentence[0]]
    for left, right in pairwise(sentence):
        edge = table[ord(right[0])]
        pieces.append(f" {right}" if edge in _RUNNING and edge == table[ord(left[-1])] else right)
    return "".join(pieces)


def spans_of(words: Iterable[str], text: str) -> tuple[Array, Array]:
    """The start and end of each word, in a text that is those words and whitespace."""
    lengths = np.fromiter(map(len, words), np.int64)
    written = np.flatnonzero(categories()[code_points(text)] != Category.SPACE)
    starts = written[np.cumsum(lengths) - lengths]
    return starts, starts + lengths


@dataclass(frozen=True)
class Corpus:
    sentences: list[list[str]]  # Folded, with no empty sentence and no whitespace in a word.
    counts: Counter[str]

    @classmethod
    def of(cls, sentences: Sequence[Sentence], folding: Folding) -> "Corpus":
        spellings: dict[str, str] = {}  # Equal words share one string.
        split = (" ".join(sentence).translate(folding).split() for sentence in sentences)
        folded = [list(map(spellings.setdefault, words, words)) for words in split if words]
        return cls(folded, Counter(chain.from_iterable(folded)))

    def characters(self) -> Array:
        """The labels that will have weights: the wildcards, then the commonest characters first."""
        lengths = [len(word) for word in self.counts]
        weights = np.repeat(list(self.counts.values()), lengths)
        counts = np.bincount(code_points("".join(self.counts)), weights)
        seen = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        own = ~np.isin(categories()[seen], _RUNNING) & (seen < wildcard(Category.SPACE))
        return np.append([wildcard(category) for category in Category], seen[own]).astype(np.int32)


@dataclass(frozen=True)
class Gold:
    survey: Survey
    ends: Array  # For each cluster: the end of the gold word that it begins, or 0.
    stretches: Array  # Rows of start and end: the text between walls, apart from fixed words.
    word_starts: Array  # For each word of the corpus, the cluster where it begins.

    @classmethod
    def of(cls, corpus: Corpus, tables: Tables) -> "Gold":
        """Boundaries that the decoder must or cannot make are taken as the decoder has them."""
        text = "\n".join(map(text_of, corpus.sentences))
        seen = survey(tables, text)
        offsets, _ = spans_of(chain.from_iterable(corpus.sentences), text)
        word_starts = np.searchsorted(seen.clusters["offset"], offsets)

        gates = seen.clusters["gate"]
        cuts = gates == WALL_GATE
        cuts[word_starts[gates[word_starts] != CLOSED_GATE]] = True
        boundaries = np.flatnonzero(cuts)
        ends = np.zeros(len(gates), np.int32)
        ends[boundaries[:-1]] = boundaries[1:]

        walls = np.flatnonzero(gates == WALL_GATE)
        stretches = np.column_stack([walls[:-1], walls[1:]])
        return cls(seen, ends, stretches[~np.isin(walls[:-1], seen.fixed["start"])], word_starts)
