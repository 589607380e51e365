"""Arcs between pynini and NumPy, in bulk, through OpenFst's `const` format."""

import struct
from collections.abc import Iterable

import numpy as np
import pynini
import pywrapfst
from numpy.typing import ArrayLike

from fstseg.model.classes import ARC, WRITING_ARC, Automaton
from fstseg.model.parts import Array
from fstseg.model.scoring import NEVER

_PREAMBLE = struct.pack("<ii5si8sii", 0x7EB2FDD6, 5, b"const", 8, b"standard", 2, 0)
_HEADER = struct.Struct(f"<{len(_PREAMBLE)}sQqqq")  # Then properties, start, states, arcs.
_EXPANDED_AND_SORTED = 0x1000_0001  # By input label.
_STATE = np.dtype(
    [("final", "<f4"), ("first", "<u4"), ("arcs", "<u4"), ("no_input", "<u4"), ("no_output", "<u4")]
)
_ARC = np.dtype([("input", "<i4"), ("output", "<i4"), ("cost", "<f4"), ("target", "<i4")])


def build(
    *, sources: Array, targets: Array, inputs: Array, outputs: Array, costs: Array, finals: Array
) -> pynini.Fst:
    """An FST that starts in state 0. `finals` has a cost for each state, or infinity."""
    arcs = np.empty(len(sources), _ARC)
    arcs["input"], arcs["output"], arcs["cost"], arcs["target"] = inputs, outputs, costs, targets
    states = np.zeros(len(finals), _STATE)
    states["final"] = finals
    states["arcs"] = np.bincount(sources, minlength=len(states))
    states["first"] = np.cumsum(states["arcs"]) - states["arcs"]
    header = _HEADER.pack(_PREAMBLE, _EXPANDED_AND_SORTED, 0, len(states), len(arcs))
    order = np.argsort(np.asarray(sources, np.int64) << 32 | arcs["input"], kind="stable")
    data = header + states.tobytes() + arcs[order].tobytes()
    vector = pywrapfst.convert(pywrapfst.Fst.read_from_string(data), "vector")
    return pynini.Fst.from_pywrapfst(vector)


class Draft:
    """An FST in the making, whose arcs come in bulk. It starts in state 0."""

    def __init__(self) -> None:
        self._size = 1
        self._arcs: list[list[Array]] = [[np.zeros(0, int)] * 5]

    def states(self, count: int) -> Array:
        """New states."""
        self._size += count
        return np.arange(self._size - count, self._size)

    def add(
        self,
        sources: ArrayLike,
        targets: ArrayLike,
        inputs: ArrayLike,
        outputs: ArrayLike,
        costs: ArrayLike = 0.0,
    ) -> None:
        """Add arcs. The arguments are broadcast against each other."""
        columns = np.broadcast_arrays(sources, targets, inputs, outputs, costs)
        self._arcs.append([column.ravel() for column in columns])

    def finished(self, finals: ArrayLike = 0, final_costs: ArrayLike = 0.0) -> pynini.Fst:
        sources, targets, inputs, outputs, costs = map(
            np.concatenate, zip(*self._arcs, strict=True)
        )
        ends = np.full(self._size, np.inf)
        ends[np.asarray(finals, int)] = final_costs
        return build(
            sources=sources.astype(np.int64),
            targets=targets,
            inputs=inputs,
            outputs=outputs,
            costs=costs,
            finals=ends,
        )


def one_of(labels: ArrayLike) -> pynini.Fst:
    """The acceptor of any one of the labels."""
    draft = Draft()
    draft.add(0, end := draft.states(1), labels, labels)
    return draft.finished(end)


def string(labels: Iterable[int]) -> pynini.Fst:
    """The acceptor of the labels in a row."""
    draft, row = Draft(), np.fromiter(labels, np.int64)
    draft.add(np.arange(len(row)), draft.states(len(row)), row, row)
    return draft.finished(len(row))


def from_automaton(automaton: Automaton, scale: float = 1.0) -> pynini.Fst:
    """The acceptor, with its costs multiplied by `scale`."""
    arcs = automaton.arcs
    return build(
        sources=arcs["source"],
        targets=arcs["target"],
        inputs=arcs["label"],
        outputs=arcs["label"],
        costs=arcs["cost"] * scale,
        finals=np.where(automaton.finals == NEVER, np.inf, automaton.finals * scale),
    )


def to_automaton(fst: pynini.Fst) -> Automaton:
    """The arrays of a deterministic acceptor whose costs are ticks."""
    return _to_arrays(fst, ARC)


def labels_of(fst: pynini.Fst) -> set[int]:
    """The labels that an FST reads, apart from epsilon."""
    return set(np.unique(_contents(fst)[2]["input"]).tolist()) - {0}


def to_transducer(fst: pynini.Fst) -> Automaton:
    """The arrays of a transducer whose costs are ticks."""
    return _to_arrays(fst, WRITING_ARC)


def _contents(fst: pynini.Fst) -> tuple[int, Array, Array]:
    """Its start, states and arcs."""
    bare = fst.copy().set_input_symbols(None).set_output_symbols(None)
    data = pywrapfst.convert(bare, "const").write_to_string()
    _, _, start, state_count, arc_count = _HEADER.unpack_from(data)
    states = np.frombuffer(data, _STATE, state_count, _HEADER.size)
    return start, states, np.frombuffer(data, _ARC, arc_count, _HEADER.size + states.nbytes)


def _to_arrays(fst: pynini.Fst, record: np.dtype[np.void]) -> Automaton:
    if fst.start() == pywrapfst.NO_STATE_ID:
        return Automaton(np.empty(0, record), np.full(1, NEVER, np.int32))
    start, states, found = _contents(fst)
    swap = np.arange(len(states))  # Its own inverse.
    swap[[0, start]] = start, 0
    arcs = np.empty(len(found), record)
    if record == WRITING_ARC:
        arcs["output"] = found["output"]
    arcs["source"], arcs["target"] = np.repeat(swap, states["arcs"]), swap[found["target"]]
    arcs["label"], arcs["cost"] = found["input"], np.rint(found["cost"])
    finals = np.rint(np.minimum(states["final"][swap], NEVER)).astype(np.int32)
    return Automaton(arcs[np.lexsort((arcs["label"], arcs["source"]))], finals)
