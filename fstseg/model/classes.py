"""A compiled class: the automata of one grammar, in plain arrays that need no pynini."""

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fstseg.model import parts
from fstseg.model.parts import Array
from fstseg.model.scoring import NEVER
from fstseg.text.characters import Category

# A label is a folded code point or, from here up, a wildcard, a mark or a condition.
RESERVED = 0x10FF00
CAPITAL_LABEL = RESERVED + len(Category)  # A wildcard that only conditions have.
PART_LABEL, CUT_LABEL, AFFIX_LABEL = MARKS = range(RESERVED + 0x80, RESERVED + 0x83)
AHEAD, NOT_AHEAD, BEHIND, NOT_BEHIND = CONDITIONS = range(CAPITAL_LABEL + 1, CAPITAL_LABEL + 5)
COPY = RESERVED  # As an output: the cluster that the arc reads.

LONGEST_MATCH = 64  # Clusters in a match of a soft class.
LONGEST_GAP = 256  # Clusters that a forced class reads past its last match before it gives up.

ARC = np.dtype([("source", "<i4"), ("label", "<i4"), ("target", "<i4"), ("cost", "<i4")])
WRITING_ARC = np.dtype([*ARC.descr, ("output", "<i4")])


def wildcard(category: Category) -> int:
    """The label for any character of `category` that an automaton does not name."""
    return RESERVED + category


class Strength(enum.IntEnum):
    """How far a match is trusted."""

    GUESS = 0  # It competes with everything, the open word included.
    SURE = 1  # It competes, but like a listed word it keeps the open word off its span.
    FORCED = 2  # Its leftmost longest match is a token, or several if it has cuts.


@dataclass(frozen=True)
class Automaton:
    """Arcs and final states, with costs in ticks. State 0 is the start."""

    arcs: Array  # Of ARC or WRITING_ARC, sorted by source and label.
    finals: Array  # The cost of stopping in each state, or NEVER.

    def __post_init__(self) -> None:
        states = np.append(self.arcs["source"], self.arcs["target"])
        if not 0 <= states.min(initial=0) <= states.max(initial=0) < len(self.finals):
            raise ValueError("an automaton has an arc at a state that it lacks")
        labels = self.arcs["label"]
        if not 0 <= labels.min(initial=0) <= labels.max(initial=0) <= MARKS[-1]:
            raise ValueError("an automaton has a label that is neither a character nor a mark")


NO_TRANSDUCER = Automaton(np.zeros(0, WRITING_ARC), np.full(1, NEVER, np.int32))


@dataclass(frozen=True)
class CompiledClass:
    """The three acceptors are deterministic, and take no notice of conditions.

    The transducer is not deterministic: its label 0 reads nothing, and its wildcards take named
    characters too. An arc with a condition has as its output the first state of the pattern to
    look for, which is reversed if it lies behind.
    """

    name: str  # As in `factoids/date`.
    kind: str
    strength: Strength
    priority: int
    entity: bool
    single: Automaton  # The matches that the search takes: those of one token, or all if forced.
    joined: Automaton  # The matches of several tokens, with the cuts left out.
    parse: Automaton  # Every match, with its marks.
    transducer: Automaton | None  # From a match to its normal form. Format 1 had none.

    @property
    def family(self) -> str:
        return self.name.partition("/")[0]

    @property
    def order(self) -> tuple[int, int, str]:
        """Of two classes that tie on a span, the smaller wins."""
        return -self.strength, -self.priority, self.name

    @property
    def labels(self) -> Array:
        """Those of all its arcs, with repeats."""
        read = (self.transducer or NO_TRANSDUCER).arcs["label"]
        return np.append(self.parse.arcs["label"], read[read > 0])

    def encode(self) -> bytes:
        header = {key: getattr(self, key) for key in _HEADER}
        arrays = {}
        for role, record in _AUTOMATA.items():
            if automaton := getattr(self, role):
                columns = automaton.arcs.view(np.int32).reshape(-1, record.itemsize // 4).T
                gaps = np.diff(columns, prepend=np.int32(0))  # Gaps compress far better than arcs.
                arrays[f"{role}.gaps"], arrays[f"{role}.finals"] = gaps.copy(), automaton.finals
        return parts.encode(header, **arrays)

    @classmethod
    def decode(cls, part: bytes) -> "CompiledClass":
        header, arrays = parts.decode(part)
        header |= {"strength": Strength(header["strength"]), "transducer": None}
        for role, record in _AUTOMATA.items():
            if f"{role}.gaps" in arrays:
                rows = arrays[f"{role}.gaps"].cumsum(axis=1, dtype=np.int32).T.copy()
                header[role] = Automaton(rows.view(record).ravel(), arrays[f"{role}.finals"])
        return cls(**header)


class Machine(NamedTuple):
    """An acceptor that the decoder walks: a class's matches of one token, or of several."""

    name: str  # The class's, with a `+` for the matches of several tokens.
    owner: CompiledClass
    automaton: Automaton
    strength: Strength


def machines_of(classes: Iterable[CompiledClass]) -> list[Machine]:
    """In the order of their labels: surer machines first, as the chart needs them."""
    ordered = sorted(classes, key=lambda compiled: compiled.order)
    machines = [Machine(c.name, c, c.single, c.strength) for c in ordered]
    machines += [Machine(f"{c.name}+", c, c.joined, Strength.GUESS) for c in ordered]
    return [machine for machine in machines if len(machine.automaton.arcs)]


_HEADER = ("name", "kind", "strength", "priority", "entity")
_AUTOMATA = {"single": ARC, "joined": ARC, "parse": ARC, "transducer": WRITING_ARC}
