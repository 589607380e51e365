# cython: language_level=3
# mypy: allow-untyped-decorators
"""Fewer arcs. Each standard's best path stays, and no arc is left that leads nowhere."""

import cython
from cython.cimports.fstseg.decode.arcs import BEST, NOT_BEST
from cython.cimports.fstseg.lattice.graph import Graph, Scratch
from cython.cimports.fstseg.lattice.weights import posteriors, regret
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import qsort

Candidate = cython.struct(posterior=cython.double, arc=cython.int)

OUTSIDE = cython.declare(cython.int, 0)  # What `_choose` knows of a node.
KEPT = cython.declare(cython.int, 1)
TOO_FAR = cython.declare(cython.int, 2)


@cython.cfunc
def _detours(graph: Graph, detours: cython.p_double, entry: cython.p_int) -> cython.int:
    """Turn each arc's regret into that of the best path through it. Note each node's way in."""
    i: cython.int
    scratch: Scratch = Scratch()
    least = scratch.doubles(graph.final + 1, INFINITY)
    least[0] = 0
    for i in range(graph.size):
        detours[i] += least[graph.arcs[i].source]
        if detours[i] < least[graph.arcs[i].target]:
            least[graph.arcs[i].target] = detours[i]
            entry[graph.arcs[i].target] = i
    return 0


def to_beam(graph: Graph, beam: cython.double) -> Graph:
    """The arcs of every path that costs at most `beam` more than the best."""
    i: cython.int
    scratch: Scratch = Scratch()
    detours = scratch.doubles(graph.size, 0)
    regret(graph, detours)
    _detours(graph, detours, scratch.integers(graph.final + 1, 0))
    keep = scratch.integers(graph.size, False)
    for i in range(graph.size):
        keep[i] = detours[i] <= beam or graph.arcs[i].best != NOT_BEST
    return _selected(graph, keep)


def to_density(graphs: list[Graph], density: cython.double) -> list[Graph]:
    """At most `density` arcs for each word of the best paths, in all the graphs together."""
    graph: Graph
    whole: Graph = _joined(graphs)
    scratch: Scratch = Scratch()
    keep = scratch.integers(whole.size, False)
    _choose(whole, density, keep)
    pruned = []
    for graph in graphs:
        pruned.append(_selected(graph, keep))
        keep += graph.size
    return pruned


@cython.cfunc
def _joined(graphs: list[Graph]) -> Graph:
    """The graphs end to end, with their posteriors."""
    graph: Graph
    i: cython.int
    size: cython.Py_ssize_t = 0
    for graph in graphs:
        size += graph.size
    whole: Graph = Graph(size)
    whole.posteriors = whole.memory.doubles(size, 0)
    for graph in graphs:
        flow = posteriors(graph)
        for i in range(graph.size):
            arc = graph.arcs[i]
            arc.source += whole.final
            arc.target += whole.final
            whole.arcs[whole.size], whole.posteriors[whole.size] = arc, flow[i]
            whole.size += 1
        whole.final += graph.final
    return whole.finish()


@cython.cfunc
def _choose(graph: Graph, density: cython.double, keep: cython.p_int) -> cython.int:
    """Mark the best paths, then other arcs in order of posterior.

    Each brings along the cheapest arcs that join it, on both sides, to nodes already kept, and
    is passed over if they do not all fit.
    """
    i: cython.int
    rank: cython.int
    scratch: Scratch = Scratch()
    state = scratch.integers(graph.final + 1, OUTSIDE)
    state[0] = KEPT
    queue = cython.cast(
        cython.pointer[Candidate], scratch.reserve(graph.size * cython.sizeof(Candidate))
    )
    waiting: cython.int = 0
    words: cython.int = 0
    for i in range(graph.size):
        if graph.arcs[i].best:
            keep[i], state[graph.arcs[i].target] = True, KEPT
            words += graph.arcs[i].best == BEST
        else:
            queue[waiting] = Candidate(graph.posteriors[i], i)
            waiting += 1
    allowed: cython.double = min(density, graph.size) * words + 1e-9  # Floats: 1.4 * 45 < 63.
    room: cython.int = max(int(min(allowed, graph.size)) - (graph.size - waiting), 0)
    qsort(queue, waiting, cython.sizeof(Candidate), _likelier_first)

    regrets = scratch.doubles(graph.size, 0)
    entry, onward = scratch.integers(graph.final + 1, 0), scratch.integers(graph.final + 1, 0)
    regret(graph, regrets)
    for i in range(graph.size):
        if regrets[i] == 0:
            onward[graph.arcs[i].source] = i
    _detours(graph, regrets, entry)

    chain = scratch.integers(graph.size, 0)
    for rank in range(waiting):
        if room and not keep[queue[rank].arc]:
            chain[0] = queue[rank].arc
            room -= _admit(graph, chain, entry, onward, state, keep, room)
    return 0


