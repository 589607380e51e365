"""Lattices as OpenFst acceptors, one by one or in an archive."""

import itertools
import struct
import tempfile
from array import array
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pynini
import pywrapfst

from fstseg.errors import StrPath
from fstseg.files.output import open_output
from fstseg.fst.arrays import build
from fstseg.lattice import Lattice, formats, weights
from fstseg.model.ngrams import UNKNOWN, class_token
from fstseg.text.characters import Folding

MOST_TABLE_BYTES = 250_000_000  # In all the copies of an archive's symbol table.
_STTABLE_MAGIC, _STTABLE_VERSION = 2125656924, 1


def from_lattice(
    lattice: Lattice,
    symbols: pywrapfst.SymbolTableView | None = None,
    folding: Folding | None = None,
) -> pynini.Fst:
    """A tropical acceptor over words, in which every path costs what it does in the lattice.

    The best path's arcs cost 0 and the final state holds its cost, as in the `fst` format.
    The acceptor carries a table of its own words, or `symbols`, which gain those that they lack.

    A table that has `<unk>`, or that is an FST's own, as `g.input_symbols()` is, stays as it is.
    Then each arc reads its word, and writes the first of these that the table has: the word under
    `folding`, its kind as in `<date>`, and `<unk>`. If it has none, the arc is left out.
    """
    words = formats.symbols_of(lattice)
    if symbols is None:
        symbols = pywrapfst.SymbolTable("words")
    own = symbols
    if isinstance(symbols, pywrapfst.SymbolTable) and not symbols.member(UNKNOWN):
        inputs = outputs = _labels(words, symbols)
    else:
        if not all(map(symbols.member, words)):
            _labels(words, own := symbols.copy())
        inputs, outputs = [own.find(word) for word in words], []
        for word, arc in zip(words, lattice.arcs, strict=True):
            tokens = word.translate(folding or {}), class_token(arc.kind), UNKNOWN, UNKNOWN.upper()
            outputs.append(symbols.find(next(filter(symbols.member, tokens), UNKNOWN)))
    return _weighted(lattice, inputs, outputs).set_input_symbols(own).set_output_symbols(symbols)


def write_far(lattices: Iterable[Lattice], path: StrPath | None) -> None:
    """An archive of acceptors, keyed by line number from 1, that share one symbol table.

    The layout is OpenFst's STTable. Its own writer takes only a file's name, and after a failure
    goes on, with a message for each acceptor.
    """
    with open_output(path) as output:
        position = output.write(struct.pack("=ii", _STTABLE_MAGIC, _STTABLE_VERSION))
        positions = array("q")
        for number, acceptor in enumerate(_over_one_table(lattices), 1):
            key = formats.key(number).encode()
            positions.append(position)
            position += output.write(struct.pack("=i", len(key)) + key + acceptor)
        count = struct.pack("=q", len(positions))
        output.write(count + positions.tobytes() + count)


def _over_one_table(lattices: Iterable[Lattice]) -> Iterator[bytes]:
    """The acceptors, which wait in a temporary file until the table is whole.

    A copy in each entry grows as the square of the text. So in a large archive only the first has
    the table, as with `farcompilestrings`.
    """
    symbols, sizes = pywrapfst.SymbolTable("words"), array("q")
    with tempfile.TemporaryFile() as waiting:
        for lattice in lattices:
            labels = _labels(formats.symbols_of(lattice), symbols)
            sizes.append(waiting.write(_weighted(lattice, labels, labels).write_to_string()))
        waiting.seek(0)
        acceptors = map(waiting.read, sizes)
        both_sides = 2 * len(symbols.write_to_string())
        labelled = len(sizes) if both_sides * len(sizes) <= MOST_TABLE_BYTES else 1
        for data in itertools.islice(acceptors, labelled):
            acceptor = pynini.Fst.read_from_string(data)
            yield acceptor.set_input_symbols(symbols).set_output_symbols(symbols).write_to_string()
        yield from acceptors


def _labels(words: Sequence[str], symbols: pywrapfst.SymbolTable) -> list[int]:
    # `add_symbol` copies a table that another FST shares, even for a word that it has.
    if not symbols.member(0):
        symbols.add_symbol(formats.EPSILON, 0)
    return [symbols.find(w) if symbols.member(w) else symbols.add_symbol(w) for w in words]


def _weighted(lattice: Lattice, inputs: Sequence[int], outputs: Sequence[int]) -> pynini.Fst:
    sources, targets, *_ = lattice.graph.columns()
    kept = np.array(outputs) != pywrapfst.NO_SYMBOL
    finals = np.full(lattice.nodes, np.inf)
    finals[-1] = lattice.cost
    return build(
        sources=np.array(sources, np.int32)[kept],
        targets=np.array(targets, np.int32)[kept],
        inputs=np.array(inputs)[kept],
        outputs=np.array(outputs)[kept],
        costs=np.array(weights.list_regrets(lattice.graph))[kept],
        finals=finals,
    )
