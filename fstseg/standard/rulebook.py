# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""A standard's rules as tables, and the tests that they make. `index.py` fills the tables.

    a word's first and last characters, either, or its kind and length --buckets--> Posting --> Rule
    Rule --> Pattern, for each word --> Atom --> codes

A way to cut a span is a mask: bit i is set if a word ends after i clusters.
"""

from typing import Any

import cython
from cython.cimports.fstseg.decode.structs import (
    CLOSED,
    WALL,
    Vector,
    code_at,
    push,
    reserve,
)
from cython.cimports.fstseg.decode.window import Window, is_divisible
from cython.cimports.fstseg.model.layout import (
    SPACE,
    SPACE_KIND,
    UNKNOWN_KIND,
    Index,
    bit,
    lowest_bit,
)
from cython.cimports.fstseg.standard.rulebook import (
    CLOSES,
    CONTINUES,
    ENDS_LINE,
    LENGTHS,
    LONGEST_WORD,
    NONE_OF,
    REOPENS,
    STAR,
    UNCUT,
    Atom,
    Change,
    Pattern,
    Posting,
    Range,
    Rule,
    folded,
    piece_end,
)
from cython.cimports.fstseg.standard.spans import Segment, in_class, listed, parts_of
from cython.cimports.fstseg.standard.word_table import lengths_from
from cython.cimports.fstseg.user.trie import REMOVED, Trie, last_branch
from cython.cimports.libc.stdint import int32_t, uint32_t, uint64_t

AFTER = cython.declare(int32_t, 0xFFFF)  # The half of a filter that is for the next character.


@cython.final
@cython.cclass
class Rulebook:
    def __init__(self, tables: Any, user: Trie | None = None) -> None:
        self.tables, self.user = tables, user
        self.rules = cython.cast(cython.pointer[Rule], _data(tables.rules))
        self.patterns = cython.cast(cython.pointer[Pattern], _data(tables.patterns))
        self.atoms = cython.cast(cython.pointer[Atom], _data(tables.atoms))
        self.postings = cython.cast(cython.pointer[Posting], _data(tables.postings))
        self.codes, self.buckets = _data(tables.codes), _data(tables.buckets)
        self.filters = _data(tables.filters)
        self.frozen, self.hashed = _data(tables.frozen), len(tables.frozen) * LENGTHS
        self.shifts, self.shift_count = _data(tables.shifts), len(tables.shifts)
        self.mask = len(tables.buckets) - self.hashed - 2
        self.terms, self.term_rules = tables.terms, _data(tables.term_rules)
        self.term_rule_count = len(tables.term_rules)

    def look_up(
        self,
        window: Window,
        words: cython.pointer[cython.const[Segment]],
        count: Index,
        after: Index,
        found: cython.pointer[Vector],
    ) -> cython.int:
        """For adjacent words, add `rule << 32 | start` for each later rule that one may anchor."""
        if count == 0:
            return 0
        if self.term_rule_count:
            _collect_term_rules(self, window, words, count, after, found)
        filters, hashed, mask = self.filters, self.hashed, self.mask
        buckets = cython.declare(uint32_t[4])
        seen = cython.declare(Posting)
        seen.rule, seen.after = after, folded(self, window, words[0].start)
        seen.last = folded(self, window, words[0].start - 1) if words[0].start else 0
        for i in range(count):
            start, end = words[i].start, words[i].end
            seen.before, seen.first, seen.length = seen.last, seen.after, end - start
            seen.last = folded(self, window, end - 1)
            seen.after = folded(self, window, end) if end < window.size else 0
            buckets[0] = words[i].kind * LENGTHS + min(seen.length, LENGTHS) - 1
            buckets[1] = hashed + (_hash(seen.first, seen.last) & mask)
            buckets[2] = hashed + (_hash(seen.first, 0) & mask)
            buckets[3] = hashed + (_hash(0, seen.last) & mask)
            neighbours = _neighbours(seen.before, seen.after)
            if neighbours & (
                filters[buckets[0]]
                | filters[buckets[1]]
                | filters[buckets[2]]
                | filters[buckets[3]]
            ):
                _collect(self, buckets, cython.address(seen), start, found)
        return 0

    def passes(
        self, window: Window, pattern: cython.pointer[cython.const[Pattern]], word: Segment
    ) -> cython.bint:
        return (
            word.kind != SPACE_KIND
            and _spells(self, window, pattern, word.start, word.end)
            and _has_kind(self, window, pattern, word, word.kind == UNKNOWN_KIND)
        )

    def change(
        self,
        window: Window,
        rule: cython.pointer[cython.const[Rule]],
        segments: cython.pointer[cython.const[Segment]],
    ) -> Change:
        """What the rule does to the old words of the words that it reads."""
        for i in range(rule.left + rule.old + rule.right):
            if not self.passes(window, self.patterns + rule.patterns + i, segments[i]):
                return Change(0, 0, 0, 0)
        change = self.site(window, rule, segments)
        if change.old:
            change.new = self.new_cuts(window, rule, change, segments[rule.left])
        return change

    def site(
        self,
        window: Window,
        rule: cython.pointer[cython.const[Rule]],
        segments: cython.pointer[cython.const[Segment]],
    ) -> Change:
        """For words that pass its patterns: the old words, with no cuts if it may not act."""
        old, width = segments + rule.left, rule.left + rule.old + rule.right
        nothing, change = Change(0, 0, 0, 0), Change(old[0].start, old[rule.old - 1].end, 0, 0)
        if change.end - change.start > LONGEST_WORD:
            return nothing
        if rule.opens and not _is_space(window, segments[0].start - 1):
            return nothing
        if rule.closes and not _is_space(window, segments[width - 1].end):
            return nothing
        for i in range(rule.old):
            if self.frozen[old[i].kind] or (i and window.gates[old[i].start] == WALL):
                return nothing
            change.old |= bit(old[i].end - change.start)
        return change

    def new_cuts(
        self, window: Window, rule: cython.pointer[cython.const[Rule]], site: Change, first: Segment
    ) -> uint64_t:
        """How the rule cuts a site, or 0. If it has new patterns, only the span matters."""
        if rule.makes_term:
            site.new = lengths_from(self.terms, window, site.start) & bit(site.end - site.start)
        elif rule.new:
            new = self.patterns + rule.patterns + rule.left + rule.old + rule.right
            site.new = _divide(self, window, new, rule.new, site.start, site.end)
        else:
            site.new = parts_of(window, first)
        if site.new and self.user is not None and _makes_removed(self.user, window, site):
            return 0
        return site.new

    def role_in_pair(
        self, window: Window, rule: cython.pointer[cython.const[Rule]], word: Segment
    ) -> cython.int:
        if self.passes(window, self.patterns + rule.patterns + 2, word):
            return CLOSES
        if self.passes(window, self.patterns + rule.patterns, word):
            return REOPENS
        last = code_at(cython.address(window.text), window.offsets[word.end] - 1)
        return ENDS_LINE if last == ord("\n") else CONTINUES

    def join_pair(
        self,
        window: Window,
        rule: cython.pointer[cython.const[Rule]],
        opener: Segment,
        closer: Segment,
    ) -> Change:
        """What a paired rule does from one mark to the other. Any wall between them stops it."""
        change = Change(opener.start, closer.end, 0, UNCUT)
        if rule.left:
            change.start, change.end = opener.end, closer.start
        for at in range(change.start + 1, change.end):
            if window.gates[at] == WALL:
                change.new = 0
        if change.new and self.user is not None and _makes_removed(self.user, window, change):
            change.new = 0
        return change


def bucket_of(first: int32_t, last: int32_t) -> int:
    """The hash under which `look_up` seeks a word's first and last characters."""
    return _hash(first, last)


