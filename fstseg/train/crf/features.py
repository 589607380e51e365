"""Lay out the CRF's weights for a corpus, and read a model's parameters back from them."""

from collections.abc import Mapping

import numpy as np
import regex

from fstseg.model import parts
from fstseg.model.classes import LONGEST_MATCH, Machine, Strength
from fstseg.model.dtypes import PAIR_TICKS, PLACE_RAISE
from fstseg.model.parameters import CharacterWeights
from fstseg.model.parts import Array
from fstseg.model.scoring import BAND, NEVER, TICKS, Costs
from fstseg.train.crf import descent
from fstseg.train.crf.descent import ROLES
from fstseg.train.crf.shards import COST_UNIT, Examples, pair_keys
from fstseg.train.crf.vocabulary import Vocabulary

FEWEST_JOINED = 3  # Times that a corpus must write a class's several tokens as one word,
SHARE_JOINED = 0.2  # and the share of its matches, before they enter the lattice as one.
BARRED = 60 * TICKS
_SEPARATOR = regex.compile(r'[\p{Terminal_Punctuation}\p{Ps}\p{Pe}\p{Pi}"”|]')


class Weights:
    """One array of weights, handed out in blocks. It opens with the null one."""

    def __init__(self) -> None:
        self._blocks = [np.zeros(1, np.float32)]
        self.size = 1

    def add(self, priors: Array) -> Array:
        """The indexes of new weights that start from `priors`, in the same shape."""
        self._blocks.append(np.ravel(priors).astype(np.float32))
        self.size += priors.size
        return np.arange(self.size - priors.size, self.size, dtype=np.int32).reshape(priors.shape)

    def add_feature(self, values: Array) -> Array:
        """A weight for each distinct value, and its index for each item; for -1, the null one."""
        distinct = np.flatnonzero(np.bincount(values[values >= 0]))
        indexes = np.zeros(values.max(initial=0) + 2, np.int32)  # The last one is for -1.
        indexes[distinct] = self.add(np.zeros(len(distinct)))
        return indexes[values]

    def array(self) -> Array:
        return np.concatenate(self._blocks)


class CharacterFeatures:
    """The weights of characters, and of the open word's lengths.

    They must be the first to be added, so that they stand as `descent` draws them.
    """

    def __init__(
        self, prior: CharacterWeights, open_word: Costs, pairs: Array, weights: Weights
    ) -> None:
        self._labels = prior.characters
        self._pairs = np.column_stack([pairs >> 16, pairs & 0xFFFF]).astype(np.uint16)
        pair_costs = np.zeros((len(pairs), 2, 3), np.float32)
        known = np.searchsorted(pairs, pair_keys(*prior.pairs.T))
        pair_costs[known] = prior.pair_costs * float(PAIR_TICKS)

        self._lengths = weights.add(np.array(open_word.lengths) / TICKS)
        self._shapes = weights.add(_with_alone(prior.shapes))
        self.characters = weights.add(
            np.concatenate([_with_alone(prior.context), prior.spelling[:, None] / TICKS], axis=1)
        )
        self.pairs = weights.add(_with_alone(pair_costs))

    def read(self, weights: Array) -> CharacterWeights:
        pair_costs = np.rint(_against_alone(weights[self.pairs]) * TICKS / PAIR_TICKS)
        used = pair_costs.any(axis=(1, 2))
        context, spelling = weights[self.characters[:, :3]], weights[self.characters[:, 3]]
        return CharacterWeights(
            self._labels,
            parts.to_ticks(_against_alone(context)).clip(-PLACE_RAISE, PLACE_RAISE),
            _without_separators(self._labels, parts.to_ticks(spelling)),
            self._pairs[used],
            pair_costs[used].clip(-127, 127).astype(np.int8),
            parts.to_ticks(_against_alone(weights[self._shapes])).clip(-PLACE_RAISE, PLACE_RAISE),
        )

    def read_open_word(self, weights: Array) -> Costs:
        return Costs(tuple(parts.to_ticks(weights[self._lengths]).tolist()))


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
    return np.concatenate([ticks / TICKS, np.zeros_like(ticks[..., :1])], axis=-1)