@cython.cfunc
@cython.exceptval(check=False)
def _admit(
    graph: Graph,
    chain: cython.p_int,
    entry: cython.p_int,
    onward: cython.p_int,
    state: cython.p_int,
    keep: cython.p_int,
    room: cython.int,
) -> cython.int:
    """Keep the arc `chain[0]` and what joins it, if there is `room`. Return the room used.

    Either way its nodes are settled, so that no node is walked twice and time stays linear.
    """
    i: cython.int
    size: cython.int = 1
    left, right = graph.arcs[chain[0]].source, graph.arcs[chain[0]].target
    while state[left] == OUTSIDE:
        chain[size] = entry[left]
        left = graph.arcs[chain[size]].source
        size += 1
    while state[right] == OUTSIDE:
        chain[size] = onward[right]
        right = graph.arcs[chain[size]].target
        size += 1
    fits: cython.bint = size <= room and state[left] == KEPT and state[right] == KEPT
    for i in range(size):
        keep[chain[i]] = fits
        if graph.arcs[chain[i]].source != left:
            state[graph.arcs[chain[i]].source] = KEPT if fits else TOO_FAR
    return size if fits else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _likelier_first(left: cython.p_const_void, right: cython.p_const_void) -> cython.int:
    a = cython.cast(cython.pointer[Candidate], left)
    b = cython.cast(cython.pointer[Candidate], right)
    if a.posterior == b.posterior:
        return a.arc - b.arc
    return -1 if a.posterior > b.posterior else 1


def to_span(graph: Graph, span: cython.int) -> Graph:
    """No arc runs more than `span` nodes on.

    One on a standard's best path first loses the nodes under it that no such path needs. If it is
    still too long, the best path's arc loses the rest, and any other arc is dropped.
    """
    i: cython.int
    longest: cython.int = 0
    for i in range(graph.size):
        longest = max(longest, graph.arcs[i].target - graph.arcs[i].source)
    if longest <= span:
        return graph
    graph = _clear_under(_clear_under(graph, span, False), span, True)
    scratch: Scratch = Scratch()
    keep = scratch.integers(graph.size, False)
    for i in range(graph.size):
        keep[i] = graph.arcs[i].target - graph.arcs[i].source <= span
    return _selected(graph, keep)


@cython.cfunc
def _clear_under(graph: Graph, span: cython.int, for_best_alone: cython.bint) -> Graph:
    i: cython.int
    node: cython.int
    scratch: Scratch = Scratch()
    under = scratch.integers(graph.final + 1, False)
    favoured = scratch.integers(graph.size, False)
    for i in range(graph.size):
        arc = graph.arcs[i]
        favoured[i] = arc.best == BEST if for_best_alone else arc.best != NOT_BEST
        if favoured[i] and arc.target - arc.source > span:
            for node in range(arc.source + 1, arc.target):
                under[node] = True
    for i in range(graph.size):
        if favoured[i]:
            under[graph.arcs[i].source] = False
    keep = scratch.integers(graph.size, False)
    for i in range(graph.size):
        keep[i] = not under[graph.arcs[i].source]
    return _selected(graph, keep)


@cython.cfunc
def _selected(graph: Graph, keep: cython.p_int) -> Graph:
    """As `select`, but a graph that loses nothing is not copied."""
    i: cython.int
    for i in range(graph.size):
        if not keep[i]:
            return graph.select(keep)
    return graph