def filter_of(before: int32_t, after: int32_t) -> int:
    """The bits that a posting sets in its bucket's filter: for one neighbour that it names."""
    return _neighbours(before, after) & (AFTER if after else ~AFTER) if before | after else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _collect(
    book: Rulebook,
    buckets: cython.pointer[uint32_t],
    seen: cython.pointer[Posting],
    start: Index,
    found: cython.pointer[Vector],
) -> cython.int:
    """Add the postings that fit a word. No branch depends on which do."""
    neighbours = _neighbours(seen.before, seen.after)
    hopeful: uint64_t = 0
    for k in range(4):
        hopeful |= cython.cast(uint64_t, (book.filters[buckets[k]] & neighbours) != 0) << k
    while hopeful:
        bucket = buckets[lowest_bit(hopeful)]
        hopeful &= hopeful - 1
        first, last = book.buckets[bucket], book.buckets[bucket + 1]
        size: Index = found.size
        entries = cython.cast(cython.pointer[uint64_t], reserve(found, size + last - first, 8))
        for i in range(first, last):
            p = book.postings + i
            entries[size] = cython.cast(uint64_t, p.rule) << 32 | start
            size += (
                _fits(p.first, seen.first)
                & _fits(p.last, seen.last)
                & _fits(p.length, seen.length)
                & _fits(p.before, seen.before)
                & _fits(p.after, seen.after)
                & (p.rule > seen.rule)
            )
        found.size = size
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _collect_term_rules(
    book: Rulebook,
    window: Window,
    words: cython.pointer[cython.const[Segment]],
    count: Index,
    after: Index,
    found: cython.pointer[Vector],
) -> cython.int:
    """Add the rules that make terms, for each word that a longer term begins with."""
    if after >= book.term_rules[book.term_rule_count - 1]:
        return 0
    for i in range(count):
        start, length = words[i].start, min(words[i].end - words[i].start, LONGEST_WORD)
        if lengths_from(book.terms, window, start) >> length > 1:
            for k in range(book.term_rule_count):
                if book.term_rules[k] > after:
                    entry = cython.cast(cython.pointer[uint64_t], push(found, 8))
                    entry[0] = cython.cast(uint64_t, book.term_rules[k]) << 32 | start
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _divide(
    book: Rulebook,
    window: Window,
    new: cython.pointer[cython.const[Pattern]],
    count: Index,
    start: Index,
    end: Index,
) -> uint64_t:
    """Share a span among the new words. At most one has no fixed length, and takes what is left."""
    spare: Index = end - start
    for i in range(count):
        spare -= new[i].length
    cuts: uint64_t = 0
    at = start
    for i in range(count):
        stop: Index = at + (new[i].length if new[i].length else spare)
        if not at < stop <= end or window.gates[stop] == CLOSED:
            return 0
        if not _spells(book, window, new + i, at, stop):
            return 0
        if new[i].kinds.first < new[i].kinds.last and not _has_kind(
            book, window, new + i, listed(window, at, stop), True
        ):
            return 0
        cuts |= bit(stop - start)
        at = stop
    return cuts if at == end else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _makes_removed(user: Trie, window: Window, change: Change) -> cython.bint:
    """Whether the user has removed one of the new words. One that cannot be cut does not count."""
    text, offsets = cython.address(window.text), window.offsets
    start: Index = change.start
    while start < change.end:
        end = piece_end(change, start)
        role = last_branch(user, text, offsets[start], offsets[end]).role
        if role == REMOVED and is_divisible(window, start, end):
            return True
        start = end
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _spells(
    book: Rulebook,
    window: Window,
    pattern: cython.pointer[cython.const[Pattern]],
    start: Index,
    end: Index,
) -> cython.bint:
    """Follow every way through the atoms at once: `reached` has a bit for each place."""
    length = end - start
    if length > LONGEST_WORD or not _fits(pattern.length, length):
        return False
    reached: uint64_t = 1
    for a in range(pattern.atoms.first, pattern.atoms.last):
        atom = book.atoms + a
        if atom.sort == STAR:
            reached |= -reached
            continue
        pending: uint64_t = reached & (bit(length) - 1)
        reached = 0
        while pending:
            place = lowest_bit(pending)
            pending &= pending - 1
            ends = _chosen(book, window, atom.choices, start + place, end)
            if atom.sort == NONE_OF:
                ends = 0 if ends else 2
            reached |= ends << place
    return reached >> length & 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _chosen(book: Rulebook, window: Window, choices: Range, start: Index, end: Index) -> uint64_t:
    """A bit for the length of each choice that the span begins with."""
    lengths: uint64_t = 0
    first = folded(book, window, start)
    low: Index = choices.first
    count: Index = choices.last - low
    while count > 1:  # Bisect to the first choice that may begin with that character.
        low += count // 2 * (book.codes[book.codes[low + count // 2 - 1] + 1] < first)
        count -= count // 2
    while low < choices.last and book.codes[book.codes[low] + 1] == first:
        choice = book.codes + book.codes[low]
        if choice[0] <= end - start:
            i: Index = 1
            while i < choice[0] and choice[1 + i] == folded(book, window, start + i):
                i += 1
            if i == choice[0]:
                lengths |= bit(i)
        low += 1
    return lengths


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _has_kind(
    book: Rulebook,
    window: Window,
    pattern: cython.pointer[cython.const[Pattern]],
    word: Segment,
    ask_classes: cython.bint,
) -> cython.bint:
    for k in range(pattern.kinds.first, pattern.kinds.last):
        if book.codes[k] == word.kind or (ask_classes and in_class(window, word, book.codes[k])):
            return not pattern.negated
    return pattern.negated or pattern.kinds.first == pattern.kinds.last


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_space(window: Window, at: Index) -> cython.bint:
    return window.tables.characters[window.symbols[at]].shape == SPACE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fits(wanted: int32_t, actual: int32_t) -> cython.bint:
    return (wanted == 0) | (wanted == actual)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _neighbours(before: int32_t, after: int32_t) -> int32_t:
    return 1 << (16 + (before & 15)) | 1 << (after & 15)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hash(first: uint32_t, last: uint32_t) -> uint32_t:
    mixed: uint32_t = first * 0x3779B1 + last * 0x5EBCA77
    return mixed >> 8


@cython.cfunc
def _data(table: object) -> cython.pointer[int32_t]:
    return cython.cast(cython.pointer[int32_t], cython.cast(cython.size_t, table.buffer_info()[0]))
