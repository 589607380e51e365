# cython: language_level=3
"""Sums and minima over the paths of a graph. Each is one pass over its arcs.

An arc's *chance* is its probability given its source, so a path's probability is the product of
its chances. Its *regret* is how much more it costs to finish through it than through the best
arc at its source, so a path costs the sum of its regrets more than the best path.
"""

import cython
from cython.cimports.fstseg.decode.arcs import BEST
from cython.cimports.fstseg.lattice.graph import Graph, Scratch
from cython.cimports.libc.math import INFINITY, exp, log

MARGIN = cython.declare(cython.double, 1.0 / 256)  # The decoder's smallest step of cost.
TINY = cython.declare(cython.double, 1e-300)  # No probability is less, so each has a logarithm.


def push(graph: Graph, temperature: cython.double, chances: cython.p_double) -> cython.double:
    """Fill in each arc's chance, and return the cost of all paths together."""
    node: cython.int
    i: cython.int
    scratch: Scratch = Scratch()
    rest = scratch.doubles(graph.final + 1, 0)
    for node in range(graph.final - 1, -1, -1):
        first, last = graph.first[node], graph.first[node + 1]
        least: cython.double = INFINITY
        for i in range(first, last):
            chances[i] = graph.arcs[i].cost + rest[graph.arcs[i].target]
            least = min(least, chances[i])
        total: cython.double = 0
        for i in range(first, last):
            chances[i] = 1 if chances[i] == least else exp((least - chances[i]) / temperature)
            total += chances[i]
        for i in range(first, last):
            chances[i] = max(chances[i] / total, TINY)
        rest[node] = least if total == 1 else least - temperature * log(total)
    return rest[0]


def posteriors(graph: Graph) -> cython.p_double:
    """For each arc, the probability that a path takes it. The graph keeps them."""
    i: cython.int
    if graph.posteriors == cython.NULL:
        flow = graph.memory.doubles(graph.size, 0)
        push(graph, 1, flow)
        scratch: Scratch = Scratch()
        reach = scratch.doubles(graph.final + 1, 0)
        reach[0] = 1
        for i in range(graph.size):
            flow[i] = min(max(flow[i] * reach[graph.arcs[i].source], TINY), 1)
            reach[graph.arcs[i].target] += flow[i]
        graph.posteriors = flow
    return graph.posteriors


def regret(graph: Graph, regrets: cython.p_double) -> cython.int:
    """Fill in each arc's regret. Every node has an arc whose regret is exactly 0."""
    i: cython.int
    scratch: Scratch = Scratch()
    rest = scratch.doubles(graph.final + 1, INFINITY)
    rest[graph.final] = 0
    for i in range(graph.size - 1, -1, -1):
        regrets[i] = graph.arcs[i].cost + rest[graph.arcs[i].target]
        rest[graph.arcs[i].source] = min(rest[graph.arcs[i].source], regrets[i])
    for i in range(graph.size):
        regrets[i] -= rest[graph.arcs[i].source]
    return 0


def favour_best(graph: Graph) -> cython.int:
    """Raise costs, in place, until the marked path is the cheapest by `MARGIN`.

    Only an arc that leaves the marked path is raised, and only by what its own detour saves.
    So a detour pays once, and the rest of the line keeps its weights.
    """
    node: cython.int
    i: cython.int
    scratch: Scratch = Scratch()
    rest = scratch.doubles(graph.final + 1, INFINITY)
    rest[graph.final] = 0
    for node in range(graph.final - 1, -1, -1):
        marked: cython.int = -1
        for i in range(graph.first[node], graph.first[node + 1]):
            rest[node] = min(rest[node], graph.arcs[i].cost + rest[graph.arcs[i].target])
            if graph.arcs[i].best == BEST:
                marked = i
        if marked >= 0:
            rest[node] = graph.arcs[marked].cost + rest[graph.arcs[marked].target]
            for i in range(graph.first[node], graph.first[node + 1]):
                if i != marked:
                    least = rest[node] + MARGIN - rest[graph.arcs[i].target]
                    graph.arcs[i].cost = max(graph.arcs[i].cost, least)
    return 0


def total_cost(graph: Graph) -> float:
    scratch: Scratch = Scratch()
    return float(push(graph, 1, scratch.doubles(graph.size, 0)))


def list_chances(graph: Graph, temperature: float = 1) -> list[float]:
    scratch: Scratch = Scratch()
    chances = scratch.doubles(graph.size, 0)
    push(graph, temperature, chances)
    return [chances[i] for i in range(graph.size)]


def list_posteriors(graph: Graph) -> list[float]:
    found = posteriors(graph)
    return [found[i] for i in range(graph.size)]


def list_regrets(graph: Graph) -> list[float]:
    scratch: Scratch = Scratch()
    regrets = scratch.doubles(graph.size, 0)
    regret(graph, regrets)
    return [regrets[i] for i in range(graph.size)]


def margins(graph: Graph) -> dict[tuple[int, int], float]:
    """For each span, how much more than the best path the best one with that word costs."""
    behind, found = {0: 0.0}, dict[tuple[int, int], float]()
    for i, extra in enumerate(list_regrets(graph)):
        source, target, start, end, *_ = graph.row(i)
        margin = behind[source] + extra
        behind[target] = min(behind.get(target, margin), margin)
        found[start, end] = min(found.get((start, end), margin), margin)
    return found
