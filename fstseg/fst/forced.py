"""The words that forced classes fix in a line: the specification of that step of the matcher."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import pynini

from fstseg.fst import arrays
from fstseg.fst.grammar import literal, marked_anywhere
from fstseg.model import classes
from fstseg.model.character_costs import Line
from fstseg.model.classes import LONGEST_GAP, LONGEST_MATCH, CompiledClass, wildcard
from fstseg.model.dtypes import OPEN_LABEL
from fstseg.model.scoring import NEVER
from fstseg.text.characters import Category

Span = tuple[int, int]


class ForcedClass:
    def __init__(self, compiled: CompiledClass) -> None:
        self._has_cuts = len(compiled.joined.arcs) > 0
        self._parse = arrays.from_automaton(compiled.parse).arcsort()
        self._named = set(compiled.parse.arcs["label"].tolist())
        transducer = compiled.transducer or classes.NO_TRANSDUCER
        self._finals, self._arcs = transducer.finals, defaultdict(list)
        for source, label, target, _, output in transducer.arcs.tolist():
            self._arcs[source].append((label, target, output))

    def allows(self, clusters: Sequence[str], line: Line, start: int, end: int) -> bool:
        """Whether a match meets the class's conditions."""
        if not self._arcs:
            return True

        def fits(label: int, at: int) -> bool:
            if label == classes.CAPITAL_LABEL:
                return "A" <= clusters[at][0] <= "Z" or "Ａ" <= clusters[at][0] <= "Ｚ"
            return label in (line.labels[at], wildcard(line.categories[at]))

        def sees(state: int, at: int, step: int) -> bool:
            if self._finals[state] != NEVER:
                return True
            if not 0 <= at < len(clusters) or clusters[at].splitlines() != [clusters[at]]:
                return False
            targets = [target for label, target, _ in self._arcs[state] if fits(label, at)]
            if line.categories[at] is Category.SPACE:
                return step > 0 and any(self._finals[target] != NEVER for target in targets)
            return any(sees(target, at + step, step) for target in targets)

        def reads(state: int, at: int) -> bool:
            for label, target, output in self._arcs[state]:
                if label in (classes.AHEAD, classes.NOT_AHEAD):
                    passes = sees(output, at, 1) == (label == classes.AHEAD)
                elif label in (classes.BEHIND, classes.NOT_BEHIND):
                    passes = sees(output, at - 1, -1) == (label == classes.BEHIND)
                else:
                    passes = not label or (at < end and fits(label, at))
                if passes and reads(target, at + (label not in (0, *classes.CONDITIONS))):
                    return True
            return at == end and self._finals[state] != NEVER

        return end - start <= LONGEST_MATCH and reads(0, start)

    def cuts(self, line: Line, start: int, end: int) -> list[int]:
        """Where the cheapest parse of a match has its cuts."""
        if not self._has_cuts or end - start > LONGEST_MATCH:
            return []
        pairs = zip(line.labels[start:end], line.categories[start:end], strict=True)
        text = "".join(chr(c if c in self._named else wildcard(kind)) for c, kind in pairs)
        cuts, at = [], start
        for label in (
            pynini.shortestpath(marked_anywhere(literal(text)) @ self._parse).paths().ilabels()
        ):
            cuts += [at] * (label == classes.CUT_LABEL)
            at += label not in (0, *classes.MARKS)
        return cuts


def forced_words(
    matches: Mapping[int, Mapping[int, list[int]]],
    owners: Mapping[int, ForcedClass],
    clusters: Sequence[str],
    line: Line,
    gates: Collection[int],
) -> dict[Span, int]:
    """The label of each word of the leftmost longest matches.

    `matches` has their ends by start and label, and `owners` their classes by label. `gates` are
    the places where a word may end.
    """
    spaces = [at for at, kind in enumerate(line.categories) if kind is Category.SPACE]
    words: dict[Span, int] = {}
    free = 0
    for start in sorted(matches):
        wall = next((at for at in spaces if at >= start), math.inf)
        reaches = []
        for label, ends in matches[start].items():
            reached = [start]
            for end in sorted(ends):
                if end - reached[-1] <= LONGEST_GAP and end <= wall:
                    reached.append(end)
            allowed = (e for e in reached[1:] if owners[label].allows(clusters, line, start, e))
            reaches.append((max(allowed, default=start), -label))
        end, minus_label = max(reaches)
        if free <= start < end:
            cuts = {at for at in owners[-minus_label].cuts(line, start, end) if at in gates}
            spans = list(pairwise(sorted({start, *cuts, end})))
            words |= dict.fromkeys(spans, OPEN_LABEL if len(spans) > 1 else -minus_label)
            free = end
    return words
