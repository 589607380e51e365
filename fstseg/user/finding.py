# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Find the user's entries in a window, and list them in the worker by start, then by end.

A look-up in a large trie is a cache miss. So the Bloom filter first picks the starts, then the
lengths at each start, and the few edges that are left are fetched together.

For each window, `prepare` comes first, then `seek_all` or `seek_changing`, and then `look_up`.
"""

import cython
from cython.cimports.fstseg.decode.chart import SHORT_LABEL, Chart, short_cost
from cython.cimports.fstseg.decode.path import Path
from cython.cimports.fstseg.decode.structs import CLOSED, Text, code_at, push, reserve
from cython.cimports.fstseg.decode.window import LONG_WINDOW, Window
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import FIRST_WORD, NEVER, OPEN_LABEL, Index, prefetch
from cython.cimports.fstseg.model.lookup import symbol_of
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.fstseg.user.finding import ONE, PADDING, TWO
from cython.cimports.fstseg.user.obstacles import NO_OBSTACLE, Occurrence
from cython.cimports.fstseg.user.trie import (
    ANY,
    CODE_BITS,
    ENDS,
    FIRM,
    PREFIX,
    ROOT,
    SPELLED,
    Branch,
    Node,
    Trie,
    branch_of,
    filter_key,
    filter_word,
    fold,
    follower_bit,
    hash_of,
    home_in,
    may_hold,
    shard_of,
    spell,
    tail_of,
    target_of,
)
from cython.cimports.libc.stdint import int32_t, uint8_t, uint32_t
from cython.cimports.libc.string import memset

Span = cython.struct(at=int32_t, length=int32_t)
# Arrays by code point of a window, in the worker's scratch memory.
Scan = cython.struct(
    size=Index,
    codes=cython.pointer[uint32_t],  # Folded.
    keys=cython.pointer[uint32_t],  # The filter's, for the two codes from there.
    starts=cython.pointer[int32_t],
    spans=cython.pointer[Span],  # Four for each.
    short=cython.pointer[uint8_t],  # Whether entries of ONE or TWO codes matter there.
    is_inside=cython.pointer[uint8_t],  # Whether a listed word of the path goes on there.
)


def untouched_end(
    trie: Trie, tables: Tables, text: cython.pointer[cython.const[Text]], start: Index
) -> Index:
    """The end of the ASCII that opens a line, if no entry can bear on it. Otherwise `start`."""
    changes = trie.alphabet.changes
    openings: cython.pointer[uint32_t[128]] = trie.alphabet.ascii_openings
    first: uint32_t = ord("\n")  # No entry holds one.
    second: uint32_t = ord("\n")
    end = start
    while end < text.length and (end == start or second != ord("\n")):
        third = fold(changes, code_at(text, end))
        if third >= 128 and end > start and _may_part(tables, text, end):
            break
        if third >= 128 or openings[first][second] >> third % 32 & 1:
            return start
        first, second, end = second, third, end + 1
    ends_there: cython.bint = (openings[first][second] | openings[second][0]) & 1
    return start if ends_there else end


def prepare(trie: Trie, worker: Worker) -> cython.int:
    """Fold the window, and fetch its part of the filter while the model is at work."""
    scan, bloom = _scan(worker), trie.alphabet.filter
    text, changes, first = worker.window.text, trie.alphabet.changes, worker.window.offsets[0]
    following: uint32_t = ENDS
    for at in range(scan.size - 1, -1, -1):
        code = fold(changes, code_at(cython.address(text), first + at))
        key = filter_key(spell(spell(ROOT, code), following))
        prefetch(bloom.words + filter_word(key, 0))
        scan.codes[at], scan.keys[at], following = code, key, code
    for at in range(PADDING):
        scan.codes[scan.size + at] = ENDS
    return 0


def may_have_firm(trie: Trie, worker: Worker) -> cython.bint:
    """Whether the window may hold a marked entry, a split or a removal."""
    return trie.has_firm and _find_starts(trie, _scan(worker), FIRM) > 0


def seek_all(trie: Trie, worker: Worker) -> Index:
    """Pick the spans that may be entries, begin to fetch their edges, and count them."""
    scan = _scan(worker)
    memset(scan.short, ONE * trie.has_singles | TWO, scan.size)
    memset(scan.is_inside, False, scan.size + PADDING)
    return _fetch_edges(trie, scan, _find_spans(trie, scan, _find_starts(trie, scan, ANY)))


def seek_changing(trie: Trie, worker: Worker) -> Index:
    """The same for only those entries that could change the model's path.

    No entry can that lies within a listed word of that path. Nor can one of two characters that
    takes a piece of such a word, or one of one character that the chart has from the lexicon.
    """
    scan, bloom = _scan(worker), trie.alphabet.filter
    for i in range(_read_path(scan, worker.chart, worker.path, trie.has_singles)):
        first = scan.starts[i]
        is_free: cython.bint = not scan.is_inside[first + 1] | scan.is_inside[first + 2]
        scan.short[first] |= TWO * (is_free & may_hold(bloom, scan.keys[first], ENDS))
    count: Index = 0
    for at in range(scan.size):
        scan.starts[count] = at
        count += (scan.short[at] != 0) | may_hold(bloom, scan.keys[at], scan.codes[at + 2])
    return _fetch_edges(trie, scan, _find_spans(trie, scan, count))


def look_up(trie: Trie, worker: Worker, count: Index) -> cython.int:
    """List the occurrences at the spans that were picked."""
    scan = _scan(worker)
    for i in range(count):
        at, length = scan.spans[i].at, scan.spans[i].length
        codes = scan.codes + at
        branch = branch_of(trie.shards, _spelled(codes, length - 1), codes[length - 1])
        _add(worker, branch, at, length)
        while branch.followers & follower_bit(codes[length]):
            branch, length = branch_of(trie.shards, target_of(branch), codes[length]), length + 1
            _add(worker, branch, at, length)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _may_part(tables: Tables, text: cython.pointer[cython.const[Text]], at: Index) -> cython.bint:
    """Whether a Chinese character follows a space there, and no amount can hold both.

    A long text is not parted, since that could move the ends of its windows.
    """
    code = code_at(text, at)
    if text.length >= LONG_WINDOW or code_at(text, at - 1) != ord(" "):
        return False
    readers = tables.amounts_with[symbol_of(tables, ord(" "))]
    return 0x4E00 <= code < 0xA000 and not readers & tables.amounts_with[symbol_of(tables, code)]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=True)
def _scan(worker: Worker) -> Scan:
    size = worker.window.offsets[worker.window.size] - worker.window.offsets[0]
    room = size + PADDING
    each = 4 * cython.sizeof(Span) + 3 * cython.sizeof(uint32_t) + 2 * cython.sizeof(uint8_t)
    memory = reserve(cython.address(worker.scratch), room * each, 1)
    spans = cython.cast(cython.pointer[Span], memory)
    starts = cython.cast(cython.pointer[int32_t], spans + 4 * room)
    codes = cython.cast(cython.pointer[uint32_t], starts + room)
    short = cython.cast(cython.pointer[uint8_t], codes + 2 * room)
    return Scan(size, codes, codes + room, starts, spans, short, short + room)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _spelled(codes: cython.pointer[uint32_t], length: Index) -> Node:
    """The node that up to SPELLED codes lead to."""
    node: Node = spell(spell(spell(ROOT, codes[0]), codes[1]), codes[2])
    return node >> CODE_BITS * (SPELLED - length)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _key_of_three(scan: Scan, at: Index) -> uint32_t:
    return filter_key(_spelled(scan.codes + at, SPELLED))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_starts(trie: Trie, scan: Scan, fact: uint32_t) -> Index:
    """List the places where ANY entry, or a FIRM one, may start."""
    bloom, has_singles = trie.alphabet.filter, trie.has_singles
    count: Index = 0
    for at in range(scan.size):
        scan.starts[count] = at
        single = filter_key(spell(ROOT, scan.codes[at]))
        possible = may_hold(bloom, scan.keys[at], fact)
        count += possible | (has_singles and may_hold(bloom, single, fact))
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _read_path(scan: Scan, chart: Chart, path: Path, has_singles: cython.bint) -> Index:
    """Note the listed words, and list the starts outside those of several clusters.

    The path's unlisted short words get OPEN_LABEL. Listed ones keep SHORT_LABEL, since their own
    labels would cost a cache miss each.
    """
    offsets, first = path.window.offsets, path.window.offsets[0]
    words, places = path.words, chart.places  # In locals, since a byte store might change them.
    memset(scan.short, 0, scan.size)
    memset(scan.is_inside, True, scan.size)
    memset(scan.is_inside + scan.size, False, PADDING)
    count: Index = 0
    for i in range(path.size):
        word = words[i]
        length: Index = word.end - word.start
        listed = short_cost(places + word.start, length)
        if (word.label >= FIRST_WORD) & ((word.label != SHORT_LABEL) | (listed != NEVER)):
            start = offsets[word.start] - first
            scan.starts[count], scan.is_inside[start] = start, False
            count += length == 1
            continue
        words[i].label = OPEN_LABEL if word.label == SHORT_LABEL else word.label
        for at in range(word.start, word.end):
            scan.short[offsets[at] - first] = ONE * (has_singles and _is_in_doubt(chart, at))
            for offset in range(offsets[at] - first, offsets[at + 1] - first):
                scan.starts[count], scan.is_inside[offset] = offset, False
                count += 1
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_in_doubt(chart: Chart, at: Index) -> cython.bint:
    """Whether one cluster may be a word there, and another than the lexicon's."""
    gates, place = chart.window.gates + at, chart.places + at
    if gates[0] == CLOSED or gates[1] == CLOSED:
        return False
    return place.one == NEVER or (
        place.first_entered >= 0 and chart.get(at, at + 1).label < FIRST_WORD
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find_spans(trie: Trie, scan: Scan, starts: Index) -> Index:
    """List the spans of up to four codes that the filter allows at so many starts."""
    bloom = trie.alphabet.filter
    spans: cython.pointer[Span] = scan.spans
    for i in range(starts):
        prefetch(bloom.words + filter_word(_key_of_three(scan, scan.starts[i]), 0))
    for i in range(starts):
        at = scan.starts[i]
        codes, inside, three = scan.codes + at, scan.is_inside + at, _key_of_three(scan, at)
        spans[0] = Span(at, 1)
        spans += scan.short[at] & ONE
        spans[0] = Span(at, 2)
        spans += (scan.short[at] & TWO != 0) & may_hold(bloom, scan.keys[at], ENDS)
        spans[0] = Span(at, 3)
        spans += ~(inside[1] & inside[2]) & may_hold(bloom, three, tail_of(ENDS, ENDS))
        may_end = may_hold(bloom, three, tail_of(codes[3], ENDS))
        may_go_on = may_hold(bloom, three, tail_of(codes[3], codes[4]))
        spans[0] = Span(at, 4)  # Longer entries are found by walking on from there.
        spans += ~(inside[1] & inside[2] & inside[3]) & may_end | may_go_on
    return spans - scan.spans


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fetch_edges(trie: Trie, scan: Scan, count: Index) -> Index:
    for i in range(count):
        codes, last = scan.codes + scan.spans[i].at, scan.spans[i].length - 1
        hashed = hash_of(_spelled(codes, last), codes[last])
        home = home_in(trie.shards + shard_of(hashed), hashed)
        prefetch(home)
        prefetch(home + 2)  # Probing often runs into the next cache line.
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _add(
    worker: Worker, branch: cython.pointer[cython.const[Branch]], at: Index, length: Index
) -> cython.int:
    """List an edge, if it ends an entry that takes whole clusters."""
    if branch.role != PREFIX:
        start, end = _cluster_at(worker.window, at), _cluster_at(worker.window, at + length)
        if start >= 0 and end >= 0:
            new = push(cython.address(worker.user_matches), cython.sizeof(Occurrence))
            cython.cast(cython.pointer[Occurrence], new)[0] = Occurrence(
                start, end, target_of(branch), branch.role, branch.level, NO_OBSTACLE
            )
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cluster_at(window: Window, at: Index) -> Index:
    """The cluster that begins so many code points into the window, or -1.

    The bisection has no step to make if every cluster is one code point.
    """
    offsets, size = window.offsets, window.size
    low, high = max(at - (offsets[size] - offsets[0] - size), 0), min(at, size)
    while low < high:
        middle = (low + high) // 2
        if offsets[middle] - offsets[0] < at:
            low = middle + 1
        else:
            high = middle
    return low if offsets[low] - offsets[0] == at else -1
