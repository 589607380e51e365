"""The tables of the classes' transducers: a node for each state, and its moves in a row."""

import numpy as np

from fstseg.model import dtypes
from fstseg.model.alphabet import Alphabet
from fstseg.model.classes import CONDITIONS, NO_TRANSDUCER, RESERVED, CompiledClass
from fstseg.model.parts import Array


def pack_transducers(
    classes: list[CompiledClass], alphabet: Alphabet
) -> tuple[dict[str, Array], list[int]]:
    """The tables, and each class's first node. That is 0 if it has nothing to test or write."""
    transducers = [NO_TRANSDUCER, *(each.transducer or NO_TRANSDUCER for each in classes)]
    firsts = np.cumsum([0, *(len(each.finals) for each in transducers)])
    arcs = np.concatenate([each.arcs for each in transducers])
    shifts = np.repeat(firsts[:-1], [len(each.arcs) for each in transducers])
    sources, labels = arcs["source"] + shifts, arcs["label"]
    named = (labels > 0) & (labels < RESERVED)

    moves = np.zeros(len(arcs), dtypes.MOVE)
    moves["symbol"] = np.where(labels, alphabet.of_labels(labels), dtypes.NO_INPUT)
    moves["cost"], moves["target"] = arcs["cost"], arcs["target"] + shifts
    moves["output"] = arcs["output"] + shifts * np.isin(labels, CONDITIONS)

    nodes = np.zeros(firsts[-1] + 1, dtypes.NODE)  # The last only says where the moves end.
    nodes["first"][1:] = np.bincount(sources, minlength=firsts[-1]).cumsum()
    nodes["named"] = nodes["first"] + np.bincount(sources[~named], minlength=len(nodes))
    nodes["final"][:-1] = np.concatenate([each.finals for each in transducers])
    shapes = np.where(named, 1 << alphabet.shapes[moves["symbol"] * named].astype(int), 0xFF)
    np.bitwise_or.at(nodes["shapes"], sources, shapes.astype(np.uint8))
    silent = (labels == 0) | np.isin(labels, CONDITIONS)
    newest, before, after = sources[~silent], sources[silent], moves["target"][silent]
    while len(newest):
        nodes["reads_on"][newest] = True
        newest = before[nodes["reads_on"][after] > nodes["reads_on"][before]]
    starts = [int(first) * bool(len(t.arcs)) for first, t in zip(firsts, transducers, strict=False)]
    order = np.lexsort((moves["symbol"], named, sources))
    return {"nodes": nodes, "moves": moves[order]}, starts[1:]
