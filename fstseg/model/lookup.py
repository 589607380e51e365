# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""What the packed tables say of one string of symbols: which entry or class takes all of it."""

from typing import NamedTuple

import cython
from cython.cimports.fstseg.model.layout import (
    DIGIT,
    FILTERED,
    FIRST_CLASS,
    FIRST_WORD,
    FORCED,
    GUESS,
    LETTER,
    NEVER,
    OPEN_LABEL,
    TICK_BITS,
    UNKNOWN_KIND,
    UNKNOWN_TOKEN,
    WORD_KIND,
    Edge,
    Index,
    Symbol,
    base_of,
    lowest_bit,
    slot_of,
)
from cython.cimports.fstseg.model.lookup import bank_count, machine_kind, start_walk, walk_on
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import uint32_t, uint64_t

from fstseg.model import scoring

SPELLING = cython.declare(Index, scoring.SPELLING)
RAREST_COMMON = cython.declare(Index, 13)  # A surprisal in nats: about twice in a million words.


class MachineFacts(NamedTuple):
    kind: int
    guesses: bool
    is_forced: bool  # And does not yield its words' kind to other classes.
    finds_entities: bool


def machine_facts(tables: Tables) -> list[MachineFacts]:
    """The facts of each machine, by its number."""
    return [
        MachineFacts(
            machine_kind(tables, number),
            tables.machines[number].strength == GUESS,
            tables.machines[number].strength == FORCED and not tables.machines[number].yields,
            tables.machines[number].entity != 0,
        )
        for number in range(tables.machine_count)
    ]


def listed_label(
    tables: Tables, symbols: cython.pointer[cython.const[Symbol]], size: Index
) -> uint32_t:
    """The string's label in the lexicon, or OPEN_LABEL."""
    one = tables.characters + symbols[0]
    if size == 1:
        return tables.singles[symbols[0]] if one.cost != NEVER else OPEN_LABEL
    two = tables.characters + symbols[1]
    edge, read = Edge(0, NEVER, 0, tables.root), 0
    if one.feature not in (DIGIT, LETTER) and two.feature not in (DIGIT, LETTER):
        key: uint32_t = one.feature | cython.cast(uint32_t, two.feature) << 16
        slot = slot_of(cython.address(tables.pair_hash), 0, key)
        pair = tables.pairs + slot
        if pair.key != key:
            return OPEN_LABEL
        if size == 2:
            return tables.pair_labels[slot] if pair.cost != NEVER else OPEN_LABEL
        edge.base, read = base_of(pair), 2
    for i in range(read, size):
        edge = tables.edges[edge.base + symbols[i]]
        if edge.symbol != symbols[i]:
            return OPEN_LABEL
    return edge.label if edge.cost != NEVER else OPEN_LABEL


def sure_label(
    tables: Tables, symbols: cython.pointer[cython.const[Symbol]], size: Index
) -> uint32_t:
    """The string's label in the lexicon, else that of a sure class, else OPEN_LABEL."""
    label = listed_label(tables, symbols, size)
    if label == OPEN_LABEL:
        machine = machine_for(tables, symbols, size, WORD_KIND)
        if machine >= 0 and tables.machines[machine].strength != GUESS:
            return FIRST_CLASS + machine
    return label


def machine_for(
    tables: Tables, symbols: cython.pointer[cython.const[Symbol]], size: Index, kind: Index
) -> Index:
    """The first sure machine of a kind that takes the string, else the cheapest guess, else -1.

    A plain or unknown word may be taken by any class that does not guess at entities.
    """
    best: Index = -1
    best_cost: Index = NEVER
    for bank in range(bank_count(tables)):
        filters = tables.filters + bank * tables.symbol_count
        pending: uint64_t = filters[symbols[0]].at[0]
        for i in range(1, min(FILTERED, size)):
            pending &= filters[symbols[i]].at[i]
        while pending and 64 * bank + lowest_bit(pending) < tables.machine_count:
            number = 64 * bank + lowest_bit(pending)
            pending &= pending - 1
            machine = tables.machines + number
            if machine_kind(tables, number) == kind or (
                kind <= UNKNOWN_KIND and not (machine.entity and machine.strength == GUESS)
            ):
                cost = _cost_in(tables, number, symbols, size)
                if cost != NEVER and machine.strength != GUESS:
                    return number
                if cost < best_cost:
                    best, best_cost = number, cost
    return best


def likely_machine(
    tables: Tables, symbols: cython.pointer[cython.const[Symbol]], size: Index, kind: Index
) -> Index:
    """As `machine_for`, but -1 if the match is no likelier than random characters."""
    machine = machine_for(tables, symbols, size, kind)
    limit: Index = min(SPELLING * size << TICK_BITS, NEVER)
    return machine if machine >= 0 and _cost_in(tables, machine, symbols, size) < limit else -1


def is_common(tables: Tables, label: uint32_t) -> cython.bint:
    """Whether a label is that of a listed word which the training text often had as a word."""
    entry = tables.entries[label]
    is_rare: cython.bint = entry.surprisal > RAREST_COMMON << TICK_BITS
    return label >= FIRST_WORD and entry.token != UNKNOWN_TOKEN and not is_rare


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cost_in(
    tables: Tables, machine: Index, symbols: cython.pointer[cython.const[Symbol]], size: Index
) -> Index:
    """The string's cost in a machine, or NEVER."""
    walk = start_walk(tables, machine)
    if not walk_on(cython.address(walk), symbols, size) or walk.final == NEVER:
        return NEVER
    return min(walk.cost + walk.final, NEVER - 1)
