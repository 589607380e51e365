"""The OpenFst engine: the specification that the decoder is tested against.

    best(text) = shortest path of  I(text) ∘ W* ∘ G

It composes the transducers that `fstseg export` writes, and adds what plain composition lacks.
`_admitted` settles which derivation each span keeps, and `_expanded` takes G's back-offs as
failure arcs. On a tie, any best path may be given.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pynini
import pywrapfst
import regex

from fstseg.errors import FstsegError
from fstseg.fst.forced import ForcedClass, Span, forced_words
from fstseg.fst.labels import Labels
from fstseg.fst.transducers import Inputs, gates_of, ngram_acceptor
from fstseg.fst.word_transducer import WordTransducers
from fstseg.model.character_costs import Line
from fstseg.model.classes import LONGEST_MATCH, Strength
from fstseg.model.dtypes import FIRST_CLASS, OPEN_LABEL, SPACE_LABEL
from fstseg.model.ngrams import END
from fstseg.model.pack import kinds_by_label, tokens_by_label
from fstseg.model.parameters import Parameters
from fstseg.model.scoring import TICKS, Scoring

LONGEST_LINE = 4_000  # OpenFst's 32-bit costs count ticks exactly up to about here.


class Derivation(NamedTuple):
    cost: int  # In ticks.
    label: int


class Word(NamedTuple):
    start: int  # In code points.
    end: int
    label: int
    kind: str


class Result(NamedTuple):
    words: list[Word]
    cost: float  # In nats.


class Engine:
    def __init__(self, model: Parameters, scoring: Scoring) -> None:
        labels, scale = Labels(model), scoring.ngram_scale / TICKS
        self._beam, self._kinds, self._symbols = scoring.beam, kinds_by_label(model), labels.table
        self._strengths = {n: m.strength for n, m in enumerate(model.machines, FIRST_CLASS)}
        self._strengths[OPEN_LABEL] = Strength.GUESS
        self._i = Inputs(model, scoring.characters)
        self._forced = {
            label: ForcedClass(machine.owner)
            for label, machine in enumerate(model.machines, FIRST_CLASS)
            if machine.strength is Strength.FORCED
        }
        self._w = WordTransducers(model, labels).to_labels(scoring)
        self._g = ngram_acceptor(model.ngrams, labels, scale)
        self._tokens = labels.tokens[tokens_by_label(model)].tolist()
        self._end = labels.table.find(END)
        priors = scale * model.ngrams.priors / TICKS
        self._priors = dict(zip(labels.tokens.tolist(), priors.tolist(), strict=True))
        self._g_arcs: dict[int, dict[int, tuple[float, int]]] = {}

    def search(self, text: str) -> Result:
        if len(text) > LONGEST_LINE:
            limit = f"lines of up to {LONGEST_LINE:,} characters"
            raise FstsegError(f"the OpenFst engine takes {limit}; use the decoder")
        clusters = regex.findall(r"\X", text)
        line, offsets = self._i.read(clusters, self._symbols), [0, *accumulate(map(len, clusters))]
        found = _derivations(self._i.acceptor(line, self._symbols) @ self._w)
        spans = self._admitted(found, clusters, line)

        listed, lattice = sorted(spans), pynini.Fst()
        lattice.add_states(len(offsets))
        lattice.set_start(0).set_final(len(offsets) - 1)
        for number, (start, end) in enumerate(listed, 1):
            cost, label = spans[start, end]
            lattice.add_arc(start, pywrapfst.Arc(number, self._tokens[label], cost, end))
        if math.isfinite(self._beam):
            lattice.prune(weight=round(self._beam * TICKS) + 0.5)
        best = pynini.shortestpath(lattice @ self._expanded(lattice.connect().topsort())).paths()

        words = []
        for start, end in (listed[number - 1] for number in best.ilabels() if number):
            label = spans[start, end].label
            words.append(Word(offsets[start], offsets[end], label, self._kinds[label]))
        return Result(words, float(best.weight()) / TICKS if words else 0.0)

    def _admitted(
        self, found: Iterable[tuple[Span, Derivation]], clusters: list[str], line: Line
    ) -> dict[Span, Derivation]:
        """The cheapest derivation of each span, after two rules of priority.

        Whitespace and the forced classes fix their words, which cost nothing. The open word takes
        no span that the lexicon or a sure class has.
        """
        fixed: dict[Span, int] = {}
        forced: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        rivals: dict[Span, list[Derivation]] = defaultdict(list)
        for (start, end), derivation in found:
            if derivation.label == SPACE_LABEL:
                fixed[start, end] = SPACE_LABEL
            elif self._strength(derivation) is Strength.FORCED:
                forced[start][derivation.label].append(end)
            elif end - start <= LONGEST_MATCH or derivation.label == OPEN_LABEL:
                rivals[start, end].append(derivation)
        fixed |= forced_words(forced, self._forced, clusters, line, set(gates_of(line)))

        taken = {at for span in fixed for at in range(*span)}
        spans = {span: Derivation(0, label) for span, label in fixed.items()}
        for span, derivations in rivals.items():
            if taken.isdisjoint(range(*span)):
                is_listed = Strength.SURE in map(self._strength, derivations)
                spans[span] = min(d for d in derivations if d.label != OPEN_LABEL or not is_listed)
        return spans

    def _strength(self, derivation: Derivation) -> Strength:
        return self._strengths.get(derivation.label, Strength.SURE)

    def _expanded(self, lattice: pynini.Fst) -> pynini.Fst:
        """G without back-off arcs, for the histories and tokens that the lattice brings to it."""
        steps: dict[tuple[int, int], tuple[int, int]] = {}
        histories: dict[int, set[int]] = defaultdict(set, {lattice.start(): {self._g.start()}})
        for state in lattice.states():
            for arc in lattice.arcs(state):
                for history in histories[state]:
                    steps[history, arc.olabel] = step = self._step(history, arc.olabel)
                    histories[arc.nextstate].add(step[1])
        g, states = pynini.Fst(), {}
        for history in set().union(*histories.values()):
            states[history] = g.add_state()
            g.set_final(states[history], self._step(history, self._end)[0])
        for (history, token), (cost, target) in steps.items():
            g.add_arc(states[history], pywrapfst.Arc(token, token, cost, states[target]))
        return g.set_start(states[self._g.start()]).arcsort()

    def _step(self, state: int, token: int) -> tuple[int, int]:
        """scale * (cost(token | history) - cost(token)) in ticks, and the next state."""
        cost = -self._priors[token]
        while token not in (arcs := self._arcs_of(state)):
            backoff, state = arcs[0]
            cost += backoff
        return _ticks(cost + arcs[token][0]), arcs[token][1]

    def _arcs_of(self, state: int) -> dict[int, tuple[float, int]]:
        if state not in self._g_arcs:
            self._g_arcs[state] = {a.ilabel: (_nats(a), a.nextstate) for a in self._g.arcs(state)}
        return self._g_arcs[state]


def _nats(arc: pywrapfst.Arc) -> float:
    """A weight reaches Python as nine digits of text, and this is the 32-bit number again."""
    return float(np.float32(float(arc.weight)))


def _ticks(nats: float) -> int:
    return math.floor(nats * TICKS)


def _derivations(words: pynini.Fst) -> Iterator[tuple[Span, Derivation]]:
    """The words of I ∘ W*. Each is a stretch of a path, up to an arc that writes its label."""
    arcs = [
        [(a.ilabel, a.olabel, _nats(a), a.nextstate) for a in words.arcs(s)] for s in words.states()
    ]
    started, waiting = set(), [(words.start(), 0, 0, 0.0)]
    while waiting:
        state, start, end, cost = waiting.pop()
        for read, written, more, target in arcs[state]:
            if not written:
                waiting.append((target, start, end + bool(read), cost + more))
                continue
            yield (start, end), Derivation(_ticks(cost + more), written - 1)
            if end not in started:
                started.add(end)
                waiting.append((target, end, end, 0.0))
