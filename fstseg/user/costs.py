# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Write the user's unmarked entries and removals into a chart, given the model's own path.

Where an entry meets no obstacle, it costs what the best path inside it costs, less a bonus. So it
beats every way of cutting it up, shorter user words included, and loses only if its edges cost more
than the bonus. A word that the model lists has been weighed already, and gets less.
"""

import cython
from cython.cimports.fstseg.decode.chart import Chart, Choice, is_possible, no_path
from cython.cimports.fstseg.decode.path import Path
from cython.cimports.fstseg.decode.structs import CLOSED, WALL, reserve
from cython.cimports.fstseg.decode.viterbi import solve
from cython.cimports.fstseg.decode.window import imposed_at, is_divisible
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import FIRST_WORD, OPEN_LABEL, USER_LABEL, Index
from cython.cimports.fstseg.model.lookup import is_common
from cython.cimports.fstseg.user.obstacles import (
    NO_OBSTACLE,
    Occurrence,
    cuts_listed,
    lexicon_label,
    obstacle_to,
)
from cython.cimports.fstseg.user.trie import REMOVED, SPLIT, UNMARKED, Trie
from cython.cimports.libc.stdint import int32_t, int64_t

# Bonuses in ticks, 256 to a nat, for an entry of two characters. They were chosen on dev text.
NEW = cython.declare(int64_t, 3328)  # If it joins the model's words, or the model does not list it.
LISTED = cython.declare(int64_t, 256)  # If the model lists it, and it would cut a guessed word.
COMMON = cython.declare(int64_t, 512)  # On the model's own cost, if it is a common word.
LONGER = cython.declare(int64_t, 768)  # For each further character.
PER_LEVEL = cython.declare(int64_t, 16)  # For each doubling of the count.
ALONE = cython.declare(int64_t, 256)  # The whole bonus of one character that the model lacks.
ACROSS = cython.declare(int64_t, 768)  # If it would take an end of a listed word.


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
        found[i].obstacle = obstacle_to(worker.path, trie, found[i], left, right)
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
    if length == 1 and lexicon_label(worker.path, entry) != OPEN_LABEL:
        # Large dictionaries have every character, and would break names up.
        return worker.chart.get(start, entry.end).cost
    if length == 2 and is_common(worker.window.tables, lexicon_label(worker.path, entry)):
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
    if cuts_listed(path, first, entry.start) or cuts_listed(path, last, entry.end):
        bonus = NEW if left == right else ACROSS
    elif not joins and lexicon_label(path, entry) != OPEN_LABEL:
        bonus = LISTED
    return (bonus + LONGER * (length - 2) if length > 1 else ALONE) + PER_LEVEL * entry.level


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
