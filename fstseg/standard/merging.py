# cython: language_level=3
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Make a lattice's paths distinct again, adding up those that spell the same words.

This is determinisation in the log semiring: a new node stands for the old nodes that the same
words lead to, each with its share. Shares can differ in exponentially many edges, so new nodes
with nearly equal shares are pooled, and at a crowded offset so are all those with the same old
nodes. Pooled nodes add their weights, which keeps the posterior of every span exact.
"""

import math
from collections.abc import Callable, Iterable, Iterator

import cython
from cython.cimports.libc.math import exp, log1p

SHARE_STEPS = 1 << 20  # To a nat.
CROWDED = 32  # New nodes at one offset.

Word = tuple[int, int, int]  # Start, end and kind.
Edge = tuple[Word, "Node", float]
Row = tuple[int, int, int, int, int, int, float]  # As in `decode/arcs.pxd`.


class Node:
    __slots__ = ("edges", "entrances", "offset", "rest")

    def __init__(self, offset: int) -> None:
        self.offset, self.entrances = offset, 0
        self.edges: list[Edge] = []
        self.rest = 0.0  # The cost of all paths from here to the end, together.

    @property
    def is_reached(self) -> bool:
        return self.entrances > 0 or self.offset == 0


class _Pool:
    """A new node: the cost of reaching each old node by edge of it."""

    __slots__ = ("costs", "number", "rest")

    def __init__(self, costs: dict[Node, float]) -> None:
        self.costs, self.number, self.rest = costs, 0, 0.0


def merged(start: Node, spend: Callable[[int], None]) -> Iterator[Row]:
    """The arcs of the new lattice, in order. `spend` is told of the work as it is done."""
    offsets = _weigh_rests(start)
    pools: dict[int, dict[object, _Pool]] = {offset: {} for offset in offsets}
    pools[0][()] = _Pool({start: 0.0})
    arcs: list[tuple[_Pool, _Pool, Word, float]] = []
    count = 0
    for offset in offsets:
        for pool in pools.pop(offset).values():
            pool.number, count = count, count + 1
            reach = math.inf
            for cost in pool.costs.values():
                reach = _either(reach, cost)
            pool.rest = _onward(pool.costs) - reach
            for word, costs in _steps(pool):
                spend(len(costs))
                arcs.append((pool, _pooled(pools[word[1]], costs), word, _onward(costs) - reach))
    for source, target, word, onward in arcs:
        yield source.number, target.number, *word, 0, onward - target.rest


def _weigh_rests(start: Node) -> list[int]:
    """Set each node's `rest`, and return the offsets that have nodes."""
    nodes, seen = [start], {start}
    for node in nodes:
        for _, target, _ in node.edges:
            if target not in seen:
                seen.add(target)
                nodes.append(target)
    for node in sorted(nodes, key=lambda node: -node.offset):
        rest = math.inf if node.edges else 0.0
        for _, target, cost in node.edges:
            rest = _either(rest, cost + target.rest)
        node.rest = rest
    return sorted({node.offset for node in nodes})


def _steps(pool: _Pool) -> Iterable[tuple[Word, dict[Node, float]]]:
    """For each span that leaves the pool, its word and the cost of reaching each old node."""
    steps: dict[int, tuple[Word, dict[Node, float]]] = {}
    for node, before in pool.costs.items():
        for word, target, cost in node.edges:
            if word[1] in steps:
                _add(steps[word[1]][1], target, before + cost)
            else:
                steps[word[1]] = word, {target: before + cost}
    return steps.values()


def _pooled(pools: dict[object, _Pool], costs: dict[Node, float]) -> _Pool:
    key: object = frozenset(costs)
    if len(costs) > 1 and len(pools) < CROWDED:
        least = min(costs.values())
        key = frozenset((node, round((cost - least) * SHARE_STEPS)) for node, cost in costs.items())
    if key not in pools:
        pools[key] = _Pool(costs)
    else:
        for node, cost in costs.items():
            _add(pools[key].costs, node, cost)
    return pools[key]


@cython.cfunc
def _add(costs: dict[Node, float], node: Node, cost: float) -> None:
    costs[node] = _either(cost, costs[node]) if node in costs else cost


@cython.cfunc
def _onward(costs: dict[Node, float]) -> float:
    total = math.inf
    for node, cost in costs.items():
        total = _either(total, cost + node.rest)
    return total


@cython.cfunc
def _either(one: float, other: float) -> float:
    """The cost of two alternatives together."""
    least: float = min(one, other)
    return least - log1p(exp(least - max(one, other)))
