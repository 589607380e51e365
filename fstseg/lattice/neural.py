"""A lattice as the input of a neural encoder, with one token for each arc.

The masks and positions are those of lattice self-attention (Sperber, Neubig, Pham and Waibel,
2019). Encoders that place a word by its first and last characters take `start` and `end`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstseg.errors import FstsegError
from fstseg.lattice import weights
from fstseg.lattice.word_graph import WordGraph

MAX_ENCODED = 4096  # Arcs. The masks grow with the square of their number.


class LatticeArrays(NamedTuple):
    """In the order of `Lattice.arcs`. In a square array, the row i is for the arc i."""

    words: list[str]
    start: NDArray[np.int64]  # The word is `text[start:end]`.
    end: NDArray[np.int64]
    position: NDArray[np.int64]  # The most words that come before it on any path.
    posterior: NDArray[np.float32]
    reachable: NDArray[np.bool_]  # Whether j is i, or follows it on some path.
    forward: NDArray[np.float32]  # The probability of that, among the paths through i.
    backward: NDArray[np.float32]  # The same for j being i, or coming before it.


def arrays_of(lattice: WordGraph) -> LatticeArrays:
    graph, nodes = lattice.graph, lattice.nodes
    if graph.size > MAX_ENCODED:
        limit = f"an encoder's arrays take at most {MAX_ENCODED:,} arcs, not {graph.size:,}"
        raise FstsegError(f"{limit}; prune the lattice, or break the line into sentences")
    sources, targets, starts, ends, _, _ = graph.columns()
    chances = np.array(weights.list_chances(graph))
    reach = np.zeros(nodes)  # A compact graph's own posteriors may not be those of its weights.
    reach[0] = 1
    for source, target, chance in zip(sources, targets, chances, strict=True):
        reach[target] += reach[source] * chance
    posteriors = np.maximum(reach[sources] * chances, np.finfo(float).tiny)
    entering = posteriors / np.bincount(np.array(targets, int), posteriors, nodes)[targets]

    # For each pair of nodes: whether one leads to the other, the chance that a path through the
    # first goes on to the second, and the chance that it came from the second.
    leads, onward, back = np.eye(nodes, dtype=bool), np.eye(nodes), np.eye(nodes)
    depths = np.zeros(nodes, np.int64)
    for i, (source, target) in enumerate(zip(sources, targets, strict=True)):
        depths[target] = max(depths[target], depths[source] + 1)
        back[target] += entering[i] * back[source]
    for i, (source, target) in reversed(list(enumerate(zip(sources, targets, strict=True)))):
        leads[source] |= leads[target]
        onward[source] += chances[i] * onward[target]

    itself = np.eye(graph.size, dtype=bool)
    return LatticeArrays(
        words=graph.words(lattice.text),
        start=np.array(starts, np.int64),
        end=np.array(ends, np.int64),
        position=depths[sources],
        posterior=posteriors.astype(np.float32),
        reachable=leads[targets][:, sources] | itself,
        forward=(onward[targets][:, sources] * chances + itself).astype(np.float32),
        backward=(back[sources][:, targets] * entering + itself).astype(np.float32),
    )
