# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""What a search index needs beside the best path, so that a query which stands in a text finds it.

A query is cut without the text's context, and so often along a close rival of the best path. The
index gets the words of those rivals, the established terms, and what lies inside its own words.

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
    own_label,
)
from cython.cimports.fstseg.decode.path import Path, Word
from cython.cimports.fstseg.decode.structs import Vector, push, reserve
from cython.cimports.fstseg.decode.viterbi import choose
from cython.cimports.fstseg.decode.window import Window, has_letter, shape_at
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import (
    DIGIT,
    FIRST_CLASS,
    FIRST_WORD,
    GUESS,
    HAN,
    LETTER,
    OPEN_LABEL,
    ORGANIZATION_KIND,
    PERSON_KIND,
    PUNCTUATION,
    SURE,
    USER_LABEL,
    Index,
    lowest_bit,
)
from cython.cimports.fstseg.model.lookup import machine_for
from cython.cimports.fstseg.model.parser import Marks, parse
from cython.cimports.fstseg.standard.word_table import WordTable, lengths_from
from cython.cimports.fstseg.terms.pieces import is_in_run, length_bit, want_pieces
from cython.cimports.fstseg.terms.rivals import Term
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memset

# How far the best path through a rival may fall behind the best of all, in ticks: 256 to a nat.
SLACK = cython.declare(int64_t, 640)
# The surprisal past which a word inside a known one is taken for an accident of spelling.
RAREST_INSIDE = cython.declare(int64_t, 3456)
ANY_RARITY = cython.declare(int64_t, 1 << 15)
LONGEST_UNIT = cython.declare(Index, 3)
OVERLAP = cython.declare(Index, 2)  # Clusters by which a listed word may jut out of a guessed one.


