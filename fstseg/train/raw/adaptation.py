"""What a raw text says about a model's words, and the model that heeds it.

A model judges each occurrence of a string alone. `TextStatistics` pools them all into a *shift*
for each string: the nats to add to its cost as a word. `adapted` makes the shifts part of the
lexicon, so the decoder has nothing more to do.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import repeat

import numpy as np
import regex

from fstseg.decode import methods
from fstseg.model import parts
from fstseg.model.alphabet import Alphabet
from fstseg.model.assembly import ADDED_SURPRISAL
from fstseg.model.dtypes import FIRST_CLASS
from fstseg.model.model import Model
from fstseg.model.ngrams import NgramModel
from fstseg.model.parameters import Lexicon, Parameters
from fstseg.model.parts import Array
from fstseg.model.scoring import NEVER, TICKS
from fstseg.text.characters import code_points
from fstseg.train.crf.candidates import find_candidates
from fstseg.train.generative import whole_matches
from fstseg.train.raw import arc_arrays
from fstseg.train.raw.association import Strings

BEAM = 6.0  # Nats. An arc outside it has a posterior of 0.002 or less.
LEAST_SHIFT = 0.25  # Nats that an unlisted string must gain to be tried as a word.
LEAST_EXPECTED = 1.0  # Occurrences that it must then be expected to win, to stay.
PHRASE_AND_WORD = (0.4, 0.7)  # The cohesion of each.
WORD_LENGTH = 1.6  # Characters in the mean word.

_NEW_WORD = regex.compile(r"(?=.*\p{Han})\p{L}[\p{L}·]*\p{L}")


class TextStatistics:
    """Arrays with an item for each of `strings`, the repeated strings of the folded text."""

    def __init__(self, model: Model, text: str) -> None:
        self.model, lexicon = model, model.parameters.lexicon
        self.strings = strings = Strings(text.translate(model.parameters.folding))
        rows = {word: row for row, word in enumerate(lexicon.words)}
        self.rows = np.fromiter(map(rows.get, strings, repeat(-1)), np.int32, len(strings))
        self.listed = self.rows >= 0
        self.surprisals = np.append(lexicon.surprisals / TICKS, np.inf)[self.rows]
        self.expected = expected_counts(model, strings)

    @cached_property
    def log_odds(self) -> Array:
        """That the model takes an occurrence for a word, over all of them; from -3 to 3."""
        share = (self.expected / self.strings.counts).clip(1e-3, 1 - 1e-3)
        return np.log(share / (1 - share)).clip(-3, 3)

    @cached_property
    def cohesive(self) -> Array:
        """0 where a string's parts meet as in a phrase, up to 1 where they do as in a word."""
        return np.interp(self.strings.cohesion(), PHRASE_AND_WORD, (0, 1))

    @cached_property
    def listed_parts(self) -> tuple[Array, Array]:
        """Whether a string is a longer listed word and one character; whether it is two such."""
        strings = self.strings
        word = np.append(self.listed & (strings.lengths > 1), False)
        affixed = word[strings.trimmed(1, 0)] | word[strings.trimmed(0, 1)]
        compound = np.zeros(len(strings), bool)
        for rows, first, second in strings.splits():
            compound[rows] |= word[first] & word[second]
        return affixed & ~compound, compound

    def shifts(self) -> Array:
        """The shifts that suit any standard, for when no labels can say better.

        A string leans to what the model decides for most of its occurrences. An unlisted one gains
        if it holds together and has many neighbours; but a standard may well split it where it
        holds a listed word, so then it gains less, and as a compound nothing. A character gains if
        it stands alone more often than the model foresaw.
        """
        strings, (affixed, compound) = self.strings, self.listed_parts
        others = 1 - 1 / strings.counts  # An occurrence is no evidence for itself.
        majority = self.log_odds * others
        foreseen = strings.size / WORD_LENGTH * np.exp(-self.surprisals)
        burst = np.log((self.expected * others + 1) / (foreseen + 1))
        freedom = np.log(strings.accessor_variety())
        wordlike = np.maximum(freedom - np.log(2), 0) * self.cohesive
        return -np.select(
            [strings.lengths == 1, self.listed, compound, affixed],
            [0.6 * burst, 0.7 * majority + 0.3 * freedom, 0, 2.5 * wordlike],
            4 * wordlike + majority + freedom,
        )


