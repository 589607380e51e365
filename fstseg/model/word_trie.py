"""A trie of words, as arrays."""

from typing import NamedTuple

import numpy as np

from fstseg.model.parts import Array

SYMBOL_BITS = 21


class Trie(NamedTuple):
    """Node 0 is the root, and edge i leads to node i + 1. Edges are in order of depth."""

    sources: Array
    symbols: Array
    depths: Array  # From 1.
    first_words: Array  # For each edge, the first word that takes it.
    ends: Array  # For each word, its node.

    @classmethod
    def of(cls, symbols: Array, lengths: Array) -> "Trie":
        """From words of the given lengths, whose symbols stand end to end."""
        starts, nodes = np.cumsum(lengths) - lengths, np.zeros(len(lengths), np.int64)
        words, count = np.arange(len(lengths)), 1
        levels = [np.zeros((3, 0), np.int64)]
        while len(words := words[lengths[words] >= len(levels)]):
            keys = nodes[words] << SYMBOL_BITS | symbols[starts[words] + len(levels) - 1]
            keys, first, edge_of = np.unique(keys, return_index=True, return_inverse=True)
            nodes[words] = count + edge_of
            count += len(keys)
            levels.append(np.stack([keys, np.full(len(keys), len(levels)), words[first]]))
        keys, depths, first_words = np.concatenate(levels, axis=1)
        return cls(keys >> SYMBOL_BITS, keys & (1 << SYMBOL_BITS) - 1, depths, first_words, nodes)
