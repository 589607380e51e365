# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The lattice CRF: AdaGrad on the log loss, one stretch of text at a time.

A stretch runs from one wall to the next. Its lattice has an arc for each span, from the span's
cheapest derivation, as in the decoder's chart. Weights are costs in nats, all in one array:

    characters[cluster]   where the cluster's features have their four weights, one for each place;
                          the last feature is its spelling, which only the open word pays
    matches               sorted by span; each has an offset, a row of `recipes`, and a weight that
                          multiplies its automaton's cost
    recipes[recipe]       the weights that a match adds up, padded with weight 0, which stays zero
    weights 1 to BAND     the open word's, by length
"""

import cython
import numpy as np
from cython.cimports.fstseg.model.layout import BAND, Index
from cython.cimports.libc.math import exp, fabs, log, sqrtf
from cython.cimports.libc.stdint import int32_t, uint8_t

from fstseg.model.parts import Array

BEGIN = cython.declare(Index, 0)
MIDDLE = cython.declare(Index, 1)
END = cython.declare(Index, 2)
ALONE = cython.declare(Index, 3)

GUESSED = cython.declare(int32_t, 0)  # Roles of a match. It competes with the open word,
LISTED = cython.declare(int32_t, 1)  # or keeps it off its span,
SPELLED = cython.declare(int32_t, 2)  # or is the open word itself, past its usual length.
ROLES = {"guessed": GUESSED, "listed": LISTED, "spelled": SPELLED}

NEGLIGIBLE = cython.declare(cython.double, 1e-3)  # A gradient this small changes no weight.
HOPELESS = cython.declare(cython.double, 16)  # An arc this many nats behind has no probability.
NO_PATH = cython.declare(cython.double, 1e30)
DAMPING = cython.declare(cython.float, 1e-3)  # Keeps a first, tiny gradient from a full step.

Match = cython.struct(
    start=int32_t,
    end=int32_t,
    role=int32_t,
    recipe=int32_t,
    scale=int32_t,
    cost=cython.float,
    offset=cython.float,
)
MATCH = np.dtype(
    [(name, np.int32) for name in ("start", "end", "role", "recipe", "scale")]
    + [("cost", np.float32), ("offset", np.float32)]
)
# `match` is -1 for the open word. `share` is the arc's cost, then its probability given its start.
Arc = cython.struct(start=int32_t, end=int32_t, match=int32_t, share=cython.double)
ARC = np.dtype("i4, i4, i4, f8", align=True)
# What a cluster costs at each place in a word, or the gradient of that.
Places = cython.struct(context=cython.double[4], spelling=cython.double[4])
PLACES = np.dtype([("context", "f8", 4), ("spelling", "f8", 4)])


@cython.final
@cython.cclass
class Crf:
    characters: int32_t[:, ::1]
    closed: uint8_t[::1]  # For each gap: no boundary may fall here.
    gold: int32_t[::1]  # For each cluster: the end of the gold word that it begins, or 0.
    matches: Match[::1]
    first_match: cython.longlong[::1]  # For each cluster.
    recipes: int32_t[:, ::1]
    weights: cython.float[::1]
    priors: cython.float[::1]  # Where the weights start, and what L2 pulls them back to.
    squares: cython.float[::1]
    rate: cython.float
    l2: cython.float
    arcs: Arc[::1]
    places: Places[::1]
    rests: cython.double[::1]  # The cost of all paths from a gap to the end; later, their mass.

    def __init__(
        self, characters: Array, closed: Array, gold: Array, matches: Array, recipes: Array,
        weights: Array, rate: float, l2: float,
    ) -> None:  # fmt: skip
        """`weights` is trained in place."""
        self.characters, self.closed, self.gold = characters, closed, gold
        self.matches, self.recipes = matches, recipes
        self.first_match = np.searchsorted(matches["start"], np.arange(len(gold) + 1))
        self.weights, self.priors = weights, weights.copy()
        self.squares = np.zeros_like(weights)
        self.rate, self.l2 = rate, l2
        self.drop(np.array([0]))

    def drop(self, weights: Array) -> None:
        """Set these weights to zero for good."""
        np.asarray(self.weights)[weights] = 0
        np.asarray(self.squares)[weights] = np.inf

    def saliences(self) -> Array:
        """About what the loss would gain without each weight: its square times the curvature."""
        return np.square(self.weights) * np.minimum(np.add(self.squares, DAMPING), 1e30)

    def learn(self, stretches: Array) -> float:
        """Take a step on each stretch, a row of start and end. Returns their summed loss."""
        starts, ends = stretches.T
        longest = (ends - starts).max(initial=0)
        first_match = np.asarray(self.first_match)
        most_matches = (first_match[ends] - first_match[starts]).max(initial=0)
        self.arcs = np.empty(BAND * longest + most_matches, ARC)
        self.places, self.rests = np.empty(longest + 1, PLACES), np.empty(longest + 1)
        loss: cython.double = 0
        for start, end in stretches.tolist():
            self._cost_characters(start, end)
            count = self._list_arcs(start, end)
            loss += self._normalize(start, end, count)
            self._update_words(start, end, count)
            self._update_characters(start, end)
        return loss

    @cython.cfunc
    @cython.exceptval(check=False)
    def _cost_characters(self, first: Index, last: Index) -> cython.void:
        spelling = self.characters.shape[1] - 1
        for i in range(first, last):
            places = cython.address(self.places[i - first])
            for place in range(4):
                places.spelling[place] = self.weights[self.characters[i, spelling] + place]
                places.context[place] = 0
            for feature in range(spelling):
                for place in range(4):
                    places.context[place] += self.weights[self.characters[i, feature] + place]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _list_arcs(self, first: Index, last: Index) -> Index:
        count: Index = 0
        for start in range(first, last):
            if self.closed[start]:
                continue
            number, past = self.first_match[start], self.first_match[start + 1]
            reach = max(start + BAND, self.matches[past - 1].end if past > number else 0)
            context: cython.double = 0  # Of the clusters before the last.
            spelling: cython.double = 0
            for end in range(start + 1, min(reach, last) + 1):
                places, length = cython.address(self.places[end - 1 - first]), end - start
                closing, inner = (ALONE, BEGIN) if length == 1 else (END, MIDDLE)
                spelled = spelling + places.spelling[closing] + self.weights[min(length, BAND)]
                arc = Arc(start, end, -1, spelled if length <= BAND else NO_PATH)
                found = Arc(start, end, -1, NO_PATH)
                while number < past and self.matches[number].end == end:
                    if self.matches[number].role == SPELLED:
                        arc.share = spelled
                    else:
                        cost = self._cost_of(cython.address(self.matches[number]))
                        if cost < found.share:
                            found.match, found.share = number, cost
                        if self.matches[number].role == LISTED:
                            spelled = arc.share = NO_PATH
                    number += 1
                if found.share < arc.share:
                    arc = found
                if arc.share < NO_PATH and not self.closed[end]:
                    arc.share += context + places.context[closing]
                    self.arcs[count] = arc
                    count += 1
                context += places.context[inner]
                spelling += places.spelling[inner]
        return count

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _cost_of(self, match: cython.pointer[Match]) -> cython.double:
        cost: cython.double = match.offset + match.cost * self.weights[match.scale]
        for k in range(self.recipes.shape[1]):
            cost += self.weights[self.recipes[match.recipe, k]]
        return cost

    @cython.cfunc
    @cython.exceptval(check=False)
    def _normalize(self, first: Index, last: Index, count: Index) -> cython.double:
        """The backward pass. It makes the arcs from each start sum to 1, and gives the loss."""
        arcs, rests = cython.address(self.arcs[0]), cython.address(self.rests[0]) - first
        rests[last] = 0
        gold_cost: cython.double = 0
        while count:
            start, past, best = arcs[count - 1].start, count, NO_PATH
            while count and arcs[count - 1].start == start:
                count -= 1
                if arcs[count].end == self.gold[start]:
                    gold_cost += arcs[count].share
                arcs[count].share += rests[arcs[count].end]
                best = min(best, arcs[count].share)
            total: cython.double = 0
            for k in range(count, past):
                behind = arcs[k].share - best
                arcs[k].share = exp(-behind) if behind < HOPELESS else 0
                total += arcs[k].share
            for k in range(count, past):
                arcs[k].share /= total
            rests[start] = best - log(total)
        return gold_cost - rests[first]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _update_words(self, first: Index, last: Index, count: Index) -> cython.void:
        """The forward pass. It leaves the gradient of each cluster's costs in `places`."""
        masses = cython.address(self.rests[0]) - first
        places = cython.address(self.places[0]) - first
        for i in range(first, last + 1):
            masses[i] = i == first
            for place in range(4):
                places[i].context[place] = places[i].spelling[place] = 0
        for k in range(count):
            arc = self.arcs[k]
            posterior = masses[arc.start] * arc.share
            masses[arc.end] += posterior
            gradient = (arc.end == self.gold[arc.start]) - posterior
            if fabs(gradient) < NEGLIGIBLE / 8:
                continue
            for i in range(arc.start, arc.end):
                place = _place(i, arc.start, arc.end)
                places[i].context[place] += gradient
                places[i].spelling[place] += gradient * (arc.match < 0)
            if fabs(gradient) < NEGLIGIBLE:
                continue
            if arc.match < 0:
                self._step(min(arc.end - arc.start, BAND), gradient)
                continue
            match = cython.address(self.matches[arc.match])
            self._step(match.scale, gradient * match.cost)
            for feature in range(self.recipes.shape[1]):
                self._step(self.recipes[match.recipe, feature], gradient)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _update_characters(self, first: Index, last: Index) -> cython.void:
        spelling = self.characters.shape[1] - 1
        for i in range(first, last):
            places = cython.address(self.places[i - first])
            for place in range(4):
                if fabs(places.spelling[place]) >= NEGLIGIBLE:
                    self._step(self.characters[i, spelling] + place, places.spelling[place])
                if fabs(places.context[place]) >= NEGLIGIBLE:
                    for feature in range(spelling):
                        self._step(self.characters[i, feature] + place, places.context[place])

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _step(self, weight: Index, gradient: cython.float) -> cython.void:
        gradient += self.l2 * (self.weights[weight] - self.priors[weight])
        self.squares[weight] += gradient * gradient
        self.weights[weight] -= self.rate * gradient / sqrtf(self.squares[weight] + DAMPING)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _place(i: Index, start: Index, end: Index) -> Index:
    if i == start:
        return ALONE if end == start + 1 else BEGIN
    return END if i == end - 1 else MIDDLE
