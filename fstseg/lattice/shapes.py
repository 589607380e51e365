# cython: language_level=3
# mypy: allow-untyped-decorators
"""From a search's arcs to the full lattice, and from that to the other shapes.

In all of them whitespace has no arc, the arcs that leave a node start at one offset, and the
arcs of one path are marked as the best.
"""

from collections.abc import Iterable

import cython
from cython.cimports.fstseg.decode.arcs import ANOTHERS_BEST, BEST, NOT_BEST, Arc
from cython.cimports.fstseg.decode.structs import CLOSED
from cython.cimports.fstseg.lattice.graph import Graph, Scratch
from cython.cimports.fstseg.lattice.weights import favour_best, posteriors, push
from cython.cimports.libc.math import INFINITY, log

from fstseg.lattice.graph import unpack

FALLBACK = cython.declare(cython.double, 1e-4)  # The chance of a character that is no word.


def full(packed: bytes, length: cython.int, space: cython.int, best: Iterable[int]) -> Graph:
    """A search's arcs over `length` characters, less those of the kind `space`."""
    i: cython.int
    graph: Graph = unpack(packed)
    spaced: cython.bint = False
    for i in range(graph.size):
        if not 0 <= graph.arcs[i].start < graph.arcs[i].end <= length:
            raise ValueError(f"arc {i} is outside the text")
        spaced |= graph.arcs[i].kind == space
    if spaced:
        graph = _without(graph, space)
    _mark(graph, length, best)
    favour_best(graph)
    return graph


@cython.cfunc
def _without(graph: Graph, space: cython.int) -> Graph:
    """Remove whitespace as if it were epsilon: a node takes over the words that follow it."""
    i: cython.int
    j: cython.int
    scratch: Scratch = Scratch()
    words = scratch.integers(graph.final + 1, 0)  # How many each node will have.
    trailing = scratch.doubles(graph.final + 1, INFINITY)  # The cost to finish on spaces alone.
    trailing[graph.final] = 0
    size: cython.int = 0
    for i in range(graph.size - 1, -1, -1):
        arc = graph.arcs[i]
        gained: cython.int = words[arc.target] if arc.kind == space else 1
        words[arc.source] += gained
        size += gained
        if arc.kind == space:
            trailing[arc.source] = min(trailing[arc.source], arc.cost + trailing[arc.target])

    result: Graph = Graph(size)
    result.size = size
    first = scratch.integers(graph.final + 1, 0)
    for i in range(graph.size - 1, -1, -1):  # Backwards, so that what is copied is there.
        arc = graph.arcs[i]
        if arc.kind == space:
            for j in range(first[arc.target] + words[arc.target] - 1, first[arc.target] - 1, -1):
                size -= 1
                result.arcs[size] = result.arcs[j]
                result.arcs[size].source = arc.source
                result.arcs[size].cost += arc.cost
        else:
            if trailing[arc.target] < INFINITY:
                arc.cost += trailing[arc.target]
                arc.target = graph.final
            size -= 1
            result.arcs[size] = arc
        first[arc.source] = size
    return result.finish().select(scratch.integers(result.size, True))


@cython.cfunc
def _mark(graph: Graph, length: cython.int, ends: Iterable[int]) -> cython.int:
    """Mark the path whose tokens end at `ends`."""
    i: cython.int
    end: cython.int
    scratch: Scratch = Scratch()
    token_end = scratch.integers(length + 1, -1)  # By the token's start.
    start: cython.int = 0
    for end in ends:
        if not start < end <= length:
            raise ValueError("the best path is outside the text")
        token_end[start] = end
        start = end

    onward = scratch.integers(graph.final + 1, -1)  # An arc from which those tokens lead on.
    for i in range(graph.size - 1, -1, -1):
        graph.arcs[i].best = NOT_BEST
        arc = graph.arcs[i]
        if token_end[arc.start] == arc.end and (
            arc.target == graph.final or onward[arc.target] >= 0
        ):
            onward[arc.source] = i
    if graph.size and onward[0] < 0:
        raise ValueError("the best path is not among the arcs")
    i = onward[0]
    while i >= 0:
        graph.arcs[i].best = BEST
        i = onward[graph.arcs[i].target]
    return 0


def compact(graph: Graph) -> Graph:
    """One node for each offset and one arc for each span.

    A span's chance is its share of the posterior that leaves its offset: the one weighting that
    gives each span the posterior it had. Where that would put another path first, the weights
    yield to the best path, and the posteriors are kept beside them as they were.
    """
    node: cython.int
    i: cython.int
    scratch: Scratch = Scratch()
    place = scratch.integers(graph.final + 1, 0)  # Each node's number in the result.
    for node in range(1, graph.final + 1):
        place[node] = place[node - 1] + (
            node == graph.final
            or graph.arcs[graph.first[node]].start != graph.arcs[graph.first[node - 1]].start
        )

    flow = posteriors(graph)
    spans: Graph = Graph(graph.size)
    shares = scratch.doubles(graph.size, 0)
    leaving = scratch.doubles(graph.final + 1, 0)
    latest = scratch.integers(graph.final + 1, -1)  # The last span made that ends at a place.
    for i in range(graph.size):
        arc = graph.arcs[i]
        arc.source, arc.target = place[arc.source], place[arc.target]
        span = latest[arc.target]
        if span < 0 or spans.arcs[span].source != arc.source:
            span = latest[arc.target] = spans.size
            spans.arcs[span] = arc
            spans.size += 1
        elif arc.best and spans.arcs[span].best != BEST:
            spans.arcs[span] = arc
        shares[span] += flow[i]
        leaving[arc.source] += flow[i]
    spans.posteriors = spans.memory.doubles(spans.size, 0)
    for i in range(spans.size):
        spans.arcs[i].cost = log(leaving[spans.arcs[i].source] / shares[i])
        spans.posteriors[i] = min(shares[i], 1)
    favour_best(spans.finish())
    return spans


