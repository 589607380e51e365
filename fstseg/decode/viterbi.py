# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The best path from every place of a chart, without G.

Viterbi runs from the end, so that the path can be read off from the start.
"""

import cython
from cython.cimports.fstseg.decode.chart import (
    SHORT_LABEL,
    UNSOLVED,
    Chart,
    Choice,
    Place,
    choices_of,
    entered_at,
    implied_cost,
    listed_or,
    no_path,
    own_label,
)
from cython.cimports.fstseg.decode.structs import CLOSED, WALL, reserve
from cython.cimports.fstseg.model.layout import BAND, NEVER, OPEN_LABEL, Index, bit
from cython.cimports.libc.stdint import int64_t, uint64_t


def solve(c: Chart) -> cython.int:
    """Give each place its best word, and the cost of the best path from there.

    At most places that word has one cluster or two, and a bound rules out the longer ones.
    """
    gates, place = c.window.gates, c.places + c.window.size
    open_one: int64_t = c.settings.open_word.lengths[0]
    open_two: int64_t = c.settings.open_word.lengths[1]
    beam = _beam_of(c)
    cheapest_long = c.cheapest_long
    place.to_end, place.open_to_end = 0, no_path()
    to_end: int64_t = 0  # These four come from the place after the current one.
    open_to_end: int64_t = no_path()
    pair_to_end: int64_t = no_path()  # The second cluster of a pair, and the path after it.
    long_to_end: int64_t = no_path()  # At most that of a longer open word, and the path after.
    for at in range(c.window.size - 1, -1, -1):
        place -= 1
        begin: int64_t = place.context.begin
        spelled: int64_t = place.spelling.begin
        one: int64_t = to_end + (place.one if place.one != NEVER else open_one + place.alone)
        two = listed_or(place.two, open_two + spelled + place[1].spelling.end)
        two += begin + pair_to_end
        longer = long_to_end + begin + spelled + cheapest_long

        pair_to_end = place.context.end + to_end
        long_to_end = open_to_end + place.context.middle + place.spelling.middle
        place.open_to_end = open_to_end = min(long_to_end, pair_to_end + place.spelling.end)
        place.to_end = to_end = min(one, two)
        place.best_length, place.best_label = 1 + (two < one), SHORT_LABEL
        place.has_rival = one + two - to_end <= to_end + beam  # The dearer of the two.

        # Three tests in one branch, by their sign bits. All are negative if no longer open word
        # is within the beam, no word is entered, and the gate is FREE, which is 0.
        only_short: int64_t = (to_end + beam - longer) & place.first_entered
        if only_short & (cython.cast(int64_t, gates[at]) - 1) >= 0:
            if gates[at] == CLOSED:
                place.to_end = no_path()
            elif only_short >= 0:
                _settle(c, at, beam)
            if gates[at] == WALL:
                pair_to_end = long_to_end = place.open_to_end = open_to_end = no_path()
            to_end = place.to_end
    return 0


def repair(c: Chart) -> cython.int:
    """Solve again after words have been put, with a full step only where the best may change.

    Let `least` be the least rise in `to_end` among the places that one word can reach. If a place
    has no new word, and its best word ends where the rise is `least`, then no other word has gained
    on that one. So the place keeps it, and rises by `least` too. It may have lost its rival.
    """
    at, gates, beam = c.window.size, c.window.gates, _beam_of(c)
    rises = cython.cast(cython.pointer[int64_t], reserve(cython.address(c.rises), at + 1, 8))
    least: int64_t = 0
    least_at = at  # The last place that may have risen by no more,
    next_least = no_path()  # and the least rise since then.
    rises[at] = 0
    while at:
        kept = _keep_words(c.places, rises, at, least)
        if kept < at:
            least_at, next_least = kept, no_path()
        if not kept:
            break
        at = kept - 1
        place = c.places + at
        before = place.to_end
        if gates[at] != CLOSED:
            _settle(c, at, beam)
        place.open_to_end = no_path() if gates[at] == WALL else _open_to_end(place)
        rises[at] = no_path() if gates[at] == CLOSED else place.to_end - before
        next_least = min(next_least, rises[at])
        if next_least <= least or at + c.longest <= least_at:
            least, least_at, next_least = next_least, at, no_path()
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _keep_words(
    places: cython.pointer[Place], rises: cython.pointer[int64_t], end: Index, least: int64_t
) -> Index:
    """Raise the places before `end` as long as they keep their words, and return the first."""
    place, rise = places + end - 1, rises + end - 1
    while rise >= rises and place.has_rival != UNSOLVED and rise[place.best_length] == least:
        place.to_end, place.open_to_end = place.to_end + least, place.open_to_end + least
        rise[0], place, rise = least, place - 1, rise - 1
    return rise + 1 - rises


def choose(c: Chart, start: Index, limit: int64_t) -> Index:
    """Put in `choices`, shortest first, the words whose best path costs up to `limit`."""
    count = _list_choices(c, start, limit, no_path())
    choices = choices_of(c)
    for i in range(count):  # An insertion sort, of two or three.
        new = choices[i]
        new.label = own_label(c, start, new.end, new.label)
        while i and choices[i - 1].end > new.end:
            choices[i], i = choices[i - 1], i - 1
        choices[i] = new
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _beam_of(c: Chart) -> int64_t:
    """Without G, only a tie is a rival."""
    return c.settings.beam if c.settings.ngram_scale else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _open_to_end(place: cython.pointer[Place]) -> int64_t:
    ending = place[1].to_end + place.context.end + place.spelling.end
    return min(ending, place[1].open_to_end + place.context.middle + place.spelling.middle)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _settle(c: Chart, start: Index, beam: int64_t) -> cython.int:
    """Viterbi's step with every word from a place. Of two that tie, the shorter wins."""
    place = c.places + start
    count = _list_choices(c, start, no_path() // 2, beam)
    choices = choices_of(c)
    best, runner_up = no_path(), no_path()
    for i in range(count):
        total, length = choices[i].cost + c.places[choices[i].end].to_end, choices[i].end - start
        runner_up = min(runner_up, max(best, total))
        if total < best or (total == best and length < place.best_length):
            best, place.best_length, place.best_label = total, length, choices[i].label
    place.to_end, place.has_rival = best, runner_up <= best + beam
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _list_choices(c: Chart, start: Index, limit: int64_t, beam: int64_t) -> Index:
    """List the words from a place whose best path costs up to `limit`.

    One that is over `beam` behind an earlier one is left out too.
    """
    place, gates = c.places + start, c.window.gates + start
    room = c.entered.size + BAND
    choices = cython.cast(
        cython.pointer[Choice], reserve(cython.address(c.choices), room, cython.sizeof(Choice))
    )
    count: Index = 0
    taken: uint64_t = 0  # A bit for each length at which a word is entered.
    number: Index = place.first_entered
    while number >= 0:
        choices[count], number = entered_at(c, number).word, entered_at(c, number).sibling
        total: int64_t = choices[count].cost + c.places[choices[count].end].to_end
        taken |= bit(min(choices[count].end - start, BAND + 1))
        count, limit = count + (total <= limit), min(limit, total + beam)

    before: int64_t = 0  # What an open word has paid for its clusters before the last.
    for length in range(1, BAND + 1):
        last = place + length - 1
        if length > 2 and before + c.cheapest_long + last.open_to_end > limit:
            break
        if length > 2:
            cost = before + last.context.end + last.spelling.end
            cost += c.settings.open_word.lengths[length - 1]
        else:
            cost = implied_cost(c, place, length)
        total = cost + place[length].to_end + no_path() * (taken >> length & 1)
        choices[count] = Choice(cost, start + length, OPEN_LABEL if length > 2 else SHORT_LABEL)
        count, limit = count + (total <= limit), min(limit, total + beam)
        if gates[length] == WALL:
            break
        if length > 1:
            before += last.context.middle + last.spelling.middle
        else:
            before += last.context.begin + last.spelling.begin
    return count
