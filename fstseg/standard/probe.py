# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The rulebook's tests, for Python code that holds words of its own, such as the OpenFst twin.

A word here is (start, end, kind), in code points.
"""

from __future__ import annotations

import cython
from cython.cimports.fstseg.decode.structs import CLOSED, text_of
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import FIRST_WORD, Index, lowest_bit
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.fstseg.standard.rulebook import LONGEST_WORD, WIDEST, Rulebook
from cython.cimports.fstseg.standard.spans import Segment, in_class, listed, looked_up, parts_of
from cython.cimports.libc.stdint import uint64_t

LONGEST = LONGEST_WORD


def listed_kinds(tables: Tables) -> set[int]:
    """The kinds of the lexicon's words."""
    return {tables.entries[label].kind for label in range(FIRST_WORD, tables.entry_count)}


@cython.final
@cython.cclass
class Probe:
    """The tests of a rulebook, on the words of one window. No rule sees past its edges."""

    book: Rulebook
    window: Window
    clusters: dict  # By offset.
    offsets = cython.declare(list, visibility="readonly")  # Of each cluster, and of the end.

    def __init__(self, book: Rulebook, window: Window) -> None:
        self.book, self.window = book, window
        self.offsets = [window.offsets[i] for i in range(window.size + 1)]
        self.clusters = {offset: i for i, offset in enumerate(self.offsets)}

    @staticmethod
    def of_text(book: Rulebook, tables: Tables, text: str) -> Probe:
        """A probe of a short text, which must outlive it."""
        window, codes = Window(tables), text_of(text)
        window.read(cython.address(codes), 0, cython.NULL)
        return Probe(book, window)

    def is_closed(self, offset: Index) -> bool:
        return self.window.gates[cython.cast(Index, self.clusters[offset])] == CLOSED

    def passes(self, rule: Index, place: Index, word: tuple) -> bool:
        """Whether the word may stand at that place among those that the rule reads."""
        pattern = self.book.patterns + self.book.rules[rule].patterns + place
        return self.book.passes(self.window, pattern, self._word(word))

    def rewritten(self, rule: Index, segments: tuple) -> tuple:
        """The words that the rule puts in place of its old ones: none if it fails."""
        words = cython.declare(Segment[WIDEST])
        for i in range(min(len(segments), WIDEST)):
            words[i] = self._word(segments[i])
        change = self.book.change(self.window, self.book.rules + rule, words)
        return self._pieces(change.start, change.new)

    def looked_up(self, start: Index, end: Index) -> tuple:
        """The word that a rule would make of a span."""
        return start, end, looked_up(self.window, self.clusters[start], self.clusters[end]).kind

    def label_of(self, start: Index, end: Index) -> int:
        """The label of that word."""
        return looked_up(self.window, self.clusters[start], self.clusters[end]).label

    def listed_kind(self, word: tuple) -> int:
        return listed(self.window, self.clusters[word[0]], self.clusters[word[1]]).kind

    def in_class(self, word: tuple, kind: Index) -> bool:
        return in_class(self.window, self._word(word), kind)

    def parts(self, word: tuple) -> tuple:
        own = self._word(word)
        if own.end - own.start > LONGEST_WORD:
            return ()
        return self._pieces(own.start, parts_of(self.window, own))

    @cython.cfunc
    def _word(self, word: tuple) -> Segment:
        return Segment(self.clusters[word[0]], self.clusters[word[1]], 0, word[2])

    @cython.cfunc
    def _pieces(self, start: Index, cuts: uint64_t) -> tuple:
        pieces, offsets = [], self.window.offsets
        at: Index = start
        while cuts:
            word = looked_up(self.window, at, start + lowest_bit(cuts))
            pieces.append((offsets[word.start], offsets[word.end], word.kind))
            at, cuts = word.end, cuts & (cuts - 1)
        return tuple(pieces)