def _against_alone(nats: Array) -> Array:
    """Every cluster pays for one place, so taking the same from all four changes no choice."""
    return nats[..., :3] - nats[..., 3:]


class Derivations:
    """The weights of the lexicon and of the classes: `table` and `features`, as `descent` reads.

    A word is seen as the corpus has it outside the fold where it matched. Otherwise every word of
    the corpus would be known, and the open word would never learn. A machine has a weight, one for
    each length, and a scale, all added to its prior.
    """

    def __init__(
        self,
        examples: Examples,
        vocabulary: Vocabulary,
        machines: list[Machine],
        priors: Mapping[str, Costs],
        weights: Weights,
    ) -> None:
        self._numbering = numbering = examples.numbering
        self.table = np.zeros(len(numbering), descent.DERIVATION)
        self.table[0]["role"] = ROLES["spelled"]
        self._add_words(examples, vocabulary, weights)
        self._add_classes(examples, machines, priors, weights)

    def _add_words(self, examples: Examples, vocabulary: Vocabulary, weights: Weights) -> None:
        # A row of counts for each fold, and a last one that has the whole corpus.
        found, right = (
            counts.sum(axis=0) - np.pad(counts, [(0, 1), (0, 0)])
            for counts in map(self._numbering.lexicon, (examples.found, examples.right))
        )
        columns = [weights.add_feature(values) for values in vocabulary.features(found, right)]
        self.features = np.zeros((len(self.table), len(columns)), np.int32)
        self._whole = np.zeros((len(vocabulary.words), len(columns)), np.int32)
        for k, column in enumerate(columns):
            rows = np.broadcast_to(column, found.shape)
            self._numbering.lexicon(self.features)[..., k] = rows[:-1]
            self._whole[:, k] = rows[-1]
        self._offsets = np.where(vocabulary.priors == NEVER, 0, vocabulary.priors / TICKS)
        words = self._numbering.lexicon(self.table)
        words["role"] = np.where(vocabulary.is_known(right[:-1]), ROLES["listed"], ROLES["absent"])
        words["offset"] = self._offsets

    def _add_classes(
        self,
        examples: Examples,
        machines: list[Machine],
        priors: Mapping[str, Costs],
        weights: Weights,
    ) -> None:
        found, right = (
            self._numbering.classes(counts).sum(axis=1)
            for counts in (examples.found, examples.right)
        )
        often_right = right >= np.maximum(FEWEST_JOINED, SHARE_JOINED * found)
        table, features = map(self._numbering.classes, (self.table, self.features))
        lengths = np.arange(1, LONGEST_MATCH + 1)
        self._classes: dict[str, tuple[Costs, Array, Array]] = {}
        for n, machine in enumerate(machines):
            if machine.name not in priors and not often_right[n]:
                continue
            prior = priors.get(machine.name, Costs((0,) * BAND))
            scale = weights.add(np.array(prior.scale * COST_UNIT / TICKS**2))
            overall, by_length = weights.add(np.zeros(1)), weights.add(np.zeros(BAND))
            summed = np.column_stack([overall.repeat(BAND), by_length])
            features[n, :, :2] = summed[np.minimum(lengths, BAND) - 1]
            table["role"][n] = ROLES["guessed" if machine.strength is Strength.GUESS else "listed"]
            table["offset"][n] = [prior.of(length) / TICKS for length in lengths.tolist()]
            table["scale"][n] = scale
            self._classes[machine.name] = prior, summed, scale

    def read_words(self, weights: Array) -> Array:
        return parts.to_ticks(self._offsets + weights[self._whole].sum(axis=1))

    def read_classes(self, weights: Array) -> dict[str, Costs]:
        costs = {}
        for name, (prior, summed, scale) in self._classes.items():
            lengths = np.array(prior.lengths) + parts.to_ticks(weights[summed].sum(axis=1))
            ticks = round(float(weights[scale]) * TICKS**2 / COST_UNIT)
            costs[name] = Costs(tuple(lengths.tolist()), prior.slope, ticks)
        return costs
