# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""A part of `model/word_lists.py` as a hash table, which `word_table.pxd` draws.

It holds the words, and their prefixes from three characters on, so a walk along a text stops as
soon as no word goes on. A model that lacks the part gets the default's.
"""

import cython
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import Index, Symbol, bit, prefetch
from cython.cimports.fstseg.model.lookup import symbol_of
from cython.cimports.fstseg.standard.word_table import (
    GOES_ON,
    LONGEST_ENTRY,
    OPENING,
    OPENING_BITS,
    Slot,
    extended,
    filter_bits,
    filter_word,
    fold,
    folded_at,
    home_of,
    key_of,
    number_of,
    slot_of,
)
from cython.cimports.libc.stdint import int32_t, uint8_t, uint32_t, uint64_t

from fstseg.model import taggers, word_lists
from fstseg.model.container import table_memory
from fstseg.model.model import Model
from fstseg.model.unpacking import once_a_model, part_of

WORD_PLANES = 2 + word_lists.VALUE_BYTES
OVERFLOW = cython.declare(Index, 1024)  # Slots past the last home. A sound part needs a few dozen.


@cython.final
@cython.cclass
class WordTable:
    """Raises `ValueError` for a part that does not fit together."""

    def __init__(self, model: Model, part: str) -> None:
        self.header, self.planes = taggers.unpack(part_of(model.parts, part))
        self.stores: list = []
        self.tables, folding = model.tables, model.folding
        self.shift_count = max(folding, default=0) + 1
        self.shifts = cython.cast(cython.pointer[int32_t], _zeros(self, 4 * self.shift_count))
        for code, target in folding.items():
            self.shifts[code] = target - code
        self.homes = _characters(self) * 3 // 2
        size = (self.homes + OVERFLOW + 1) * cython.sizeof(Slot)
        self.slots = cython.cast(cython.pointer[Slot], _zeros(self, size))
        self.openings = cython.cast(cython.pointer[uint64_t], _zeros(self, 8 << OPENING_BITS))
        _read(self, None)

    def get(self, word: str) -> int:
        """The number of a word in any script, width or case, or 0."""
        key: uint64_t = 0
        for character in word:
            key = extended(key, fold(self, ord(character)))
        return number_of(self, key)

    def words(self) -> dict[str, int]:
        """All of them, folded and in order, with their numbers."""
        words: dict[str, int] = {}
        _read(self, words)
        return words

    def walk(self, window: Window, start: Index) -> uint64_t:
        """`lengths_from`, for a place where a word `may_open`."""
        end: Index = start + OPENING
        last: Index = min(window.size, start + LONGEST_ENTRY)
        if end > last:
            return 0
        key = ahead = key_of(self, window, start, end)
        for at in range(end, min(end + 2, last)):  # So that the cache misses overlap.
            ahead = extended(ahead, folded_at(self, window, at))
            prefetch(home_of(self, ahead))
        lengths: uint64_t = 0
        while True:
            value = slot_of(self, key).value
            lengths |= bit(end - start) * (value % GOES_ON != 0)
            if value < GOES_ON or end == last:
                return lengths
            key, end = extended(key, folded_at(self, window, end)), end + 1


@once_a_model
def terms_of(model: Model) -> WordTable:
    """The established terms: `@terms`, to a rule."""
    return WordTable(model, word_lists.TERMS)


@cython.cfunc
def _zeros(table: WordTable, size: Index) -> cython.p_void:
    store: uint8_t[::1] = table_memory(size)
    table.stores.append(store)
    return cython.address(store[0])


@cython.cfunc
def _characters(table: WordTable) -> Index:
    """How many the part spells out, which is the number of distinct prefixes."""
    if not 0 <= WORD_PLANES * table.header["words"] <= len(table.planes):
        raise ValueError("a list of words is cut short")
    return (len(table.planes) - WORD_PLANES * table.header["words"]) // 2


@cython.cfunc
def _read(table: WordTable, words: dict | None) -> None:
    """Enter each word in `words` or, without that, in the table."""
    count: Index = table.header["words"]
    alphabet: str = table.header["alphabet"]
    planes: cython.pointer[cython.const[uint8_t]] = table.planes
    size, place = _characters(table), cython.declare(Index, 0)
    places = planes + (len(table.planes) - 2 * size)
    keys = cython.declare(uint64_t[33])  # Of the prefixes, by length up to LONGEST_ENTRY.
    codes = cython.declare(uint32_t[32])
    length: Index = 0
    keys[0] = 0
    for i in range(count):
        shared, added = cython.declare(Index, planes[i]), cython.declare(Index, planes[count + i])
        if shared > length or not 0 < added <= min(LONGEST_ENTRY - shared, size - place):
            raise ValueError("a list of words is inconsistent")
        length = shared + added
        for at in range(shared, length):
            rank: Index = places[place] | places[size + place] << 8
            if rank >= len(alphabet):
                raise ValueError("a list of words is inconsistent")
            codes[at], place = ord(alphabet[rank]), place + 1
            keys[at + 1] = extended(keys[at], codes[at])
        number: uint32_t = planes[2 * count + i] | planes[3 * count + i] << 8
        number |= planes[4 * count + i] << 16
        if words is not None:
            words["".join([chr(codes[at]) for at in range(length)])] = number
            continue
        for at in range(max(shared, OPENING), length):
            _enter(table, keys[at], GOES_ON)
        _enter(table, keys[length], number)
        if length >= OPENING:
            _enter_opening(table, codes, min(length, OPENING + 1))


@cython.cfunc
@cython.exceptval(check=False)
def _enter_opening(table: WordTable, codes: cython.pointer[uint32_t], count: Index) -> cython.void:
    symbols, tables = cython.declare(Symbol[4], [0, 0, 0, 0]), table.tables
    for i in range(count):
        symbols[i] = symbol_of(tables, codes[i])
    filter_word(table, symbols)[0] |= filter_bits(symbols, count)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _enter(table: WordTable, key: uint64_t, value: uint32_t) -> cython.int:
    slot = slot_of(table, key)
    if slot == table.slots + table.homes + OVERFLOW:
        raise ValueError("a list of words is inconsistent")
    slot[0] = Slot(key >> 32, slot.value | value)
    return 0
