# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Find the rules that match a lattice, in order, and the words that take part in their matches.

Matches are sought among the lattice's distinct words, which are far fewer than its edges. So a
match may be on no path; the rewriter finds that out.
"""

import cython
from cython.cimports.fstseg.decode.structs import push, release, reserve
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.standard.draft import NONE, Draft, place_at, segment_at, spend, word_at
from cython.cimports.fstseg.standard.heap import heap_push, pop_minor
from cython.cimports.fstseg.standard.match_finder import REMEMBERED, Memo, has_role
from cython.cimports.fstseg.standard.rulebook import WIDEST, Change, Rulebook
from cython.cimports.fstseg.standard.spans import Segment
from cython.cimports.libc.stdint import int32_t, uint64_t

Anchor = cython.struct(word=int32_t, next=int32_t)


@cython.final
@cython.cclass
class MatchFinder:
    def __init__(self, book: Rulebook, draft: Draft) -> None:
        self.book, self.draft = book, draft
        count: Index = len(book.tables.source)
        self.firsts = cython.cast(
            cython.pointer[int32_t], reserve(cython.address(self.store), count, 4)
        )
        for number in range(count):
            self.firsts[number] = NONE

    def __dealloc__(self) -> None:
        release(cython.address(self.store))
        release(cython.address(self.anchors))
        release(cython.address(self.found))
        release(cython.address(self.waiting))
        release(cython.address(self.openers))

    def restart(self) -> cython.void:
        """The draft has been read afresh."""
        while self.waiting.size:
            self.firsts[pop_minor(cython.address(self.waiting))] = NONE
        self.anchors.size, self.indexed, self.number = 0, 0, NONE

    def next_rule(self) -> cython.bint:
        """Take in hand the next rule that matches the draft as it is now, if there is one."""
        _index_new_words(self)
        self.openers.size = 0
        while self.waiting.size and not self.openers.size:
            self.number, self.turn = pop_minor(cython.address(self.waiting)), self.turn + 1
            self.rule = self.book.rules + self.number
            self.width = self.rule.left + self.rule.old + self.rule.right
            link: Index = self.firsts[self.number]
            self.firsts[self.number] = NONE
            while link != NONE:
                anchor = cython.cast(cython.pointer[Anchor], self.anchors.data)[link]
                _find_matches(self, anchor.word)
                link = anchor.next
        return self.openers.size > 0

    def change(self, words: cython.pointer[cython.const[int32_t]]) -> Change:
        """What the rule does to a row of words that pass its patterns."""
        segments = cython.declare(Segment[WIDEST])
        for i in range(self.width):
            segments[i] = segment_at(self.draft, words[i])
        site = self.book.site(self.draft.window, self.rule, segments)
        if site.old:
            memo = cython.address(self.memos[(site.start * 17 + site.end) % REMEMBERED])
            if (
                not self.rule.new
                or memo.turn != self.turn
                or memo.start != site.start
                or memo.end != site.end
            ):
                first = segments[self.rule.left]
                cuts = self.book.new_cuts(self.draft.window, self.rule, site, first)
                memo[0] = Memo(self.turn, site.start, site.end, cuts)
            site.new = memo.cuts
        return site


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _index_new_words(f: MatchFinder) -> cython.int:
    """Have each word wait for the later rules that it may anchor."""
    for word in range(f.indexed, f.draft.words.size):
        f.found.size, segment = 0, cython.address(word_at(f.draft, word).segment)
        f.book.look_up(f.draft.window, segment, 1, f.number, cython.address(f.found))
        for i in range(f.found.size):
            number: Index = cython.cast(cython.pointer[uint64_t], f.found.data)[i] >> 32
            if f.firsts[number] == NONE:
                heap_push(cython.address(f.waiting), 0, number)
            slot = push(cython.address(f.anchors), cython.sizeof(Anchor))
            cython.cast(cython.pointer[Anchor], slot)[0] = Anchor(word, f.firsts[number])
            f.firsts[number] = f.anchors.size - 1
    f.indexed = f.draft.words.size
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _find_matches(f: MatchFinder, anchor: Index) -> cython.int:
    words = cython.declare(int32_t[WIDEST])
    words[f.rule.anchor] = anchor
    if not _passes(f, f.rule.anchor, anchor):
        return 0
    if f.rule.is_paired:
        return _give_role(f, anchor, 0)
    return _extend(f, words, f.rule.anchor, f.rule.anchor)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _extend(f: MatchFinder, words: cython.pointer[int32_t], low: Index, high: Index) -> cython.int:
    """The words from `low` to `high` pass their patterns. Try each way to fill the other places."""
    spend(f.draft, 1)
    if high + 1 < f.width:
        word = place_at(f.draft, segment_at(f.draft, words[high]).end).starting
        while word != NONE:
            if _passes(f, high + 1, word):
                words[high + 1] = word
                _extend(f, words, low, high + 1)
            word = word_at(f.draft, word).next_starting
    elif low > 0:
        word = place_at(f.draft, segment_at(f.draft, words[low]).start).ending
        while word != NONE:
            if _passes(f, low - 1, word):
                words[low - 1] = word
                _extend(f, words, low - 1, high)
            word = word_at(f.draft, word).next_ending
    elif f.change(words).new:
        for role in range(f.width):
            _give_role(f, words[role], role)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _give_role(f: MatchFinder, number: Index, role: Index) -> cython.int:
    if role == 0 and not has_role(f, number, 0):
        slot = push(cython.address(f.openers), cython.sizeof(Index))
        cython.cast(cython.pointer[Index], slot)[0] = number
    word = word_at(f.draft, number)
    word.roles = (word.roles if word.rule == f.number else 0) | 1 << role
    word.rule = f.number
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _passes(f: MatchFinder, role: Index, number: Index) -> cython.bint:
    word, pattern = word_at(f.draft, number), f.book.patterns + f.rule.patterns + role
    return word.uses > 0 and f.book.passes(f.draft.window, pattern, word.segment)
