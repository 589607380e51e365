"""The words that a model may list, and what is known of each: its features in the CRF."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fstseg.model.classes import LONGEST_MATCH
from fstseg.model.parts import Array, lengths_of
from fstseg.text.characters import Folding, code_points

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
    """Every word of the corpus, of the word lists and of a base model, in order."""

    words: list[str]
    rows: dict[str, int]
    lists: Sequence[WordList]

    @classmethod
    def of(cls, words: set[str], lists: Sequence[WordList]) -> "Vocabulary":
        ordered = sorted(words.union(*lists))
        return cls(ordered, {word: row for row, word in enumerate(ordered)}, lists)

    def lengths(self) -> Array:
        return lengths_of(self.words)

    def list_counts(self) -> Iterator[Array]:
        """For each list, every word's count there: 0 if it gives none, -1 if it lacks the word."""
        for entries in self.lists:
            counts = np.full(len(self.words), -1.0)
            counts[[self.rows[word] for word in entries]] = [c or 0 for c, _ in entries.values()]
            yield counts

    def standing_features(self) -> Iterator[Array]:
        """Columns of feature values that do not depend on the corpus; -1 is no feature."""
        lengths = self.lengths()
        length = np.minimum(lengths, LONG)
        membership = np.zeros(len(self.words), np.int64)
        for entries, counts in zip(self.lists, self.list_counts(), strict=True):
            yield np.where(counts >= 0, _magnitude(counts) * 8 + length, -1)
            membership = (membership * 2 + (counts >= 0)) % (1 << 48)
            tagged = {self.rows[word]: tag for word, (_, tag) in entries.items() if tag}
            if tagged:
                tags = np.full(len(self.words), -1)
                tags[list(tagged)] = np.unique(list(tagged.values()), return_inverse=True)[1]
                yield np.where(tags >= 0, tags * 8 + length, -1)
        if self.lists:
            yield membership * 8 + length
            yield self._structures(membership > 0) * 8 + length

        # Lists hold phrases that a corpus splits, and their edges give many away: 很大, 看了.
        characters, ends = code_points("".join(self.words)).astype(np.int64), np.cumsum(lengths)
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


def count_features(rows: Array, lengths: Array, counts: Array) -> list[Array]:
    """Columns of feature values for words that the corpus has `counts` times."""
    return [
        _magnitude(counts) * 8 + np.minimum(lengths, LONG),
        np.where(counts >= OWN_WEIGHT_FROM, rows, -1),
    ]


def _magnitude(counts: Array) -> Array:
    """0 for 0, 1 for 1, 2 for 2, 3 for 3 and 4, and so on by doubling."""
    return np.ceil(np.log2(np.maximum(counts, 0.5)) + 1).astype(np.int64)