def lattices(model: Model, text: str) -> Iterator[Array]:
    """The arcs of a text, piece by piece. G would multiply them and move few posteriors."""
    scoring = methods.scoring_for(model, "full", ["ngram"], None)
    return arc_arrays.search(methods.decoder_for(model, "full", scoring), text, BEAM)


def expected_counts(model: Model, strings: Strings) -> Array:
    """How often each string is a word of its text: the sum of its posteriors."""
    return strings.totals(
        (each, arc_arrays.posteriors(each)) for each in lattices(model, strings.text)
    )


def adapted(statistics: TextStatistics, shifts: Array) -> tuple[Parameters, Array]:
    """The model with its words' costs shifted, and the expected counts that follow.

    Every unlisted string that gains is tried as a word, and those that win somewhere are kept:
    Tsai's transductive dictionary.
    """
    model, strings = statistics.model.parameters, statistics.strings
    old, costs = model.lexicon, model.lexicon.costs.copy()
    moved = statistics.listed & (
        np.append(costs, 0)[statistics.rows] < NEVER - 1
    )  # Not if removed.
    rows = statistics.rows[moved]
    costs[rows] = parts.to_ticks(costs[rows] / TICKS + shifts[moved])

    tried, kinds, prices = listable(statistics, shifts <= -LEAST_SHIFT)

    def listing(kept: Array) -> Parameters:
        lexicon = Lexicon(
            [*old.words, *(strings[n] for n in tried[kept])],
            [*old.kinds, *kinds[kept].tolist()],
            np.append(costs, parts.to_ticks(prices[kept] / TICKS + shifts[tried[kept]])),
            np.append(old.surprisals, np.full(kept.sum(), ADDED_SURPRISAL, np.int16)),
        )
        return replace(model, lexicon=lexicon)

    trial = replace(listing(np.ones(len(tried), bool)), ngrams=NgramModel.empty(), tagger=None)
    expected = expected_counts(Model.unsaved(trial), strings)
    return listing(expected[tried] >= LEAST_EXPECTED), expected


def listable(statistics: TextStatistics, chosen: Array) -> tuple[Array, Array, Array]:
    """The numbers of the chosen strings that could be new words; and their kinds and costs now."""
    strings, unlisted = statistics.strings, np.flatnonzero(chosen & ~statistics.listed)
    numbers = np.array([n for n in unlisted.tolist() if _NEW_WORD.fullmatch(strings[n])], np.int64)
    kinds, costs = _derivations(statistics.model, [strings[n] for n in numbers])
    return numbers[costs < NEVER], kinds[costs < NEVER], costs[costs < NEVER]


def _derivations(model: Model, words: list[str]) -> tuple[Array, Array]:
    """The kind and cost that unlisted words have now, as the open word or in a class.

    A factoid costs NEVER: its grammar and the standard say how it is cut, not the lexicon.
    """
    parameters, scoring = model.parameters, model.scorings["full"]
    lengths = np.array([len(word) for word in words], np.int64)
    firsts = np.cumsum(lengths + 1) - lengths - 1
    seen = find_candidates(model.tables, "\n".join(words))
    offsets = seen.clusters["offset"]

    alphabet, characters = Alphabet(parameters), parameters.characters
    spelling = np.zeros((len(alphabet), 4), np.int64)
    spelling[alphabet.of_labels(characters.characters)] = characters.spelling
    # Not the symbols in `seen`: the tables may have been packed under another version of Unicode.
    symbols = alphabet.symbols[code_points("\n".join([*words, ""]) or "\n")[offsets]]
    begin, middle, end, _ = spelling[alphabet.features[symbols]].T
    first, last = np.searchsorted(offsets, [firsts, firsts + lengths - 1])
    middles = np.cumsum(middle)
    costs = begin[first] + middles[last - 1] - middles[first] + end[last]
    costs += np.array(scoring.open_word.lengths)[lengths - 1]

    rows, found = whole_matches(seen, lengths)
    kinds, machines = np.full(len(words), "word", object), parameters.machines
    factoid = np.zeros(len(words), bool)
    for row, (start, stop, label, cost) in zip(rows, found.tolist(), strict=True):
        name, owner, *_ = machines[label - FIRST_CLASS]
        factoid[row] |= owner.family == "factoids"
        if name in scoring.machines:
            price = scoring.machines[name].of(stop - start, cost)
            if price < costs[row]:
                kinds[row], costs[row] = owner.kind, price
    return kinds, np.where(factoid, NEVER, costs)
