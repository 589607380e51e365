# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Run a class's transducer over a match: test its conditions, and write its normal form.

    machine --transducer--> Node --first--> Moves for wildcards, conditions and no input
                                 --named--> Moves for symbols, in order

The search is depth first. In an unambiguous transducer only one path reaches a state at a place,
so nothing is tried twice.
"""

import cython
from cython.cimports.fstseg.decode.structs import Text, code_at
from cython.cimports.fstseg.decode.transducer import LONGEST_FORM, Form
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import (
    AHEAD,
    CAPITAL,
    COPY,
    HAN,
    LONGEST_MATCH,
    NEVER,
    NO_INPUT,
    NOT_AHEAD,
    NOT_BEHIND,
    NUMERAL,
    SPACE,
    Character,
    Index,
    Move,
    Node,
    Symbol,
)
from cython.cimports.libc.stdint import uint8_t, uint32_t
from cython.cimports.libc.string import memcmp, memcpy

MOST_STEPS = cython.declare(Index, 1 << 14)  # For one match. Ours need a few dozen.
DEEPEST = cython.declare(Index, 1 << 10)  # Moves on one path.
NO_PATH = cython.declare(Index, 1 << 30)

Run = cython.struct(
    nodes=cython.pointer[cython.const[Node]],
    moves=cython.pointer[cython.const[Move]],
    characters=cython.pointer[cython.const[Character]],
    text=cython.pointer[Text],
    symbols=cython.pointer[Symbol],
    offsets=cython.pointer[Index],
    word_edges=cython.pointer[cython.const[uint8_t]],
    size=Index,  # Of the window.
    end=Index,  # Of the match.
    steps_left=Index,
    codes=uint32_t[LONGEST_FORM],  # The output of the path that is being tried.
    best=cython.pointer[Form],
    best_cost=Index,
)


def transduce(
    window: Window,
    machine: Index,
    start: Index,
    end: Index,
    word_edges: cython.pointer[cython.const[uint8_t]],
    form: cython.pointer[Form],
) -> cython.bint:
    """Say whether a machine's match meets its class's conditions, and put its output in `form`.

    `form` may be NULL. It is empty if two cheapest paths disagree, or if a limit is passed.

    What a condition looks for must stop at a word's edge. In the search, `word_edges` is NULL: it
    may stop anywhere, but since a window may end after whitespace, it sees none behind and nothing
    past any ahead.
    """
    first: uint32_t = window.tables.machines[machine].transducer
    if form != cython.NULL:
        form.size = 0
    if first == 0:
        return True
    run = cython.declare(Run)
    run.nodes, run.moves = window.tables.nodes, window.tables.moves
    run.characters, run.text = window.tables.characters, cython.address(window.text)
    run.symbols, run.offsets, run.word_edges = window.symbols, window.offsets, word_edges
    run.size, run.end, run.steps_left = window.size, end, MOST_STEPS
    run.best, run.best_cost = form, NO_PATH
    _descend(cython.address(run), start, first, 0, 0, 0)
    if run.steps_left < 0 and form != cython.NULL:
        form.size = 0
    return run.best_cost < NO_PATH or run.steps_left < 0


def ends_line(window: Window, at: Index) -> cython.bint:
    """Whether a cluster holds a line end, as `str.splitlines` knows them."""
    return _has_line_end(cython.address(window.text), window.offsets + at)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _descend(
    run: cython.pointer[Run], at: Index, state: uint32_t, cost: Index, written: Index, depth: Index
) -> cython.void:
    """Try every path from a state. The last move for a symbol is followed without recursion."""
    while True:
        run.steps_left = -1 if depth > DEEPEST or written > LONGEST_FORM else run.steps_left - 1
        if run.steps_left < 0:
            return
        node, depth = run.nodes + state, depth + 1
        if at == run.end and node.final != NEVER:
            _keep(run, cost + node.final, written)
        for i in range(node.first, node.named):
            move = run.moves + i
            if run.steps_left < 0:
                return
            to = _place_after(run, move, at)
            if to >= 0:
                now_written = _emit(run, move, at, to, written)
                _descend(run, to, move.target, cost + move.cost, now_written, depth)
        if at == run.end:
            return
        move, stop = run.moves + _find(run, node, run.symbols[at]), run.moves + node[1].first
        if move == stop or move.symbol != run.symbols[at]:
            return
        while move + 1 < stop and move[1].symbol == move.symbol:
            now_written = _emit(run, move, at, at + 1, written)
            _descend(run, at + 1, move.target, cost + move.cost, now_written, depth)
            move += 1
        written = _emit(run, move, at, at + 1, written)
        at, state, cost = at + 1, move.target, cost + move.cost


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _place_after(
    run: cython.pointer[Run], move: cython.pointer[cython.const[Move]], at: Index
) -> Index:
    """Where a move that names no symbol leads, or -1 if it cannot be taken."""
    if move.symbol < AHEAD:
        return at + 1 if at < run.end and _fits(run, move.symbol, at) else -1
    if at < run.end and not run.nodes[move.target].reads_on:
        return -1  # This spares a number its last conditions after each digit.
    return at if move.symbol == NO_INPUT or _holds(run, move, at) else -1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _emit(
    run: cython.pointer[Run],
    move: cython.pointer[cython.const[Move]],
    at: Index,
    to: Index,
    written: Index,
) -> Index:
    """Write a move's output, if anyone wants it, and return how much is written then."""
    if run.best == cython.NULL or AHEAD <= move.symbol <= NOT_BEHIND:
        return written
    if move.output == COPY:
        for offset in range(run.offsets[at], run.offsets[to]):
            written = _write(run, written, code_at(run.text, offset))
    elif move.output:
        written = _write(run, written, move.output)
    return written


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _write(run: cython.pointer[Run], written: Index, code: uint32_t) -> Index:
    if written < LONGEST_FORM:
        run.codes[written] = code
    return written + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _keep(run: cython.pointer[Run], cost: Index, written: Index) -> cython.void:
    best = run.best
    if best == cython.NULL:  # Any path will do, so the search ends.
        run.steps_left = -1
    elif cost < run.best_cost:
        run.best_cost, best.size = cost, written
        memcpy(best.codes, run.codes, 4 * written)
    elif cost == run.best_cost and (
        best.size != written or memcmp(best.codes, run.codes, 4 * written)
    ):
        best.size = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _holds(
    run: cython.pointer[Run], move: cython.pointer[cython.const[Move]], at: Index
) -> cython.bint:
    direction: Index = 1 if move.symbol <= NOT_AHEAD else -1
    is_negative: cython.bint = move.symbol in (NOT_AHEAD, NOT_BEHIND)
    return _sees(run, at, move.output, direction, LONGEST_MATCH) != is_negative


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sees(
    run: cython.pointer[Run], at: Index, state: uint32_t, direction: Index, reach: Index
) -> cython.bint:
    """Whether the pattern from `state` matches onwards from the gap `at`, within its line."""
    node, cluster = run.nodes + state, min(at, at + direction)
    if node.final != NEVER and (run.word_edges == cython.NULL or run.word_edges[at]):
        return True
    run.steps_left -= 1
    if not (0 <= cluster < run.size and reach and run.steps_left >= 0):
        return False
    symbol = run.symbols[cluster]
    shape = run.characters[symbol].shape
    if not node.shapes >> shape & 1:
        return False
    if shape == SPACE:
        in_search: cython.bint = run.word_edges == cython.NULL
        if _has_line_end(run.text, run.offsets + cluster) or (in_search and direction < 0):
            return False
        reach = 1 if in_search else reach
    for i in range(node.first, node.named):
        if _fits(run, run.moves[i].symbol, cluster) and _sees(
            run, at + direction, run.moves[i].target, direction, reach - 1
        ):
            return True
    i = _find(run, node, symbol)
    if i == node[1].first or run.moves[i].symbol != symbol:
        return False
    return _sees(run, at + direction, run.moves[i].target, direction, reach - 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find(
    run: cython.pointer[Run], node: cython.pointer[cython.const[Node]], symbol: Symbol
) -> uint32_t:
    """The node's first move for this symbol or a later one, by bisection."""
    low: uint32_t = node.named
    count: uint32_t = node[1].first - low
    while count > 1:  # Branch-free, since each comparison is a coin toss.
        half: uint32_t = count >> 1
        low += half * (run.moves[low + half - 1].symbol < symbol)
        count -= half
    return low + (count > 0 and run.moves[low].symbol < symbol)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fits(run: cython.pointer[Run], wildcard: Symbol, at: Index) -> cython.bint:
    if wildcard == CAPITAL:
        code: cython.Py_UCS4 = code_at(run.text, run.offsets[at])
        return "A" <= code <= "Z" or "Ａ" <= code <= "Ｚ"
    shape = run.characters[run.symbols[at]].shape
    return wildcard == (HAN if shape == NUMERAL else shape)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _has_line_end(text: cython.pointer[Text], cluster: cython.pointer[Index]) -> cython.bint:
    for offset in range(cluster[0], cluster[1]):
        code = code_at(text, offset)
        if 0x0A <= code <= 0x1E or code in (0x85, 0x2028, 0x2029):
            return True
    return False
