"""Lay rules out in the tables of `rulebook.pxd`, each filed under the most telling of its words."""

import itertools
from array import array
from collections.abc import Sequence

from fstseg.errors import InputError
from fstseg.model.lookup import machine_facts
from fstseg.model.model import Model
from fstseg.standard.rulebook import bucket_of, filter_of
from fstseg.standard.syntax import STAR, Atom, Pattern, Rule, Sort, spelling
from fstseg.standard.word_table import terms_of

LENGTHS = 5  # As in `rulebook.pxd`.
MOST_PAIRINGS = 64  # Past this many, a rule is not filed under each pair of end characters.
BUCKETS_PER_POSTING = 16  # So that most words find only empty buckets.

Ends = tuple[int, int]  # A word's first and last characters; 0 for any.


class RuleTables:
    """Raises `InputError`, for a rule that can never apply to this model."""

    def __init__(self, rules: Sequence[Rule], model: Model) -> None:
        self.source, self.folding = rules, model.folding
        self._kinds = {kind: number for number, kind in enumerate(model.kinds)}
        self._places: dict[Atom, tuple[int, int]] = {}
        self.rules, self.patterns, self.atoms, self.codes = (array("i") for _ in range(4))
        # These are not filed. They are tried at each word where a longer term begins.
        self.term_rules = array("i", [n for n, rule in enumerate(rules) if rule.makes_term])
        self.terms = terms_of(model) if self.term_rules else None

        forced = (model.kinds[each.kind] for each in machine_facts(model.tables) if each.is_forced)
        frozen = {"user", "space", *forced}
        self.frozen = array("i", [kind in frozen for kind in model.kinds])
        self.shifts = array("i", [0]) * (max(self.folding, default=0) + 1)
        for code, target in self.folding.items():
            self.shifts[code] = target - code

        filed = [entry for n, rule in enumerate(rules) for entry in self._add_rule(n, rule)]
        size = 1 << min(BUCKETS_PER_POSTING * len(filed), 1 << 22).bit_length()
        hashed = len(self._kinds) * LENGTHS
        counts = [0] * (hashed + size)
        placed = sorted(
            (key if isinstance(key, int) else hashed + bucket_of(*key) % size, posting)
            for key, posting in filed
        )
        self.postings, self.filters = array("i"), array("i", counts)
        for bucket, posting in placed:
            counts[bucket] += 1
            self.filters[bucket] |= filter_of(*posting[-2:])
            self.postings.extend(posting)
        self.buckets = array("i", itertools.accumulate(counts, initial=0))

    def _add_rule(self, number: int, rule: Rule) -> list[tuple[int | Ends, tuple[int, ...]]]:
        """Write the rule, and return its postings, each with its bucket or its end characters."""
        self._check(rule)
        window = _narrowed(rule)
        ends = [self._ends(pattern) for pattern in window]
        anchor = max(range(len(window)), key=lambda i: _worth(window[i], ends[i]))
        anchor = 0 if rule.is_paired else len(rule.left) if rule.makes_term else anchor
        sizes = map(len, (rule.left, rule.old, rule.right, rule.new))
        flags = rule.opens, rule.closes, rule.is_paired, rule.makes_term
        self.rules.extend([len(self.patterns) // 6, *sizes, *flags, anchor])
        for pattern in rule.window + rule.new:
            self._add_pattern(pattern)
        if rule.makes_term:
            return []

        before = {last for _, last in ends[anchor - 1]} if anchor else set()
        after = {first for first, _ in ends[anchor + 1]} if anchor + 1 < len(window) else set()
        word = window[anchor]
        rest = word.length, *(side.pop() if len(side) == 1 else 0 for side in (before, after))
        if ends[anchor] != {(0, 0)}:
            return [(pair, (number, *pair, *rest)) for pair in ends[anchor]]
        kinds = {*word.kinds, "unknown"} if word.kinds and not word.negated else self._kinds
        shortest = min(word.length or sum(atom != STAR for atom in word.atoms) or 1, LENGTHS)
        lengths = range(shortest - 1, shortest if word.length else LENGTHS)
        buckets = (self._kinds[kind] * LENGTHS + n for kind in kinds for n in lengths)
        return [(bucket, (number, 0, 0, *rest)) for bucket in buckets]

    def _check(self, rule: Rule) -> None:
        for kind in (kind for pattern in rule.window + rule.new for kind in pattern.kinds):
            if kind not in self._kinds:
                known = ", ".join(sorted(self._kinds.keys() - {"space"}))
                problem = f"the model has no kind <{kind}>; choose from {known}"
                raise InputError(rule.file, rule.line, problem)
        before, after = spelling(rule.old), spelling(rule.new)
        if before and after and before.translate(self.folding) != after.translate(self.folding):
            problem = f"a rule only moves boundaries, so {before} cannot become {after}"
            raise InputError(rule.file, rule.line, problem)

    def _add_pattern(self, pattern: Pattern) -> None:
        first_atom = len(self.atoms) // 3
        for atom in pattern.atoms:
            if atom not in self._places:
                places = []
                for choice in sorted(choice.translate(self.folding) for choice in atom.choices):
                    places.append(len(self.codes))
                    self.codes.extend([len(choice), *map(ord, choice)])
                self._places[atom] = len(self.codes), len(self.codes) + len(places)
                self.codes.extend(places)
            self.atoms.extend([atom.sort, *self._places[atom]])
        first_kind = len(self.codes)
        self.codes.extend(self._kinds[kind] for kind in pattern.kinds)
        self.patterns.extend([first_atom, len(self.atoms) // 3, first_kind, len(self.codes)])
        self.patterns.extend([pattern.negated, pattern.length])

    def _ends(self, pattern: Pattern) -> set[Ends]:
        """Every word that passes has one of these pairs of end characters."""
        heads, tails = (
            [c.translate(self.folding) for c in choices] if sort is Sort.ONE_OF else ["\0"]
            for sort, choices in (pattern.atoms[0], pattern.atoms[-1])
        )
        if len(pattern.atoms) == 1:
            return {(ord(word[0]), ord(word[-1])) for word in heads}
        firsts, lasts = {ord(word[0]) for word in heads}, {ord(word[-1]) for word in tails}
        if min(len(firsts), len(lasts)) > 1 and len(firsts) * len(lasts) > MOST_PAIRINGS:
            firsts = {0}
        return set(itertools.product(firsts, lasts))


def _narrowed(rule: Rule) -> tuple[Pattern, ...]:
    """The window, but a word to be split is spelled by its pieces if that tells more."""
    if len(rule.old) > 1 or not rule.new:
        return rule.window
    atoms = tuple(atom for piece in rule.new for atom in piece.atoms)

    def told(word: Pattern) -> tuple[int, int]:
        return sum(word.atoms[end].sort is Sort.ONE_OF for end in (0, -1)), word.length

    return (*rule.left, max(rule.old[0]._replace(atoms=atoms), rule.old[0], key=told), *rule.right)


def _worth(pattern: Pattern, ends: set[Ends]) -> tuple[int, ...]:
    """The higher, the fewer words of a text are likely to pass."""
    first, last = min(ends)
    is_rare_kind = bool(pattern.kinds) and not pattern.negated and "word" not in pattern.kinds
    return bool(first) + bool(last), is_rare_kind, pattern.length, -len(ends)
