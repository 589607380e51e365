# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The token tagger: a weighted automaton over the words of a path. Its states are the labels.

    passage → constrain → settle → runs of open words → features → Viterbi → write

`Names` and `Tags` are its two uses, and differ in the first step and the last. Most words can only
have their default label, so a small linear filter settles those. For the rest, the weight of a
label is the sum over one row of `emissions` for each feature, and the best path through a run is
found between the labels on either side of it. It is a conditional random field; higher is better.
"""

from array import array
from collections.abc import Mapping

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations, Stage
from cython.cimports.fstseg.annotate.profiles import NO_WORD, REACH, Passage, Profiler
from cython.cimports.fstseg.annotate.tagger import (
    LANES,
    MOST_STATES,
    OPEN,
    USUAL_TAGS,
    default_of,
    state_at,
)
from cython.cimports.fstseg.annotate.templates import LONGEST_RUN, Run, Templates, row_for
from cython.cimports.fstseg.model.layout import Index, prefetch
from cython.cimports.libc.stdint import int8_t, int16_t
from cython.cimports.libc.string import memcpy, memset

from fstseg.model.container import table_memory
from fstseg.model.taggers import FORBIDDEN, TaggerWeights

HUGE_PAGE = 1 << 21
MOST_LABELS = MOST_STATES - 1
HOPELESS = cython.declare(int16_t, FORBIDDEN)  # No score falls further behind, so none overflows.

Scores = cython.struct(of=int16_t[256])  # One for each label.


def width_for(labels: int) -> int:
    return labels + -labels % LANES


@cython.cclass
class Tagger(Stage):
    """Raises `ValueError` or `LookupError` for weights that do not fit together."""

    def __init__(
        self, weights: TaggerWeights, profiler: Profiler, guessers: Mapping[int, str]
    ) -> None:
        self.weights, self.profiler = weights._replace(filter=b"", emissions=b""), profiler
        self.edge, self.width = len(weights.labels), width_for(len(weights.labels))
        if self.edge > MOST_LABELS or not set(weights.defaults) <= set(range(self.edge)):
            raise ValueError("a tagger's labels do not fit its weights")
        for usual in range(USUAL_TAGS):
            self.defaults[usual] = weights.defaults[usual]
        data = weights.filter + weights.emissions
        memory = memoryview(table_memory(len(data) + -len(data) % HUGE_PAGE))
        memory[: len(data)] = data
        self.filter = memory.cast("b")
        self.emissions = memory[len(weights.filter) :].cast("b")
        starts = len(weights.emissions) - self.width
        self.templates = Templates(weights.templates, starts, weights.cleared, profiler, guessers)
        self.filter_templates = Templates(
            weights.filter_templates, len(weights.filter), 0, profiler, {}
        )
        self.leaving = array("h", [FORBIDDEN]) * ((self.edge + 1) * self.width)
        self.entering = array("h", [FORBIDDEN]) * ((self.edge + 1) * self.width)
        for state in range(self.edge + 1):
            for label in range(self.edge):
                self.leaving[state * self.width + label] = weights.transitions[state][label]
                self.entering[state * self.width + label] = weights.transitions[label][state]

    def prepare(self, annotations: Annotations) -> object:
        """Whatever must be done first, with the GIL."""

    def __call__(self, annotations: Annotations) -> None:
        self.prepare(annotations)
        with cython.nogil:
            self.annotate(annotations)

    def annotate(self, annotations: Annotations) -> cython.int:
        passage, runs = cython.declare(Passage), cython.declare(Run[2])
        passage.next_word = 0
        while self.read(annotations, cython.address(passage)):
            self.settle(cython.address(passage))
            # Each run's weights are fetched while the run before it is decoded.
            run, ahead = cython.address(runs[0]), cython.address(runs[1])
            self.find_run(annotations, cython.address(passage), REACH, run)
            while run.size:
                self.find_run(annotations, cython.address(passage), run.first + run.size, ahead)
                self.decode(cython.address(passage), run)
                run, ahead = ahead, run
            self.write(annotations, cython.address(passage))
        return 0

    def read(self, annotations: Annotations, passage: cython.pointer[Passage]) -> cython.bint:
        """Move on to the next passage, if there is one. Its labels are open unless constrained."""
        if not self.profiler.read(annotations, passage, self.stops_at_spaces):
            return False
        for i in range(passage.end + REACH):
            passage.labels[i] = self.edge if passage.profiles[i].number == NO_WORD else OPEN
        self.constrain(annotations, passage)
        return True

    def constrain(self, annotations: Annotations, passage: cython.pointer[Passage]) -> cython.void:
        """Give the labels that follow from what is already known of the words."""

    def settle(self, passage: cython.pointer[Passage]) -> cython.void:
        """Give its default label to each open word that the filter does not score above 0."""
        scores = cython.declare(int16_t[520])
        weights, size = cython.address(self.filter[0]), self.filter_templates.row_count
        end, profiles = passage.end, passage.profiles
        memset(scores, 0, end * cython.sizeof(int16_t))
        for k in range(self.filter_templates.count):
            template = self.filter_templates.plain[k]
            for i in range(REACH, end):
                scores[i] += weights[row_for(cython.address(template), profiles + i, size)]
        for i in range(REACH, end):  # Branch-free, since OPEN is all ones.
            label: Index = default_of(self, passage, i) | OPEN * (scores[i] > 0)
            passage.labels[i] = label if passage.labels[i] == OPEN else passage.labels[i]

    def find_run(
        self,
        annotations: Annotations,
        passage: cython.pointer[cython.const[Passage]],
        first: Index,
        run: cython.pointer[Run],
    ) -> cython.bint:
        """The next run from `first` on, with its features. Its size is 0 if there is none."""
        while first < passage.end and passage.labels[first] != OPEN:
            first += 1
        run.first, run.size = first, 0
        while run.size < LONGEST_RUN and passage.labels[first + run.size] == OPEN:
            run.size += 1
        self.templates.extract(annotations, passage, run)
        for i in range(run.size):
            for k in range(run.counts[i]):
                prefetch(cython.address(self.emissions[run.rows[i][k]]))
        return run.size > 0

    def decode(
        self, passage: cython.pointer[Passage], run: cython.pointer[cython.const[Run]]
    ) -> cython.void:
        """Viterbi. A tie goes to the lower label."""
        forward = cython.declare(Scores[32])  # Of the best path to each label of each word.
        width, leaving = self.width, cython.address(self.leaving[0])
        before = state_at(self, passage, run.first - 1)
        memcpy(forward[0].of, leaving + before * width, width * cython.sizeof(int16_t))
        for i in range(run.size):
            if i:
                _step(self, forward[i - 1].of, forward[i].of)
            _emit(self, run, i, forward[i].of)
        state = state_at(self, passage, run.first + run.size)
        for i in range(run.size - 1, -1, -1):
            state = _best(forward[i].of, cython.address(self.entering[state * width]), self.edge)
            passage.labels[run.first + i] = state

    def write(
        self, annotations: Annotations, passage: cython.pointer[cython.const[Passage]]
    ) -> cython.int:
        """Put the labels to their use."""
        return 0


# The loops over LANES work on local copies, so that each compiles to a few vector instructions.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _emit(
    tagger: Tagger,
    run: cython.pointer[cython.const[Run]],
    i: Index,
    scores: cython.pointer[int16_t],
) -> cython.void:
    """Add a word's emissions to the scores."""
    sums, row = cython.declare(int16_t[16]), cython.declare(int8_t[16])
    for block in range(tagger.width // LANES):
        emissions = cython.address(tagger.emissions[block * LANES])
        memcpy(sums, scores + block * LANES, cython.sizeof(sums))
        for k in range(run.counts[i]):
            memcpy(row, emissions + run.rows[i][k], LANES)
            for lane in range(LANES):
                sums[lane] += row[lane]
        memcpy(scores + block * LANES, sums, cython.sizeof(sums))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _step(
    tagger: Tagger, scores: cython.pointer[int16_t], following: cython.pointer[int16_t]
) -> cython.void:
    """The scores after one transition, measured from the best one before it."""
    best: int16_t = scores[0]
    for label in range(tagger.edge):
        best = max(best, scores[label])
    maxima = cython.declare(int16_t[16])
    for block in range(tagger.width // LANES):
        row = cython.address(tagger.leaving[block * LANES])
        for lane in range(LANES):
            maxima[lane] = HOPELESS
        for label in range(tagger.edge):
            behind: int16_t = scores[label] - best
            for lane in range(LANES):
                score: int16_t = behind + row[lane]
                maxima[lane] = max(maxima[lane], score)
            row += tagger.width
        memcpy(following + block * LANES, maxima, cython.sizeof(maxima))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _best(
    scores: cython.pointer[int16_t], transitions: cython.pointer[int16_t], count: Index
) -> Index:
    # Branch-free: the label rides in the low byte of its score, so one `max` finds both.
    best: cython.int = -(1 << 30)
    for label in range(count):
        packed: cython.int = (scores[label] + transitions[label]) * 256 + 255 - label
        best = max(best, packed)
    return 255 - (best & 255)
