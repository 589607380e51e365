# cython: language_level=3
"""Whole paths through a graph: the n cheapest, and some drawn at random."""

import functools
import heapq
import itertools
import math
import random
from collections.abc import Iterator

import cython
from cython.cimports.fstseg.lattice.graph import Graph, Scratch
from cython.cimports.fstseg.lattice.weights import push

from fstseg.lattice import weights


def cheapest(graph: Graph, text: str, n: int) -> Iterator[tuple[list[str], float]]:
    """Up to `n` paths in order of cost: their words, and what they cost more than the best.

    A path is an earlier one up to some node, then one sidetrack, then the cheapest way on. So
    walking a path finds all that follow from it, and each takes time in step with its length.
    """
    regrets = weights.list_regrets(graph)

    @functools.cache
    def ways(node: int) -> list[tuple[bool, float, str, int]]:
        """The cheapest way on, then the sidetracks in order. The best path wins a tie."""
        found = []
        for i in graph.leaving(node):
            _, target, start, end, _, _, best = graph.row(i)
            found.append((not best, regrets[i], text[start:end], target))
        return sorted(found)

    order = itertools.count()  # Settles ties.
    queue: list[tuple[float, int, list[str], int, str, int]] = []
    bound = math.inf  # Enough paths are queued that cost no more than this.
    words: list[str] = []
    excess, node = 0.0, 0
    for wanted in range(n - 1, -1, -1):
        while node != graph.final:
            onward, *sidetracks = ways(node)
            for _, regret, word, target in sidetracks:
                if excess + regret >= bound:
                    break
                heapq.heappush(
                    queue, (excess + regret, next(order), words, len(words), word, target)
                )
            _, _, word, node = onward
            words.append(word)
        yield words.copy(), excess
        if not queue or not wanted:
            return
        if len(queue) > 2 * wanted:
            queue = heapq.nsmallest(wanted, queue)
            bound = queue[wanted - 1][0]
        excess, _, earlier, shared, word, node = heapq.heappop(queue)
        words = [*earlier[:shared], word]


def samples(
    graph: Graph, text: str, count: int, generator: random.Random, temperature: cython.double
) -> list[list[str]]:
    """The words of paths, each drawn by its probability to the power of 1 / `temperature`."""
    scratch: Scratch = Scratch()
    chances = scratch.doubles(graph.size, 0)
    push(graph, temperature, chances)
    uniform, drawn = generator.random, []
    for _ in range(count):
        words = []
        node: cython.int = 0
        while node != graph.final:
            i: cython.int = graph.first[node]
            left: cython.double = uniform()
            while left >= chances[i] and i + 1 < graph.first[node + 1]:
                left, i = left - chances[i], i + 1
            words.append(text[graph.arcs[i].start : graph.arcs[i].end])
            node = graph.arcs[i].target
        drawn.append(words)
    return drawn
