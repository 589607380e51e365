"""Lattices as arrays, for work on all the arcs of a long text at once."""

import re
from collections.abc import Iterator

import numpy as np

from fstseg.decode.arcs import FIELDS
from fstseg.decode.decoder import Decoder
from fstseg.lattice import graph, weights
from fstseg.model.parts import Array
from fstseg.pipeline import Pipeline

ARC = np.dtype(list(FIELDS.items()))

# Some 65,000 characters, up to the end of a sentence if one comes in as many again.
_PIECE = re.compile(r".{1,65536}(?:[^\n。]{0,65536}[\n。])?", re.DOTALL)


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """The text in pieces whose lattices are small, each with its offset."""
    return ((piece.start(), piece[0]) for piece in _PIECE.finditer(text))


def search(decoder: Decoder, text: str, beam: float) -> Iterator[Array]:
    """The lattice of each piece of a text, with offsets in the whole."""
    pipeline = Pipeline(decoder)
    for offset, piece in pieces(text):
        arcs = np.frombuffer(pipeline.arcs(piece, beam)[0], ARC).copy()
        arcs["start"] += offset
        arcs["end"] += offset
        yield arcs


def posteriors(arcs: Array, extra: Array | float = 0) -> Array:
    """The probability of each arc, if each costs so much `extra`."""
    changed = arcs.copy()
    changed["cost"] += extra
    return np.array(weights.list_posteriors(graph.unpack(changed.tobytes())))
