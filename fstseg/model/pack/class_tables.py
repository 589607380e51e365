"""The tables of the classes: all their automata in one double array, and filters before it.

Each class numbers its own labels as columns: 0 for none, then the marks, then its characters.
Characters that the class treats alike share a column.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fstseg.model import dtypes
from fstseg.model.alphabet import Alphabet
from fstseg.model.classes import ARC, MARKS, Automaton, CompiledClass, Machine
from fstseg.model.dtypes import FILTERED
from fstseg.model.pack import slots
from fstseg.model.pack.transducer_tables import pack_transducers
from fstseg.model.parts import Array
from fstseg.model.scoring import NEVER
from fstseg.text.characters import Category

_RUNS = Category.DIGIT, Category.LETTER


def pack_classes(machines: list[Machine], alphabet: Alphabet) -> dict[str, Array]:
    owners = list({machine.owner.name: machine.owner for machine in machines}.values())
    owner_of = [[o.name for o in owners].index(machine.owner.name) for machine in machines]
    columns = [_Columns(owner, alphabet) for owner in owners]
    automata = [columns[o].renumbered(m.automaton) for m, o in zip(machines, owner_of, strict=True)]
    filters = np.zeros((-(-len(machines) // 64), len(alphabet), FILTERED), np.uint64)
    run_filters = np.zeros((*filters.shape[:2], len(_RUNS)), np.uint64)
    for number, (automaton, owner) in enumerate(zip(automata, owner_of, strict=True)):
        own, bank, bit = columns[owner], number // 64, np.uint64(1 << number % 64)
        for place, possible in enumerate(_possible(automaton, own.count)):
            filters[bank, possible[own.by_symbol], place] |= bit
        for place, category in enumerate(_RUNS):
            run = np.unique(own.by_symbol[alphabet.categories == category])
            possible = _possible_after(run, automaton, own.count)
            run_filters[bank, possible[own.by_symbol], place] |= bit

    automata += [own.renumbered(o.parse) for o, own in zip(owners, columns, strict=True)]
    steps, starts = _steps(automata, max((own.count for own in columns), default=1 + len(MARKS)))
    transducers, first_nodes = pack_transducers(owners, alphabet)
    rows = np.zeros(len(machines), dtypes.MACHINE)
    for number, (machine, owner) in enumerate(zip(machines, owner_of, strict=True)):
        states = starts[number], starts[len(machines) + owner]
        flags = machine.owner.entity, len(machine.owner.joined.arcs) > 0, machine.owner.priority < 0
        rows[number] = *states, owner * len(alphabet), first_nodes[owner], machine.strength, *flags
    return {
        "machines": rows,
        "filters": filters,
        "run_filters": run_filters,
        "columns": np.array([own.by_symbol for own in columns], np.uint16),
        "steps": steps,
        **transducers,
    }


class _Columns:
    def __init__(self, owner: CompiledClass, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        arcs = owner.parse.arcs[owner.parse.arcs["label"] < MARKS[0]]
        symbols = alphabet.of_labels(arcs["label"])
        order = np.argsort(symbols, kind="stable")
        named, firsts = np.unique(symbols[order], return_index=True)
        moves = np.column_stack([arcs["source"], arcs["target"], arcs["cost"]])[order]
        uses = [moves[first:last] for first, last in pairwise([*firsts.tolist(), len(moves)])]
        # Characters that leave the same states get neighbouring columns, so that rows are dense.
        groups = {use.tobytes(): use[:, 0].tobytes() for use in uses}
        number = {
            use: n for n, use in enumerate(sorted(groups, key=groups.__getitem__), len(MARKS))
        }
        numbers = np.array([number[use.tobytes()] for use in uses])
        self._own = np.zeros(len(alphabet), np.int64)
        # Multiples of 16 are left out, or a step's followers would let column 0 through.
        self._own[named] = 1 + numbers + numbers // 15
        self.count = 1 + max(self._own.max(), len(MARKS))
        self.by_symbol = np.where(self._own, self._own, self._own[alphabet.categories])

    def renumbered(self, automaton: Automaton) -> Automaton:
        """With columns for labels."""
        arcs = automaton.arcs.copy()
        marked = arcs["label"] >= MARKS[0]
        arcs["label"][marked] -= MARKS[0] - 1
        arcs["label"][~marked] = self._own[self._alphabet.of_labels(arcs["label"][~marked])]
        keys = arcs["source"].astype(np.int64) << 16 | arcs["label"]
        return Automaton(arcs[np.unique(keys, return_index=True)[1]], automaton.finals)


def _possible(automaton: Automaton, count: int) -> Iterator[Array]:
    """For each of a match's first places, which columns can stand there; all, if it may be over."""
    states, over = np.zeros(1, np.int32), False
    for _ in range(FILTERED):
        arcs = automaton.arcs[np.isin(automaton.arcs["source"], states)]
        possible = np.full(count, over)
        possible[arcs["label"]] = True
        yield possible
        states = np.unique(arcs["target"])
        over = over or bool((automaton.finals[states] != NEVER).any())


def _possible_after(run: Array, automaton: Automaton, count: int) -> Array:
    """Which columns can follow a run of these columns at the start; all, if a match may be over."""
    within = automaton.arcs[np.isin(automaton.arcs["label"], run)]
    reached = np.zeros(len(automaton.finals), bool)
    newest = within["target"][within["source"] == 0]
    while len(newest):
        reached[newest] = True
        newest = within["target"][reached[within["source"]] & ~reached[within["target"]]]
    possible = np.full(count, (automaton.finals[reached] != NEVER).any())
    possible[automaton.arcs["label"][reached[automaton.arcs["source"]]]] = True
    return possible


def _steps(automata: list[Automaton], width: int) -> tuple[Array, Array]:
    """The double array, and each automaton's start in it. Equal automata share their states."""
    keys = [(automaton.arcs.tobytes(), automaton.finals.tobytes()) for automaton in automata]
    distinct = dict(zip(keys, automata, strict=True))
    automata, numbers = list(distinct.values()), list(map(list(distinct).index, keys))
    firsts = np.cumsum([0, *(len(automaton.finals) for automaton in automata)])
    arcs = np.concatenate([np.zeros(0, ARC), *(automaton.arcs for automaton in automata)])
    finals = np.concatenate([np.zeros(0, np.int32), *(automaton.finals for automaton in automata)])
    shifts = np.repeat(firsts[:-1], [len(automaton.arcs) for automaton in automata])
    sources, targets, columns = arcs["source"] + shifts, arcs["target"] + shifts, arcs["label"]
    fullest_first = np.argsort(-np.bincount(sources, minlength=len(finals)), kind="stable")
    bases = slots.bases_of(sources, columns, np.zeros_like(targets), fullest_first)
    rows = np.zeros(len(arcs), dtypes.STEP)
    rows["column"], rows["cost"], rows["final"] = columns, arcs["cost"], finals[targets]
    rows["followers"] = slots.followers(sources, columns, len(finals), 16)[targets]
    rows["state"] = bases[targets]
    return slots.displaced(rows, bases[sources], columns, width), bases[firsts[numbers]]
