# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Where an unmarked entry may not stand, given the model's own path.

An unmarked entry says "this is a word", not "cut here". So it may join the model's words, and it
may cut one that the model only guessed, but it takes no piece of a listed word or of an amount.
The one exception is a long entry that the model does not know well, and that runs across the end
of a listed word which is no entry itself: 拉法耶特 in 拉法耶|特大.
"""

import cython
from cython.cimports.fstseg.decode.path import Path, Word
from cython.cimports.fstseg.decode.structs import CLOSED
from cython.cimports.fstseg.decode.transducer import ends_line
from cython.cimports.fstseg.model.layout import (
    LONGEST_MATCH,
    NEVER,
    ORGANIZATION_KIND,
    SPACE_LABEL,
    Index,
    lowest_bit,
)
from cython.cimports.fstseg.model.lookup import (
    bank_count,
    is_common,
    kind_of,
    machine_for,
    may_pass_run,
    may_start,
    start_walk,
    walk_on,
)
from cython.cimports.fstseg.model.parser import Marks, parse
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.fstseg.user.obstacles import (
    AMOUNT,
    CLOSED_GATE,
    IMPOSED_WALL,
    LISTED_WORD,
    NO_OBSTACLE,
    Occurrence,
    cuts_listed,
    lexicon_label,
)
from cython.cimports.fstseg.user.trie import UNMARKED, Trie, last_branch
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t

SHORTEST_ACROSS = cython.declare(Index, 3)  # Shorter entries meet the model's words by chance.
LONGEST_AMOUNT = cython.declare(Index, 4)  # How many words before an entry an amount may begin.
ALL_MACHINES = cython.declare(uint32_t, 0xFFFF_FFFF)


def obstacle_to(path: Path, trie: Trie, entry: Occurrence, left: Index, right: Index) -> uint8_t:
    """What keeps the entry out, if anything. `left` and `right` are the words at its ends."""
    first, last = path.words[left], path.words[right]
    if path.window.has_imposed_wall(entry.start, entry.end):
        return IMPOSED_WALL
    if path.window.gates[entry.start] == CLOSED or path.window.gates[entry.end] == CLOSED:
        return CLOSED_GATE
    if left == right and first.start == entry.start and first.end == entry.end:
        return NO_OBSTACLE
    if cuts_listed(path, first, entry.start) or cuts_listed(path, last, entry.end):
        if entry.end - entry.start < SHORTEST_ACROSS:
            return LISTED_WORD
        if left == right:
            return NO_OBSTACLE if _is_number_of(path, entry, first) else LISTED_WORD
        if _cuts_entry(path, trie, first, entry.start) or _cuts_entry(path, trie, last, entry.end):
            return LISTED_WORD
        if is_common(path.window.tables, lexicon_label(path, entry)):
            return LISTED_WORD
    return AMOUNT if _breaks_amount(path, entry, left, right) else NO_OBSTACLE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cuts_entry(path: Path, trie: Trie, word: Word, at: Index) -> cython.bint:
    """Whether a place is inside a listed word that the user has too."""
    if not cuts_listed(path, word, at):
        return False
    text, offsets = cython.address(path.window.text), path.window.offsets
    return last_branch(trie, text, offsets[word.start], offsets[word.end]).role >= UNMARKED


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_number_of(path: Path, entry: Occurrence, word: Word) -> cython.bint:
    """Whether the entry is all the number of an estimate, as 2000 is of 2000多.

    Then it is of the word's own class and ends at one of its parts, and no value can change.
    """
    symbols, size = path.window.symbols + word.start, entry.end - entry.start
    kind = kind_of(path.window.tables, word.label)
    marks = cython.declare(Marks)
    if entry.start != word.start or kind <= ORGANIZATION_KIND:
        return False
    machine = machine_for(path.window.tables, symbols, size, kind)
    if machine < 0 or not parse(
        path.window.tables, machine, symbols, word.end - word.start, cython.address(marks)
    ):
        return False
    return marks.before[size] != 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _breaks_amount(path: Path, entry: Occurrence, left: Index, right: Index) -> cython.bint:
    """Whether the entry takes part of an amount on the path, as 年来 does of 5 年.

    It may cover a whole amount, as a brand does.
    """
    first: Index = max(left - LONGEST_AMOUNT, 0)
    if not _may_break_amount(path, entry, first, left, right):
        return False
    while first <= right:
        last = _amount_from(path.window.tables, path, first, ALL_MACHINES)
        if last >= left:
            start, end = path.words[first].start, path.words[last].end
            within: cython.bint = start <= entry.start and entry.end <= end
            covers: cython.bint = entry.start <= start and end <= entry.end
            joins: cython.bint = (
                path.words[left].start == entry.start and path.words[right].end == entry.end
            )
            if not (within and joins) and not covers:
                return True
        first = max(first, last) + 1
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _may_break_amount(
    path: Path, entry: Occurrence, first: Index, left: Index, right: Index
) -> cython.bint:
    """A quick test, with only the machines that have every symbol up to an edge, and one more."""
    symbols, readers = path.window.symbols, path.window.tables.amounts_with
    past_start, past_end = readers[symbols[entry.start]], readers[symbols[entry.end]]
    before_start, before_end = readers[(symbols - 1)[entry.start]], readers[symbols[entry.end - 1]]
    if not (before_start & past_start | before_end & past_end):
        return False
    machines: uint32_t = past_end
    at: Index = entry.end
    for i in range(right, first - 1, -1):
        while at > path.words[i].start:
            machines |= past_start if at == entry.start else 0
            at -= 1
            machines &= readers[symbols[at]]
        if machines and _amount_from(path.window.tables, path, i, machines) >= left:
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _amount_from(tables: Tables, path: Path, first: Index, machines: uint32_t) -> Index:
    """The last word of the longest amount that begins with a word of the path, or -1.

    It stays within its line. `machines` has a bit for each that is to be tried, modulo 32.
    """
    symbols, words = path.window.symbols, path.words
    opening = symbols + words[first].start
    tried: uint64_t = cython.cast(uint64_t, machines) << 32 | machines
    last: Index = -1
    for bank in range(bank_count(tables)):
        pending: uint64_t = tables.amounts[bank] & tried
        if pending:
            pending &= may_start(tables, bank, opening)
        if pending:
            pending &= may_pass_run(tables, bank, opening)
        while pending:
            machine = 64 * bank + lowest_bit(pending)
            pending &= pending - 1
            walk = start_walk(tables, machine)
            for i in range(first, min(path.size, first + LONGEST_MATCH)):
                size = words[i].end - words[i].start
                if not walk_on(cython.address(walk), symbols + words[i].start, size):
                    break
                if words[i].label == SPACE_LABEL and ends_line(path.window, words[i].start):
                    break
                if walk.final != NEVER:
                    last = max(last, i)
    return last
