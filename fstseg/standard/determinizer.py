# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Make a lattice's paths distinct again, adding up those that spell the same words.

This is determinisation in the log semiring. A new node stands for a subset of the draft's nodes:
those that the same words lead to, each with the cost of getting there. Arcs that arrive with the
same subset, and nearly the same differences of cost, share their target.

There can be exponentially many such nodes. So at a crowded place, arcs share a target if they
have the same subset, and all others share one more. A shared node adds up what arrives at it,
which keeps the posterior of every span exact. Nothing else needs sums over all paths, so a first
try takes their minima, which need no logarithms.
"""

import cython
from cython.cimports.fstseg.decode.arcs import Arc
from cython.cimports.fstseg.decode.structs import Vector, push, release, reserve
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.standard.draft import (
    NONE,
    Draft,
    edge_at,
    either,
    node_at,
    spend,
    word_at,
)
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t, int64_t

TOLERANCE = cython.declare(cython.double, 1e-6)  # In nats.

# A node of the draft, the word that led to it, and the cost of all paths that come this way.
Member = cython.struct(node=int32_t, end=int32_t, kind=int32_t, cost=cython.double)
# An arc whose target is not settled yet, with its run of members, which are sorted by node.
Arrival = cython.struct(arc=int32_t, first=int32_t, count=int32_t, next=int32_t)
# A new node: the arrival that others are compared with, and the list of all of its arrivals.
Subset = cython.struct(founder=int32_t, arrivals=int32_t)


@cython.final
@cython.cclass
class Determinizer:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft

    def __dealloc__(self) -> None:
        release(cython.address(self.rests))
        release(cython.address(self.firsts))
        release(cython.address(self.links))
        release(cython.address(self.arrivals))
        release(cython.address(self.members))
        release(cython.address(self.subsets))
        release(cython.address(self.current))
        release(cython.address(self.steps))

    def write(self, arcs: cython.pointer[Vector], first: Index, room: Index) -> cython.int:
        """Put the draft's arcs in place of those from `first` on.

        A place is crowded once it has `room` nodes, so with no room each place has one.
        """
        reserve(cython.address(self.firsts), self.draft.window.size, 4)
        start: Index = _arc(arcs, first).source
        arcs.size, self.is_summing = first, False
        if not _write(self, arcs, start, room):
            arcs.size, self.is_summing = first, True
            _write(self, arcs, start, room)
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _write(d: Determinizer, arcs: cython.pointer[Vector], number: Index, room: Index) -> cython.int:
    """Number the nodes from `number` on. Unless it is summing, give up at a crowded place."""
    _weigh_rests(d)
    d.arrivals.size = d.members.size = d.current.size = 0
    firsts = _empty_lists(d)
    _add(cython.address(d.current), Member(0, 0, 0, 0), True)
    _leave(d, arcs, number, 0)
    for at in range(1, d.draft.window.size + 1):
        _group(d, firsts[at], room)
        if d.subsets.size >= room and not d.is_summing:
            return False
        for i in range(d.subsets.size):
            number += 1
            _arrive(d, arcs, number, _subset(d, i).arrivals)
            _leave(d, arcs, number, at)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _weigh_rests(d: Determinizer) -> cython.int:
    """The backward pass. A node from which no path goes on to the end has an infinite rest."""
    count, firsts = d.draft.nodes.size, _empty_lists(d)
    rests = cython.cast(cython.p_double, reserve(cython.address(d.rests), count, 8))
    links = cython.cast(cython.pointer[int32_t], reserve(cython.address(d.links), count, 4))
    for node in range(count):
        at: Index = node_at(d.draft, node).at
        links[node], firsts[at] = firsts[at], node
    for at in range(d.draft.window.size, -1, -1):
        node = firsts[at]
        while node != NONE:
            rest: cython.double = 0 if node == d.draft.final else INFINITY
            number = node_at(d.draft, node).edges
            while number != NONE:
                edge = edge_at(d.draft, number)
                rest = _plus(rest, edge.cost + rests[edge.target], d.is_summing)
                number = edge.next_of_source
            rests[node], node = rest, links[node]
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _group(d: Determinizer, number: Index, room: Index) -> cython.int:
    """Sort a list of arrivals into subsets."""
    d.subsets.size = 0
    overflow: Index = NONE
    while number != NONE:
        arrival = _arrival(d, number)
        is_crowded: cython.bint = d.subsets.size >= room
        found: Index = 0
        while found < d.subsets.size and not _are_alike(
            d, arrival, _arrival(d, _subset(d, found).founder), is_crowded
        ):
            found += 1
        if found == d.subsets.size and is_crowded:
            found = overflow = found if overflow == NONE else overflow
        if found == d.subsets.size:
            push(cython.address(d.subsets), cython.sizeof(Subset))
            _subset(d, found)[0] = Subset(number, NONE)
        following = arrival.next
        arrival.next, _subset(d, found).arrivals = _subset(d, found).arrivals, number
        number = following
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _are_alike(
    d: Determinizer,
    one: cython.pointer[Arrival],
    other: cython.pointer[Arrival],
    at_any_cost: cython.bint,
) -> cython.bint:
    if one.count != other.count:
        return False
    a, b = _member(d, one.first), _member(d, other.first)
    for i in range(one.count):
        drift: cython.double = a[i].cost - a[0].cost - b[i].cost + b[0].cost
        if a[i].node != b[i].node or not (at_any_cost or -TOLERANCE < drift < TOLERANCE):
            return False
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _arrive(
    d: Determinizer, arcs: cython.pointer[Vector], target: Index, arrivals: Index
) -> cython.int:
    """Lead a list of arrivals to a new node, and add up their members in `d.current`."""
    d.current.size, number = 0, arrivals
    while number != NONE:
        arrival = _arrival(d, number)
        for i in range(arrival.first, arrival.first + arrival.count):
            _add(cython.address(d.current), _member(d, i)[0], d.is_summing)
        number = arrival.next
    while arrivals != NONE:
        arc = _arc(arcs, _arrival(d, arrivals).arc)
        arc.target, arc.cost = target, arc.cost - _potential(d)
        arrivals = _arrival(d, arrivals).next
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _leave(d: Determinizer, arcs: cython.pointer[Vector], source: Index, at: Index) -> cython.int:
    """Write an arc for each span that leaves the node `d.current`, and send on its arrival."""
    rests = cython.cast(cython.p_double, d.rests.data)
    total: cython.double = INFINITY
    d.steps.size = 0
    for i in range(d.current.size):
        member = cython.cast(cython.pointer[Member], d.current.data)[i]
        total = _plus(total, member.cost, d.is_summing)
        number = node_at(d.draft, member.node).edges
        while number != NONE:
            edge = edge_at(d.draft, number)
            if rests[edge.target] < INFINITY:
                word = word_at(d.draft, edge.word).segment
                cost = member.cost - rests[member.node] + edge.cost + rests[edge.target]
                _add(cython.address(d.steps), Member(edge.target, word.end, word.kind, cost), True)
                spend(d.draft, 1)
            number = edge.next_of_source

    steps, offsets = cython.cast(cython.pointer[Member], d.steps.data), d.draft.window.offsets
    firsts = cython.cast(cython.pointer[int32_t], d.firsts.data)
    k: Index = 0
    while k < d.steps.size:
        first, step = k, steps[k]
        together: cython.double = INFINITY
        while k < d.steps.size and steps[k].end == step.end:
            push(cython.address(d.members), cython.sizeof(Member))
            _member(d, d.members.size - 1)[0] = steps[k]
            together, k = _plus(together, steps[k].cost, d.is_summing), k + 1
        push(cython.address(d.arrivals), cython.sizeof(Arrival))
        _arrival(d, d.arrivals.size - 1)[0] = Arrival(
            arcs.size, d.members.size - (k - first), k - first, firsts[step.end]
        )
        firsts[step.end] = d.arrivals.size - 1
        cost = together - total + _potential(d)
        push(arcs, cython.sizeof(Arc))
        _arc(arcs, arcs.size - 1)[0] = Arc(
            source, 0, offsets[at], offsets[step.end], step.kind, 0, cost
        )
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _potential(d: Determinizer) -> cython.double:
    """What the arcs out of `d.current` cost more than their chances say, and those into it less.

    Any amount would do inside a path. This one leaves the cost of an untouched arc as it was.
    """
    first = cython.cast(cython.pointer[Member], d.current.data)
    return cython.cast(cython.p_double, d.rests.data)[first.node]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _add(members: cython.pointer[Vector], new: Member, is_summing: cython.bint) -> cython.int:
    """Keep the members sorted by place and node, and add up those of one node."""
    size = members.size
    known = cython.cast(cython.pointer[Member], reserve(members, size + 1, cython.sizeof(Member)))
    at: Index = size
    while at and _order(known[at - 1]) > _order(new):
        at -= 1
    if at and known[at - 1].node == new.node:
        known[at - 1].cost = _plus(known[at - 1].cost, new.cost, is_summing)
    else:
        for i in range(size, at, -1):
            known[i] = known[i - 1]
        known[at], members.size = new, size + 1
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _plus(one: cython.double, other: cython.double, is_summing: cython.bint) -> cython.double:
    return either(one, other) if is_summing else min(one, other)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _order(member: Member) -> int64_t:
    return cython.cast(int64_t, member.end) << 32 | member.node


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _empty_lists(d: Determinizer) -> cython.pointer[int32_t]:
    firsts = cython.cast(cython.pointer[int32_t], d.firsts.data)
    for at in range(d.draft.window.size + 1):
        firsts[at] = NONE
    return firsts


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _arc(arcs: cython.pointer[Vector], number: Index) -> cython.pointer[Arc]:
    return cython.cast(cython.pointer[Arc], arcs.data) + number


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _arrival(d: Determinizer, number: Index) -> cython.pointer[Arrival]:
    return cython.cast(cython.pointer[Arrival], d.arrivals.data) + number


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _member(d: Determinizer, number: Index) -> cython.pointer[Member]:
    return cython.cast(cython.pointer[Member], d.members.data) + number


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _subset(d: Determinizer, number: Index) -> cython.pointer[Subset]:
    return cython.cast(cython.pointer[Subset], d.subsets.data) + number
