# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The cheapest derivation of every span, and the best path from every place, without G.

Spans of up to BAND clusters have a cell each, in rows by start; the open word fills them, and
the lexicon and the classes write over it. The few longer words hang from their start in a list.
"""

import cython
from cython.cimports.fstseg.decode.matcher import Matcher
from cython.cimports.fstseg.decode.settings import Settings
from cython.cimports.fstseg.decode.structs import (
    CLOSED,
    WALL,
    Cell,
    Choice,
    Long,
    Match,
    Place,
    Row,
    Weights,
    bare,
    label_of,
    length_of,
    make_cell,
    no_cell,
    push,
    release,
    reserve,
)
from cython.cimports.fstseg.decode.window import imposed_at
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
    lanes,
    shape_context,
)
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t

LOW_BYTES = cython.declare(uint64_t, 0x00FF_00FF_00FF)


@cython.final
@cython.cclass
class Chart:
    def __init__(self, matcher: Matcher, settings: Settings) -> None:
        self.window, self.matcher, self.settings = matcher.window, matcher, settings

    def __dealloc__(self) -> None:
        release(cython.address(self.longs))
        release(cython.address(self.choices))
        release(cython.address(self.row_store))
        release(cython.address(self.place_store))
        release(cython.address(self.open_store))
        release(cython.address(self.to_end_store))

    def fill(self) -> cython.int:
        """Match the window too, with the matcher's rounds between the chart's own passes."""
        _allocate(self)
        self.matcher.launch(self.settings.enabled)
        if self.settings.characters:
            _cost_characters(self)
        else:
            _waive_characters(self)
        self.matcher.advance(1)
        _fill_rows(self)
        self.matcher.advance(1)
        _list_short_words(self)
        self.matcher.advance(LONGEST_MATCH)
        _add_matches(self)
        _respect_walls(self)
        return 0

    def cell(self, start: Index, end: Index) -> cython.pointer[Cell]:
        """The cell of a span, made empty if it had none. It is valid until the next call."""
        if end - start <= BAND:
            return cython.address(self.rows[start].cells[end - start - 1])
        longs = cython.cast(cython.pointer[Long], self.longs.data)
        number = self.places[start].first_long
        while number >= 0:
            if longs[number].choice.end == end:
                return cython.address(longs[number].choice.cell)
            number = longs[number].sibling
        new = cython.cast(
            cython.pointer[Long], push(cython.address(self.longs), cython.sizeof(Long))
        )
        new[0] = Long(Choice(end, no_cell()), self.places[start].first_long)
        self.places[start].first_long = self.longs.size - 1
        return cython.address(new.choice.cell)

    def solve(self) -> cython.void:
        """Viterbi, from the end, so that the path can be read off from the start."""
        rows, places, to_end, gates = self.rows, self.places, self.to_end, self.window.gates
        longs = cython.cast(cython.pointer[Long], self.longs.data)
        to_end[self.window.size] = 0
        for i in range(1, BAND):
            to_end[self.window.size + i] = no_cell()
        beam, scale = make_cell(self.settings.beam + 1, 0, 0), self.settings.ngram_scale
        totals = cython.declare(Row)
        for i in range(self.window.size - 1, -1, -1):
            if gates[i] == CLOSED:
                to_end[i] = no_cell()
                continue
            best: Cell = no_cell()
            for k in range(BAND - 1, -1, -1):  # The newest of `to_end` is needed last.
                totals.cells[k] = rows[i].cells[k] + to_end[i + k + 1]
                best = min(best, totals.cells[k])
            within: Index = 0
            if scale:  # Only G asks for rivals.
                for k in range(BAND):  # Branch-free: sign bits count the words within the beam.
                    within -= totals.cells[k] - (bare(best) + beam) >> 63
            end, number = i + length_of(best), places[i].first_long
            places[i].has_rival = (within > 1) | (number >= 0)
            while number >= 0:
                choice = longs[number].choice
                if choice.cell + to_end[choice.end] < best:
                    best, end = choice.cell + to_end[choice.end], choice.end
                number = longs[number].sibling
            places[i].best = Choice(end, best)
            to_end[i] = bare(best)

    def choose(self, start: Index, limit: Cell) -> Index:
        """Put in `choices` the words from `start` whose best way to the end costs up to `limit`."""
        choices = cython.cast(
            cython.pointer[Choice],
            reserve(cython.address(self.choices), BAND, cython.sizeof(Choice)),
        )
        count: Index = 0
        for k in range(BAND):
            choices[count] = Choice(start + k + 1, self.rows[start].cells[k])
            count += bare(choices[count].cell) + self.to_end[start + k + 1] <= limit
        self.choices.size = count
        longs = cython.cast(cython.pointer[Long], self.longs.data)
        number = self.places[start].first_long
        while number >= 0:
            choice = longs[number].choice
            if bare(choice.cell) + self.to_end[choice.end] <= limit:
                cython.cast(
                    cython.pointer[Choice],
                    push(cython.address(self.choices), cython.sizeof(Choice)),
                )[0] = choice
            number = longs[number].sibling
        return self.choices.size


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _allocate(c: Chart) -> cython.int:
    room = c.window.size + BAND
    c.rows = cython.cast(
        cython.pointer[Row], reserve(cython.address(c.row_store), room, cython.sizeof(Row))
    )
    c.places = cython.cast(
        cython.pointer[Place], reserve(cython.address(c.place_store), room, cython.sizeof(Place))
    )
    c.open_leaves = cython.cast(
        cython.pointer[Cell], reserve(cython.address(c.open_store), room, cython.sizeof(Cell))
    )
    c.to_end = cython.cast(
        cython.pointer[Cell], reserve(cython.address(c.to_end_store), room, cython.sizeof(Cell))
    )
    c.longs.size = 0
    for i in range(c.window.size + 1, room + 1):
        c.places[i].leave = c.open_leaves[i] = 0
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cost_characters(c: Chart) -> cython.void:
    """A word pays `begin`, each `middle` and `end`. Running sums make that `enter + leave`."""
    characters, shapes = c.window.tables.characters, c.window.tables.shapes
    symbols, pairs, places, open_leaves = c.window.symbols, c.matcher.pairs, c.places, c.open_leaves
    middles: int64_t = 0
    open_middles: int64_t = 0
    left, this = characters + (symbols - 1)[0], characters + symbols[0]
    before = lanes((pairs - 1)[0].costs)
    for i in range(c.window.size):
        right, after = characters + symbols[i + 1], lanes(pairs[i].costs)
        costs = PAIR_TICKS * ((before >> 8 & LOW_BYTES) + (after & LOW_BYTES))
        costs += lanes(cython.address(left.as_previous)) + lanes(cython.address(this.as_current))
        costs += lanes(cython.address(right.as_next))
        costs += lanes(shapes + shape_context(left, this, right))
        begin, middle, end = _lane(costs, 0), _lane(costs, 1), _lane(costs, 2)

        places[i + 1].leave = make_cell(middles + end, 0, 0)
        open_leaves[i + 1] = make_cell(open_middles + end + this.spelling.end, 0, 0)
        middles += middle
        open_middles += middle + this.spelling.middle
        places[i].enter = make_cell(begin - middles, 0, 0)
        places[i].open_enter = make_cell(begin + this.spelling.begin - open_middles, 0, 0)
        left, this, before = this, right, after


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lane(costs: uint64_t, place: Index) -> int64_t:
    raised: int64_t = costs >> 16 * place & 0xFFFF
    return raised - 4 * PLACE_RAISE - 2 * PAIR_RAISE * PAIR_TICKS


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _waive_characters(c: Chart) -> cython.void:
    for i in range(c.window.size + 1):
        c.places[i].enter = c.places[i].leave = c.places[i].open_enter = c.open_leaves[i] = 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fill_rows(c: Chart) -> cython.void:
    """The open word on every span."""
    rows, places, open_leaves = c.rows, c.places, c.open_leaves
    by_length, row = cython.declare(Row), cython.declare(Row)
    for k in range(BAND):
        by_length.cells[k] = make_cell(c.settings.open_word.lengths[k], k + 1, OPEN_LABEL)
    for i in range(c.window.size):
        for k in range(BAND):
            row.cells[k] = places[i].open_enter + open_leaves[i + k + 1] + by_length.cells[k]
        rows[i] = row


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _list_short_words(c: Chart) -> cython.void:
    """Listed words of one and two clusters take the open word's place."""
    characters, entries = c.window.tables.characters, c.window.tables.entries
    symbols, pairs, places, rows = c.window.symbols, c.matcher.pairs, c.places, c.rows
    singles, spelled = c.window.tables.singles, c.settings.characters
    for i in range(c.window.size):
        cells, one, two = rows[i].cells, characters + symbols[i], pairs[i]
        if one.cost != NEVER:
            cells[0] = make_cell(one.cost, 1, singles[symbols[i]])
        else:
            cost = c.settings.open_word.lengths[0] + one.alone * spelled
            cells[0] = make_cell(cost, 1, OPEN_LABEL)
        listed = places[i].enter + places[i + 2].leave + make_cell(two.cost, 2, two.node)
        cells[1] += (listed - cells[1]) * (two.cost != NEVER)
        places[i].first_long = -1

    if not c.settings.learned:
        for i in range(c.window.size):
            for k in range(2):
                label = label_of(rows[i].cells[k])
                if label >= FIRST_WORD:
                    rows[i].cells[k] = make_cell(entries[label].surprisal, k + 1, label)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _add_matches(c: Chart) -> cython.int:
    matches = cython.cast(cython.pointer[Match], c.matcher.matches.data)
    places, machines = c.places, c.window.tables.machines
    for i in range(c.matcher.matches.size):
        start, end, label = matches[i].start, matches[i].end, matches[i].label
        length: Index = end - start
        if length > BAND and _crosses_wall(c, start, end):
            continue
        cost: int64_t = matches[i].cost
        new: Cell = (places[start].enter + places[end].leave) * (length > 1)
        listed: cython.bint = True
        if label >= FIRST_WORD:
            if not c.settings.learned:
                cost = c.window.tables.entries[label].surprisal
        elif label >= FIRST_CLASS:
            cost = _weigh(cython.address(c.settings.machines[label - FIRST_CLASS]), length, cost)
            listed = machines[label - FIRST_CLASS].strength != GUESS
        else:
            cost, listed = _weigh(cython.address(c.settings.open_word), length, 0), False
            new = places[start].open_enter + c.open_leaves[end]
        new += make_cell(cost, length * (length <= BAND), label)
        cell = c.cell(start, end)
        cell[0] = min(new, no_cell() if listed & (label_of(cell[0]) == OPEN_LABEL) else cell[0])
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _weigh(weights: cython.pointer[Weights], length: Index, cost: int64_t) -> int64_t:
    short = min(length, BAND)
    by_length = weights.lengths[short - 1] + weights.slope * (length - short)
    return by_length + (weights.scale * cost >> TICK_BITS)


@cython.cfunc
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
def _respect_walls(c: Chart) -> cython.int:
    """Give each fixed word its span for nothing, and empty the cells that cross a wall."""
    fixed, gates = cython.cast(cython.pointer[Match], c.window.fixed.data), c.window.gates
    for i in range(c.window.fixed.size):
        start, end = fixed[i].start, fixed[i].end
        if gates[start] == CLOSED or gates[end] == CLOSED:  # Whitespace inside a user's word.
            continue
        label: uint32_t = fixed[i].label
        c.cell(start, end)[0] = make_cell(0, (end - start) * (end - start <= BAND), label)
        _empty_across(c, start)
        _empty_across(c, end)
    for at in range(c.window.imposed.size):
        if imposed_at(c.window, at) == WALL:
            _empty_across(c, at)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _empty_across(c: Chart, wall: Index) -> cython.void:
    """Empty the cells that start between the wall before and this one, and cross this one."""
    for back in range(1, min(BAND, wall + 1)):
        gate = c.window.gates[wall - back]
        if gate != CLOSED:  # No word starts at a closed gate, so its row is never read.
            for k in range(back, BAND):
                c.rows[wall - back].cells[k] = no_cell()
        if gate == WALL:
            break
