# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Apply an ordered list of rules to a path, at a cost that hardly depends on its length.

Each word looks up the rules that it may anchor, and these wait in a heap, by rule and then by
place. A rule finds all its matches, leftmost first and not overlapping, before it changes any.
Only the words that it makes need to be looked up again, and only for the rules after it.
"""

import cython
from cython.cimports.fstseg.decode.path import Path, Word, reserve_words
from cython.cimports.fstseg.decode.structs import Vector, push, release, reserve
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import Index, bit, lowest_bit
from cython.cimports.fstseg.model.lookup import kind_of
from cython.cimports.fstseg.standard.rulebook import WIDEST, Change, Rule, Rulebook
from cython.cimports.fstseg.standard.spans import Segment, looked_up, segment_of
from cython.cimports.libc.stdint import uint32_t, uint64_t

Draft = cython.struct(
    starting=cython.pointer[Segment],  # The words by their start. One that is gone ends at 0.
    ending=cython.pointer[Segment],
    heap=Vector,  # Of `rule << 32 | start`.
    changes=Vector,
)


@cython.cclass
class Rewriter:
    """A standard's stage of the pipeline. Threads share one, and call it without the GIL."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book

    def rewrite(self, path: Path, scratch: cython.pointer[Vector]) -> cython.int:
        size = path.window.size + 1
        room = 3 * size * cython.sizeof(Segment)
        words = cython.cast(cython.pointer[Segment], reserve(scratch, room, 1))
        for i in range(path.size):
            word = path.words[i]
            words[i] = segment_of(path.window, word.start, word.end, word.label)
        empty = Vector(cython.NULL, 0, 0)
        d: Draft = Draft(words + size, words + 2 * size, empty, empty)
        try:
            _enqueue(self, path.window, cython.address(d), words, path.size, -1)
            if d.heap.size:
                for i in range(path.size):
                    d.starting[words[i].start] = d.ending[words[i].end] = words[i]
                _rewrite(self, path.window, cython.address(d))
                _write_path(cython.address(d), path)
        finally:
            release(cython.address(d.heap))
            release(cython.address(d.changes))
        return 0

    def on_change(self, window: Window, rule: Index, change: Change) -> cython.int:
        """Called before each change is made."""
        return 0


@cython.final
@cython.cclass
class Trace(Rewriter):
    """A rewriter for one thread, that remembers what it did. Offsets count code points.

    changes  (rule, the edges of the old words, those of the new)
    words    (start, end, kind) of the words that were left
    """

    changes = cython.declare(list, visibility="readonly")
    words = cython.declare(list, visibility="readonly")

    def __init__(self, book: Rulebook) -> None:
        self.book, self.changes, self.words = book, [], []

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, path: Path, scratch: cython.pointer[Vector]) -> cython.int:
        Rewriter.rewrite(self, path, scratch)
        offsets = path.window.offsets
        with cython.gil:
            for i in range(path.size):
                word, kind = path.words[i], kind_of(path.window.tables, path.words[i].label)
                self.words.append((offsets[word.start], offsets[word.end], kind))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def on_change(self, window: Window, rule: Index, change: Change) -> cython.int:
        if change.old != change.new:
            with cython.gil:
                self.changes.append(
                    (rule, _edges(window, change, change.old), _edges(window, change, change.new))
                )
        return 0


@cython.cfunc
def _edges(window: Window, change: Change, cuts: uint64_t) -> list:
    edges = []
    for i in range(change.end - change.start + 1):
        if (cuts | 1) & bit(i):
            edges.append(window.offsets[change.start + i])
    return edges


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _rewrite(r: Rewriter, window: Window, d: cython.pointer[Draft]) -> cython.int:
    while d.heap.size:
        number: Index = _least(d) >> 32
        free: Index = 0
        d.changes.size = 0
        while d.heap.size and cython.cast(Index, _least(d) >> 32) == number:
            change = _match(
                r.book, window, d, r.book.rules + number, cython.cast(uint32_t, _pop(d))
            )
            if change.new and change.start >= free:
                slot = push(cython.address(d.changes), cython.sizeof(Change))
                cython.cast(cython.pointer[Change], slot)[0], free = change, change.end
        for i in range(d.changes.size):
            _apply(r, window, d, number, cython.cast(cython.pointer[Change], d.changes.data)[i])
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _write_path(d: cython.pointer[Draft], path: Path) -> cython.int:
    words = reserve_words(path, path.window.size)
    at: Index = 0
    path.size = 0
    while at < path.window.size:
        words[path.size] = Word(at, d.starting[at].end, d.starting[at].label)
        at = d.starting[at].end
        path.size += 1
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _match(
    book: Rulebook,
    window: Window,
    d: cython.pointer[Draft],
    rule: cython.pointer[cython.const[Rule]],
    anchor: Index,
) -> Change:
    """What the rule would do with its anchor at a place."""
    nothing = Change(0, 0, 0, 0)
    segments = cython.declare(Segment[WIDEST])
    segments[rule.anchor] = d.starting[anchor]
    if segments[rule.anchor].end == 0:
        return nothing
    for i in range(rule.anchor, 0, -1):
        if segments[i].start == 0:
            return nothing
        segments[i - 1] = d.ending[segments[i].start]
    for i in range(rule.anchor + 1, rule.left + rule.old + rule.right):
        if segments[i - 1].end == window.size:
            return nothing
        segments[i] = d.starting[segments[i - 1].end]
    return book.change(window, rule, segments)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _apply(
    r: Rewriter, window: Window, d: cython.pointer[Draft], number: Index, change: Change
) -> cython.int:
    r.on_change(window, number, change)
    for i in range(change.start, change.end):
        d.starting[i].end = 0
    at, cuts = change.start, change.new
    while cuts:
        word = looked_up(window, at, change.start + lowest_bit(cuts))
        d.starting[word.start] = d.ending[word.end] = word
        _enqueue(r, window, d, cython.address(word), 1, number)
        at, cuts = word.end, cuts & (cuts - 1)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _enqueue(
    r: Rewriter,
    window: Window,
    d: cython.pointer[Draft],
    words: cython.pointer[Segment],
    count: Index,
    after: Index,
) -> cython.int:
    ordered = d.heap.size
    r.book.look_up(window, words, count, after, cython.address(d.heap))
    heap = cython.cast(cython.pointer[uint64_t], d.heap.data)
    for i in range(ordered, d.heap.size):
        at: Index = i
        entry = heap[i]
        while at and heap[(at - 1) // 2] > entry:
            heap[at] = heap[(at - 1) // 2]
            at = (at - 1) // 2
        heap[at] = entry
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _least(d: cython.pointer[Draft]) -> uint64_t:
    return cython.cast(cython.pointer[uint64_t], d.heap.data)[0]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _pop(d: cython.pointer[Draft]) -> uint64_t:
    heap = cython.cast(cython.pointer[uint64_t], d.heap.data)
    d.heap.size -= 1
    least, entry = heap[0], heap[d.heap.size]
    at: Index = 0
    child: Index = 1
    while child < d.heap.size:
        child += heap[child + 1] < heap[child]  # The last may be compared with `entry` itself.
        if entry <= heap[child]:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = entry
    return least
