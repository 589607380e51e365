# cython: language_level=3
# mypy: disable-error-code="has-type"
"""The table that every lattice kernel reads: arcs sorted by source, and an index into them.

    node    0           1     2 (final)
    first   0           2     3
            |           |     |
    arcs    北京  北    京

Every arc runs to a higher node, so one loop over the nodes is a forward or a backward pass.
A graph does not change once the function that builds it has returned.
"""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.fstseg.decode.arcs import BEST, Arc
from cython.cimports.libc.string import memcpy

Row = tuple[int, int, int, int, int, float, bool]


class Scratch:
    """C arrays that last as long as this object."""

    def __dealloc__(self) -> None:
        while self.newest != cython.NULL:
            block = self.newest
            self.newest = cython.cast(cython.pp_void, block[0])
            PyMem_Free(block)

    def reserve(self, size: cython.Py_ssize_t) -> cython.p_void:
        block = cython.cast(cython.pp_void, PyMem_Malloc(cython.sizeof(cython.p_void) + size))
        if block == cython.NULL:
            raise MemoryError
        block[0], self.newest = self.newest, block
        return block + 1

    def doubles(self, count: cython.Py_ssize_t, value: cython.double) -> cython.p_double:
        values = cython.cast(cython.p_double, self.reserve(count * cython.sizeof(cython.double)))
        for i in range(count):
            values[i] = value
        return values

    def integers(self, count: cython.Py_ssize_t, value: cython.int) -> cython.p_int:
        values = cython.cast(cython.p_int, self.reserve(count * cython.sizeof(cython.int)))
        for i in range(count):
            values[i] = value
        return values


class Graph:
    """To build one, write up to `capacity` arcs, set `size`, and call `finish`."""

    def __init__(self, capacity: cython.Py_ssize_t) -> None:
        self.memory = Scratch()
        self.arcs = cython.cast(
            cython.pointer[Arc], self.memory.reserve(capacity * cython.sizeof(Arc))
        )
        self.size = self.final = 0
        self.posteriors = cython.NULL  # One for each arc, once they have been asked for.

    def finish(self) -> Graph:
        """Find the final node and index the arcs."""
        i: cython.int
        for i in range(self.size):
            self.final = max(self.final, self.arcs[i].target)
        self.first = self.memory.integers(self.final + 2, 0)
        for i in range(self.size):
            self.first[self.arcs[i].source + 1] += 1
        for i in range(self.final + 1):
            self.first[i + 1] += self.first[i]
        return self

    def select(self, keep: cython.p_int) -> Graph:
        """The marked arcs that lie on a path of marked arcs, with their nodes numbered afresh."""
        i: cython.int
        scratch: Scratch = Scratch()
        ends = scratch.integers(self.final + 1, False)
        ends[self.final] = True
        for i in range(self.size - 1, -1, -1):
            ends[self.arcs[i].source] |= keep[i] & ends[self.arcs[i].target]

        kept: Graph = Graph(self.size)
        number = scratch.integers(self.final + 1, 0)  # First whether a node is reached.
        number[0] = True
        for i in range(self.size):
            if keep[i] and number[self.arcs[i].source] and ends[self.arcs[i].target]:
                number[self.arcs[i].target] = True
                kept.arcs[kept.size] = self.arcs[i]
                kept.size += 1
        number[0] = 0
        for i in range(self.final):
            number[i + 1] += number[i]
        for i in range(kept.size):
            kept.arcs[i].source = number[kept.arcs[i].source]
            kept.arcs[i].target = number[kept.arcs[i].target]
        return kept.finish()

    def row(self, i: cython.int) -> Row:
        """Arc `i`: its source, target, start, end, kind and cost, and whether it is best."""
        if not 0 <= i < self.size:
            raise IndexError(i)
        arc = self.arcs[i]
        return arc.source, arc.target, arc.start, arc.end, arc.kind, arc.cost, arc.best == BEST

    def columns(self) -> tuple[list[int], list[int], list[int], list[int], list[int], list[float]]:
        """The sources, targets, starts, ends, kinds and costs of all the arcs."""
        i: cython.int
        sources, targets, starts, ends, kinds, costs = [], [], [], [], [], []
        for i in range(self.size):
            sources.append(self.arcs[i].source)
            targets.append(self.arcs[i].target)
            starts.append(self.arcs[i].start)
            ends.append(self.arcs[i].end)
            kinds.append(self.arcs[i].kind)
            costs.append(self.arcs[i].cost)
        return sources, targets, starts, ends, kinds, costs

    def words(self, text: str) -> list[str]:
        """Each arc's slice of the text."""
        return [text[arc.start : arc.end] for arc in self.arcs[: self.size]]

    def leaving(self, node: cython.int) -> range:
        """The indices of a node's arcs."""
        if not 0 <= node <= self.final:
            raise IndexError(node)
        return range(self.first[node], self.first[node + 1])

    def best_path(self) -> list[int]:
        """The indices of the best path's arcs."""
        return [i for i in range(self.size) if self.arcs[i].best == BEST]

    def __reduce__(self) -> tuple[Any, ...]:
        packed = cython.cast(cython.p_char, self.arcs)[: self.size * cython.sizeof(Arc)]
        if self.posteriors == cython.NULL:
            return unpack, (packed,)
        return unpack, (packed, [self.posteriors[i] for i in range(self.size)])


def unpack(packed: bytes, posteriors: list[float] | None = None) -> Graph:
    """The graph of an array of `Arc`."""
    i: cython.int
    size: cython.Py_ssize_t = len(packed) // cython.sizeof(Arc)
    graph: Graph = Graph(size)
    graph.size = size
    memcpy(graph.arcs, PyBytes_AS_STRING(packed), size * cython.sizeof(Arc))
    source: cython.int = 0
    for i in range(size):
        if not source <= graph.arcs[i].source < graph.arcs[i].target <= size:
            raise ValueError(f"arc {i} is out of order")
        source = graph.arcs[i].source
    if posteriors is not None:
        graph.posteriors = graph.memory.doubles(size, 0)
        for i in range(size):
            graph.posteriors[i] = posteriors[i]
    return graph.finish()
