# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The cheapest derivation of every span.

Most words are never written down. Each place knows the lexicon's words of one and two clusters
that start there, and what its cluster costs; that gives the open word on every span of up to BAND
clusters. Any other word is *entered* in a list at its start, and is then the only one on its span.
"""

import cython
from cython.cimports.fstseg.decode.chart import (
    SHORT_LABEL,
    UNSOLVED,
    Choice,
    Entered,
    Place,
    context_cost,
    entered_at,
    implied_cost,
    is_possible,
    listed_or,
    no_path,
    short_cost,
    short_label,
    weighted,
)
from cython.cimports.fstseg.decode.matcher import Matcher
from cython.cimports.fstseg.decode.settings import Settings
from cython.cimports.fstseg.decode.structs import (
    CLOSED,
    WALL,
    Match,
    push,
    release,
    reserve,
)
from cython.cimports.fstseg.decode.window import in_blocks
from cython.cimports.fstseg.model.layout import (
    BAND,
    FIRST_CLASS,
    FIRST_WORD,
    GUESS,
    LONGEST_MATCH,
    NEVER,
    OPEN_LABEL,
    PAIR_RAISE,
    PAIR_TICKS,
    PLACE_RAISE,
    Index,
    lanes,
    shape_context,
)
from cython.cimports.libc.stdint import int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset


@cython.final
@cython.cclass
class Chart:
    def __init__(self, matcher: Matcher, settings: Settings) -> None:
        self.window, self.matcher, self.settings = matcher.window, matcher, settings
        self.cheapest_long = min([settings.open_word.lengths[k] for k in range(2, BAND)])

    def __dealloc__(self) -> None:
        release(cython.address(self.entered))
        release(cython.address(self.choices))
        release(cython.address(self.place_store))
        release(cython.address(self.row_store))
        release(cython.address(self.rises))

    def fill(self, keeps_all: cython.bint) -> cython.int:
        """Match the window too. The matcher's first cache misses pass while places are filled.

        Unless it `keeps_all`, the chart lacks guesses that no path within the beam can take.
        """
        self.entered.size, self.longest = 0, BAND
        self.matcher.launch(self.settings.enabled)
        _fill_places(self)
        if not (self.settings.learned and self.settings.characters):
            _use_other_costs(self)
        self.matcher.advance(LONGEST_MATCH)
        _enter_matches(self, no_path() if keeps_all else self.settings.beam)
        return _enter_fixed(self)

    def get(self, start: Index, end: Index) -> Choice:
        """The word on a span. One of the lexicon's may have SHORT_LABEL."""
        entered = _find(self, start, end)
        if entered != cython.NULL:
            return entered.word
        if end - start > BAND or _crosses_wall(self, start, end):
            return Choice(no_path(), end, OPEN_LABEL)
        first, length = self.places + start, end - start
        is_listed: cython.bint = length <= 2 and short_cost(first, length) != NEVER
        label: uint32_t = SHORT_LABEL if is_listed else OPEN_LABEL
        return Choice(implied_cost(self, first, length), end, label)

    def put(self, start: Index, word: Choice) -> cython.int:
        """Make this the only word on its span."""
        entered = _find(self, start, word.end)
        if entered == cython.NULL:
            entered = cython.cast(
                cython.pointer[Entered], push(cython.address(self.entered), cython.sizeof(Entered))
            )
            entered.sibling = self.places[start].first_entered
            self.places[start].first_entered = self.entered.size - 1
        entered.word, self.longest = word, max(self.longest, word.end - start)
        self.places[start].has_rival = UNSOLVED
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find(c: Chart, start: Index, end: Index) -> cython.pointer[Entered]:
    number: Index = c.places[start].first_entered
    while number >= 0 and entered_at(c, number).word.end != end:
        number = entered_at(c, number).sibling
    return entered_at(c, number) if number >= 0 else cython.NULL


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _crosses_wall(c: Chart, start: Index, end: Index) -> cython.bint:
    has_walls: cython.bint = c.window.fixed.size or c.window.imposed.size
    i = start + 1 if has_walls else end
    while i < end and c.window.gates[i] != WALL:
        i += 1
    return i < end


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _fill_places(c: Chart) -> cython.int:
    """Gather each cluster's costs from the records of its characters, pairs and shapes."""
    size, features, shapes = c.window.size, c.window.features, c.window.shapes
    padded = in_blocks(size)
    rows = cython.cast(cython.pointer[uint16_t], reserve(cython.address(c.row_store), padded, 2))
    for i in range(padded):  # On its own, this loop is vectorized.
        rows[i] = shape_context(features + i - 1, shapes + i - 1)

    c.places = cython.cast(
        cython.pointer[Place],
        reserve(cython.address(c.place_store), size + 2, cython.sizeof(Place)),
    )
    characters, by_shape = c.window.tables.characters, c.window.tables.shapes
    symbols, pairs, place = c.window.symbols, c.matcher.pairs, c.places
    each_lane: uint64_t = 0x0001_0001_0001
    low_bytes, signs = 0xFF * each_lane, 0x8000 * each_lane
    # The sum of the raised costs, with this added and the sign bits flipped, is in signed lanes.
    to_signs = signs - (4 * PLACE_RAISE + 2 * PAIR_RAISE * PAIR_TICKS) * each_lane
    this = characters + symbols[0]
    from_left = lanes(cython.address(characters[(symbols - 1)[0]].as_previous))
    from_left += PAIR_TICKS * (lanes((pairs - 1)[0].costs) >> 8 & low_bytes)
    for i in range(size):
        right, pair = characters + symbols[i + 1], pairs[i]
        costs = from_left + lanes(cython.address(this.as_current)) + lanes(by_shape + rows[i])
        costs += lanes(cython.address(right.as_next)) + PAIR_TICKS * (lanes(pair.costs) & low_bytes)
        costs = (costs + to_signs) ^ signs
        memcpy(cython.address(place.context), cython.address(costs), 8)
        memcpy(cython.address(place.spelling), cython.address(this.spelling), 8)  # And `alone`.
        place.one, place.two, place.first_entered = this.cost, pair.cost, -1
        from_left = lanes(cython.address(this.as_previous))
        from_left += PAIR_TICKS * (lanes(pair.costs) >> 8 & low_bytes)
        this, place = right, place + 1
    place.spelling.end = 0
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _use_other_costs(c: Chart) -> cython.void:
    """For the methods in which characters are free, or words have their unigram costs."""
    entries = c.window.tables.entries
    for at in range(c.window.size):
        place = c.places + at
        if not c.settings.characters:
            memset(cython.address(place.context), 0, 8)
            memset(cython.address(place.spelling), 0, 8)
        if not c.settings.learned and place.one != NEVER:
            place.one = entries[short_label(c, at, at + 1)].surprisal
        if not c.settings.learned and place.two != NEVER:
            place.two = entries[short_label(c, at, at + 2)].surprisal


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _enter_matches(c: Chart, beam: int64_t) -> cython.int:
    """A match takes its span if it is cheapest there. A sure one also takes the open word's."""
    matches, gates = cython.cast(cython.pointer[Match], c.matcher.matches.data), c.window.gates
    for i in range(c.matcher.matches.size):
        start, end, label = matches[i].start, matches[i].end, matches[i].label
        if _crosses_wall(c, start, end):
            continue
        first, length = c.places + start, end - start
        is_sure: cython.bint = label >= FIRST_WORD
        if is_sure:
            cost: int64_t = matches[i].cost
            if not c.settings.learned:
                cost = c.window.tables.entries[label].surprisal
            cost += context_cost(first, length)
        elif label >= FIRST_CLASS:
            cost = weighted(c.settings.machines + label - FIRST_CLASS, length, matches[i].cost)
            cost += context_cost(first, length)
            is_sure = c.window.tables.machines[label - FIRST_CLASS].strength != GUESS
            if not is_sure and cost > _listed_rival(first, gates + start, length) + beam:
                continue
        else:
            cost = implied_cost(c, first, length)
        if not (is_sure and length > 2 and first.first_entered < 0):  # Else it has no rival.
            old = c.get(start, end)
            is_open: cython.bint = old.label == OPEN_LABEL or not is_possible(old.cost)
            if not (is_sure and is_open) and cost + (label > old.label) > old.cost:
                continue
        c.put(start, Choice(cost, end, label))
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _listed_rival(
    first: cython.pointer[Place], gates: cython.pointer[uint8_t], length: Index
) -> int64_t:
    """The cost of a listed pair, or else of the best path through a span in short listed words."""
    if length == 2 and first.two != NEVER:
        return first.two + context_cost(first, 2)
    before: int64_t = 0
    best = listed_or(first.one, no_path())
    for i in range(1, length):
        if gates[i] == CLOSED:
            return no_path()
        by_one = best + listed_or(first[i].one, no_path())
        by_two = before + listed_or(first[i - 1].two, no_path()) + context_cost(first + i - 1, 2)
        before, best = best, min(by_one, by_two, no_path())
    return best


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _enter_fixed(c: Chart) -> cython.int:
    """Give each fixed word its span for nothing."""
    fixed, gates = cython.cast(cython.pointer[Match], c.window.fixed.data), c.window.gates
    for i in range(c.window.fixed.size):
        start, end = fixed[i].start, fixed[i].end
        if gates[start] != CLOSED and gates[end] != CLOSED:  # Else it is inside a user's word.
            c.put(start, Choice(0, end, fixed[i].label))
    return 0
