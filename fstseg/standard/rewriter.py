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
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.model.lookup import kind_of
from cython.cimports.fstseg.standard.heap import least_major, pop_minor, sift_up
from cython.cimports.fstseg.standard.rulebook import (
    CLOSES,
    CONTINUES,
    WIDEST,
    Change,
    Rule,
    Rulebook,
    piece_end,
)
from cython.cimports.fstseg.standard.spans import Segment, looked_up, segment_of

Row = cython.struct(
    starting=cython.pointer[Segment],  # The words by their start. One that is gone ends at 0.
    ending=cython.pointer[Segment],
    heap=Vector,  # Of `rule << 32 | start`.
    changes=Vector,  # Those of the rule in hand.
    free=Index,  # The end of its last match.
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
        d: Row = Row(words + size, words + 2 * size, empty, empty, 0)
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

    def on_change(
        self,
        window: Window,
        rule: Index,
        change: Change,
        starting: cython.pointer[cython.const[Segment]],
    ) -> cython.int:
        """Called before each change is made, with the old words by their start."""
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
    def on_change(
        self,
        window: Window,
        rule: Index,
        change: Change,
        starting: cython.pointer[cython.const[Segment]],
    ) -> cython.int:
        with cython.gil:
            _note(self.changes, window, rule, change, starting)
        return 0


@cython.cfunc
def _note(
    changes: list,
    window: Window,
    rule: Index,
    change: Change,
    starting: cython.pointer[cython.const[Segment]],
) -> None:
    old, new = [], []
    old_end = new_end = change.start
    for at in range(change.start, change.end):
        if at == old_end:
            old.append(window.offsets[at])
            old_end = starting[at].end
        if at == new_end:
            new.append(window.offsets[at])
            new_end = piece_end(change, at)
    if old != new:
        changes.append(
            (rule, [*old, window.offsets[change.end]], [*new, window.offsets[change.end]])
        )


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _rewrite(r: Rewriter, window: Window, d: cython.pointer[Row]) -> cython.int:
    heap = cython.address(d.heap)
    while heap.size:
        number = least_major(heap)
        rule = r.book.rules + number
        d.changes.size = d.free = 0
        while least_major(heap) == number:
            if rule.is_paired:
                change = _match_pair(r.book, window, d, rule, pop_minor(heap))
            else:
                change = _match(r.book, window, d, rule, pop_minor(heap))
            if change.new:
                slot = push(cython.address(d.changes), cython.sizeof(Change))
                cython.cast(cython.pointer[Change], slot)[0] = change
        for i in range(d.changes.size):
            _apply(r, window, d, number, cython.cast(cython.pointer[Change], d.changes.data)[i])
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _write_path(d: cython.pointer[Row], path: Path) -> cython.int:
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
    d: cython.pointer[Row],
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
    change = book.change(window, rule, segments)
    if not change.new or change.start < d.free:
        return nothing
    d.free = change.end
    return change


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _match_pair(
    book: Rulebook,
    window: Window,
    d: cython.pointer[Row],
    rule: cython.pointer[cython.const[Rule]],
    anchor: Index,
) -> Change:
    """What a paired rule would do with its opening mark at a place."""
    nothing, opener = Change(0, 0, 0, 0), d.starting[anchor]
    if anchor < d.free or opener.end == 0:
        return nothing
    if not book.passes(window, book.patterns + rule.patterns, opener):
        return nothing
    word, role = opener, CONTINUES
    while role == CONTINUES and word.end < window.size:
        word = d.starting[word.end]
        role = book.role_in_pair(window, rule, word)
    if role != CLOSES:
        return nothing
    d.free = word.end
    if rule.left and word.start <= d.starting[opener.end].end:
        return nothing  # One word, or none, keeps what it is.
    return book.join_pair(window, rule, opener, word)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _apply(
    r: Rewriter, window: Window, d: cython.pointer[Row], number: Index, change: Change
) -> cython.int:
    r.on_change(window, number, change, d.starting)
    for i in range(change.start, change.end):
        d.starting[i].end = 0
    at = change.start
    while at < change.end:
        word = looked_up(window, at, piece_end(change, at))
        d.starting[word.start] = d.ending[word.end] = word
        _enqueue(r, window, d, cython.address(word), 1, number)
        at = word.end
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _enqueue(
    r: Rewriter,
    window: Window,
    d: cython.pointer[Row],
    words: cython.pointer[Segment],
    count: Index,
    after: Index,
) -> cython.int:
    ordered = d.heap.size
    r.book.look_up(window, words, count, after, cython.address(d.heap))
    for i in range(ordered, d.heap.size):
        sift_up(cython.address(d.heap), i)
    return 0
