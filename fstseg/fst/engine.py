"""The OpenFst engine: the specification that the decoder is tested against.

    best(text) = shortest path of  I(text) ∘ W* ∘ G

It reads only a model's portable form. `_derivations` composes the text with each transducer of W,
`_word_lattice` keeps the cheapest derivation of each span and adds the costs of I, and
`_expanded` writes out as much of G as that lattice needs. On a tie, any best path may be given.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import pynini
import pywrapfst
import regex

from fstseg.errors import FstsegError
from fstseg.fst import arrays, transducers
from fstseg.fst.forced import ForcedClass, forced_words
from fstseg.model.character_costs import CharacterCosts
from fstseg.model.classes import LONGEST_MATCH, Strength, wildcard
from fstseg.model.dtypes import FIRST_CLASS, FIRST_WORD, OPEN_LABEL, SPACE_LABEL
from fstseg.model.ngrams import END, SPECIAL_TOKENS
from fstseg.model.pack import kinds_by_label, tokens_by_label
from fstseg.model.parameters import Parameters
from fstseg.model.scoring import BAND, TICKS, Scoring
from fstseg.text.characters import Category

LONGEST_LINE = 4_000  # OpenFst's 32-bit costs count ticks exactly up to about here.
END_TOKEN = SPECIAL_TOKENS.index(END)

Span = tuple[int, int]


class Derivation(NamedTuple):
    cost: int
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
        self._scoring, self._characters = scoring, CharacterCosts(model)
        self._kinds, self._tokens = kinds_by_label(model), tokens_by_label(model)
        lexicon = model.lexicon
        costs = lexicon.costs if scoring.learned else lexicon.surprisals
        self._lexicon = transducers.lexicon_transducer(lexicon, costs).arcsort()
        self._machines = [
            (
                FIRST_CLASS + number,
                machine,
                arrays.from_automaton(machine.automaton).arcsort(),
                set(machine.owner.parse.arcs["label"].tolist()),
            )
            for number, machine in enumerate(model.machines)
            if machine.name in scoring.machines
        ]
        self._forced = {
            label: ForcedClass(machine.owner)
            for label, machine, _, _ in self._machines
            if machine.strength is Strength.FORCED
        }
        self._g, self._priors = (
            transducers.ngram_acceptor(model.ngrams),
            model.ngrams.priors.tolist(),
        )
        self._failure = transducers.failure_label(model.ngrams)
        self._g_arcs: dict[int, dict[int, tuple[int, int]]] = {}

    def search(self, text: str) -> Result:
        if len(text) > LONGEST_LINE:
            limit = f"lines of up to {LONGEST_LINE:,} characters"
            raise FstsegError(f"the OpenFst engine takes {limit}; use the decoder")
        clusters = regex.findall(r"\X", text)
        spans = self._word_lattice(clusters)
        listed = sorted(spans)
        lattice = _chain(len(clusters))
        for number, (start, end) in enumerate(listed, 1):
            cost, label = spans[start, end]
            lattice.add_arc(start, pywrapfst.Arc(number, self._tokens[label] + 1, cost, end))
        if math.isfinite(self._scoring.beam):
            lattice.prune(weight=round(self._scoring.beam * TICKS) + 0.5)
        best = pynini.shortestpath(lattice @ self._expanded(lattice.connect().topsort())).paths()
        offsets = [0, *accumulate(map(len, clusters))]
        words = []
        for start, end in (listed[number - 1] for number in best.ilabels() if number):
            label = spans[start, end].label
            words.append(Word(offsets[start], offsets[end], label, self._kinds[label]))
        return Result(words, float(best.weight()) / TICKS if words else 0.0)

    def _word_lattice(self, clusters: list[str]) -> dict[Span, Derivation]:
        line = self._characters.read(clusters, weighted=self._scoring.characters)
        size, kinds = len(clusters), line.categories
        closed = {
            at
            for at in range(1, size)
            if kinds[at - 1] == kinds[at] and kinds[at] in (Category.DIGIT, Category.LETTER)
        }
        gates = [at for at in range(size + 1) if at not in closed]
        fixed = {(at, at + 1): SPACE_LABEL for at in range(size) if kinds[at] is Category.SPACE}

        listed: dict[Span, list[Derivation]] = defaultdict(list)
        guessed: dict[Span, list[Derivation]] = defaultdict(list)
        forced: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for span, strength, derivation in self._derivations(line.labels, kinds, gates):
            if strength is Strength.FORCED:
                forced[span[0]][derivation.label].append(span[1])
            elif span[1] - span[0] <= LONGEST_MATCH:
                (listed if strength is Strength.SURE else guessed)[span].append(derivation)
        fixed |= forced_words(forced, self._forced, clusters, line, set(gates))
        walls = {edge for span in fixed for edge in span}
        closed |= {at for start, end in fixed for at in range(start + 1, end)}

        open_spans = {(s, e) for s in gates for e in range(s + 1, min(s + BAND, size) + 1)}
        for span in open_spans.union(pairwise(gates)) - listed.keys():
            cost = self._scoring.open_word.of(span[1] - span[0]) + line.spelling(*span)
            guessed[span].append(Derivation(cost, OPEN_LABEL))
        spans = {}
        for span in listed.keys() | guessed.keys():
            if closed.isdisjoint(span) and walls.isdisjoint(range(span[0] + 1, span[1])):
                cost, label = min(listed[span] + guessed[span])
                spans[span] = Derivation(cost + line.context(*span), label)
        return spans | {span: Derivation(0, label) for span, label in fixed.items()}

    def _derivations(
        self, labels: list[int], kinds: list[Category], gates: list[int]
    ) -> Iterator[tuple[Span, Strength, Derivation]]:
        for span, (word,), cost in _matches(labels, gates, self._lexicon):
            yield span, Strength.SURE, Derivation(cost, FIRST_WORD + word - 1)
        for label, machine, acceptor, named in self._machines:
            own = [c if c in named else wildcard(k) for c, k in zip(labels, kinds, strict=True)]
            costs = self._scoring.machines[machine.name]
            for (start, end), _, cost in _matches(own, gates, acceptor):
                yield (start, end), machine.strength, Derivation(costs.of(end - start, cost), label)

    def _expanded(self, lattice: pynini.Fst) -> pynini.Fst:
        """G without failure arcs, for the histories and tokens that the lattice can bring to it."""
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
            g.set_final(states[history], self._step(history, END_TOKEN + 1)[0])
        for (history, label), (cost, target) in steps.items():
            g.add_arc(states[history], pywrapfst.Arc(label, label, cost, states[target]))
        return g.set_start(states[self._g.start()]).arcsort()

    def _step(self, state: int, label: int) -> tuple[int, int]:
        """scale * (cost(token | history) - cost(token)), and the next state."""
        cost = -self._priors[label - 1]
        while label not in (arcs := self._arcs_of(state)):
            cost += arcs[self._failure][0]
            state = arcs[self._failure][1]
        return self._scoring.ngram_scale * (cost + arcs[label][0]) // TICKS, arcs[label][1]

    def _arcs_of(self, state: int) -> dict[int, tuple[int, int]]:
        if state not in self._g_arcs:
            arcs = {a.ilabel: (int(float(a.weight)), a.nextstate) for a in self._g.arcs(state)}
            if math.isfinite(final := float(self._g.final(state))):
                arcs[END_TOKEN + 1] = int(final), self._g.start()  # Whitespace ends a sentence.
            self._g_arcs[state] = arcs
        return self._g_arcs[state]


def _chain(size: int) -> pynini.Fst:
    fst = pynini.Fst()
    fst.add_states(size + 1)
    return fst.set_start(0).set_final(size)


def _matches(
    labels: list[int], gates: list[int], words: pynini.Fst
) -> Iterator[tuple[Span, list[int], int]]:
    """Every span between two gates that `words` accepts, with its output and its cost."""
    spans = _chain(len(labels) + 2)  # State i + 1 is the place before cluster i.
    for at, label in enumerate(labels):
        spans.add_arc(at + 1, pywrapfst.Arc(0, label, 0, at + 2))
    for at in gates:
        spans.add_arc(0, pywrapfst.Arc(at + 1, 0, 0, at + 1))
        spans.add_arc(at + 1, pywrapfst.Arc(at + 1, 0, 0, len(labels) + 2))
    paths = (spans @ words).paths()
    while not paths.done():
        start, end = (label - 1 for label in paths.ilabels() if label)
        yield (
            (start, end),
            [label for label in paths.olabels() if label],
            int(float(paths.weight())),
        )
        paths.next()
