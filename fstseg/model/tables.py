# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Typed views of a model's packed sections, drawn in `layout.pxd`.

Every number that a kernel will use as an index is checked here, once, so that no file can make
a kernel read outside a table.
"""

from collections.abc import Mapping

import cython
from cython.cimports.fstseg.model.layout import (
    AHEAD,
    COPY,
    END_TOKEN,
    FIRST_CLASS,
    FIRST_WORD,
    FORCED,
    JOININGS,
    NO_INPUT,
    NUMERAL,
    ORGANIZATION_KIND,
    OTHER,
    SHAPES,
    SPACE,
    Character,
    ClusterStep,
    Edge,
    Entry,
    Filter,
    Hash,
    History,
    Index,
    Machine,
    Move,
    Ngram,
    Node,
    Pair,
    Places,
    RunFilter,
    Step,
    Symbol,
    base_of,
    bit,
)
from cython.cimports.libc.stdint import uint16_t, uint32_t

LAYOUT = 12  # Raise it when a packed table changes: older files are then packed anew on load.

BLOCK = cython.declare(cython.int, 256)


@cython.final
@cython.cclass
class Tables:
    """Raises `ValueError` or `KeyError` for sections that do not fit together."""

    def __init__(self, sections: Mapping[str, bytes | memoryview], kind_count: Index) -> None:
        self.sections = dict(sections)  # Keeps the memory alive.
        self.kind_count = kind_count
        _open_characters(self)
        _open_lexicon(self)
        _open_classes(self)
        _open_transducers(self)
        _open_ngrams(self)


@cython.cfunc
def _open_characters(t: Tables) -> None:
    count: Index = 0
    t.characters = cython.cast(
        cython.pointer[Character],
        _view(t, "characters", cython.sizeof(Character), cython.address(t.symbol_count)),
    )
    _require(t.symbol_count > OTHER and t.characters[SPACE].shape == SPACE, "characters")
    for i in range(t.symbol_count):
        character = cython.address(t.characters[i])
        _require(character.shape <= NUMERAL and character.joining < JOININGS, "characters")

    t.symbols = cython.cast(
        cython.pointer[Symbol], _view(t, "symbols", cython.sizeof(Symbol), cython.address(count))
    )
    for i in range(count):
        _require(t.symbols[i] < t.symbol_count, "symbols")
    t.blocks = cython.cast(cython.pointer[uint16_t], _sized(t, "blocks", 2, 0x110000 // BLOCK))
    for i in range(0x110000 // BLOCK):
        _require(t.blocks[i] < count // BLOCK, "blocks")

    t.clusters = cython.cast(
        cython.pointer[ClusterStep],
        _view(t, "clusters", cython.sizeof(ClusterStep), cython.address(count)),
    )
    _require(count > 0, "clusters")
    for i in range(count):
        _require(t.clusters[i].state < count // JOININGS, "clusters")
    t.shapes = cython.cast(
        cython.pointer[Places], _sized(t, "shapes", cython.sizeof(Places), SHAPES + 1)
    )


@cython.cfunc
def _open_lexicon(t: Tables) -> None:
    t.entries = cython.cast(
        cython.pointer[Entry],
        _view(t, "entries", cython.sizeof(Entry), cython.address(t.entry_count)),
    )
    _require(FIRST_WORD <= t.entry_count <= 1 << 24, "entries")
    t.pairs = cython.cast(
        cython.pointer[Pair], _hashed(t, "pairs", cython.sizeof(Pair), cython.address(t.pair_hash))
    )
    t.pair_labels = cython.cast(
        cython.pointer[uint32_t], _sized(t, "pair_labels", 4, t.pair_hash.slots)
    )
    count: Index = 0
    t.edges = cython.cast(
        cython.pointer[Edge], _view(t, "edges", cython.sizeof(Edge), cython.address(count))
    )
    last_base = count - t.symbol_count
    t.root = cython.cast(cython.pointer[uint32_t], _sized(t, "root", 4, 1))[0]
    _require(t.root <= last_base, "root")
    t.singles = cython.cast(cython.pointer[uint32_t], _sized(t, "singles", 4, t.symbol_count))
    for i in range(t.symbol_count):
        _require(t.singles[i] < t.entry_count, "singles")
    for i in range(t.pair_hash.slots):
        _require(t.pair_labels[i] < t.entry_count and base_of(t.pairs + i) <= last_base, "pairs")
    for i in range(count):
        _require(t.edges[i].label < t.entry_count and t.edges[i].base <= last_base, "edges")


@cython.cfunc
def _open_classes(t: Tables) -> None:
    t.machines = cython.cast(
        cython.pointer[Machine],
        _view(t, "machines", cython.sizeof(Machine), cython.address(t.machine_count)),
    )
    t.columns = cython.cast(
        cython.pointer[uint16_t], _view(t, "columns", 2, cython.address(t.column_count))
    )
    count: Index = 0
    t.steps = cython.cast(
        cython.pointer[Step], _view(t, "steps", cython.sizeof(Step), cython.address(count))
    )
    banks = (t.machine_count + 63) // 64
    t.filters = cython.cast(
        cython.pointer[Filter], _sized(t, "filters", cython.sizeof(Filter), banks * t.symbol_count)
    )
    t.run_filters = cython.cast(
        cython.pointer[RunFilter],
        _sized(t, "run_filters", cython.sizeof(RunFilter), banks * t.symbol_count),
    )
    last_column: uint16_t = 3  # The marks' columns come first.
    for i in range(t.column_count):
        last_column = max(last_column, t.columns[i])
    last_state = count - last_column - 1
    _require(t.machine_count <= FIRST_WORD - FIRST_CLASS, "machines")
    t.amounts_store = bytearray(4 * t.symbol_count)
    t.amounts_with = cython.cast(
        cython.pointer[uint32_t], cython.cast(cython.p_char, t.amounts_store)
    )
    for i in range(t.machine_count):
        machine = cython.address(t.machines[i])
        _require(max(machine.start, machine.parse) <= last_state, "machines")
        _require(machine.columns + t.symbol_count <= t.column_count, "machines")
        # Where the search fixes a match as one token, the gates already keep user words out.
        is_closed = machine.strength == FORCED and not machine.has_cuts
        if machine.entity and t.entries[FIRST_CLASS + i].kind > ORGANIZATION_KIND and not is_closed:
            _add_amount(t, i)
    for i in range(count):
        _require(t.steps[i].state <= last_state, "steps")


@cython.cfunc
def _add_amount(t: Tables, machine: Index) -> None:
    t.amounts[machine // 64] |= bit(machine % 64)
    columns, masks = t.columns + t.machines[machine].columns, t.amounts_with
    own: uint32_t = bit(machine % 32)
    for symbol in range(t.symbol_count):
        masks[symbol] |= own if columns[symbol] else 0


@cython.cfunc
def _open_transducers(t: Tables) -> None:
    nodes: Index = 0
    moves: Index = 0
    t.nodes = cython.cast(
        cython.pointer[Node], _view(t, "nodes", cython.sizeof(Node), cython.address(nodes))
    )
    t.moves = cython.cast(
        cython.pointer[Move], _view(t, "moves", cython.sizeof(Move), cython.address(moves))
    )
    nodes -= 1  # The last only says where the moves end.
    for i in range(t.machine_count):
        _require(t.machines[i].transducer < nodes, "machines")
    for i in range(nodes):
        node = t.nodes + i
        _require(node.first <= node.named <= node[1].first <= moves, "nodes")
        for k in range(node.first, node[1].first):
            move = t.moves + k
            is_condition = k < node.named and move.symbol >= AHEAD and move.symbol != NO_INPUT
            _require(move.output < nodes if is_condition else move.output <= COPY, "moves")
            _require(move.target < nodes, "moves")


@cython.cfunc
def _open_ngrams(t: Tables) -> None:
    t.histories = cython.cast(
        cython.pointer[History],
        _view(t, "histories", cython.sizeof(History), cython.address(t.history_count)),
    )
    t.unigrams = cython.cast(
        cython.pointer[Ngram],
        _view(t, "unigrams", cython.sizeof(Ngram), cython.address(t.token_count)),
    )
    t.ngrams = cython.cast(
        cython.pointer[Ngram],
        _hashed(t, "ngrams", cython.sizeof(Ngram), cython.address(t.ngram_hash)),
    )
    _require(t.token_count > END_TOKEN, "unigrams")
    for i in range(1, t.history_count):
        _require(t.histories[i].shorter < i, "histories")
    for i in range(t.token_count):
        _require(t.unigrams[i].next < t.history_count, "unigrams")
    for i in range(t.ngram_hash.slots):
        _require(t.ngrams[i].next < t.history_count, "ngrams")
    for i in range(t.entry_count):
        _require(t.entries[i].token < t.token_count and t.entries[i].kind < t.kind_count, "entries")


@cython.cfunc
def _view(t: Tables, name: str, size: Index, count: cython.pointer[Index]) -> cython.p_void:
    """The address of a section of records of `size` bytes; their number goes to `count`."""
    data: cython.const[cython.uchar][::1] = t.sections[name]
    count[0] = len(data) // size
    _require(len(data) % size == 0, name)
    return cython.cast(cython.p_void, cython.address(data[0])) if len(data) else cython.NULL


@cython.cfunc
def _sized(t: Tables, name: str, size: Index, expected: Index) -> cython.p_void:
    count: Index = 0
    address = _view(t, name, size, cython.address(count))
    _require(count == expected, name)
    return address


@cython.cfunc
def _hashed(t: Tables, name: str, size: Index, table: cython.pointer[Hash]) -> cython.p_void:
    buckets: Index = 0
    slots: Index = 0
    table.pilots = cython.cast(
        cython.pointer[uint16_t], _view(t, f"{name}.pilots", 2, cython.address(buckets))
    )
    address = _view(t, name, size, cython.address(slots))
    _require(0 < buckets < 1 << 31 and 0 < slots < 1 << 31, name)
    table.buckets, table.slots = buckets, slots
    return address


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _require(holds: cython.bint, name: str) -> cython.int:
    if not holds:
        raise ValueError(f"the table {name!r} is inconsistent")
    return 0
