# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Write the user's unmarked entries and removals into a chart, given the model's own path.

An unmarked entry says "this is a word", not "cut here". So it may join the model's words, and it
may cut one that the model only guessed, but it takes no piece of a listed word or of an amount.
The one exception is a long entry that the model does not know well, and that runs across the end
of a listed word which is no entry itself: 拉法耶特 in 拉法耶|特大.

Where it may stand, it costs what the best path inside it costs, less a bonus. So it beats every
way of cutting it up, shorter user words included, and loses only if its edges cost more than the
bonus. A word that the model lists has been weighed already, and gets less.
"""

import cython
from cython.cimports.fstseg.decode.chart import Chart, Choice, is_possible, no_path
from cython.cimports.fstseg.decode.path import Path, Word
from cython.cimports.fstseg.decode.structs import CLOSED, WALL, reserve
from cython.cimports.fstseg.decode.transducer import ends_line
from cython.cimports.fstseg.decode.viterbi import solve
from cython.cimports.fstseg.decode.window import imposed_at, is_divisible
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import (
    FIRST_CLASS,
    FIRST_WORD,
    GUESS,
    LONGEST_MATCH,
    NEVER,
    OPEN_LABEL,
    ORGANIZATION_KIND,
    SPACE_LABEL,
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
    may_pass_run,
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
from cython.cimports.fstseg.user.trie import REMOVED, SPLIT, UNMARKED, Trie, last_branch
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint32_t, uint64_t

# Bonuses in ticks, 256 to a nat, for an entry of two characters. They were chosen on dev text.
NEW = cython.declare(int64_t, 3328)  # If it joins the model's words, or the model does not list it.
LISTED = cython.declare(int64_t, 256)  # If the model lists it, and it would cut a guessed word.
COMMON = cython.declare(int64_t, 512)  # On the model's own cost, if it is a common word.
LONGER = cython.declare(int64_t, 768)  # For each further character.
PER_LEVEL = cython.declare(int64_t, 16)  # For each doubling of the count.
ALONE = cython.declare(int64_t, 256)  # The whole bonus of one character that the model lacks.
ACROSS = cython.declare(int64_t, 768)  # If it would take an end of a listed word.
SHORTEST_ACROSS = cython.declare(Index, 3)  # Shorter entries meet the model's words by chance.
LONGEST_AMOUNT = cython.declare(Index, 4)  # How many words before an entry an amount may begin.
ALL_MACHINES = cython.declare(uint32_t, 0xFFFF_FFFF)


def find_holders(worker: Worker) -> cython.int:
    """For each cluster, note the number of the word of the path that holds it."""
    size, store = worker.window.size + 4, cython.address(worker.holders)
    holders = cython.cast(cython.pointer[int32_t], reserve(store, size, cython.sizeof(int32_t)))
    words = worker.path.words
    for i in range(worker.path.size):
        start, end = words[i].start, words[i].end
        for k in range(4):  # One store serves most words, and the next word overwrites the excess.
            (holders + start)[k] = i
        for at in range(start + 4, end):
            holders[at] = i
    return 0


def weigh_occurrences(worker: Worker, trie: Trie) -> cython.bint:
    """Change the chart's words for the worker's occurrences, and say whether any has changed.

    The worker's holders must be those of its path.
    """
    found = cython.cast(cython.pointer[Occurrence], worker.user_matches.data)
    last: Index = worker.user_matches.size
    if _remove(worker.chart, found, last):
        solve(worker.chart)
        worker.search.find_path(worker.path, True)
        find_holders(worker)
    first_end: Index = worker.window.size + 1  # The least end of the words that have changed.
    while last:  # From the right, so that every word inside an entry is weighed before it.
        first: Index = last - 1
        while first and found[first - 1].start == found[first].start:
            first -= 1
        first_end = _weigh_from(worker, trie, found + first, last - first, first_end)
        last = first
    return first_end <= worker.window.size


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _remove(chart: Chart, found: cython.pointer[Occurrence], count: Index) -> cython.bint:
    """Empty the cell of each removed word that can be cut somewhere, and say if there was one."""
    removed: cython.bint = False
    for i in range(count):
        if found[i].role == REMOVED and is_divisible(chart.window, found[i].start, found[i].end):
            chart.put(found[i].start, Choice(no_path(), found[i].end, OPEN_LABEL))
            removed = True
    return removed


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _weigh_from(
    worker: Worker, trie: Trie, found: cython.pointer[Occurrence], count: Index, first_end: Index
) -> Index:
    """Enter occurrences that start together, shortest first. Return `first_end` as it is then."""
    start, holders = found[0].start, cython.cast(cython.pointer[int32_t], worker.holders.data)
    inside = cython.declare(int64_t[257])  # By length, up to LONGEST_WORD: the cheapest way there.
    inside[0] = 0
    reached: Index = 0
    for i in range(count):
        end, length = found[i].end, found[i].end - start
        if found[i].role == SPLIT:
            first_end, reached = _weigh_pieces(worker, trie, start, end, first_end), 0
        if found[i].role != UNMARKED:
            continue
        left, right = holders[start], holders[end - 1]
        found[i].obstacle = _obstacle(worker.path, trie, found[i], left, right)
        if found[i].obstacle:
            continue
        cost = _listed_cost(worker, found[i], left == right)
        if not is_possible(cost):
            cost = _cost_on_best_path(worker.chart, start, end) if end < first_end else no_path()
            while reached < length and not is_possible(cost):
                reached += 1
                inside[reached] = _cheapest_to(worker.chart, inside, start, reached)
            cost = cost if is_possible(cost) else inside[length]
            cost -= _bonus(worker.path, found[i], left, right)
        if is_possible(cost):
            worker.chart.put(start, Choice(cost, end, USER_LABEL))
            first_end, reached = min(first_end, end), min(reached, length - 1)
    return first_end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _listed_cost(worker: Worker, entry: Occurrence, is_in_one_word: cython.bint) -> int64_t:
    """The cost of an entry that the model has weighed already, or `no_path()`."""
    start, length = entry.start, entry.end - entry.start
    if length != 2 and not is_in_one_word:
        return no_path()
    word = worker.path.words[cython.cast(cython.pointer[int32_t], worker.holders.data)[start]]
    is_chosen: cython.bint = word.start == start and word.end == entry.end
    if is_chosen and (word.label >= FIRST_WORD or length == 1):
        return worker.chart.get(start, entry.end).cost  # The word only changes hands.
    if length == 1 and _listed_label(worker.path, entry) != OPEN_LABEL:
        # Large dictionaries have every character, and would break names up.
        return worker.chart.get(start, entry.end).cost
    if length == 2 and is_common(worker.window.tables, _listed_label(worker.path, entry)):
        return worker.chart.get(start, entry.end).cost - COMMON - PER_LEVEL * entry.level
    return no_path()


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bonus(path: Path, entry: Occurrence, left: Index, right: Index) -> int64_t:
    first, last, length = path.words[left], path.words[right], entry.end - entry.start
    joins: cython.bint = first.start == entry.start and last.end == entry.end
    bonus: int64_t = NEW
    if _cuts_listed(path, first, entry.start) or _cuts_listed(path, last, entry.end):
        bonus = NEW if left == right else ACROSS
    elif not joins and _listed_label(path, entry) != OPEN_LABEL:
        bonus = LISTED
    return (bonus + LONGER * (length - 2) if length > 1 else ALONE) + PER_LEVEL * entry.level


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _listed_label(path: Path, entry: Occurrence) -> uint32_t:
    symbols = path.window.symbols + entry.start
    return listed_label(path.window.tables, symbols, entry.end - entry.start)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _weigh_pieces(worker: Worker, trie: Trie, start: Index, end: Index, first_end: Index) -> Index:
    """Where a split holds, each piece of several characters counts as a user word."""
    piece: Occurrence = Occurrence(start, start, 0, UNMARKED, 0, NO_OBSTACLE)
    for at in range(start + 1, end + 1):
        if imposed_at(worker.window, at) == WALL or (at == end and piece.start > start):
            piece.end = at
            if at - piece.start > 1:
                first_end = _weigh_from(worker, trie, cython.address(piece), 1, first_end)
            piece.start = at
    return first_end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _obstacle(path: Path, trie: Trie, entry: Occurrence, left: Index, right: Index) -> uint8_t:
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
        if _cuts_entry(path, trie, first, entry.start) or _cuts_entry(path, trie, last, entry.end):
            return LISTED_WORD
        if is_common(path.window.tables, _listed_label(path, entry)):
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
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cuts_entry(path: Path, trie: Trie, word: Word, at: Index) -> cython.bint:
    """Whether a place is inside a listed word that the user has too."""
    if not _cuts_listed(path, word, at):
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


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cost_on_best_path(chart: Chart, start: Index, end: Index) -> int64_t:
    """The cheapest way through a span, if the best path from its start passes its end."""
    places, at = chart.places, start
    while at < end and is_possible(places[at].to_end):
        at += places[at].best_length
    return places[start].to_end - places[end].to_end if at == end else no_path()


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
