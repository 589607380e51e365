# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Find the user's entries in a window, and list them in the worker by start, then by end.

A step in a large trie is a cache miss, so a Bloom filter first picks the starts worth a walk.
"""

import cython
from cython.cimports.fstseg.decode.chart import Chart
from cython.cimports.fstseg.decode.path import Path, Word
from cython.cimports.fstseg.decode.structs import (
    code_at,
    push,
    reserve,
)
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import FIRST_WORD, NEVER, Index, prefetch
from cython.cimports.fstseg.user.costs import (
    NO_OBSTACLE,
    Occurrence,
)
from cython.cimports.fstseg.user.trie import (
    ANY,
    ENDS,
    FIRM,
    FIRST_NODE,
    PREFIX,
    ROOT,
    Trie,
    branch_of,
    fold,
    follower_bit,
    hash_of,
    home_in,
    may_open,
    shard_of,
    two_as_one,
)
from cython.cimports.libc.stdint import int32_t, uint8_t, uint32_t
from cython.cimports.libc.string import memset

FETCHED_DEPTH = cython.declare(Index, 4)  # Few entries are longer.

# A cluster where entries may start. Only those that end after `past` are wanted.
Start = cython.struct(at=int32_t, past=int32_t, node=uint32_t)
# A window's folded code points, by offset in the text, and room for a start at each cluster.
Scan = cython.struct(
    codes=cython.pointer[uint32_t], starts=cython.pointer[Start], is_start=cython.pointer[uint8_t]
)


def may_have_firm(trie: Trie, worker: Worker) -> cython.bint:
    """Whether the window may hold a marked entry, a split or a removal."""
    return trie.has_firm and _find_starts(trie, _scan(trie, worker), worker.window, FIRM) > 0


def find_all(trie: Trie, worker: Worker) -> cython.int:
    scan = _scan(trie, worker)
    return _walk(trie, scan, worker, _find_starts(trie, scan, worker.window, ANY))


def find_changing(trie: Trie, worker: Worker) -> cython.int:
    """Find only the entries that could change the model's path. Its holders must be known.

    No entry can that lies within a listed word of that path. Nor can one of two characters that
    takes a piece of such a word, or one of one character that the chart has from the lexicon.
    """
    scan, holders = _scan(trie, worker), cython.cast(cython.pointer[int32_t], worker.holders.data)
    memset(scan.is_start, False, worker.window.size)
    _mark_long_starts(trie, scan, worker.path, holders)
    _mark_short_starts(trie, scan, worker.chart, worker.path)
    count: Index = 0
    for at in range(worker.window.size):
        scan.starts[count].at = at
        count += scan.is_start[at]
    for i in range(count):
        start = scan.starts + i
        word = worker.path.words[holders[start.at]]
        if word.label >= FIRST_WORD:
            start.past = word.end
        else:
            start.past = start.at + (not _is_in_doubt(worker.chart, start.at))
    return _walk(trie, scan, worker, count)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=True)
def _scan(trie: Trie, worker: Worker) -> Scan:
    """Fold the window's code points into the worker's scratch memory."""
    text, changes, size = worker.window.text, trie.alphabet.changes, worker.window.size
    first, last = worker.window.offsets[0], worker.window.offsets[size]
    code_count = last - first + FETCHED_DEPTH
    room = (size + 1) * (cython.sizeof(Start) + 1) + 4 * code_count
    starts = cython.cast(cython.pointer[Start], reserve(cython.address(worker.scratch), room, 1))
    codes = cython.cast(cython.pointer[uint32_t], starts + size + 1) - first
    for offset in range(first, last):
        codes[offset] = fold(changes, code_at(cython.address(text), offset))
    for offset in range(last, last + FETCHED_DEPTH):
        codes[offset] = ENDS
    return Scan(codes, starts, cython.cast(cython.pointer[uint8_t], codes + first + code_count))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_starts(trie: Trie, scan: Scan, window: Window, last: uint32_t) -> Index:
    """List the clusters where ANY entry, or a FIRM one, may start, without a branch."""
    openings, has_singles = trie.alphabet.openings, trie.has_singles
    count: Index = 0
    for i in range(window.size):
        code = scan.codes + window.offsets[i]
        scan.starts[count] = Start(i, i, 0)
        possible = may_open(openings, code[0], code[1], last)
        count += possible | (has_singles and may_open(openings, code[0], ENDS, last))
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _mark_long_starts(
    trie: Trie, scan: Scan, path: Path, holders: cython.pointer[int32_t]
) -> cython.void:
    """For entries of three characters or more. Few places pass the first test, on three alone."""
    openings, offsets, starts = trie.alphabet.openings, path.window.offsets, scan.starts
    count: Index = 0
    for at in range(path.window.size):
        code = scan.codes + offsets[at]
        starts[count].at = at
        count += may_open(openings, code[0], code[1], code[2])
    for i in range(count):
        start: Index = starts[i].at
        code, word = scan.codes + offsets[start], path.words[holders[start]]
        ends_past: cython.bint = (word.end < start + 3) | (word.label < FIRST_WORD)
        scan.is_start[start] = ends_past & may_open(openings, two_as_one(code), code[2], ENDS)
        scan.is_start[start] |= may_open(openings, two_as_one(code), code[2], code[3])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _mark_short_starts(trie: Trie, scan: Scan, chart: Chart, path: Path) -> cython.void:
    """Shorter entries start in a word that is not listed, or at a listed one of one character."""
    starts = scan.starts
    count: Index = 0
    for i in range(path.size):
        word: cython.pointer[Word] = path.words + i
        if word.label < FIRST_WORD:
            for at in range(word.start, word.end):
                scan.is_start[at] |= trie.has_singles and _is_in_doubt(chart, at)
                starts[count].at = at
                count += 1
        elif i + 1 < path.size:
            fits: cython.bint = (word[1].end == word.end + 1) | (word[1].label < FIRST_WORD)
            starts[count].at = word.start
            count += fits & (word.end == word.start + 1)
    for i in range(count):
        code = scan.codes + path.window.offsets[starts[i].at]
        scan.is_start[starts[i].at] |= may_open(trie.alphabet.openings, code[0], code[1], ENDS)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_in_doubt(chart: Chart, at: Index) -> cython.bint:
    """Whether the word of one cluster there may be other than the lexicon's."""
    return (chart.places[at].one == NEVER) | (chart.places[at].first_entered >= 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fetch_branches(trie: Trie, scan: Scan, window: Window, count: Index) -> cython.void:
    """Fetch the branches of every walk ahead, a level at a time, so that the misses overlap."""
    for depth in range(1, FETCHED_DEPTH):
        for i in range(count):
            start = scan.starts + i
            code = scan.codes + window.offsets[start.at] + depth
            if depth == 1:
                start.node = FIRST_NODE + (code - 1)[0]
            else:
                start.node = branch_of(trie.shards, start.node, (code - 1)[0]).node
            hashed = hash_of(start.node, code[0])
            prefetch(home_in(trie.shards + shard_of(hashed), hashed))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _walk(trie: Trie, scan: Scan, worker: Worker, count: Index) -> cython.int:
    """List the occurrences at so many of the scan's starts."""
    codes, offsets = scan.codes, worker.window.offsets
    _fetch_branches(trie, scan, worker.window, count)
    for i in range(count):
        start: Index = scan.starts[i].at
        past: Index = scan.starts[i].past
        end: Index = start
        offset: Index = offsets[start]
        node: uint32_t = ROOT
        if past > start or not trie.has_singles:  # Then the root's edge need not be read.
            node, offset = FIRST_NODE + codes[offset], offset + 1
            end += offset == offsets[end + 1]
        while end < worker.window.size:
            branch = branch_of(trie.shards, node, codes[offset])
            node, offset = branch.node, offset + 1
            if offset == offsets[end + 1]:
                end += 1
                if branch.role != PREFIX and end > past:
                    new = push(cython.address(worker.user_matches), cython.sizeof(Occurrence))
                    cython.cast(cython.pointer[Occurrence], new)[0] = Occurrence(
                        start, end, node, branch.role, branch.level, NO_OBSTACLE
                    )
            if not branch.followers & follower_bit(codes[offset]):
                break
    return 0
