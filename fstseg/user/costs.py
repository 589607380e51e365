# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Write the user's unmarked entries and removals into a chart, given the model's own path.

An unmarked entry says "this is a word", not "cut here". So it may join the model's words, and it
may cut one that the model only guessed, but it takes no piece of a listed word or of an amount.
The one exception is a long entry that the model does not know well, and that runs across the end
of a listed word: 拉法耶特 in 拉法耶|特大.

Where it may stand, it costs what the best path inside it costs, less a bonus. So it beats every
way of cutting it up, shorter user words included, and loses only if its edges cost more than the
bonus. A word that the model lists has been weighed already, and gets less.
"""

import cython
from cython.cimports.fstseg.decode.chart import Chart, Choice, is_possible, no_path
from cython.cimports.fstseg.decode.path import Path, Word
from cython.cimports.fstseg.decode.structs import CLOSED, WALL, reserve
from cython.cimports.fstseg.decode.window import imposed_at
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import (
    FIRST_CLASS,
    FIRST_WORD,
    GUESS,
    LONGEST_MATCH,
    NEVER,
    OPEN_LABEL,
    ORGANIZATION_KIND,
    USER_LABEL,
    Index,
    lowest_bit,
)
from cython.cimports.fstseg.model.lookup import (
    bank_count,
    is_common,
    kind_of,
    listed_label,
    machine_for,
    machine_kind,
    may_start,
    start_walk,
    walk_on,
)
from cython.cimports.fstseg.model.parser import Marks, parse
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.fstseg.user.costs import (
    AMOUNT,
    CLOSED_GATE,
    IMPOSED_WALL,
    LISTED_WORD,
    NO_OBSTACLE,
    Occurrence,
)
from cython.cimports.fstseg.user.trie import REMOVED, SPLIT, UNMARKED
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint32_t, uint64_t

# Bonuses in ticks, 256 to a nat, for an entry of two characters. They were chosen on dev text.
NEW = cython.declare(int64_t, 3328)  # If it joins the model's words, or the model does not list it.
LISTED = cython.declare(int64_t, 256)  # If the model lists it, and it would cut a guessed word.
COMMON = cython.declare(int64_t, 512)  # On the model's own cost, if it is a common word.
LONGER = cython.declare(int64_t, 768)  # For each further character.
PER_LEVEL = cython.declare(int64_t, 16)  # For each doubling of the count.
ALONE = cython.declare(int64_t, 256)  # The whole bonus of one character.
ACROSS = cython.declare(int64_t, 768)  # If it would take an end of a listed word.

SHORTEST_ACROSS = cython.declare(Index, 3)  # Shorter entries meet the model's words by chance.
LONGEST_AMOUNT = cython.declare(Index, 4)  # How many words before an entry an amount may begin.


def weigh_occurrences(worker: Worker) -> cython.bint:
    """Change the cells of the worker's occurrences, and say whether any has changed."""
    found = cython.cast(cython.pointer[Occurrence], worker.user_matches.data)
    last: Index = worker.user_matches.size
    if _remove(worker.chart, found, last):
        worker.search.find_path(worker.path, True)
    holders = _holders(worker)
    changed: cython.bint = False
    while last:  # From the right, so that every word inside an entry is weighed before it.
        first: Index = last - 1
        while first and found[first - 1].start == found[first].start:
            first -= 1
        changed |= _weigh_from(worker, holders, found + first, last - first)
        last = first
    return changed


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _remove(chart: Chart, found: cython.pointer[Occurrence], count: Index) -> cython.bint:
    """Empty the cell of each removed word that can be cut somewhere, and say if there was one."""
    removed: cython.bint = False
    for i in range(count):
        if found[i].role == REMOVED:
            start, end, at = found[i].start, found[i].end, found[i].start + 1
            while at < end and chart.window.gates[at] == CLOSED:
                at += 1
            if at < end:
                chart.put(start, Choice(no_path(), end, OPEN_LABEL))
                removed = True
    return removed


