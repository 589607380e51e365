"""A standard's rules as `cdrewrite` transducers: the specification of the decoder's rewriter.

A line is written as its words, each an opening symbol that tells its kind, its clusters, and
CLOSE. A rule rewrites that string simultaneously: it reads both contexts in its input, and of two
matches that overlap it takes the left. Its alphabet is the line's, which keeps it small.

The kinds and parts of a span are facts of the model, and come from the decoder's tables.
"""

import functools
from collections.abc import Hashable, Iterable
from itertools import combinations, pairwise
from typing import NamedTuple

import pynini
import pywrapfst
from pynini import Fst

from fstseg.fst.engine import Word
from fstseg.standard import Standard
from fstseg.standard.probe import LONGEST, Probe
from fstseg.standard.syntax import Atom, Pattern, Rule, Sort
from fstseg.standard.word_table import terms_of

Span = tuple[int, int, int]  # Start, end and kind, as a `Probe` has them.

CLOSE, EDGE = "close", "edge"


class Opening(NamedTuple):
    kind: str
    listed_kind: str
    classes: frozenset[str]  # Of the kinds that the rule names, those whose class takes the word.
    is_frozen: bool
    is_readable: bool  # No pattern takes whitespace, or a very long word.


class Cluster(NamedTuple):
    text: str
    character: str  # Its first, folded.
    is_glued: bool  # To the one before, in a run of digits or letters.


def rewrite(standard: Standard, text: str, words: list[Word]) -> list[Word]:
    """The words after each rule in turn."""
    kinds, probe = standard.model.kinds, Probe.of_text(standard.book(), standard.model.tables, text)
    given = {(word.start, word.end, kinds.index(word.kind)): word for word in words}
    spans = list(given)
    folded = "".join(text[at] for at in probe.offsets[:-1]).translate(standard.tables.folding)
    for rule in standard.rules:
        atoms = (a for pattern in rule.window for a in pattern.atoms if a.sort is Sort.ONE_OF)
        if all(
            any(c.translate(standard.tables.folding) in folded for c in a.choices) for a in atoms
        ):
            spans = _Step(standard, probe, text, rule, spans).result()
    return [
        given.get(span) or Word(*span[:2], probe.label_of(*span[:2]), kinds[span[2]])
        for span in spans
    ]


