"""A corpus as the CRF reads it: in shards, each with its clusters and the matches in them.

Sentences are dealt to the shards in turn, so each shard is a sample of the whole corpus. The
folds, by contrast, are its consecutive quarters, since a new word recurs within its article.
"""

from collections.abc import Container
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from fstseg import parallel
from fstseg.model.alphabet import Alphabet
from fstseg.model.classes import LONGEST_MATCH, Strength
from fstseg.model.dtypes import FIRST_CLASS, FIRST_WORD, OPEN_LABEL
from fstseg.model.model import Model
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array
from fstseg.model.scoring import BAND, TICKS
from fstseg.progress import progress
from fstseg.train.crf import descent
from fstseg.train.crf.candidates import CLOSED_GATE, MATCH, WALL_GATE, Candidates, find_candidates
from fstseg.train.crf.gold import Corpus, run_together, word_offsets

SHARDS = 32
FOLDS = 4
COST_UNIT = 10 * TICKS  # An automaton's cost is scaled to about 1, like the other features.


class Shard(NamedTuple):
    clusters: Array  # Of `descent.CLUSTER`, with a space at each end.
    matches: Array  # Of `descent.MATCH`, by start and then by end.
    stretches: Array  # Rows of start and end: the text between walls, apart from fixed words.

    def shuffled(self, generator: np.random.RandomState) -> "Shard":
        return self._replace(stretches=self.stretches[generator.permutation(len(self.stretches))])


@dataclass(frozen=True)
class Numbering:
    """The numbers of the derivations.

    The first is the open word's. Then come each machine at each length, and each word of the
    lexicon as each fold sees it.
    """

    machines: int
    words: int

    @property
    def first_word(self) -> int:
        return 1 + self.machines * LONGEST_MATCH

    def __len__(self) -> int:
        return self.first_word + FOLDS * self.words

    def of(self, found: Array, folds: Array) -> Array:
        """The derivations of the decoder's matches, each in the given fold."""
        labels, lengths = found["label"], found["end"] - found["start"]
        of_class = (labels - FIRST_CLASS) * LONGEST_MATCH + lengths
        of_word = self.first_word + folds * self.words + labels - FIRST_WORD
        return np.select([labels >= FIRST_WORD, labels >= FIRST_CLASS], [of_word, of_class])

    def classes(self, table: Array) -> Array:
        """The classes' part of a table of all derivations, as [machine, length - 1]."""
        return table[1 : self.first_word].reshape(self.machines, LONGEST_MATCH, *table.shape[1:])

    def lexicon(self, table: Array) -> Array:
        """The lexicon's part of such a table, as [fold, word]."""
        return table[self.first_word :].reshape(FOLDS, self.words, *table.shape[1:])


class Examples(NamedTuple):
    """All that the CRF learns from."""

    shards: list[Shard]
    numbering: Numbering
    pairs: Array  # The `pair_keys` of the text and of the model, ascending.
    found: Array  # For each derivation, how often it matched in the corpus,
    right: Array  # and how often that match was a gold word. Synthetic text does not count.


def pair_keys(firsts: Array, seconds: Array) -> Array:
    """One integer for each two indexes into a model's characters."""
    return firsts.astype(np.uint32) << 16 | seconds


def read_examples(
    model: Parameters, corpus: Corpus, synthetic: Corpus, left_out: Container[str]
) -> Examples:
    """Find the model's words in both texts, and its classes but for those `left_out`."""
    reader, count = _Reader(model, corpus, synthetic, left_out), min(SHARDS, len(corpus))
    shares = (slice(number, None, count) for number in range(count))
    shards, keys = [], []
    found, right = np.zeros((2, len(reader.numbering)), np.int64)
    for part in progress(parallel.ordered_map(reader.read, shares, 2), "reading", count):
        shards += part.shards
        keys.append(part.pairs)
        found += part.found
        right += part.right
    pairs = np.sort(np.concatenate([*keys, pair_keys(*model.characters.pairs.T)]))
    pairs = pairs[np.append(True, pairs[1:] != pairs[:-1])]
    for shard, own in zip(shards, keys, strict=True):
        shard.clusters["pair"] = np.searchsorted(pairs, own)[shard.clusters["pair"]]
    return Examples(shards, reader.numbering, pairs, found, right)


