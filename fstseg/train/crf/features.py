"""Lay out the CRF's weights for a corpus, and read a model's parameters back from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
import regex

from fstseg.model import parts
from fstseg.model.alphabet import Alphabet
from fstseg.model.classes import Machine, Strength
from fstseg.model.dtypes import FIRST_CLASS, FIRST_WORD, OPEN_LABEL, PAIR_TICKS, PLACE_RAISE
from fstseg.model.parameters import CharacterWeights, Parameters
from fstseg.model.parts import Array
from fstseg.model.scoring import BAND, NEVER, TICKS, Costs
from fstseg.train.crf import descent
from fstseg.train.crf.gold import Corpus, Gold
from fstseg.train.crf.vocabulary import Vocabulary, count_features

FOLDS = 4
COST_UNIT = 10 * TICKS  # An automaton's cost is scaled to about 1, like the other features.
FEWEST_JOINED = 3  # Times that a corpus must write a class's several tokens as one word,
SHARE_JOINED = 0.2  # and the share of its matches, before they enter the lattice as one.
BARRED = 60 * TICKS
_SEPARATOR = regex.compile(r'[\p{Terminal_Punctuation}\p{Ps}\p{Pe}\p{Pi}"”|]')


class Weights:
    """One array of weights, handed out in blocks. It opens with those that `crf` knows of."""

    def __init__(self, open_word: Costs) -> None:
        self._blocks = [np.array([0, *open_word.lengths]) / TICKS]
        self.size = 1 + BAND

    def add(self, priors: Array) -> Array:
        """The indexes of new weights that start from `priors`, in the same shape."""
        self._blocks.append(priors.ravel())
        self.size += priors.size
        return np.arange(self.size - priors.size, self.size, dtype=np.int32).reshape(priors.shape)

    def add_feature(self, values: Array) -> Array:
        """A weight for each distinct value, and its index for each item; for -1, the null one."""
        distinct, value_of = np.unique(values, return_inverse=True)
        return np.where(values >= 0, self.add(np.zeros(len(distinct)))[value_of], 0)

    def array(self) -> Array:
        return np.concatenate(self._blocks, dtype=np.float32)


class CharacterFeatures:
    """The three characters around a cluster, its two pairs, their shapes, and its spelling."""

    def __init__(self, start: Parameters, gold: Gold, weights: Weights) -> None:
        prior, alphabet = start.characters, Alphabet(start)
        index = np.zeros(len(alphabet), np.int64)
        index[alphabet.of_labels(prior.characters)] = range(len(prior.characters))
        text = index[np.append(0, gold.survey.clusters["feature"])]  # With a space at each end.
        prior_keys = prior.pairs[:, 0].astype(np.int64) << 16 | prior.pairs[:, 1]
        keys, pair_of = np.unique(
            np.append(text[:-1] << 16 | text[1:], prior_keys), return_inverse=True
        )
        pair_costs = np.zeros((len(keys), 2, 3))
        pair_costs[pair_of[len(text) - 1 :]] = prior.pair_costs * float(PAIR_TICKS)

        self.characters = prior.characters
        self.pairs = np.column_stack([keys >> 16, keys & 0xFFFF]).astype(np.uint16)
        self.context = weights.add(_with_alone(prior.context))
        self.spelling = weights.add(prior.spelling / TICKS)
        self.pair_costs = weights.add(_with_alone(pair_costs))
        self.shapes = weights.add(_with_alone(prior.shapes))
        size = len(text) - 2
        self.table = np.column_stack(
            [
                *(self.context[text[at : at + size], at, 0] for at in range(3)),
                self.pair_costs[pair_of[:size], 1, 0],
                self.pair_costs[pair_of[1 : size + 1], 0, 0],
                self.shapes[gold.survey.clusters["shape"][:size], 0],
                self.spelling[text[1:-1], 0],
            ]
        )

    def read(self, weights: Array) -> CharacterWeights:
        pair_costs = np.rint(_against_alone(weights[self.pair_costs]) * TICKS / PAIR_TICKS)
        used = pair_costs.any(axis=(1, 2))
        return CharacterWeights(
            self.characters,
            parts.to_ticks(_against_alone(weights[self.context])).clip(-PLACE_RAISE, PLACE_RAISE),
            _without_separators(self.characters, parts.to_ticks(weights[self.spelling])),
            self.pairs[used],
            pair_costs[used].clip(-127, 127).astype(np.int8),
            parts.to_ticks(_against_alone(weights[self.shapes])).clip(-PLACE_RAISE, PLACE_RAISE),
        )


def _without_separators(characters: Array, spelling: Array) -> Array:
    """Bar the open word from commas, brackets and the like, and from a full stop at either edge.

    Numbers teach that `5,` goes on, and no corpus has enough lists to teach when it does not.
    The bar comes after training, or the other weights would grow to get over it.
    """
    for row, character in enumerate(map(chr, characters.tolist())):
        if character == ".":
            spelling[row, [0, 2]] = BARRED
        elif _SEPARATOR.match(character):
            spelling[row, :3] = BARRED
    return spelling


def _with_alone(ticks: Array) -> Array:
    return np.concatenate([ticks / TICKS, np.zeros((*ticks.shape[:-1], 1))], axis=-1)


def _against_alone(nats: Array) -> Array:
    """Every cluster pays for one place, so taking the same from all four changes no choice."""
    return nats[..., :3] - nats[..., 3:]


@dataclass(frozen=True)
class Matches:
    """Rows of `crf.MATCH`, and the recipes that they point to."""

    rows: Array
    recipes: Array

    @classmethod
    def of(cls, found: Array, role: Array | int, recipe: Array | int, recipes: Array) -> "Matches":
        rows = np.zeros(len(found), descent.MATCH)
        rows["start"], rows["end"] = found["start"], found["end"]
        rows["role"], rows["recipe"] = role, recipe
        return cls(rows, recipes)

    @classmethod
    def joined(cls, *groups: "Matches") -> "Matches":
        width = max(group.recipes.shape[1] for group in groups)
        rows = np.concatenate([group.rows for group in groups])
        firsts = np.cumsum([0, *(len(group.recipes) for group in groups[:-1])], dtype=np.int32)
        rows["recipe"] += np.repeat(firsts, [len(group.rows) for group in groups])
        padded = [np.pad(g.recipes, [(0, 0), (0, width - g.recipes.shape[1])]) for g in groups]
        order = np.argsort(rows["start"].astype(np.int64) << 32 | rows["end"], kind="stable")
        return cls(rows[order], np.concatenate(padded, dtype=np.int32))


def spelled_words(gold: Gold) -> Matches:
    """The open word past its usual length: on runs, and on gold words, so each has a derivation."""
    runs = gold.survey.matches[gold.survey.matches["label"] == OPEN_LABEL]
    starts = np.flatnonzero(gold.ends - np.arange(len(gold.ends)) > BAND)
    words = np.zeros(len(starts), runs.dtype)
    words["start"], words["end"] = starts, gold.ends[starts]
    return Matches.of(
        np.append(runs, words), descent.ROLES["spelled"], 0, np.zeros((1, 1), np.int32)
    )


class WordFeatures:
    """The lexicon's weights. A match sees the corpus without its own fold, or every word of the
    corpus would be known, and the open word would never learn.
    """

    def __init__(
        self, corpus: Corpus, vocabulary: Vocabulary, priors: Array, gold: Gold, weights: Weights
    ) -> None:
        """`priors` has each word's cost in the model that training starts from, or NEVER."""
        size = len(vocabulary.words)
        words = np.fromiter(
            map(vocabulary.rows.get, chain.from_iterable(corpus.sentences)), np.int64
        )
        found = gold.survey.matches[gold.survey.matches["label"] >= FIRST_WORD]
        per_fold = len(gold.ends) // FOLDS + 1
        in_fold = np.bincount(gold.word_starts // per_fold * size + words, minlength=FOLDS * size)
        self.counts = in_fold.reshape(FOLDS, size).sum(axis=0)

        # A view is a word as seen from one fold; the last `size` views see the whole corpus.
        keys = found["start"].astype(np.int64) // per_fold * size + found["label"] - FIRST_WORD
        used = np.flatnonzero(np.bincount(keys, minlength=1))
        view = np.searchsorted(used, keys)
        rows = np.append(used % size, np.arange(size))
        counts = self.counts[rows] - np.append(in_fold[used], np.zeros(size, np.int64))
        columns = [weights.add_feature(values)[rows] for values in vocabulary.standing_features()]
        columns += map(
            weights.add_feature, count_features(rows, vocabulary.lengths()[rows], counts)
        )
        recipes = np.column_stack(columns)
        self._final, self._offsets = (
            recipes[len(used) :],
            np.where(priors == NEVER, 0, priors / TICKS),
        )

        listed = np.any([priors != NEVER, *(c >= 0 for c in vocabulary.list_counts())], axis=0)
        known = ((counts > 0) | listed[rows])[view]
        self.matches = Matches.of(
            found[known], descent.ROLES["listed"], view[known], recipes[: len(used)]
        )
        self.matches.rows["offset"] = self._offsets[rows[view[known]]]

    def read(self, weights: Array) -> Array:
        return parts.to_ticks(self._offsets + weights[self._final].sum(axis=1))


class ClassFeatures:
    """For each machine, a weight, one for each length, and a scale, all added to its prior."""

    def __init__(
        self, machines: list[Machine], priors: Mapping[str, Costs], gold: Gold, weights: Weights
    ) -> None:
        labels = gold.survey.matches["label"]
        found = gold.survey.matches[(labels >= FIRST_CLASS) & (labels < FIRST_WORD)]
        right = found["label"][gold.ends[found["start"]] == found["end"]] - FIRST_CLASS
        times_right = np.bincount(right, minlength=len(machines))
        self._names = [machine.name for machine in machines]
        self._on = np.array([name in priors for name in self._names], bool)
        times = np.bincount(found["label"] - FIRST_CLASS, minlength=len(machines))
        self._on |= times_right >= np.maximum(FEWEST_JOINED, SHARE_JOINED * times)
        found = found[self._on[found["label"] - FIRST_CLASS]]

        self._priors = [priors.get(name, Costs((0,) * BAND)) for name in self._names]
        overall, self._scales = weights.add(np.zeros((2, len(machines))))
        by_length = weights.add(np.zeros((len(machines), BAND)))
        self._recipes = np.column_stack([np.repeat(overall, BAND), by_length.ravel()])

        machine, length = found["label"] - FIRST_CLASS, found["end"] - found["start"]
        short = np.minimum(length, BAND)
        sure = np.array([m.strength is not Strength.GUESS for m in machines], bool)[machine]
        role = np.where(sure, descent.ROLES["listed"], descent.ROLES["guessed"])
        self.matches = Matches.of(found, role, machine * BAND + short - 1, self._recipes)
        table = np.array([[*p.lengths, p.slope, p.scale] for p in self._priors]).reshape(
            -1, BAND + 2
        )
        prior = table[machine, short - 1] + table[machine, BAND] * (length - short)
        self.matches.rows["offset"] = (prior + table[machine, -1] * found["cost"] / TICKS) / TICKS
        self.matches.rows["scale"] = self._scales[machine]
        self.matches.rows["cost"] = found["cost"] / COST_UNIT

    def read(self, weights: Array) -> dict[str, Costs]:
        lengths = parts.to_ticks(weights[self._recipes].sum(axis=1)).reshape(-1, BAND)
        scales = parts.to_ticks(weights[self._scales] * TICKS / COST_UNIT).tolist()
        return {
            self._names[n]: Costs(
                tuple((lengths[n] + np.array(prior.lengths)).tolist()),
                prior.slope,
                prior.scale + scales[n],
            )
            for n, prior in enumerate(self._priors)
            if self._on[n]
        }
