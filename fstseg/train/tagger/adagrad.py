# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The inner loops of training a tagger. They see a text through the tagger's own steps.

`gold` has a label for each word of a path, or a negative number where none is known.
"""

import cython
import numpy as np
from cython.cimports.fstseg.annotate.annotations import Annotations
from cython.cimports.fstseg.annotate.profiles import REACH, Passage
from cython.cimports.fstseg.annotate.tagger import LANES, OPEN, Tagger, default_of, state_at
from cython.cimports.fstseg.annotate.templates import Run, row_for
from cython.cimports.fstseg.model.layout import Index, prefetch
from cython.cimports.libc.math import expf, sqrtf
from cython.cimports.libc.stdint import int16_t, uint32_t
from cython.cimports.libc.string import memcpy, memset

from fstseg.model.parts import Array

NEGLIGIBLE = cython.declare(cython.float, 0.01)  # A smaller gradient takes no step.
FURTHEST = cython.declare(cython.float, 20)  # Nats behind the best label, so that none is 0.

Row = cython.struct(of=cython.float[256])  # A number for each label.


@cython.cclass
class AdaGrad:
    """Weights in nats, which it changes in place, with the sums of their squared gradients."""

    weights: cython.float[::1]
    squares: cython.float[::1]
    rate: cython.float

    def __init__(self, weights: Array, rate: float) -> None:
        self.weights, self.squares, self.rate = weights, np.ones_like(weights), rate

    @cython.final
    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def step(self, at: Index, gradient: cython.float) -> cython.void:
        self.squares[at] += gradient * gradient
        self.weights[at] -= self.rate * gradient / sqrtf(self.squares[at])


def fit_filter(
    fit: AdaGrad, tagger: Tagger, annotations: Annotations, gold: int16_t[::1], odds: cython.float
) -> None:
    """Logistic regression, such that a score of 0 is `odds` to one on the default label."""
    passage, rows = cython.declare(Passage), cython.declare(uint32_t[48])
    templates = tagger.filter_templates
    passage.next_word = 0
    while tagger.read(annotations, cython.address(passage)):
        for i in range(REACH, passage.end):
            if passage.labels[i] != OPEN or gold[passage.profiles[i].number] < 0:
                continue
            score: cython.float = 0
            for k in range(templates.count):
                rows[k] = row_for(templates.plain + k, passage.profiles + i, templates.row_count)
                score += fit.weights[rows[k]]
            differs = gold[passage.profiles[i].number] != default_of(
                tagger, cython.address(passage), i
            )
            gradient: cython.float = 1 / (1 + odds * expf(-score)) - differs
            for k in range(templates.count):
                fit.step(rows[k], gradient)


@cython.final
@cython.cclass
class ConditionalField:
    """Gradient steps on the likelihood of each run's labels, given the labels beside it.

    `transitions` has a row of `width` for each state, the edge's column included.
    """

    emissions: AdaGrad
    transitions: AdaGrad
    width: Index
    odds: cython.float[::1]  # The transitions, exponentiated.
    reversed_odds: cython.float[::1]  # Their transpose.
    emitted: Row[32]  # For each word of a run: the emissions, exponentiated,
    alpha: Row[32]  # and the forward and backward probabilities, each scaled to a sum of 1.
    beta: Row[32]

    def __init__(self, emissions: AdaGrad, transitions: AdaGrad, width: Index) -> None:
        self.emissions, self.transitions, self.width = emissions, transitions, width
        self.odds, self.reversed_odds = np.zeros((2, width * width), np.float32)
        for at in range(width * width):
            self._exponentiate(at // width, at % width)

    def learn(self, tagger: Tagger, annotations: Annotations, gold: int16_t[::1]) -> None:
        passage, run = cython.declare(Passage), cython.declare(Run)
        states = cython.declare(Index[34])  # The run's gold labels, between its neighbours'.
        passage.next_word = 0
        while tagger.read(annotations, cython.address(passage)):
            tagger.settle(cython.address(passage))
            run.first = run.size = 0
            while tagger.find_run(
                annotations, cython.address(passage), run.first + run.size, cython.address(run)
            ):
                states[0] = state_at(tagger, cython.address(passage), run.first - 1)
                for i in range(run.size):
                    states[i + 1] = gold[passage.profiles[run.first + i].number]
                states[run.size + 1] = state_at(
                    tagger, cython.address(passage), run.first + run.size
                )
                if self._is_possible(states, run.size + 2):
                    self._emit(tagger, cython.address(run))
                    self._forward_backward(tagger.edge, run.size, states[0], states[run.size + 1])
                    self._step(tagger, cython.address(run), states)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _exponentiate(self, source: Index, target: Index) -> cython.void:
        odds = expf(self.transitions.weights[source * self.width + target])
        self.odds[source * self.width + target] = odds
        self.reversed_odds[target * self.width + source] = odds

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_possible(self, states: cython.pointer[Index], count: Index) -> cython.bint:
        for i in range(1, count):
            if states[i] < 0 or not self.odds[states[i - 1] * self.width + states[i]]:
                return False
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def _emit(self, tagger: Tagger, run: cython.pointer[Run]) -> cython.void:
        weights = cython.address(self.emissions.weights[0])
        for i in range(run.size):
            for k in range(run.counts[i]):
                for block in range(tagger.width // LANES):
                    prefetch(weights + run.rows[i][k] + block * LANES)
        sums = cython.declare(cython.float[16])
        for i in range(run.size):
            scores = cython.address(self.emitted[i].of[0])
            for block in range(tagger.width // LANES):
                memset(sums, 0, cython.sizeof(sums))
                for k in range(run.counts[i]):
                    row = weights + run.rows[i][k] + block * LANES
                    for lane in range(LANES):
                        sums[lane] += row[lane]
                memcpy(scores + block * LANES, sums, cython.sizeof(sums))
            best = scores[0]
            for label in range(tagger.edge):
                best = max(best, scores[label])
            for label in range(tagger.edge):
                scores[label] = expf(max(scores[label] - best, -FURTHEST))

    @cython.cfunc
    @cython.exceptval(check=False)
    def _forward_backward(
        self, labels: Index, size: Index, before: Index, after: Index
    ) -> cython.void:
        odds, reverse = cython.address(self.odds[0]), cython.address(self.reversed_odds[0])
        memcpy(self.alpha[0].of, odds + before * self.width, 4 * labels)
        for i in range(size):
            if i:
                _multiply(self.alpha[i - 1].of, odds, self.alpha[i].of, labels, self.width)
            _weigh(self.alpha[i].of, self.emitted[i].of, self.alpha[i].of, labels)
        ahead = cython.declare(Row)
        memcpy(self.beta[size - 1].of, reverse + after * self.width, 4 * labels)
        for i in range(size - 1, 0, -1):
            _weigh(self.beta[i].of, self.emitted[i].of, ahead.of, labels)
            _multiply(ahead.of, reverse, self.beta[i - 1].of, labels, self.width)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _step(
        self, tagger: Tagger, run: cython.pointer[Run], states: cython.pointer[Index]
    ) -> cython.void:
        posterior = cython.declare(Row)
        for i in range(run.size):
            _weigh(self.alpha[i].of, self.beta[i].of, posterior.of, tagger.edge)
            for label in range(tagger.edge):
                gradient: cython.float = posterior.of[label] - (label == states[i + 1])
                if abs(gradient) > NEGLIGIBLE:
                    for k in range(run.counts[i]):
                        self.emissions.step(run.rows[i][k] + label, gradient)
                    if i == 0:
                        self._step_transition(states[0], label, gradient)
                    if i == run.size - 1:
                        self._step_transition(label, states[i + 2], gradient)
                if i and (posterior.of[label] > NEGLIGIBLE or label == states[i + 1]):
                    gold: Index = states[i] if label == states[i + 1] else -1
                    self._step_into(
                        label, posterior.of[label], self.alpha[i - 1].of, gold, tagger.edge
                    )

    @cython.cfunc
    @cython.exceptval(check=False)
    def _step_into(
        self,
        target: Index,
        posterior: cython.float,
        alpha: cython.p_float,
        gold: Index,
        labels: Index,
    ) -> cython.void:
        """Share a label's posterior among the transitions into it. One may be the `gold` one."""
        shares = cython.declare(Row)
        _weigh(alpha, cython.address(self.reversed_odds[target * self.width]), shares.of, labels)
        for source in range(labels):
            gradient: cython.float = posterior * shares.of[source] - (source == gold)
            if abs(gradient) > NEGLIGIBLE:
                self._step_transition(source, target, gradient)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _step_transition(self, source: Index, target: Index, gradient: cython.float) -> cython.void:
        self.transitions.step(source * self.width + target, gradient)
        self._exponentiate(source, target)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _multiply(
    vector: cython.p_float,
    matrix: cython.p_float,
    product: cython.p_float,
    size: Index,
    width: Index,
) -> cython.void:
    sums = cython.declare(cython.float[16])
    for block in range((size + LANES - 1) // LANES):
        memset(sums, 0, cython.sizeof(sums))
        for i in range(size):
            for lane in range(LANES):
                sums[lane] += vector[i] * matrix[i * width + block * LANES + lane]
        memcpy(product + block * LANES, sums, cython.sizeof(sums))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _weigh(
    a: cython.p_float, b: cython.p_float, product: cython.p_float, size: Index
) -> cython.void:
    """The products, scaled to a sum of 1."""
    total: cython.float = 1e-37
    for i in range(size):
        product[i] = a[i] * b[i]
        total += product[i]
    for i in range(size):
        product[i] /= total