class _Reader:
    def __init__(
        self, model: Parameters, corpus: Corpus, synthetic: Corpus, left_out: Container[str]
    ) -> None:
        self.numbering = Numbering(len(model.machines), len(model.lexicon.words))
        self._texts, self._tables = (corpus, synthetic), Model.unsaved(model).tables
        machines = dict(enumerate(model.machines, FIRST_CLASS))  # By label.
        self._unwanted = [n for n, machine in machines.items() if machine.owner.name in left_out]
        self._guesses = [n for n, machine in machines.items() if machine.strength is Strength.GUESS]
        self._sure = [n for n in machines if n not in self._guesses]
        alphabet, labels = Alphabet(model), model.characters.characters
        self._character_of = np.zeros(len(alphabet), np.uint16)  # By symbol.
        self._character_of[alphabet.of_labels(labels)] = range(len(labels))

    def read(self, share: slice) -> Examples:
        """A share of the sentences, as examples of one shard."""
        real, made = (text[share] for text in self._texts)
        spaced = "\n".join(["", *map(" ".join, chain(real, made))])
        text = run_together(spaced)
        seen = find_candidates(self._tables, text)
        word_starts = np.searchsorted(seen.clusters["offset"], word_offsets(spaced, text))
        gold_ends = _gold_ends(seen.clusters["gate"], word_starts)
        kept = seen.matches[~np.isin(seen.matches["label"], self._unwanted)]
        found = _by_span(np.append(kept, _long_words(gold_ends)))
        clusters, pairs = self._clusters(seen, gold_ends, found)

        first_words = np.append(real.edges[:-1], real.edges[-1] + made.edges[:-1])
        sentences = np.searchsorted(word_starts[first_words], found["start"], "right") - 1
        folds = np.concatenate([_folds(text)[share] for text in self._texts])
        matches = np.empty(len(found), descent.MATCH)
        matches["length"] = (found["end"] - found["start"]).clip(max=0xFFFF)
        matches["cost"] = np.rint(found["cost"] / COST_UNIT / descent.COST_STEP).clip(max=0x7FFF)
        matches["derivation"] = self.numbering.of(found, folds[sentences])

        def tally(chosen: Array) -> Array:
            return np.bincount(matches["derivation"][chosen], minlength=len(self.numbering))

        is_real, is_right = sentences < len(real), self._is_right(found, gold_ends)
        shard = Shard(clusters, matches, _stretches(seen))
        return Examples([shard], self.numbering, pairs, tally(is_real), tally(is_real & is_right))

    def _is_right(self, found: Array, gold_ends: Array) -> Array:
        """A guess gets no credit for a gold word that a sure class takes: 2024年 as a duration."""
        is_gold = gold_ends[found["start"]] == found["end"]
        is_explained = np.zeros(len(gold_ends), bool)
        is_explained[found["start"][is_gold & np.isin(found["label"], self._sure)]] = True
        return is_gold & ~(is_explained[found["start"]] & np.isin(found["label"], self._guesses))

    def _clusters(self, seen: Candidates, gold_ends: Array, found: Array) -> tuple[Array, Array]:
        """The clusters, and the keys of their pairs."""
        clusters = np.zeros(len(seen.clusters), descent.CLUSTER)
        starting = np.bincount(found["start"], minlength=len(clusters))
        clusters["first_match"] = np.cumsum(starting) - starting
        clusters["character"] = characters = self._character_of[seen.clusters["feature"]]
        keys = pair_keys(characters[:-1], characters[1:])
        pairs, clusters["pair"][1:] = np.unique(keys, return_inverse=True)
        clusters["shape"] = seen.clusters["shape"]
        clusters["closed"], clusters["cut"] = seen.clusters["gate"] == CLOSED_GATE, gold_ends > 0
        clusters["cut"][-1] = True
        return clusters, pairs


def _gold_ends(gates: Array, word_starts: Array) -> Array:
    """For each cluster, the end of the gold word that it begins, or 0.

    Boundaries that the decoder must or cannot make are taken as the decoder has them.
    """
    cuts = gates == WALL_GATE
    cuts[word_starts[gates[word_starts] != CLOSED_GATE]] = True
    boundaries = np.flatnonzero(cuts)
    ends = np.zeros(len(gates), np.int32)
    ends[boundaries[:-1]] = boundaries[1:]
    return ends


def _long_words(gold_ends: Array) -> Array:
    """Matches of the open word on gold words past its usual length, so each has a derivation."""
    starts = np.flatnonzero(gold_ends - np.arange(len(gold_ends)) > BAND)
    words = np.zeros(len(starts), MATCH)
    words["start"], words["end"], words["label"] = starts, gold_ends[starts], OPEN_LABEL
    return words


def _by_span(matches: Array) -> Array:
    spans = matches["start"].astype(np.int64) << 32 | matches["end"]
    return matches[np.argsort(spans, kind="stable")]


def _stretches(seen: Candidates) -> Array:
    walls = np.flatnonzero(seen.clusters["gate"] == WALL_GATE).astype(np.int32)
    return np.column_stack([walls[:-1], walls[1:]])[~np.isin(walls[:-1], seen.fixed["start"])]


def _folds(corpus: Corpus) -> Array:
    """The fold of each sentence."""
    return corpus.edges[:-1] * FOLDS // max(len(corpus.tokens), 1)
