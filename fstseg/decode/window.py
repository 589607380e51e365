# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""A window of text as clusters, with their symbols and the gates between them.

Later stages count in clusters, so no cut can fall inside one.
"""

from __future__ import annotations

import cython
from cython.cimports.fstseg.decode.latin import LONGEST_STRETCH, Memo, Stretch, read_stretch
from cython.cimports.fstseg.decode.structs import (
    CLOSED,
    FREE,
    WALL,
    Match,
    Text,
    code_at,
    push_match,
    release,
    reserve,
)
from cython.cimports.fstseg.decode.window import (
    BLOCK,
    LONG_WINDOW,
    imposed_at,
    in_blocks,
    is_running,
)
from cython.cimports.fstseg.model.layout import (
    BAND,
    EMOJI,
    HAN,
    JOININGS,
    LETTER,
    NUMERAL,
    OTHER,
    SPACE,
    SPACE_LABEL,
    USER_LABEL,
    Index,
    Symbol,
)
from cython.cimports.fstseg.model.lookup import symbol_of
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import INT32_MAX, uint8_t, uint32_t
from cython.cimports.libc.string import memcpy, memset

from fstseg.errors import FstsegError

# A longer text is read in windows. They end at a line end if one comes soon, which changes no
# result; else at whitespace or a full stop; and only as a last resort between any two clusters.
# The last two limits count from the start of the line, so that earlier lines do not move them.
SHORT_WINDOW = cython.declare(Index, 1 << 9)
LONGEST_WINDOW = cython.declare(Index, 1 << 18)
OPENS_WORD = cython.declare(uint8_t, WALL | 4)  # Among constraints, the wall before a word.
LONGEST_SPAN = 1 << 16  # Of a word that a caller requires. A window never ends inside one.
GATES = FREE, CLOSED, WALL, OPENS_WORD
ROOM = cython.declare(Index, SHORT_WINDOW + LONGEST_WINDOW + LONGEST_SPAN)


@cython.final
@cython.cclass
class Window:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables

    def __dealloc__(self) -> None:
        release(cython.address(self.fixed))
        release(cython.address(self.imposed))
        release(cython.address(self.symbol_store))
        release(cython.address(self.offset_store))
        release(cython.address(self.gate_store))
        release(cython.address(self.feature_store))

    def read(
        self,
        text: cython.pointer[cython.const[Text]],
        start: Index,
        constraints: cython.pointer[cython.const[uint8_t]],
    ) -> Index:
        """Take the window that begins at offset `start`, and return the offset of its end.

        `constraints` is NULL, or has a gate for each offset of the text: see `constraints.py`.
        """
        self.text = text[0]
        _allocate(self, min(text.length - start, ROOM))
        room = min(text.length - start, ROOM) + BLOCK + 1
        self.features = 1 + cython.cast(
            cython.pointer[Symbol], reserve(cython.address(self.feature_store), 2 * room, 2)
        )
        self.shapes = self.features + room
        _read_clusters(self, start, constraints)
        _set_gates(self)
        if constraints != cython.NULL:
            _constrain(self, constraints)
        return self.offsets[self.size]

    def read_known(
        self, text: cython.pointer[cython.const[Text]], start: Index, memo: Memo
    ) -> Index:
        """Take the tokens at `start` that need no search, if any, and return where they end.

        Such a window has offsets alone, one for each token.
        """
        self.text = text[0]
        _allocate(self, SHORT_WINDOW + LONGEST_STRETCH)
        self.offsets[0] = start
        self.size = memo.cut(text, start, self.offsets + 1, SHORT_WINDOW)
        return self.offsets[self.size]

    def append(self, other: Window) -> cython.int:
        """Add the clusters of the next window of the same text."""
        first, count = self.size, other.size
        if first + count > INT32_MAX:
            with cython.gil:
                raise FstsegError("the text has over two billion characters; break it up")
        _allocate(self, first + count)
        self.text, self.size = other.text, first + count
        (self.symbols - 1)[0] = SPACE
        memcpy(self.symbols + first, other.symbols, (count + BAND) * cython.sizeof(Symbol))
        memcpy(self.offsets + first, other.offsets, (count + 1) * cython.sizeof(Index))
        memcpy(self.gates + first, other.gates, count + 1)
        return 0

    def fix(self, start: Index, end: Index, label: uint32_t) -> cython.int:
        """Make a span one token. A fixed word that it covers no longer counts."""
        self.gates[start] = self.gates[end] = WALL
        for i in range(start + 1, end):
            self.gates[i] = CLOSED
        return push_match(cython.address(self.fixed), start, end, label, 0)

    def impose(self, at: Index, gate: uint8_t) -> cython.int:
        """Set a gate at a user's wish. No user word overrides it, as one may the model's gates."""
        if not self.imposed.size:
            memset(reserve(cython.address(self.imposed), self.size + 1, 1), FREE, self.size + 1)
            self.imposed.size = self.size + 1
        self.gates[at] = cython.cast(cython.pointer[uint8_t], self.imposed.data)[at] = gate
        return 0

    def impose_word(self, start: Index, end: Index) -> cython.int:
        for at in range(start, end + 1):
            self.impose(at, CLOSED if start < at < end else WALL)
        return self.fix(start, end, USER_LABEL)

    def has_imposed_wall(self, start: Index, end: Index) -> cython.bint:
        """Whether a user requires a boundary inside the span."""
        at: Index = start + 1 if self.imposed.size else end
        while at < end and imposed_at(self, at) != WALL:
            at += 1
        return at < end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _allocate(window: Window, clusters: Index) -> cython.int:
    room = clusters + BLOCK + 2
    window.symbols = 1 + cython.cast(
        cython.pointer[Symbol], reserve(cython.address(window.symbol_store), room, 2)
    )
    window.offsets = cython.cast(
        cython.pointer[Index],
        reserve(cython.address(window.offset_store), room, cython.sizeof(Index)),
    )
    window.gates = cython.cast(
        cython.pointer[uint8_t], reserve(cython.address(window.gate_store), room, 1)
    )
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _read_clusters(
    window: Window, start: Index, constraints: cython.pointer[cython.const[uint8_t]]
) -> cython.int:
    """Fill in the symbols, features, shapes and offsets, and list the whitespace in `fixed`."""
    window.fixed.size = window.imposed.size = 0
    symbols, features, shapes = window.symbols, window.features, window.shapes
    offsets, length = window.offsets, window.text.length
    size: Index = 0
    state: Index = 0  # Of the automaton that finds clusters.
    line_start: Index = 0
    offset = start
    while offset < length:
        if state == 0 and (size == 0 or shapes[size - 1] != SPACE):
            count = _read_simple(window, size, offset, min(length - offset, LONG_WINDOW - size))
            size, offset = size + count, offset + count
            if offset == length:
                break
        code = code_at(cython.address(window.text), offset)
        symbol = symbol_of(window.tables, code)
        character = window.tables.characters + symbol
        step = window.tables.clusters[state * JOININGS + character.joining]
        state = step.state
        gate = constraints[offset] if constraints else FREE
        if step.joins and size and not gate & WALL:
            _join(window, size - 1, character.shape, step.makes_emoji)
        elif size and gate != CLOSED and _ends_window(window, size, size - line_start, offset):
            break
        else:
            symbols[size], offsets[size] = symbol, offset
            features[size], shapes[size] = character.feature, character.shape
            if character.shape == SPACE:
                push_match(cython.address(window.fixed), size, size + 1, SPACE_LABEL, 0)
            size += 1
        if code == ord("\n") and size < SHORT_WINDOW:
            line_start = size
        offset += 1
    window.size, offsets[size] = size, offset
    (symbols - 1)[0] = (features - 1)[0] = (shapes - 1)[0] = SPACE
    memset(symbols + size, SPACE, 2 * BLOCK)  # SPACE is 0.
    memset(features + size, SPACE, 2 * BLOCK)
    memset(shapes + size, SPACE, 2 * BLOCK)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _read_simple(window: Window, first: Index, offset: Index, most: Index) -> Index:
    """Read characters as long as each is a cluster and no whitespace, and return how many."""
    symbols, offsets = window.symbols + first, window.offsets + first
    features, shapes = window.features + first, window.shapes + first
    text, characters = window.text, window.tables.characters
    count: Index = 0
    while count < most:
        symbol = symbol_of(window.tables, code_at(cython.address(text), offset + count))
        character = characters + symbol
        if character.joining or character.shape == SPACE:
            break
        symbols[count], features[count], shapes[count] = symbol, character.feature, character.shape
        offsets[count] = offset + count
        count += 1
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _join(window: Window, at: Index, shape: Index, makes_emoji: cython.bint) -> cython.void:
    """A cluster is known by its first character, unless a later one makes it something else."""
    if makes_emoji:
        window.symbols[at] = window.features[at] = window.shapes[at] = EMOJI
    elif (shape == SPACE) != (window.shapes[at] == SPACE):  # With a mark on it, a space is text.
        window.symbols[at] = window.features[at] = window.shapes[at] = OTHER


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _ends_window(window: Window, size: Index, in_line: Index, offset: Index) -> cython.bint:
    last: uint32_t = code_at(cython.address(window.text), offset - 1)
    after_space: cython.bint = window.shapes[size - 1] == SPACE
    may_stop: cython.bint = after_space and window.stops_at_latin
    if may_stop and code_at(cython.address(window.text), offset) <= ord("~"):
        stretch = cython.declare(Stretch)
        read_stretch(cython.address(window.text), offset, cython.address(stretch))
        if stretch.size > 0:
            return True
    if in_line < LONG_WINDOW:
        return size >= SHORT_WINDOW and last == ord("\n")
    return after_space or last == ord("。") or in_line >= LONGEST_WINDOW


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _raise_stops(window: Window) -> cython.void:
    """Read ． as · between a Chinese character and another, or a letter: 约翰．F．肯尼迪.

    Elsewhere it folds to a full stop, as in ３．５.
    """
    shapes, dot = window.shapes, symbol_of(window.tables, ord("·"))
    for i in range(window.size):
        if code_at(cython.address(window.text), window.offsets[i]) == ord("．"):
            sides: Index = 1 << shapes[i - 1] | 1 << shapes[i + 1]
            if sides != 1 << LETTER and not sides & ~(1 << HAN | 1 << NUMERAL | 1 << LETTER):
                window.symbols[i], window.features[i] = dot, window.tables.characters[dot].feature


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _set_gates(window: Window) -> cython.int:
    """Close the gates inside runs of digits or letters, and wall whitespace off."""
    shapes, gates, size = window.shapes, window.gates, window.size
    symbols, stop = window.symbols, symbol_of(window.tables, ord("．"))
    met: uint8_t = 0
    for i in range(in_blocks(size)):  # All in bytes and without a branch, so that it is vectorized.
        shape, before = cython.cast(uint8_t, shapes[i]), cython.cast(uint8_t, shapes[i - 1])
        gates[i] = is_running(shape) & (shape == before)  # CLOSED is 1, and FREE 0.
        met |= is_running(shape) | (symbols[i] == stop) << 1
    window.has_runs = met & 1
    if met & 2:
        _raise_stops(window)
    gates[0] = gates[size] = WALL
    spaces = cython.cast(cython.pointer[Match], window.fixed.data)
    count: Index = 0
    for i in range(window.fixed.size):
        if shapes[spaces[i].start] == SPACE:  # Else a mark has made it text.
            gates[spaces[i].start] = gates[spaces[i].end] = WALL
            spaces[count] = spaces[i]
            count += 1
    window.fixed.size = count
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _constrain(window: Window, constraints: cython.pointer[cython.const[uint8_t]]) -> cython.int:
    for at in range(window.size):
        gate, end = constraints[window.offsets[at]], at + 1
        if gate == WALL:
            window.impose(at, WALL)
        elif gate == OPENS_WORD:
            while constraints[window.offsets[end]] == CLOSED:
                end += 1
            window.impose_word(at, end)
    return 0
