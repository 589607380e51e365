# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The inner loops of learning names: record the decoder's own features, and fit them by AdaGrad.

A token is a row of 32-bit integers: start, end, whether it opens a run, the number of its
features, and the features.
"""

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations, Stage, stands_alone
from cython.cimports.fstseg.annotate.names import (
    ALONE,
    BEGINS,
    ENDS,
    INSIDE,
    MOST_FEATURES,
    NAME_KINDS,
    PREFILTER_FEATURES,
    ROLES,
    TAGS,
    WEIGHTS,
    Names,
    Run,
    prefilter_features,
)
from cython.cimports.fstseg.decode.path import Word
from cython.cimports.fstseg.decode.structs import Vector, push, release
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.libc.math import exp, sqrtf
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.string import memcpy, memset

SIZE = WEIGHTS
COUNT = cython.declare(Index, 3)
FEATURES = cython.declare(Index, 4)
SUREST = cython.declare(cython.double, 18)  # Nats for a tag. A run of these still fits a double.

ByKind = cython.struct(of=cython.double[3])


@cython.final
@cython.cclass
class Recorder(Stage):
    """A stage that only records features: the prefilter's, or else those of the runs."""

    names: Names
    filtering: cython.bint
    rows: Vector
    store: Vector
    width = cython.declare(Index, visibility="readonly")

    def __init__(self, names: Names, filtering: bool) -> None:
        self.names, self.filtering = names, filtering
        self.width = FEATURES + (PREFILTER_FEATURES if filtering else MOST_FEATURES)

    def __dealloc__(self) -> None:
        release(cython.address(self.rows))
        release(cython.address(self.store))

    def take(self) -> bytes:
        """The rows since the last call."""
        size, self.rows.size = 4 * self.width * self.rows.size, 0
        return cython.cast(cython.p_char, self.rows.data)[:size] if size else b""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def annotate(self, annotations: Annotations) -> cython.int:
        words = annotations.path.words
        profiles = self.names.profile(annotations, cython.address(self.store))
        run = cython.declare(Run)
        run.first = run.size = 0
        if self.filtering:
            features = cython.declare(uint32_t[8])
            for i in range(annotations.path.size):
                if not stands_alone(self.names.tables, annotations.of[i].label):
                    prefilter_features(profiles + i, features)
                    self._add(
                        annotations.path.window, words[i], False, PREFILTER_FEATURES, features
                    )
            return 0
        while self.names.next_run(annotations, profiles, cython.address(run)):
            for i in range(run.size):
                self._add(
                    annotations.path.window,
                    words[run.first + i],
                    i == 0,
                    run.counts[i],
                    run.features[i],
                )
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _add(
        self, window: Window, word: Word, opens: cython.bint, count: Index, features: cython.p_void
    ) -> cython.int:
        row = cython.cast(cython.pointer[uint32_t], push(cython.address(self.rows), 4 * self.width))
        memset(row, 0, 4 * self.width)
        row[0], row[1], row[2] = window.offsets[word.start], window.offsets[word.end], opens
        row[COUNT] = count
        memcpy(row + FEATURES, features, 4 * count)
        return 0


@cython.final
@cython.cclass
class Fit:
    """Weights in nats, changed in place, with the sums of their squared gradients."""

    weights: cython.float[::1]
    squares: cython.float[::1]
    rate: cython.float

    def __init__(self, weights: object, squares: object, rate: float) -> None:
        self.weights, self.squares, self.rate = weights, squares, rate

    def prefilter(
        self,
        rows: cython.uint[:, ::1],
        named: cython.uchar[::1],
        order: cython.longlong[::1],
        odds: cython.double,
    ) -> None:
        """One pass of logistic regression, such that a score of 0 is `odds` to one against."""
        for n in range(order.shape[0]):
            features = cython.address(rows[order[n], FEATURES])
            score: cython.double = 0
            for k in range(PREFILTER_FEATURES):
                score += self.weights[features[k]]
            gradient: cython.float = 1 / (1 + odds * exp(-score)) - named[order[n]]
            for k in range(PREFILTER_FEATURES):
                self._step(features[k], cython.address(gradient), 1)

    def runs(
        self,
        rows: cython.uint[:, ::1],
        tags: cython.schar[::1],
        runs: cython.longlong[:, ::1],
        handicap: cython.double,
    ) -> None:
        """One pass of a CRF over runs, each a first row and a size. A tag of -1 is no name.

        The odds of each true tag of a name are multiplied by `handicap`, which raises recall.
        """
        gradients = cython.declare(cython.float[12])
        odds = cython.declare(cython.double[384])  # TAGS for each of LONGEST_RUN tokens.
        for n in range(runs.shape[0]):
            first, size = runs[n, 0], runs[n, 1]
            for i in range(size):
                self._score(cython.address(rows[first + i, 0]), odds + TAGS * i)
                if tags[first + i] >= 0:
                    odds[TAGS * i + tags[first + i]] *= handicap
            _to_posteriors(odds, size)
            for i in range(size):
                for tag in range(TAGS):
                    gradients[tag] = odds[TAGS * i + tag] - (tag == tags[first + i])
                for k in range(rows[first + i, COUNT]):
                    self._step(rows[first + i, FEATURES + k], gradients, TAGS)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _score(self, row: cython.pointer[cython.uint], odds: cython.p_double) -> cython.void:
        scores = cython.declare(cython.float[12], [0] * 12)
        for k in range(row[COUNT]):
            weights = cython.address(self.weights[row[FEATURES + k]])
            for tag in range(TAGS):
                scores[tag] += weights[tag]
        for tag in range(TAGS):
            odds[tag] = exp(max(-SUREST, min(scores[tag], SUREST)))

    @cython.cfunc
    @cython.exceptval(check=False)
    def _step(self, at: Index, gradients: cython.p_float, count: Index) -> cython.void:
        for k in range(count):
            if abs(gradients[k]) > 1e-3:  # Most tags are out of the question.
                self.squares[at + k] += gradients[k] * gradients[k]
                self.weights[at + k] -= self.rate * gradients[k] / sqrtf(self.squares[at + k])


@cython.cfunc
@cython.exceptval(check=False)
def _to_posteriors(odds: cython.p_double, size: Index) -> cython.void:
    """Forward and backward. A path at a boundary is `closed`, or has `begun` a name of a kind."""
    closed, begun = cython.declare(cython.double[33]), cython.declare(ByKind[33])
    closed[0], begun[0].of = 1, [0, 0, 0]
    for i in range(size):
        closed[i + 1] = closed[i]
        for kind in range(NAME_KINDS):
            own = odds + TAGS * i + ROLES * kind
            closed[i + 1] += closed[i] * own[ALONE] + begun[i].of[kind] * own[ENDS]
            begun[i + 1].of[kind] = closed[i] * own[BEGINS] + begun[i].of[kind] * own[INSIDE]
    rest: cython.double = 1 / closed[size]
    rest_begun = cython.declare(cython.double[3], [0, 0, 0])
    for i in range(size - 1, -1, -1):
        after = rest
        for kind in range(NAME_KINDS):
            own = odds + TAGS * i + ROLES * kind
            alone, begins = own[ALONE] * after, own[BEGINS] * rest_begun[kind]
            ends, inside = own[ENDS] * after, own[INSIDE] * rest_begun[kind]
            rest, rest_begun[kind] = rest + alone + begins, ends + inside
            own[ALONE], own[BEGINS] = closed[i] * alone, closed[i] * begins
            own[ENDS], own[INSIDE] = begun[i].of[kind] * ends, begun[i].of[kind] * inside
