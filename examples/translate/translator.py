"""Monotone translation: the shortest path of  source ∘ phrases ∘ bigrams.

The source is an acceptor, so a lattice takes the place of a row of words and nothing else changes.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pynini
import pywrapfst

from examples.translate.corpus import Words
from examples.translate.exports import Plf
from examples.translate.phrases import Phrase
from fstseg.fst.arrays import build

EPSILON = 0
UNTRANSLATED = 100.0  # The cost of copying a source word: dearer than any way round it.
DISCOUNT = 0.8  # Kneser-Ney's, for bigrams.


class Weights(NamedTuple):
    """What each cost counts for, where the bigram model's counts for 1."""

    forward: float = 1.2
    backward: float = 0.5
    lexical: float = 0.25
    word: float = -3.0  # For each English word.
    phrase: float = 1.0  # For each phrase.
    lattice: float = 0.1  # The scale of the segmenter's costs.


class Translator:
    """Translates a fixed list of sources, under any weights."""

    def __init__(
        self, table: Sequence[Phrase], english: Iterable[Words], sources: Sequence[Plf]
    ) -> None:
        self.symbols = pywrapfst.SymbolTable()
        self.symbols.add_symbol("<eps>", EPSILON)
        self.sources = [acceptor(source, self.symbols) for source in sources]
        self.is_weighted = any(arc[1] for source in sources for node in source for arc in node)
        source_words = [word for _, word in self.symbols][1:]
        self.phrases = PhraseTransducer(table, source_words, self.symbols)
        self.bigrams = bigram_acceptor(english, self.symbols)

    def translate(self, weights: Weights) -> Iterator[str]:
        phrases = self.phrases.weighted(weights)
        for source in self.sources:
            if self.is_weighted:
                source = pynini.arcmap(source, map_type="power", power=weights.lattice)
            candidates = pynini.compose(source, phrases).project("output").rmepsilon()
            best = pynini.shortestpath(pynini.compose(candidates, self.bigrams, connect=False))
            yield best.string(self.symbols)


def acceptor(lattice: Plf, symbols: pywrapfst.SymbolTable) -> pynini.Fst:
    """The lattice over `symbols`, which gain its words."""
    fst = pynini.Fst()
    fst.add_states(len(lattice) + 1)
    for node, arcs in enumerate(lattice):
        for word, score, distance in arcs:
            label = symbols.add_symbol(word)
            fst.add_arc(node, pywrapfst.Arc(label, label, -score, node + distance))
    return fst.set_start(0).set_final(len(lattice))


class PhraseTransducer:
    """From state 0, a trie reads a source phrase; then a chain writes a translation and returns.

    Each of `source_words` may also be copied, so every source has a translation.
    """

    def __init__(
        self, table: Sequence[Phrase], source_words: Sequence[str], symbols: pywrapfst.SymbolTable
    ) -> None:
        known = set(source_words)
        usable = [phrase for phrase in table if known.issuperset(phrase.source)]
        copies = [Phrase((word,), (word,), UNTRANSLATED, 0, 0) for word in source_words]
        # A state is named by what has been read, or else by what is left to write.
        states: dict[tuple[Words, Words], int] = {((), ()): 0}
        arcs: dict[tuple[int, int, int, int], tuple[float, ...]] = {}

        def state(read: Words = (), left: Words = ()) -> int:
            return states.setdefault((read, left), len(states))

        free = (0.0,) * 5
        for source, target, *costs in usable + copies:
            for i, word in enumerate(source):
                label = symbols.add_symbol(word)
                arcs[state(read=source[:i]), state(read=source[: i + 1]), label, EPSILON] = free
            here, features = state(read=source), (*costs, len(target), 1.0)
            for i, word in enumerate(target):
                there = state(left=target[i + 1 :])
                arcs.setdefault((here, there, EPSILON, symbols.add_symbol(word)), features)
                here, features = there, free
        self.arcs, self.features = np.array(list(arcs)), np.array(list(arcs.values()))
        self.finals = np.array([0, *[math.inf] * (len(states) - 1)])

    def weighted(self, weights: Weights) -> pynini.Fst:
        sources, targets, inputs, outputs = self.arcs.T
        costs = self.features @ weights[:-1]
        return build(
            sources=sources,
            targets=targets,
            inputs=inputs,
            outputs=outputs,
            costs=costs,
            finals=self.finals,
        ).arcsort("ilabel")


def bigram_acceptor(sentences: Iterable[Words], symbols: pywrapfst.SymbolTable) -> pynini.Fst:
    """An interpolated Kneser-Ney model of all `symbols`, with a state for each.

    State 0 stands for the edge of a sentence. Back-off is an epsilon arc, which is exact here:
    a bigram's own arc is always cheaper than backing off, and both reach the same state.
    """
    bigrams: Counter[tuple[int, int]] = Counter()
    for sentence in sentences:
        bigrams.update(pairwise([0, *map(symbols.add_symbol, sentence), 0]))
    size = unigram = symbols.num_symbols()
    totals = Counter(before for before, _ in bigrams.elements())
    followers = Counter(before for before, _ in bigrams)
    contexts = Counter(word for _, word in bigrams)
    fst = pynini.Fst()
    fst.add_states(size + 1)
    fst.set_start(0)

    def backoff(before: int) -> float:
        return DISCOUNT * followers[before] / totals[before] if totals[before] else 1.0

    def lower(word: int) -> float:
        return (contexts[word] or 0.5) / len(bigrams)

    def add(state: int, word: int, probability: float) -> None:
        if word:
            fst.add_arc(state, pywrapfst.Arc(word, word, -math.log(probability), word))
        else:
            fst.set_final(state, -math.log(probability))

    for word in range(size):
        add(unigram, word, lower(word))
        fst.add_arc(word, pywrapfst.Arc(EPSILON, EPSILON, -math.log(backoff(word)), unigram))
    for (before, word), count in bigrams.items():
        add(before, word, (count - DISCOUNT) / totals[before] + backoff(before) * lower(word))
    return fst.arcsort("ilabel")