@cython.cfunc
@cython.nogil
@cython.exceptval(check=True)
def _holders(worker: Worker) -> cython.pointer[int32_t]:
    """For each cluster, the number of the word of the path that holds it."""
    room = worker.window.size * cython.sizeof(int32_t)
    holders = cython.cast(cython.pointer[int32_t], reserve(cython.address(worker.scratch), room, 1))
    for i in range(worker.path.size):
        for at in range(worker.path.words[i].start, worker.path.words[i].end):
            holders[at] = i
    return holders


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _weigh_from(
    worker: Worker,
    holders: cython.pointer[int32_t],
    found: cython.pointer[Occurrence],
    count: Index,
) -> cython.bint:
    """Write the cells of occurrences that start together, shortest first."""
    start, words = found[0].start, worker.path.words
    inside = cython.declare(int64_t[257])  # By length, up to LONGEST_WORD: the cheapest way there.
    inside[0] = 0
    reached: Index = 0
    changed: cython.bint = False
    for i in range(count):
        end, length = found[i].end, found[i].end - start
        if found[i].role == SPLIT:
            changed |= _weigh_pieces(worker, holders, start, end)
            reached = 0
        if found[i].role != UNMARKED:
            continue
        own = listed_label(worker.window.tables, worker.window.symbols + start, length)
        left, right = holders[start], holders[end - 1]
        found[i].obstacle = _obstacle(worker.path, found[i], left, right, own)
        if found[i].obstacle:
            continue
        changed = True
        joins: cython.bint = words[left].start == start and words[right].end == end
        own_word = worker.chart.get(start, end)
        cost = own_word.cost
        if joins and left == right and (own_word.label >= FIRST_WORD or length == 1):
            pass  # The model agrees, and the word only changes hands.
        elif length == 2 and is_common(worker.window.tables, own) and is_possible(cost):
            cost -= COMMON + PER_LEVEL * found[i].level
        else:
            while reached < length:
                reached += 1
                inside[reached] = _cheapest_to(worker.chart, inside, start, reached)
            bonus: int64_t = NEW if joins or own == OPEN_LABEL else LISTED
            if _cuts_listed(worker.path, words[left], start) or _cuts_listed(
                worker.path, words[right], end
            ):
                bonus = NEW if left == right else ACROSS
            bonus = bonus + LONGER * (length - 2) if length > 1 else ALONE
            cost = inside[length] - bonus - PER_LEVEL * found[i].level
        if is_possible(cost):
            worker.chart.put(start, Choice(cost, end, USER_LABEL))
            reached = min(reached, length - 1)
    return changed


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _weigh_pieces(
    worker: Worker, holders: cython.pointer[int32_t], start: Index, end: Index
) -> cython.bint:
    """Where a split holds, each piece of several characters counts as a user word."""
    piece: Occurrence = Occurrence(start, start, 0, UNMARKED, 0, NO_OBSTACLE)
    changed: cython.bint = False
    for at in range(start + 1, end + 1):
        if imposed_at(worker.window, at) == WALL or (at == end and piece.start > start):
            piece.end = at
            if at - piece.start > 1:
                changed |= _weigh_from(worker, holders, cython.address(piece), 1)
            piece.start = at
    return changed


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _obstacle(path: Path, entry: Occurrence, left: Index, right: Index, own: uint32_t) -> uint8_t:
    """`left` and `right` are the words of the path at its ends."""
    first, last = path.words[left], path.words[right]
    if path.window.has_imposed_wall(entry.start, entry.end):
        return IMPOSED_WALL
    if path.window.gates[entry.start] == CLOSED or path.window.gates[entry.end] == CLOSED:
        return CLOSED_GATE
    if left == right and first.start == entry.start and first.end == entry.end:
        return NO_OBSTACLE
    if _cuts_listed(path, first, entry.start) or _cuts_listed(path, last, entry.end):
        if entry.end - entry.start < SHORTEST_ACROSS:
            return LISTED_WORD
        if left == right:
            return NO_OBSTACLE if _is_number_of(path, entry, first) else LISTED_WORD
        if is_common(path.window.tables, own):
            return LISTED_WORD
    return AMOUNT if _breaks_amount(path, entry, left, right) else NO_OBSTACLE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cuts_listed(path: Path, word: Word, at: Index) -> cython.bint:
    """Whether a place is inside a word that the lexicon or a sure class has."""
    if at == word.start or at == word.end or word.label < FIRST_CLASS:
        return False
    machines = path.window.tables.machines
    return word.label >= FIRST_WORD or machines[word.label - FIRST_CLASS].strength != GUESS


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
    while first <= right:
        last = _amount_from(path.window.tables, path, first)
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
@cython.nogil
@cython.exceptval(check=False)
def _amount_from(tables: Tables, path: Path, first: Index) -> Index:
    """The last word of the longest factoid that begins with a word of the path, or -1."""
    symbols, words = path.window.symbols, path.words
    last: Index = -1
    for bank in range(bank_count(tables)):
        pending: uint64_t = may_start(tables, bank, symbols + words[first].start)
        while pending:
            machine = 64 * bank + lowest_bit(pending)
            pending &= pending - 1
            if machine >= tables.machine_count or not tables.machines[machine].entity:
                continue
            if machine_kind(tables, machine) <= ORGANIZATION_KIND:
                continue
            walk = start_walk(tables, machine)
            for i in range(first, min(path.size, first + LONGEST_MATCH)):
                size = words[i].end - words[i].start
                if not walk_on(cython.address(walk), symbols + words[i].start, size):
                    break
                if walk.final != NEVER:
                    last = max(last, i)
    return last


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cheapest_to(
    chart: Chart, inside: cython.pointer[int64_t], start: Index, length: Index
) -> int64_t:
    """One step of Viterbi from `start`."""
    end = start + length
    best: int64_t = no_path()
    if chart.window.gates[end] == CLOSED:
        return best
    for before in range(length):
        if is_possible(inside[before]):
            best = min(best, inside[before] + chart.get(start + before, end).cost)
    return best if is_possible(best) else no_path()
