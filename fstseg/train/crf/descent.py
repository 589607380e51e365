# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The lattice CRF: AdaGrad on the log loss, one stretch of text at a time.

A stretch runs from one wall to the next. Its lattice has an arc for each span, from the span's
cheapest derivation, as in the decoder's chart. Weights are costs in nats, all in one array. A row
is four of them, one for each place in a word:

    0                  the null weight, which stays zero
    1 to BAND          the open word's, by length
    then               a row for each shape context
    from `characters`  four rows for each character: as the previous, the current and the next one,
                       and its spelling, which only the open word pays
    from `pairs`       two rows for each pair of characters: for its first, and for its second

A match names a derivation: a word of the lexicon, or a class at one length. It costs the
derivation's `offset`, the weights that the derivation's `features` list, and the match's own cost
in its automaton times the weight `scale`.

The loss is softmax-margin (Gimpel and Smith, 2010). Harmful arcs are made cheaper in training, so
the weights must beat them by that margin.
"""

from typing import NamedTuple

import cython
import numpy as np
from cython.cimports.fstseg.model.layout import BAND, Index, prefetch
from cython.cimports.libc.math import expf, fabsf, logf, sqrtf
from cython.cimports.libc.stdint import int16_t, int32_t, uint8_t, uint16_t, uint32_t

from fstseg.model.parts import Array

BEGIN = cython.declare(Index, 0)
MIDDLE = cython.declare(Index, 1)
END = cython.declare(Index, 2)
ALONE = cython.declare(Index, 3)

ABSENT = cython.declare(int32_t, 0)  # Roles of a derivation. It is left out of the lattice,
GUESSED = cython.declare(int32_t, 1)  # or competes with the open word,
LISTED = cython.declare(int32_t, 2)  # or keeps it off its span,
SPELLED = cython.declare(int32_t, 3)  # or is the open word itself, past its usual length.
ROLES = {"absent": ABSENT, "guessed": GUESSED, "listed": LISTED, "spelled": SPELLED}

NEGLIGIBLE = cython.declare(cython.float, 1e-3)  # A gradient this small changes no weight.
HOPELESS = cython.declare(cython.double, 10)  # An arc this many nats behind has no probability.
NO_PATH = cython.declare(cython.double, 1e30)
DAMPING = cython.declare(cython.float, 1e-3)  # Keeps a first, tiny gradient from a full step.
_COST_STEP = cython.declare(cython.float, 1.0 / 1024)
COST_STEP = _COST_STEP

Cluster = cython.struct(
    first_match=int32_t,
    pair=uint32_t,  # Of the cluster before and this one.
    character=uint16_t,
    shape=uint16_t,
    closed=uint8_t,  # No boundary may fall before it.
    cut=uint8_t,  # The gold text has a boundary before it.
)
CLUSTER = np.dtype(
    {
        "names": ["first_match", "pair", "character", "shape", "closed", "cut"],
        "formats": ["i4", "u4", "u2", "u2", "u1", "u1"],
    },
    align=True,
)
# Matches take most of the memory, so a cost is a short integer: a multiple of COST_STEP.
Match = cython.struct(derivation=int32_t, length=uint16_t, cost=int16_t)
MATCH = np.dtype([("derivation", "i4"), ("length", "u2"), ("cost", "i2")])
Derivation = cython.struct(role=int32_t, scale=int32_t, offset=cython.float)
DERIVATION = np.dtype([("role", "i4"), ("scale", "i4"), ("offset", "f4")])

Arc = cython.struct(
    start=int32_t,
    end=int32_t,
    match=int32_t,  # -1 for the open word.
    is_listed=uint8_t,
    is_gold=uint8_t,
    cost=cython.double,
    share=cython.float,  # Its probability among the arcs from its start.
)
# One cluster of the stretch in hand. Its two rows hold costs, and later their gradient.
Column = cython.struct(
    context=cython.float[4],
    spelling=cython.float[4],
    beta=cython.double,  # The cost of all paths from before the cluster to the end.
    reached=cython.float,  # The probability that a word starts here.
)
# Where a cluster's rows are among the weights: for three characters, two pairs and their shapes.
Rows = cython.struct(context=Index[6], spelling=Index)


class Problem(NamedTuple):
    """What all the learners of one training share."""

    priors: Array  # Where the weights start, and what L2 pulls them back to.
    characters: int
    pairs: int
    derivations: Array  # Of DERIVATION.
    features: Array  # [derivation, feature], padded with the null weight.
    rate: float
    l2: float
    crossing_margin: float  # For an arc with a gold boundary inside and a wrong edge,
    gluing_margin: float  # and for one that makes a new word of whole gold words.


@cython.final
@cython.cclass
class Crf:
    weights = cython.declare(cython.float[::1], visibility="readonly")
    squares = cython.declare(cython.float[::1], visibility="readonly")  # Of the gradients so far.
    priors: cython.float[::1]
    characters: Index
    pairs: Index
    derivations: Derivation[::1]
    features: int32_t[:, ::1]
    rate: cython.float
    l2: cython.float
    crossing_margin: cython.double
    gluing_margin: cython.double
    clusters: Cluster[::1]
    matches: Match[::1]
    arcs: cython.pointer[Arc]
    arc_count: Index
    columns: cython.pointer[Column]  # Indexed as `clusters` is.

    def __init__(self, problem: Problem) -> None:
        self.priors, self.weights = problem.priors, problem.priors.copy()
        self.squares = np.zeros_like(problem.priors)
        self.characters, self.pairs = problem.characters, problem.pairs
        self.derivations, self.features = problem.derivations, problem.features
        self.rate, self.l2 = problem.rate, problem.l2
        self.crossing_margin, self.gluing_margin = problem.crossing_margin, problem.gluing_margin

    def learn(self, clusters: Array, matches: Array, stretches: int32_t[:, ::1]) -> float:
        """Take a step on each stretch, a row of start and end. Returns their summed loss."""
        self.clusters, self.matches = clusters, matches
        longest = int(np.diff(stretches).max(initial=0)) + 1
        most_matches = int(np.diff(clusters["first_match"][stretches]).max(initial=0))
        arcs: uint8_t[::1] = np.empty((BAND * longest + most_matches) * cython.sizeof(Arc), "u1")
        columns: uint8_t[::1] = np.empty(longest * cython.sizeof(Column), "u1")
        self.arcs = cython.cast(cython.pointer[Arc], cython.address(arcs[0]))
        first_column = cython.cast(cython.pointer[Column], cython.address(columns[0]))
        loss: cython.double = 0
        with cython.nogil:
            for i in range(stretches.shape[0]):
                first, last = stretches[i, 0], stretches[i, 1]
                self.columns = first_column - first
                _prefetch_matches(self, first, last)
                _cost_characters(self, first, last)
                loss += _backward(self, first, last)
                _forward(self, first, last)
                _update_characters(self, first, last)
        return loss


def mix(one: Crf, other: Crf, squares: cython.float[::1]) -> None:
    """Give two learners the same weights again. `squares` are theirs as of the last mixing.

    Each weight becomes their mean, weighted by the squared gradients that each has seen since. So
    a rare feature, which only one of them met, takes its whole step.
    """
    for i in range(squares.shape[0]):
        seen, other_seen = one.squares[i] - squares[i], other.squares[i] - squares[i]
        if seen + other_seen > 0:
            one.weights[i] += other_seen / (seen + other_seen) * (other.weights[i] - one.weights[i])
            squares[i] = one.squares[i] = other.squares[i] = one.squares[i] + other_seen
        other.weights[i] = one.weights[i]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _prefetch_matches(crf: Crf, first: Index, last: Index) -> cython.void:
    for k in range(crf.clusters[first].first_match, crf.clusters[last].first_match):
        number = crf.matches[k].derivation
        prefetch(cython.address(crf.derivations[number]))
        prefetch(cython.address(crf.features[number, 0]))
        prefetch(cython.address(crf.features[number, crf.features.shape[1] - 1]))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _rows_of(crf: Crf, i: Index) -> Rows:
    before, this, after = crf.clusters[i - 1], crf.clusters[i], crf.clusters[i + 1]
    rows = cython.declare(Rows)
    rows.context[0] = crf.characters + 16 * before.character
    rows.context[1] = crf.characters + 16 * this.character + 4
    rows.context[2] = crf.characters + 16 * after.character + 8
    rows.context[3] = crf.pairs + 8 * cython.cast(Index, after.pair)
    rows.context[4] = crf.pairs + 8 * cython.cast(Index, this.pair) + 4
    rows.context[5] = 1 + BAND + 4 * this.shape
    rows.spelling = crf.characters + 16 * this.character + 12
    return rows


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cost_characters(crf: Crf, first: Index, last: Index) -> cython.void:
    for i in range(first, last):
        rows = _rows_of(crf, i)
        for place in range(4):
            cost: cython.float = 0
            for k in range(6):
                cost += crf.weights[rows.context[k] + place]
            crf.columns[i].context[place] = cost
            crf.columns[i].spelling[place] = crf.weights[rows.spelling + place]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _backward(crf: Crf, first: Index, last: Index) -> cython.double:
    """List the arcs that matter, the last start first, each with its share. Returns the loss."""
    crf.columns[last].beta = crf.arc_count = 0
    gold_cost: cython.double = 0
    gold_end = last  # Of the gold word that holds `start`.
    for start in range(last - 1, first - 1, -1):
        if crf.clusters[start].closed:
            continue
        arcs, is_cut, best = crf.arcs + crf.arc_count, crf.clusters[start].cut, NO_PATH
        count = _list_arcs(crf, start, last, arcs)
        for k in range(count):
            arc = arcs + k
            if arc.end > gold_end:
                if not (is_cut and crf.clusters[arc.end].cut):
                    arc.cost -= crf.crossing_margin
                elif not arc.is_listed:
                    arc.cost -= crf.gluing_margin
            elif is_cut and arc.end == gold_end:
                arc.is_gold = True
                gold_cost += arc.cost
            arc.cost += crf.columns[arc.end].beta
            best = min(best, arc.cost)
        total: cython.float = 0
        kept: Index = 0
        for k in range(count):
            if arcs[k].cost - best < HOPELESS or arcs[k].is_gold:
                arcs[kept] = arcs[k]
                arcs[kept].share = expf(best - arcs[k].cost)
                total += arcs[kept].share
                kept += 1
        for k in range(kept):
            arcs[k].share /= total
        crf.arc_count += kept
        crf.columns[start].beta = best - logf(total)
        if is_cut:
            gold_end = start
    return gold_cost - crf.columns[first].beta


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _list_arcs(crf: Crf, start: Index, last: Index, arcs: cython.pointer[Arc]) -> Index:
    """Write the cheapest derivation of each span from `start`, and return how many there are."""
    count: Index = 0
    number, past = crf.clusters[start].first_match, crf.clusters[start + 1].first_match
    reach = start + max(BAND, crf.matches[past - 1].length if past > number else 0)
    context: cython.double = 0  # Of the clusters before the last.
    spelling: cython.double = 0
    for end in range(start + 1, min(reach, last) + 1):
        column, length = crf.columns + end - 1, end - start
        closing, inner = (ALONE, BEGIN) if length == 1 else (END, MIDDLE)
        may_spell: cython.bint = length <= BAND
        arc = Arc(start, end, -1, False, False, NO_PATH, 0)
        while number < past and crf.matches[number].length == length:
            role = crf.derivations[crf.matches[number].derivation].role
            may_spell |= role == SPELLED
            arc.is_listed |= role == LISTED
            if role in (GUESSED, LISTED):
                cost = _cost_of(crf, crf.matches[number])
                if cost < arc.cost:
                    arc.match, arc.cost = number, cost
            number += 1
        spelled = spelling + column.spelling[closing] + crf.weights[min(length, BAND)]
        if may_spell and not arc.is_listed and spelled <= arc.cost:
            arc.match, arc.cost = -1, spelled
        if arc.cost < NO_PATH and not crf.clusters[end].closed:
            arc.cost += context + column.context[closing]
            arcs[count] = arc
            count += 1
        context += column.context[inner]
        spelling += column.spelling[inner]
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cost_of(crf: Crf, match: Match) -> cython.float:
    derivation = crf.derivations[match.derivation]
    cost: cython.float = derivation.offset + match.cost * _COST_STEP * crf.weights[derivation.scale]
    for k in range(crf.features.shape[1]):
        cost += crf.weights[crf.features[match.derivation, k]]
    return cost


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _forward(crf: Crf, first: Index, last: Index) -> cython.void:
    """Step the weights of the words, and leave the gradient of each cluster in its column."""
    columns = crf.columns
    for i in range(first, last + 1):
        columns[i].reached = i == first
        for place in range(4):
            columns[i].context[place] = columns[i].spelling[place] = 0
    for k in range(crf.arc_count - 1, -1, -1):
        arc = crf.arcs[k]
        posterior = columns[arc.start].reached * arc.share
        columns[arc.end].reached += posterior
        gradient: cython.float = arc.is_gold - posterior
        if fabsf(gradient) < NEGLIGIBLE / 8:
            continue
        for i in range(arc.start, arc.end):
            place = _place(i, arc.start, arc.end)
            columns[i].context[place] += gradient
            columns[i].spelling[place] += gradient * (arc.match < 0)
        if fabsf(gradient) < NEGLIGIBLE:
            continue
        if arc.match < 0:
            _step(crf, min(arc.end - arc.start, BAND), gradient)
            continue
        match = crf.matches[arc.match]
        _step(crf, crf.derivations[match.derivation].scale, gradient * match.cost * _COST_STEP)
        for feature in range(crf.features.shape[1]):
            _step(crf, crf.features[match.derivation, feature], gradient)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _update_characters(crf: Crf, first: Index, last: Index) -> cython.void:
    for i in range(first, last):
        column, rows = crf.columns + i, _rows_of(crf, i)
        for place in range(4):
            if fabsf(column.spelling[place]) >= NEGLIGIBLE:
                _step(crf, rows.spelling + place, column.spelling[place])
            if fabsf(column.context[place]) >= NEGLIGIBLE:
                for k in range(6):
                    _step(crf, rows.context[k] + place, column.context[place])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _step(crf: Crf, weight: Index, gradient: cython.float) -> cython.void:
    if weight:
        gradient += crf.l2 * (crf.weights[weight] - crf.priors[weight])
        crf.squares[weight] += gradient * gradient
        crf.weights[weight] -= crf.rate * gradient / sqrtf(crf.squares[weight] + DAMPING)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _place(i: Index, start: Index, end: Index) -> Index:
    if i == start:
        return ALONE if end == start + 1 else BEGIN
    return END if i == end - 1 else MIDDLE
