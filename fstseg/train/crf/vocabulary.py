"""The words that a model may list, and what is known of each: its features in the CRF."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from fstseg.model.classes import LONGEST_MATCH
from fstseg.model.parameters import Lexicon
from fstseg.model.parts import Array, lengths_of
from fstseg.model.scoring import NEVER
from fstseg.text.characters import Folding, categories, code_points
from fstseg.train.crf.gold import RUNNING

WordList = Mapping[str, tuple[float | None, str | None]]  # Word to count and tag, where known.

OWN_WEIGHT_FROM = 3  # Occurrences that earn a word a weight of its own.
LONG = 5  # Words of this length and more share their features.


def folded_list(words: WordList, folding: Folding) -> WordList:
    """Words that fold to the same add up their counts, and keep the first tag."""
    folded: dict[str, tuple[float | None, str | None]] = {}
    for word, (count, tag) in words.items():
        if len(word) <= LONGEST_MATCH and word.split() == [word]:
            word = word.translate(folding)
            old_count, old_tag = folded.get(word, (None, None))
            folded[word] = (old_count or 0) + (count or 0) or None, old_tag or tag
    return folded


@dataclass(frozen=True)
class Vocabulary:
    """The words of a corpus, of the word lists and of a base model, in order."""

    words: list[str]
    rows: dict[str, int]
    counts: Array  # In the corpus.
    priors: Array  # The cost in the base model, or NEVER.
    lists: Sequence[WordList]
    fewest: int  # Occurrences that a word needs if only the corpus has it.

    @classmethod
    def of(
        cls, counts: Mapping[str, int], lists: Sequence[WordList], base: Lexicon, fewest: int
    ) -> "Vocabulary":
        often = {word for word, count in counts.items() if count >= fewest}
        words = sorted(often.union(base.words, *lists))
        rows = {word: row for row, word in enumerate(words)}
        priors = np.full(len(words), NEVER)
        priors[[rows[word] for word in base.words]] = base.costs
        own_counts = np.fromiter(map(counts.get, words, repeat(0)), np.int64, len(words))
        return cls(words, rows, own_counts, priors, lists, fewest)

    def is_known(self, counts: Array) -> Array:
        """Whether each word would be listed if the corpus had it so many times."""
        listed = np.any([self.priors != NEVER, *(c >= 0 for c in self.list_counts)], axis=0)
        return listed | (counts >= self.fewest)

    def lengths(self) -> Array:
        return lengths_of(self.words)

    @cached_property
    def list_counts(self) -> list[Array]:
        """For each list, every word's count there: 0 if it gives none, -1 if it lacks the word."""
        columns = [np.full(len(self.words), -1.0) for _ in self.lists]
        for entries, counts in zip(self.lists, columns, strict=True):
            counts[[self.rows[word] for word in entries]] = [c or 0 for c, _ in entries.values()]
        return columns

    def features(self, found: Array, right: Array) -> Iterator[Array]:
        """Columns of feature values, where -1 is no feature.

        `found` is how often a text holds each word's characters, and `right` how often they are
        that word there. Either may have rows for several texts, and then so do some columns.
        """
        lengths = self.lengths()
        length = np.minimum(lengths, LONG)
        yield _magnitude(right) * 8 + length
        yield (_magnitude(right) * 64 + _magnitude(found - right)) * 8 + np.minimum(lengths, 3)
        yield np.where(right >= OWN_WEIGHT_FROM, np.arange(len(self.words)), -1)

        membership = np.zeros(len(self.words), np.int64)
        for entries, counts in zip(self.lists, self.list_counts, strict=True):
            yield np.where(counts >= 0, _magnitude(counts) * 8 + length, -1)
            membership = (membership * 2 + (counts >= 0)) % (1 << 48)
            tagged = {self.rows[word]: tag for word, (_, tag) in entries.items() if tag}
            if tagged:
                tags = np.full(len(self.words), -1)
                tags[list(tagged)] = np.unique(list(tagged.values()), return_inverse=True)[1]
                yield np.where(tags >= 0, tags * 8 + length, -1)
        if self.lists:
            yield np.unique(membership, return_inverse=True)[1] * 8 + length
            yield self._structures(membership > 0) * 8 + length

        # A word such as T恤 has to beat the classes that take its letters or digits.
        characters, ends = code_points("".join(self.words)).astype(np.int64), np.cumsum(lengths)
        running = np.cumsum(np.append(0, np.isin(categories()[characters], RUNNING)))
        in_runs = running[ends] - running[ends - lengths]
        yield np.where(in_runs, np.minimum(in_runs, LONG) * 2 + (in_runs < lengths), -1)

        # Lists hold phrases that a corpus splits, and their edges give many away: 很大, 看了.
        for edge in (characters[ends - lengths], characters[ends - 1]):
            yield np.where(lengths > 1, edge * 8 + np.minimum(lengths, 4), -1)

    def _structures(self, listed: Array) -> Array:
        """A bit for each way in which a word divides into listed words."""
        known = {word for word, on_list in zip(self.words, listed.tolist(), strict=True) if on_list}
        return np.array(
            [
                len(word) > 2
                and (word[:-1] in known)
                | (word[1:] in known) << 1
                | (word[:-2] in known and word[-2:] in known) << 2
                | (word[:2] in known and word[2:] in known) << 3
                for word in self.words
            ],
            np.int64,
        )


def _magnitude(counts: Array) -> Array:
    """0 for 0, 1 for 1, 2 for 2, 3 for 3 and 4, and so on by doubling."""
    return np.ceil(np.log2(np.maximum(counts, 0.5)) + 1).astype(np.int64)