def mixed(graphs: list[Graph], shares: list[float], kinds: list[list[int]]) -> Graph:
    """The compact graph in which a span's posterior is the mean of those in the `graphs`.

    Each graph has its share of that mean, and new numbers for its `kinds`. The first has the best
    path. The chances of the arcs that leave a node are their weights.
    """
    i: cython.int
    graph: Graph
    length: cython.int = 0
    size: cython.int = 0
    for graph in graphs:
        size += graph.size
        for i in range(graph.size):
            length = max(length, graph.arcs[i].end)
    scratch: Scratch = Scratch()
    slot = scratch.integers(length + 2, 0)  # For the next arc that starts at an offset.
    for graph in graphs:
        for i in range(graph.size):
            slot[graph.arcs[i].start + 1] += 1
    node = scratch.integers(length + 1, 0)  # The first node at or after an offset.
    for i in range(length):
        node[i + 1] = node[i] + (slot[i + 1] > 0)
        slot[i + 1] += slot[i]

    union: Graph = Graph(size)
    union.size, union.posteriors = size, union.memory.doubles(size, 0)
    share: cython.double
    for rank, graph in enumerate(graphs):
        share, numbers = shares[rank], kinds[rank]
        flow = posteriors(graph)
        for i in range(graph.size):
            arc = graph.arcs[i]
            arc.source, arc.target, arc.kind = node[arc.start], node[arc.end], numbers[arc.kind]
            if arc.best and rank:
                arc.best = ANOTHERS_BEST
            union.arcs[slot[arc.start]], union.posteriors[slot[arc.start]] = arc, share * flow[i]
            slot[arc.start] += 1

    result: Graph = compact(union.finish())
    chances = scratch.doubles(result.size, 0)
    push(result, 1, chances)
    for i in range(result.size):
        result.arcs[i].cost = log(1 / chances[i])
    return result


def with_characters(
    graph: Graph, text: str, clusters: list[str], kind: cython.int, gates: bytes | None
) -> Graph:
    """A compact graph, with an arc of `kind` for each of `clusters` that has none.

    `gates` are those of `decode.constraints`: a span that they require stays whole.
    """
    i: cython.int
    offset: cython.int = 0
    length: cython.int = len(text)
    scratch: Scratch = Scratch()
    opens = scratch.integers(length + 1, False)  # Whether a node stands before a character.
    for cluster in clusters:
        opens[offset] = True
        offset += len(cluster)
    in_word = scratch.integers(length + 1, False)
    for i in range(graph.size):
        if graph.arcs[i].best == BEST:
            for offset in range(graph.arcs[i].start, graph.arcs[i].end):
                in_word[offset] = not text[offset].isspace()
    for offset in range(length):
        if not in_word[offset]:
            opens[offset], opens[offset + 1] = False, True
    if gates is not None:
        for offset in range(length):
            opens[offset] &= gates[offset] != CLOSED
    for i in range(graph.size):
        opens[graph.arcs[i].start] = True
    node = scratch.integers(length + 1, 0)  # The first node at or after an offset.
    for offset in range(length):
        node[offset + 1] = node[offset] + opens[offset]

    chances = scratch.doubles(graph.size, 0)
    push(graph, 1, chances)
    result: Graph = Graph(graph.size + length)
    i = 0
    for offset in range(length):
        if not opens[offset]:
            continue
        source: cython.int = node[offset]
        first: cython.int = result.size
        listed: cython.bint = False
        while i < graph.size and graph.arcs[i].start <= offset:
            arc = graph.arcs[i]
            arc.source, arc.target, arc.cost = source, node[arc.end], log(1 / chances[i])
            listed |= arc.target == source + 1
            result.arcs[result.size] = arc
            result.size += 1
            i += 1
        if not listed:
            end: cython.int = offset + 1
            while in_word[end] and not opens[end]:
                end += 1
            cost = -log(FALLBACK) if result.size > first else 0
            result.arcs[result.size] = Arc(source, source + 1, offset, end, kind, NOT_BEST, cost)
            result.size += 1
    favour_best(result.finish())
    return result


def kinds_of_arcs(graph: Graph, ends: list[int], kinds: list[int]) -> list[int]:
    """Each arc's kind. One that spells a token, as `ends` gives them, has that token's."""
    i: cython.int
    found = []
    token: cython.int = -1
    start: cython.int = 0
    end: cython.int = 0
    for i in range(graph.size):  # Arcs come in order of their start.
        arc = graph.arcs[i]
        while end <= arc.start and token + 1 < len(ends):
            token += 1
            start, end = end, ends[token]
        found.append(kinds[token] if arc.start == start and arc.end == end else arc.kind)
    return found


def unweighted(graph: Graph) -> Graph:
    i: cython.int
    result: Graph = Graph(graph.size)
    result.size = graph.size
    for i in range(graph.size):
        result.arcs[i] = graph.arcs[i]
        result.arcs[i].cost = 0
    return result.finish()
