# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The cheapest derivation of every span, and the best path from every place, without G.

Most words are never written down. Each place knows the lexicon's words of one and two clusters
that start there, and what its cluster costs; that gives the open word on every span of up to BAND
clusters. Any other word is *entered* in a list at its start, and is then the only one on its span.
"""

import cython
from cython.cimports.fstseg.decode.chart import (
    SHORT_LABEL,
    Choice,
    Entered,
    Place,
    choices_of,
    entered_at,
    is_possible,
    no_path,
    short_label,
)
from cython.cimports.fstseg.decode.matcher import Matcher
from cython.cimports.fstseg.decode.settings import Settings
from cython.cimports.fstseg.decode.structs import (
    CLOSED,
    WALL,
    Match,
    Weights,
    push,
    release,
    reserve,
)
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
    TICK_BITS,
    Index,
    bit,
    lanes,
    shape_context,
)
from cython.cimports.libc.stdint import int64_t, uint8_t, uint16_t, uint64_t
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

    def fill(self, keeps_all: cython.bint) -> cython.int:
        """Match the window too. The matcher's first cache misses pass while places are filled.

        Unless it `keeps_all`, the chart lacks guesses that no path within the beam can take.
        """
        self.entered.size = 0
        self.matcher.launch(self.settings.enabled)
        _fill_places(self)
        if not (self.settings.learned and self.settings.characters):
            _use_other_costs(self)
        self.matcher.advance(LONGEST_MATCH)
        _enter_matches(self, no_path() if keeps_all else self.settings.beam)
        return _enter_fixed(self)

    def get(self, start: Index, end: Index) -> Choice:
        """The word on a span."""
        entered = _find(self, start, end)
        if entered != cython.NULL:
            return entered.word
        if end - start > BAND or _crosses_wall(self, start, end):
            return Choice(no_path(), end, OPEN_LABEL)
        label = short_label(self, start, end) if end - start <= 2 else OPEN_LABEL
        return Choice(_implied_cost(self, self.places + start, end - start), end, label)

    def put(self, start: Index, word: Choice) -> cython.int:
        """Make this the only word on its span."""
        entered = _find(self, start, word.end)
        if entered == cython.NULL:
            entered = cython.cast(
                cython.pointer[Entered], push(cython.address(self.entered), cython.sizeof(Entered))
            )
            entered.sibling = self.places[start].first_entered
            self.places[start].first_entered = self.entered.size - 1
        entered.word = word
        return 0

    def solve(self) -> cython.int:
        """Viterbi, from the end, so that the path can be read off from the start.

        At most places the best word has one cluster or two, and a bound rules out the longer ones.
        """
        gates, place = self.window.gates, self.places + self.window.size
        open_one: int64_t = self.settings.open_word.lengths[0]
        open_two: int64_t = self.settings.open_word.lengths[1]
        beam: int64_t = self.settings.beam if self.settings.ngram_scale else 0
        cheapest_long = self.cheapest_long
        place.to_end, place.open_to_end = 0, no_path()
        to_end: int64_t = 0  # These four come from the place after the current one.
        open_to_end: int64_t = no_path()
        pair_to_end: int64_t = no_path()  # The second cluster of a pair, and the path after it.
        long_to_end: int64_t = no_path()  # At most that of a longer open word, and the path after.
        for at in range(self.window.size - 1, -1, -1):
            place -= 1
            begin: int64_t = place.context.begin
            spelled: int64_t = place.spelling.begin
            one: int64_t = to_end + (place.one if place.one != NEVER else open_one + place.alone)
            two = _either(place.two, open_two + spelled + place[1].spelling.end)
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
                    _settle(self, at, beam)
                if gates[at] == WALL:
                    pair_to_end = long_to_end = place.open_to_end = open_to_end = no_path()
                to_end = place.to_end
        return 0

    def choose(self, start: Index, limit: int64_t) -> Index:
        """Put in `choices`, shortest first, the words whose best path costs up to `limit`."""
        count = _list_choices(self, start, limit, no_path())
        choices = choices_of(self)
        for i in range(count):  # An insertion sort, of two or three.
            new = choices[i]
            if new.label == SHORT_LABEL:
                new.label = short_label(self, start, new.end)
            while i and choices[i - 1].end > new.end:
                choices[i], i = choices[i - 1], i - 1
            choices[i] = new
        return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _either(listed: int64_t, spelled: int64_t) -> int64_t:
    """A listed word keeps the open word off its span. Branch-free, since either is likely."""
    return spelled + ((listed - spelled) & (listed - NEVER) >> 63)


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
            cost = _implied_cost(c, place, length)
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
def _implied_cost(c: Chart, first: cython.pointer[Place], length: Index) -> int64_t:
    """The cost of the word on a span where none is entered."""
    if length == 1:
        return _either(first.one, c.settings.open_word.lengths[0] + first.alone)
    cost = _weigh(cython.address(c.settings.open_word), length, 0)
    cost += first.spelling.begin + first[length - 1].spelling.end
    for i in range(1, length - 1):
        cost += first[i].spelling.middle
    return (_either(first.two, cost) if length == 2 else cost) + _context(first, length)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _context(first: cython.pointer[Place], length: Index) -> int64_t:
    """A word pays `begin`, each `middle` and `end` for its clusters. One alone pays nothing."""
    cost: int64_t = (first.context.begin + first[length - 1].context.end) * (length > 1)
    for i in range(1, length - 1):
        cost += first[i].context.middle
    return cost


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _weigh(weights: cython.pointer[Weights], length: Index, cost: int64_t) -> int64_t:
    short = min(length, BAND)
    by_length = weights.lengths[short - 1] + weights.slope * (length - short)
    return by_length + (weights.scale * cost >> TICK_BITS)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _crosses_wall(c: Chart, start: Index, end: Index) -> cython.bint:
    i = start + 1
    while i < end and c.window.gates[i] != WALL:
        i += 1
    return i < end


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _fill_places(c: Chart) -> cython.int:
    """Gather each cluster's costs from the records of its characters, pairs and shapes."""
    size, features, shapes = c.window.size, c.window.features, c.window.shapes
    rows = cython.cast(cython.pointer[uint16_t], reserve(cython.address(c.row_store), size, 2))
    for i in range(size):  # On its own, this loop is vectorized.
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
    has_walls: cython.bint = c.window.fixed.size or c.window.imposed.size
    for i in range(c.matcher.matches.size):
        start, end, label = matches[i].start, matches[i].end, matches[i].label
        if has_walls and _crosses_wall(c, start, end):
            continue
        first, length = c.places + start, end - start
        is_sure: cython.bint = label >= FIRST_WORD
        if is_sure:
            cost: int64_t = matches[i].cost
            if not c.settings.learned:
                cost = c.window.tables.entries[label].surprisal
            cost += _context(first, length)
        elif label >= FIRST_CLASS:
            cost = _weigh(c.settings.machines + label - FIRST_CLASS, length, matches[i].cost)
            cost += _context(first, length)
            is_sure = c.window.tables.machines[label - FIRST_CLASS].strength != GUESS
            if not is_sure and cost > _listed_rival(first, gates + start, length) + beam:
                continue
        else:
            cost = _implied_cost(c, first, length)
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
        return first.two + _context(first, 2)
    before: int64_t = 0
    best = _either(first.one, no_path())
    for i in range(1, length):
        if gates[i] == CLOSED:
            return no_path()
        by_one = best + _either(first[i].one, no_path())
        by_two = before + _either(first[i - 1].two, no_path()) + _context(first + i - 1, 2)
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
