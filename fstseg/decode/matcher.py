# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Find the lexicon's words and the classes' matches in a window.

Words of one and two characters are in the records that the character costs come from, so only
the rest are listed in `matches`.

Whether a walk goes on is a coin toss to the processor. So all walks of a window advance together,
a step a round, and a list grows by `size += condition`: no branch depends on the text, and each
round fetches ahead what the next will read, so that the cache misses overlap.
"""

import cython
from cython.cimports.fstseg.decode.structs import (
    CLOSED,
    WALL,
    Match,
    push_match,
    release,
    reserve,
    reserve_matches,
)
from cython.cimports.fstseg.decode.transducer import transduce
from cython.cimports.fstseg.decode.window import Window, imposed_at, in_blocks, is_running
from cython.cimports.fstseg.model.layout import (
    BAND,
    CUT_MARK,
    FIRST_CLASS,
    FORCED,
    GUESS,
    LETTER,
    LONGEST_GAP,
    LONGEST_MATCH,
    NEVER,
    OPEN_LABEL,
    PAIR_RAISE,
    Index,
    Pair,
    base_of,
    lowest_bit,
    may_go_on,
    pair_key,
    prefetch,
    slot_of,
)
from cython.cimports.fstseg.model.lookup import bank_count, may_pass_run, start_walk, walk_on
from cython.cimports.fstseg.model.parser import Marks, parse
from cython.cimports.libc.stdint import int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

# A walk began at `start`, has read a cluster each round, and stands at a base of the trie or of a
# machine. `columns` is where that machine's columns begin, and `column` is the next cluster's.
WordWalk = cython.struct(start=int32_t, end=int32_t, base=uint32_t)
ClassWalk = cython.struct(
    start=int32_t, base=uint32_t, cost=int32_t, columns=uint32_t, column=uint16_t, label=uint16_t
)
Start = cython.struct(at=Index, machines=uint64_t)

NO_PAIR = cython.declare(Pair)
NO_PAIR.cost = NEVER
memset(NO_PAIR.costs, PAIR_RAISE, 6)


@cython.final
@cython.cclass
class Matcher:
    def __init__(self, window: Window) -> None:
        self.window = window

    def __dealloc__(self) -> None:
        release(cython.address(self.matches))
        release(cython.address(self.pair_store))
        release(cython.address(self.word_walks))
        release(cython.address(self.class_walks))
        release(cython.address(self.starts))
        release(cython.address(self.root_flags))

    def match(self, enabled: cython.pointer[cython.const[uint64_t]]) -> cython.int:
        self.launch(enabled)
        return self.advance(LONGEST_MATCH)

    def launch(self, enabled: cython.pointer[cython.const[uint64_t]]) -> cython.int:
        """Find the pairs and the forced matches, and begin the walks."""
        self.matches.size = self.class_walks.size = self.rounds = 0
        _fetch_pairs(self)
        _match_runs(self)
        for bank in range(bank_count(self.window.tables)):
            if enabled[bank]:
                _find_starts(self, bank, enabled[bank])
                _launch_classes(self, bank)
        return _launch_words(self)

    def advance(self, rounds: Index) -> cython.int:
        """Make up to so many rounds. Other work done between two calls hides their cache misses."""
        last = min(self.rounds + rounds, LONGEST_MATCH)
        while self.rounds < last and self.word_walks.size + self.class_walks.size:
            self.rounds += 1
            if self.word_walks.size:
                _advance_words(self)
            _advance_classes(self, self.rounds)
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _match_runs(m: Matcher) -> cython.int:
    """Offer each run too long for the open word as one all the same, so that a path exists."""
    gates, size = m.window.gates, m.window.size
    at: Index = 0
    while at + BAND < size:
        if gates[at + BAND] != CLOSED:  # Then no run of that length starts before there.
            at += BAND
            continue
        start = end = at + BAND
        while gates[start] == CLOSED:
            start -= 1
        while gates[end] == CLOSED:
            end += 1
        push_match(cython.address(m.matches), start, end, OPEN_LABEL, 0)
        at = end
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _fetch_pairs(m: Matcher) -> cython.int:
    """Point each place at the slot where its pair would be."""
    size, features = m.window.size, m.window.features - 1
    table, hashed = m.window.tables.pairs, m.window.tables.pair_hash
    slots = cython.cast(
        cython.pointer[cython.pointer[cython.const[Pair]]],
        reserve(cython.address(m.pair_store), size + 1, cython.sizeof(cython.p_void)),
    )
    m.pairs = slots + 1
    for i in range(size + 1):
        slots[i] = table + slot_of(cython.address(hashed), 0, pair_key(features + i))
        prefetch(slots[i])
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _launch_words(m: Matcher) -> cython.int:
    """Check that each slot holds its pair, and begin a walk wherever a longer word may follow."""
    size, symbols, pairs = m.window.size, m.window.symbols, m.pairs
    features, edges = m.window.features, m.window.tables.edges
    walks = cython.cast(
        cython.pointer[WordWalk],
        reserve(cython.address(m.word_walks), size + 1, cython.sizeof(WordWalk)),
    )
    either = cython.declare(cython.pointer[cython.const[Pair]][2])
    either[0] = cython.address(NO_PAIR)
    count: Index = 0
    if (pairs - 1)[0].key != pair_key(features - 1):  # The pair that the window's edge begins.
        (pairs - 1)[0] = either[0]
    for i in range(size):
        either[1] = pairs[i]
        pairs[i] = either[either[1].key == pair_key(features + i)]
        walks[count].start = i
        count += may_go_on(pairs[i], symbols[i + 2])
    for k in range(count):
        start: Index = walks[k].start
        walks[k].end, walks[k].base = start + 2, base_of(pairs[start])
        prefetch(edges + base_of(pairs[start]) + symbols[start + 2])
    m.word_walks.size = count
    return _launch_from_root(m) if m.window.has_runs else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _launch_from_root(m: Matcher) -> cython.int:
    """Begin a walk wherever a pair holds a digit or a letter, since pairs tell none apart."""
    shapes, gates, size = m.window.shapes, m.window.gates, m.window.size
    begins = cython.cast(
        cython.pointer[uint8_t], reserve(cython.address(m.root_flags), in_blocks(size), 1)
    )
    splits_runs: uint8_t = m.splits_runs
    for i in range(in_blocks(size)):  # On its own, this loop is vectorized.
        holds_run: uint8_t = is_running(shapes[i]) | is_running(shapes[i + 1])
        begins[i] = holds_run & (splits_runs | (gates[i] != CLOSED))
    walks = cython.cast(
        cython.pointer[WordWalk],
        reserve(cython.address(m.word_walks), 2 * size + 1, cython.sizeof(WordWalk)),
    )
    count: Index = m.word_walks.size
    for i in range(size):
        walks[count].start = i
        count += begins[i]
    for k in range(m.word_walks.size, count):
        walks[k].end, walks[k].base = walks[k].start, m.window.tables.root
    m.word_walks.size = count
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _advance_words(m: Matcher) -> cython.int:
    size, symbols, edges = m.window.size, m.window.symbols, m.window.tables.edges
    walks = cython.cast(cython.pointer[WordWalk], m.word_walks.data)
    words = reserve_matches(cython.address(m.matches), m.word_walks.size)
    found: Index = m.matches.size
    alive: Index = 0
    for i in range(m.word_walks.size):
        start, end = walks[i].start, walks[i].end + 1
        edge = edges + walks[i].base + symbols[end - 1]
        hit: cython.bint = (edge.symbol == symbols[end - 1]) & (end <= size)
        words[found] = Match(start, end, edge.label, edge.cost)
        found += hit & (edge.cost != NEVER)
        hit &= edge.base != 0
        walks[alive].start, walks[alive].end, walks[alive].base = start, end, edge.base
        prefetch(edges + (edge.base + symbols[end]) * hit)
        alive += hit
    m.matches.size, m.word_walks.size = found, alive
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _find_starts(m: Matcher, bank: Index, enabled: uint64_t) -> cython.int:
    """List the places where the next three characters suit some of a bank's 64 machines."""
    in_bank = m.window.tables.machine_count - 64 * bank
    if in_bank < 64:
        enabled &= (cython.cast(uint64_t, 1) << in_bank) - 1
    symbols, gates = m.window.symbols, m.window.gates
    filters = m.window.tables.filters + bank * m.window.tables.symbol_count
    starts = cython.cast(
        cython.pointer[Start],
        reserve(cython.address(m.starts), m.window.size, cython.sizeof(Start)),
    )
    count: Index = 0
    # Each filter is read once. These machines suit the two symbols before it, and the one before.
    after_two = enabled & filters[symbols[0]].at[0] & filters[symbols[1]].at[1]
    after_one = enabled & filters[symbols[1]].at[0]
    for i in range(m.window.size):
        third = filters + symbols[i + 2]
        starts[count] = Start(i, after_two & third.at[2])
        count += (starts[count].machines != 0) & (gates[i] != CLOSED)
        after_two, after_one = after_one & third.at[1], enabled & third.at[0]
    m.starts.size = count
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _launch_classes(m: Matcher, bank: Index) -> cython.int:
    """Begin a walk for each soft machine that may start; settle the forced ones on the spot."""
    starts, machines = cython.cast(cython.pointer[Start], m.starts.data), m.window.tables.machines
    symbols, columns, steps = m.window.symbols, m.window.tables.columns, m.window.tables.steps
    count: Index = m.class_walks.size
    forced_end: Index = 0
    for i in range(m.starts.size):
        at, pending = starts[i].at, starts[i].machines
        if at < forced_end or m.window.gates[at] == CLOSED:
            continue
        pending &= may_pass_run(m.window.tables, bank, symbols + at)
        walks = cython.cast(
            cython.pointer[ClassWalk],
            reserve(cython.address(m.class_walks), count + 64, cython.sizeof(ClassWalk)),
        )
        end, forced, first_walk = at, 0, count
        while pending:
            number = 64 * bank + lowest_bit(pending)
            pending &= pending - 1
            if machines[number].strength != FORCED:
                state, row = machines[number].start, machines[number].columns
                column = columns[row + symbols[at]]
                walks[count] = ClassWalk(at, state, 0, row, column, FIRST_CLASS + number)
                prefetch(columns + row + symbols[at + 1])
                prefetch(steps + state + column)
                count += 1
            else:
                reach = _longest_match(m.window, number, at)
                if reach > end:
                    end, forced = reach, number
        if end > at and imposed_at(m.window, at + 1) != CLOSED:  # A user's word stays as it is.
            _fix_match(m.window, forced, at, end)
            forced_end, count = end, first_walk  # No soft match from here could be used.
        elif m.window.shapes[at] == LETTER:
            while count > first_walk and _walk_alone(m, walks[count - 1].label, at):
                count -= 1
    m.class_walks.size = count
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _walk_alone(m: Matcher, label: uint32_t, start: Index) -> cython.bint:
    """If the machine is sure, list its matches now and return True. Guesses must come later.

    A walk through letters is long and has few others to overlap with, so rounds only slow it down.
    """
    if m.window.tables.machines[label - FIRST_CLASS].strength == GUESS:
        return False
    walk = start_walk(m.window.tables, label - FIRST_CLASS)
    symbols, gates = m.window.symbols, m.window.gates
    for at in range(start, min(start + LONGEST_MATCH, m.window.size)):
        if not walk_on(cython.address(walk), symbols + at, 1):
            break
        if gates[at + 1] != CLOSED and walk.final != NEVER:
            push_match(cython.address(m.matches), start, at + 1, label, walk.cost + walk.final)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _longest_match(window: Window, machine: Index, start: Index) -> Index:
    """Where the machine's longest match ends, or `start`.

    A match stops at a wall, never ends inside a run, and meets its class's conditions.
    """
    if window.tables.machines[machine].transducer == 0:
        return _longest_before(window, machine, start, window.size)
    # Such a match may yet be refused, so it is kept short, or time would not be linear.
    end = _longest_before(window, machine, start, min(start + LONGEST_MATCH, window.size))
    while end > start and not transduce(window, machine, start, end, cython.NULL, cython.NULL):
        end = _longest_before(window, machine, start, end - 1)
    return end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _longest_before(window: Window, machine: Index, start: Index, limit: Index) -> Index:
    walk, end = start_walk(window.tables, machine), start
    for i in range(start, limit):
        if not walk_on(cython.address(walk), window.symbols + i, 1) or i - end >= LONGEST_GAP:
            break
        if walk.final != NEVER and window.gates[i + 1] != CLOSED:
            end = i + 1
        if window.gates[i + 1] == WALL:
            break
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _fix_match(window: Window, machine: Index, start: Index, end: Index) -> cython.int:
    """A forced match with cuts becomes open words, which annotation joins again."""
    marks, piece = cython.declare(Marks), start
    if window.tables.machines[machine].has_cuts and parse(
        window.tables, machine, window.symbols + start, end - start, cython.address(marks)
    ):
        for at in range(start + 1, end):
            if marks.before[at - start] & CUT_MARK and window.gates[at] != CLOSED:
                window.fix(piece, at, OPEN_LABEL)
                piece = at
    return window.fix(piece, end, FIRST_CLASS + machine if piece == start else OPEN_LABEL)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _advance_classes(m: Matcher, length: Index) -> cython.int:
    last_start, symbols = m.window.size - length, m.window.symbols + length
    columns, steps, gates = m.window.tables.columns, m.window.tables.steps, m.window.gates + length
    walks = cython.cast(cython.pointer[ClassWalk], m.class_walks.data)
    words = reserve_matches(cython.address(m.matches), m.class_walks.size)
    found: cython.pointer[Match] = words + m.matches.size
    alive = walks
    for i in range(m.class_walks.size):
        start: Index = walks[i].start
        label, row = walks[i].label, walks[i].columns
        step = steps + walks[i].base + walks[i].column
        hit: Index = (step.column == walks[i].column) & (start <= last_start)
        state, cost = step.state, walks[i].cost + step.cost
        found[0] = Match(start, start + length, label, cost + step.final)
        found += hit & (step.final != NEVER) & (gates[start] != CLOSED)
        column = (columns + row)[symbols[start]]
        hit &= step.followers >> (column & 15)
        alive[0] = ClassWalk(start, state, cost, row, column, label)
        prefetch(steps + (state + column) * hit)
        alive += hit
    m.matches.size, m.class_walks.size = found - words, alive - walks
    return 0
