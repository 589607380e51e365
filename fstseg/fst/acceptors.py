"""Lattices as OpenFst acceptors, one by one or in an archive."""

import struct
from array import array
from collections.abc import Iterable

import numpy as np
import pynini
import pywrapfst

from fstseg.errors import StrPath
from fstseg.files.output import open_output
from fstseg.fst.arrays import build
from fstseg.lattice import Lattice, formats, weights

_STTABLE_MAGIC, _STTABLE_VERSION = 2125656924, 1


def from_lattice(lattice: Lattice, symbols: pywrapfst.SymbolTable | None = None) -> pynini.Fst:
    """A tropical acceptor over words, in which every path costs what it does in the lattice.

    The best path's arcs cost 0 and the final state holds its cost, as in the `fst` format.
    The acceptor carries a table of its own words. To compose it with a transducer, pass that
    one's `symbols` instead: words that they lack are added to them.
    """
    if symbols is None:
        symbols = pywrapfst.SymbolTable("words")
    if not symbols.member(0):
        symbols.add_symbol(formats.EPSILON, 0)
    # `add_symbol` copies a table that another FST shares, even for a word that it has.
    words = formats.symbols_of(lattice)
    labels = np.array(
        [symbols.find(w) if symbols.member(w) else symbols.add_symbol(w) for w in words], np.int32
    )
    finals = np.full(lattice.nodes, np.inf)
    finals[-1] = lattice.cost
    fst = build(
        sources=np.array([arc.source for arc in lattice.arcs], np.int32),
        targets=np.array([arc.target for arc in lattice.arcs], np.int32),
        inputs=labels,
        outputs=labels,
        costs=np.array(weights.list_regrets(lattice.graph)),
        finals=finals,
    )
    fst.set_input_symbols(symbols)
    fst.set_output_symbols(symbols)
    return fst


def write_far(lattices: Iterable[Lattice], path: StrPath | None) -> None:
    """An archive of acceptors, keyed by line number from 1, each with its own symbols.

    The layout is OpenFst's STTable. Its own writer takes only a file's name, and after a failure
    goes on, with a message for each acceptor.
    """
    with open_output(path) as output:
        position = output.write(struct.pack("=ii", _STTABLE_MAGIC, _STTABLE_VERSION))
        positions = array("q")
        for number, lattice in enumerate(lattices, 1):
            key, acceptor = formats.key(number).encode(), from_lattice(lattice).write_to_string()
            positions.append(position)
            position += output.write(struct.pack("=i", len(key)) + key + acceptor)
        count = struct.pack("=q", len(positions))
        output.write(count + positions.tobytes() + count)
