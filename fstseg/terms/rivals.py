# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""What a search index needs beside the best path: words inside its words, and its close rivals.

Each source sets bits in `wanted`: bit n at a cluster is for the span of n + 1 clusters from there.
So a span that several sources name comes out once. The order is jieba's: the words inside a token,
shortest first, and then the token; rivals that run on past its end follow it.
"""

import cython
from cython.cimports.fstseg.decode.chart import (
    Chart,
    Choice,
    choices_of,
    entered_at,
    is_possible,
    no_path,
)
from cython.cimports.fstseg.decode.path import Path, Word
from cython.cimports.fstseg.decode.structs import CLOSED, Vector, push, reserve
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import (
    BAND,
    DIGIT,
    FIRST_CLASS,
    FIRST_WORD,
    LETTER,
    OPEN_LABEL,
    ORGANIZATION_KIND,
    PERSON_KIND,
    SURE,
    USER_LABEL,
    Index,
    lowest_bit,
)
from cython.cimports.fstseg.model.lookup import machine_for
from cython.cimports.fstseg.model.parser import Marks, parse
from cython.cimports.fstseg.terms.rivals import Term
from cython.cimports.libc.stdint import int64_t, uint64_t

# How far the best path through a rival may fall behind the best of all, in ticks: 256 to a nat.
LISTED_SLACK = cython.declare(int64_t, 256)
GUESSED_SLACK = cython.declare(int64_t, 64)
# The surprisal past which a word inside a token is taken for an accident of spelling.
RAREST_INSIDE = cython.declare(int64_t, 3456)
ANY_RARITY = cython.declare(int64_t, 1 << 15)


def append_terms(
    worker: Worker, first_token: Index, every_word: cython.bint, terms: cython.pointer[Vector]
) -> cython.int:
    """Add the terms of the worker's window. With `every_word`, they are all the listed words."""
    return _append_terms(
        worker.chart, worker.path, first_token, every_word, terms, cython.address(worker.scratch)
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _append_terms(
    chart: Chart,
    path: Path,
    first_token: Index,
    every_word: cython.bint,
    terms: cython.pointer[Vector],
    scratch: cython.pointer[Vector],
) -> cython.int:
    size, words = chart.window.size, path.words
    wanted = cython.cast(cython.pointer[uint64_t], reserve(scratch, 16 * (size + 1), 1))
    slacks = cython.cast(cython.pointer[int64_t], wanted + size + 1)
    for at in range(size + 1):
        wanted[at], slacks[at] = 0, no_path()
    if every_word:
        _want_listed(chart, Word(0, size, OPEN_LABEL), wanted, ANY_RARITY)
    else:
        _want_rivals(chart, slacks, wanted)
    for i in range(path.size):
        word = words[i]
        if word.end - word.start > 2 and not every_word:
            word.label = _label_at(chart, word.start, word.end)  # A rule may have made it.
            _want_listed(chart, word, wanted, RAREST_INSIDE)
            if word.label == USER_LABEL:
                _want_runs(chart.window, word, wanted)
            else:
                _want_parts(chart, word, wanted)
        _append_wanted(chart, word, wanted, first_token + i, terms)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bit(length: Index) -> uint64_t:
    """None for one cluster, which is no term, or for more than the mask can hold."""
    return cython.cast(uint64_t, (length > 1) & (length <= 64)) << ((length - 1) & 63)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_listed(window: Window, word: Choice) -> cython.bint:
    """Whether the lexicon, the user or a grammar's list of names has the word."""
    label = word.label
    if FIRST_CLASS <= label < FIRST_WORD and is_possible(word.cost):
        kind = window.tables.entries[label].kind
        sure: cython.bint = window.tables.machines[label - FIRST_CLASS].strength == SURE
        return sure and PERSON_KIND <= kind <= ORGANIZATION_KIND
    return is_possible(word.cost) & ((label >= FIRST_WORD) | (label == USER_LABEL))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _want_rivals(
    chart: Chart, slacks: cython.pointer[int64_t], wanted: cython.pointer[uint64_t]
) -> cython.int:
    """`slacks` has, for each place, by how much the best path through it misses the best."""
    places = chart.places
    widest, guessed = LISTED_SLACK, GUESSED_SLACK
    slacks[0] = 0
    for at in range(chart.window.size):
        if slacks[at] > widest or not is_possible(places[at].to_end):
            continue
        count = chart.choose(at, places[at].to_end + widest - slacks[at])
        choices = choices_of(chart)
        for k in range(count):
            end = choices[k].end
            slack = slacks[at] + choices[k].cost + places[end].to_end - places[at].to_end
            slacks[end] = min(slacks[end], slack)
            if slack <= guessed or _is_listed(chart.window, choices[k]):
                wanted[at] |= _bit(end - at)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_in_run(window: Window, at: Index) -> cython.bint:
    """Whether a place lies between two letters or two digits."""
    shape = window.tables.characters[window.symbols[at]].shape
    if shape != LETTER and shape != DIGIT:
        return False
    return shape == window.tables.characters[window.symbols[at - 1]].shape


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _may_cut(window: Window, word: Word, at: Index) -> cython.bint:
    """A marked user word has closed gates, but it too has words inside."""
    return window.gates[at] != CLOSED or (word.label == USER_LABEL and not _is_in_run(window, at))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _want_listed(
    chart: Chart, word: Word, wanted: cython.pointer[uint64_t], rarest: int64_t
) -> cython.void:
    entries = chart.window.tables.entries
    for at in range(word.start, word.end - 1):
        if not _may_cut(chart.window, word, at):
            continue
        end, number = at + 2, chart.places[at].first_entered
        while True:  # The pair, and then each entered word.
            inner = chart.get(at, end)
            is_inside: cython.bint = end <= word.end and _is_listed(chart.window, inner)
            if is_inside and entries[inner.label].surprisal <= rarest:
                wanted[at] |= _bit(end - at) * _may_cut(chart.window, word, end)
            if number < 0:
                break
            end, number = entered_at(chart, number).word.end, entered_at(chart, number).sibling


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _want_runs(window: Window, word: Word, wanted: cython.pointer[uint64_t]) -> cython.void:
    """Blue and Harbor, in Blue Harbor咖啡."""
    start: Index = word.start
    for at in range(word.start + 1, word.end + 1):
        if at == word.end or not _is_in_run(window, at):
            wanted[start] |= _bit(at - start)
            start = at


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _want_parts(chart: Chart, word: Word, wanted: cython.pointer[uint64_t]) -> cython.int:
    """The parts that a grammar marks: a given name, the number of a date, a stem."""
    symbols, size = chart.window.symbols + word.start, word.end - word.start
    machine: Index = -1
    if FIRST_CLASS <= word.label < FIRST_WORD:
        machine = word.label - FIRST_CLASS
    elif chart.window.tables.entries[word.label].kind == PERSON_KIND:
        machine = machine_for(chart.window.tables, symbols, size, PERSON_KIND)
    marks = cython.declare(Marks)
    if machine < 0 or not parse(chart.window.tables, machine, symbols, size, cython.address(marks)):
        return 0
    start: Index = word.start
    for at in range(word.start + 1, word.end + 1):
        if at == word.end or marks.before[at - word.start]:
            if at - start > BAND or is_possible(chart.get(start, at).cost):  # Else it was removed.
                wanted[start] |= _bit(at - start)
            start = at
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _append_wanted(
    chart: Chart,
    word: Word,
    wanted: cython.pointer[uint64_t],
    token: Index,
    terms: cython.pointer[Vector],
) -> cython.int:
    """Add the wanted spans that start in a token: those inside it, and then the rest."""
    wanted[word.start] &= ~_bit(word.end - word.start)
    lengths: uint64_t = 0
    for at in range(word.start, word.end):
        lengths |= wanted[at]
    if not lengths:
        return 0
    outside: Index
    for outside in range(2):
        pending: uint64_t = lengths
        while pending:
            length: Index = lowest_bit(pending) + 1
            pending &= pending - 1
            for at in range(word.start, word.end):
                if wanted[at] & _bit(length) and (at + length > word.end) == outside:
                    _append(chart, at, at + length, token + outside, terms)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _append(
    chart: Chart, start: Index, end: Index, before: Index, terms: cython.pointer[Vector]
) -> cython.int:
    label, offsets = _label_at(chart, start, end), chart.window.offsets
    term = cython.cast(cython.pointer[Term], push(terms, cython.sizeof(Term)))
    term[0] = Term(offsets[start], offsets[end], before, chart.window.tables.entries[label].kind)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _label_at(chart: Chart, start: Index, end: Index) -> Index:
    return chart.get(start, end).label