def append_terms(
    worker: Worker, established: WordTable, first_token: Index, terms: cython.pointer[Vector]
) -> cython.int:
    """Add the terms of the worker's window or, without `established`, every listed word."""
    size, words = worker.window.size, worker.path.words
    room = reserve(cython.address(worker.scratch), 16 * (size + 1), 1)
    wanted = cython.cast(cython.pointer[uint64_t], room)
    memset(wanted, 0, 8 * (size + 1))
    if established is None:
        _want_listed(worker.chart, 0, size, wanted, ANY_RARITY)
    else:
        _want_rivals(worker.chart, cython.cast(cython.pointer[int64_t], wanted + size + 1), wanted)
        _want_of_words(worker.chart, worker.window, worker.path, wanted)
        _want_established(worker.chart, established, wanted)
    for i in range(worker.path.size):
        _append_wanted(worker.chart, words[i], wanted, first_token + i, terms)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _want_of_words(
    chart: Chart, window: Window, path: Path, wanted: cython.pointer[uint64_t]
) -> cython.int:
    for i in range(path.size):
        word = path.words[i]
        wanted[word.start] |= length_bit(word.end - word.start)
        if window.has_runs and i and _goes_with_last(window, word):
            _want(chart, path.words[i - 1].start, word.end, wanted)
        if word.end - word.start == 1:
            continue
        if word.end - word.start > 2:
            word.label = _label_at(chart, word.start, word.end)  # A rule may have made it.
            _want_listed(chart, word.start, word.end, wanted, RAREST_INSIDE)
            _want_parts(chart, word, wanted)
        if _is_guessed(window, word.label):
            _want_overlapping(chart, word, wanted)
        if word.label == USER_LABEL or _is_code(window, word):
            want_pieces(window, word.start, word.end, wanted)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _want(chart: Chart, start: Index, end: Index, wanted: cython.pointer[uint64_t]) -> cython.void:
    """Unless the user has split the span, or removed its word."""
    number = chart.places[start].first_entered
    while number >= 0 and entered_at(chart, number).word.end != end:
        number = entered_at(chart, number).sibling
    is_removed: cython.bint = number >= 0 and not is_possible(entered_at(chart, number).word.cost)
    if not (is_removed or chart.window.has_imposed_wall(start, end)):
        wanted[start] |= length_bit(end - start)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_guessed(window: Window, label: Index) -> cython.bint:
    if FIRST_CLASS <= label < FIRST_WORD:
        return window.tables.machines[label - FIRST_CLASS].strength == GUESS
    return label == OPEN_LABEL


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_code(window: Window, word: Word) -> cython.bint:
    """Whether it has a letter, or is a handle such as @王小明."""
    if FIRST_CLASS <= word.label < FIRST_WORD and shape_at(window, word.start) == PUNCTUATION:
        return shape_at(window, word.start + 1) != DIGIT
    return window.has_runs and has_letter(window, word.start, word.end)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _goes_with_last(window: Window, word: Word) -> cython.bint:
    """Whether a word may be the unit of the number before it, or the number of the letters."""
    last, first = shape_at(window, word.start - 1), shape_at(window, word.start)
    if last == DIGIT:
        return first == LETTER or (first == HAN and word.end - word.start <= LONGEST_UNIT)
    return last == LETTER and first == DIGIT


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _want_established(
    chart: Chart, established: WordTable, wanted: cython.pointer[uint64_t]
) -> cython.void:
    """Those that begin where some wanted word does."""
    for at in range(chart.window.size):
        lengths = lengths_from(established, chart.window, at) if wanted[at] else 0
        while lengths:
            end = at + lowest_bit(lengths)
            if not is_in_run(chart.window, end):
                _want(chart, at, end, wanted)
            lengths &= lengths - 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _want_overlapping(chart: Chart, word: Word, wanted: cython.pointer[uint64_t]) -> cython.void:
    """The listed words inside a guessed one, or across an end of it."""
    limit = min(word.end + OVERLAP, chart.window.size)
    for at in range(max(word.start - OVERLAP, 0), word.end):
        gap = max(word.start - at, 0)  # A word of this length would only reach the guessed one.
        wanted[at] |= _listed_from(chart, at, limit, ANY_RARITY) >> gap << gap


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
    for at in range(chart.window.size + 1):
        slacks[at] = no_path()
    slacks[0] = 0
    for at in range(chart.window.size):
        if slacks[at] > SLACK or not is_possible(places[at].to_end):
            continue
        count = choose(chart, at, places[at].to_end + SLACK - slacks[at])
        choices = choices_of(chart)
        for k in range(count):
            end = choices[k].end
            slack = slacks[at] + choices[k].cost + places[end].to_end - places[at].to_end
            slacks[end] = min(slacks[end], slack)
            wanted[at] |= length_bit(end - at)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _listed_from(chart: Chart, start: Index, limit: Index, rarest: int64_t) -> uint64_t:
    """A bit for each listed word from a place, of two clusters or more, that ends by `limit`."""
    entries, lengths = chart.window.tables.entries, cython.declare(uint64_t, 0)
    if start + 2 > limit or is_in_run(chart.window, start):
        return 0
    word, number = chart.get(start, start + 2), chart.places[start].first_entered
    word.label = own_label(chart, start, word.end, word.label)
    while True:  # The pair, and then each entered word.
        if (
            start + 1 < word.end <= limit
            and _is_listed(chart.window, word)
            and entries[word.label].surprisal <= rarest
            and not is_in_run(chart.window, word.end)
        ):
            lengths |= length_bit(word.end - start)
        if number < 0:
            return lengths
        word, number = entered_at(chart, number).word, entered_at(chart, number).sibling


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _want_listed(
    chart: Chart, start: Index, end: Index, wanted: cython.pointer[uint64_t], rarest: int64_t
) -> cython.void:
    for at in range(start, end - 1):
        wanted[at] |= _listed_from(chart, at, end, rarest)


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
            if at - start > 1:
                _want(chart, start, at, wanted)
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
    wanted[word.start] &= ~length_bit(word.end - word.start)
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
                if wanted[at] & length_bit(length) and (at + length > word.end) == outside:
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
    return own_label(chart, start, end, chart.get(start, end).label)