class _Step:
    """One rule on one line."""

    def __init__(self, standard: Standard, probe: Probe, text: str, rule: Rule, spans: list[Span]):
        self._standard, self._probe, self._rule, self._spans = standard, probe, rule, spans
        self._named = {kind for pattern in rule.window + rule.new for kind in pattern.kinds}
        self._numbers = {offset: number for number, offset in enumerate(probe.offsets)}
        self._clusters = [
            Cluster(text[at:end], text[at].translate(standard.tables.folding), probe.is_closed(at))
            for at, end in zip(probe.offsets, probe.offsets[1:], strict=False)
        ]
        self._labels: dict[Hashable, int] = {}
        self._line = self._string([EDGE, *self._symbols(spans), EDGE])

    def result(self) -> list[Span]:
        rule, change = self._rule, self._pairs() if self._rule.is_paired else self._change()
        if not change.num_states():
            return self._spans
        spaces = [span for span in self._spans if self._opening(span).kind == "space"]
        edge = pynini.union(self._string([EDGE]), *(self._written([span]) for span in spaces))
        left, right = self._words(rule.left), self._words(rule.right)
        if rule.is_paired:  # Its marks are part of the change, so that each is used once.
            left = right = pynini.accep("")
        transducer = pynini.cdrewrite(
            change,
            edge + left if rule.opens else left,
            right + edge if rule.closes else right,
            self._any(self._labels).closure(),
            direction="sim",
        )
        return self._read(pynini.shortestpath(self._line @ transducer).paths().olabels())

    def _change(self) -> Fst:
        """From the rule's old words to its new ones."""
        rule, spans = self._rule, self._spans
        old = self._words(rule.old, changing=True)
        runs = [spans[i : i + len(rule.old)] for i in range(len(spans) - len(rule.old) + 1)]
        runs = [run for run in runs if self._length(run[0][0], run[-1][1]) <= LONGEST]
        runs = [run for run in runs if (self._written(run) @ old).num_states()]
        if rule.makes_term:
            runs = [run for run in runs if self._is_term(run[0][0], run[-1][1])]
        if not rule.new:
            parted = ((run, self._probe.parts(run[0])) for run in runs)
            return _union(pynini.cross(self._written(a), self._written(b)) for a, b in parted if b)

        pieces = _union(self._written([piece]) for run in runs for piece in self._pieces(run))
        new = self._words(rule.new, made=True) @ pieces.closure()
        marks = self._any(s for s in self._labels if not isinstance(s, Cluster))
        unmarking = (self._any(self._clusters) | pynini.cross(marks, "")).closure()
        unmarked = _union(map(self._written, runs)) @ unmarking
        return (unmarked @ pynini.invert(unmarking) @ new).optimize()

    def _pairs(self) -> Fst:
        """From two marks and the words between them to the same, joined if they may be."""
        rule, spans = self._rule, self._spans
        opener, closer = self._words(rule.window[:1]), self._words(rule.window[2:])

        def is_a(mark: Fst, span: Span) -> bool:
            return bool((self._written([span]) @ mark).num_states())

        marks = [i for i, span in enumerate(spans) if is_a(opener | closer, span)]
        pairs = []
        for first, last in pairwise(marks):
            run, kept = spans[first : last + 1], len(rule.left)
            clusters = self._clusters[self._numbers[run[0][0]] : self._numbers[run[-1][1]]]
            is_one_line = not any(cluster.text.endswith("\n") for cluster in clusters)
            if is_one_line and is_a(opener, run[0]) and is_a(closer, run[-1]):
                old, new = run[kept : len(run) - kept], list(run)
                if len(old) > 1 and not any(self._opening(span).is_frozen for span in old):
                    new[kept : len(run) - kept] = [self._probe.looked_up(old[0][0], old[-1][1])]
                pairs.append(pynini.cross(self._written(run), self._written(new)))
        return _union(pairs)

    def _is_term(self, start: int, end: int) -> bool:
        clusters = self._clusters[self._numbers[start] : self._numbers[end]]
        return bool(terms_of(self._standard.model).get("".join(c.character for c in clusters)))

    def _pieces(self, run: list[Span]) -> Iterable[Span]:
        """The words that could be made of a run."""
        inside = self._probe.offsets[self._numbers[run[0][0]] : self._numbers[run[-1][1]] + 1]
        gates = [offset for offset in inside if not self._probe.is_closed(offset)]
        return (self._probe.looked_up(start, end) for start, end in combinations(gates, 2))

    def _words(
        self, patterns: Iterable[Pattern], changing: bool = False, made: bool = False
    ) -> Fst:
        def admits(pattern: Pattern, opening: Opening) -> bool:
            asked = opening.classes if made or opening.kind == "unknown" else frozenset()
            kinds = {opening.listed_kind if made else opening.kind, *asked}
            has_kind = not pattern.kinds or not kinds.isdisjoint(pattern.kinds)
            is_usable = opening.is_readable and not (changing and opening.is_frozen)
            return is_usable and has_kind != pattern.negated

        words = pynini.accep("")
        openings = [symbol for symbol in self._labels if isinstance(symbol, Opening)]
        for pattern in patterns:
            words += self._any(opening for opening in openings if admits(pattern, opening))
            for atom in pattern.atoms:
                words += self._atom(atom)
            words += self._string([CLOSE])
        return words.optimize()

    def _atom(self, atom: Atom) -> Fst:
        choices = [choice.translate(self._standard.tables.folding) for choice in atom.choices]
        if atom.sort is not Sort.ONE_OF:
            others = self._any(c for c in self._clusters if c.character not in choices)
            return others.closure() if atom.sort is Sort.STAR else others
        return _union(
            functools.reduce(
                pynini.concat,
                (
                    self._any(c for c in self._clusters if c.character == wanted)
                    for wanted in choice
                ),
            )
            for choice in choices
        )

    def _read(self, labels: Iterable[int]) -> list[Span]:
        symbols, kinds = list(self._labels), self._standard.model.kinds
        spans: list[Span] = []
        for symbol in (symbols[label - 1] for label in labels if label):
            if isinstance(symbol, Opening):
                start = spans[-1][1] if spans else 0
                spans.append((start, start, kinds.index(symbol.kind)))
            elif isinstance(symbol, Cluster):
                start, end, kind = spans[-1]
                spans[-1] = start, end + len(symbol.text), kind
        return spans

    def _opening(self, span: Span) -> Opening:
        kinds = self._standard.model.kinds
        classes = {kind for kind in self._named if self._probe.in_class(span, kinds.index(kind))}
        is_readable = kinds[span[2]] != "space" and self._length(*span[:2]) <= LONGEST
        is_frozen = bool(self._standard.tables.frozen[span[2]])
        listed_kind = kinds[self._probe.listed_kind(span)]
        return Opening(kinds[span[2]], listed_kind, frozenset(classes), is_frozen, is_readable)

    def _length(self, start: int, end: int) -> int:
        return self._numbers[end] - self._numbers[start]

    def _symbols(self, spans: Iterable[Span]) -> Iterable[Hashable]:
        for span in spans:
            yield self._opening(span)
            yield from self._clusters[self._numbers[span[0]] : self._numbers[span[1]]]
            yield CLOSE

    def _written(self, spans: Iterable[Span]) -> Fst:
        return self._string(self._symbols(spans))

    def _string(self, symbols: Iterable[Hashable]) -> Fst:
        return _acceptor([self._label(symbol)] for symbol in symbols)

    def _any(self, symbols: Iterable[Hashable]) -> Fst:
        return _acceptor([sorted({self._label(symbol) for symbol in symbols})])

    def _label(self, symbol: Hashable) -> int:
        return self._labels.setdefault(symbol, len(self._labels) + 1)


def _acceptor(steps: Iterable[list[int]]) -> Fst:
    """One label from each step."""
    fst = Fst()
    state = fst.add_state()
    fst.set_start(state)
    for labels in steps:
        source, state = state, fst.add_state()
        for label in labels:
            fst.add_arc(source, pywrapfst.Arc(label, label, 0, state))
    return fst.set_final(state)


def _union(fsts: Iterable[Fst]) -> Fst:
    return Fst().union(*fsts).optimize()
