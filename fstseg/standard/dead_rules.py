"""Rules that are well formed, but that no text can match under their model."""

import functools
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fstseg.errors import InputError
from fstseg.model.lookup import machine_facts
from fstseg.model.model import Model
from fstseg.standard.probe import LONGEST, listed_kinds
from fstseg.standard.syntax import STAR, Pattern, Rule, Sort


def dead_rules(rules: Sequence[Rule], model: Model) -> Iterator[InputError]:
    """For each such rule, its file and line, and why."""
    kinds = _Kinds(model)
    for rule in rules:
        if reason := kinds.objection(rule) or _misspelling(rule):
            yield InputError(rule.file, rule.line, f"this rule can never match: {reason}")
        kinds.note(rule)


class _Kinds:
    """The kinds that one word can have, by the time that a rule reads it."""

    def __init__(self, model: Model) -> None:
        searched = model.scorings["full"].machines if "full" in model.scorings else {}
        machines = list(zip(model.machines, machine_facts(model.tables), strict=True))
        self._model = model
        self._frozen = {"user", *(model.kinds[m.kind] for _, m in machines if m.is_forced)}
        self._made = {"unknown", "user"} | {
            model.kinds[m.kind] for name, m in machines if name in searched or name[-1] != "+"
        }

    @functools.cached_property
    def _listed(self) -> set[str]:
        return {self._model.kinds[kind] for kind in listed_kinds(self._model.tables)}

    def objection(self, rule: Rule) -> str | None:
        for word in filter(_names_kinds, rule.window):
            kind = word.kinds[0]
            if set(word.kinds) == {"space"}:
                return "no rule reads whitespace; write ^ or $ in its context"
            if self._made.isdisjoint(word.kinds) and self._listed.isdisjoint(word.kinds):
                return f"a <{kind}> is several words; join them first, with `join * * -> <{kind}>`"
            if word in rule.old and self._frozen.issuperset(word.kinds):
                return f"no rule changes a <{kind}>"
        return None

    def note(self, rule: Rule) -> None:
        """A join of a kind or a wildcard, with no test of its result, may make anything."""
        for word in rule.new:
            if _names_kinds(word):
                self._made.update(word.kinds)
            elif len(rule.old) > 1 and rule.old[0].atoms[0].sort is not Sort.ONE_OF:
                self._made.update(self._model.kinds)


def _names_kinds(word: Pattern) -> bool:
    return bool(word.kinds) and not word.negated


def _misspelling(rule: Rule) -> str | None:
    if not rule.is_paired:
        for words in rule.window, rule.new:
            for before, after in pairwise(words):
                if _is_in_run(before, after):
                    return "no word ends between two digits, or between two letters"
        if sum(map(_shortest, rule.old)) > LONGEST:
            return f"a rule rewrites at most {LONGEST} characters; for more, use **"
    for one, other in (rule.old, rule.new), (rule.new, rule.old):
        is_fixed = one and other and all(word.length for word in one)
        if is_fixed and sum(word.length for word in one) < sum(map(_shortest, other)):
            return "its two sides differ in length"
    for word in rule.window:
        if any(a.sort is Sort.ONE_OF and all(map(str.isspace, a.choices)) for a in word.atoms):
            return "no rule reads whitespace; write ^ or $ in its context"
    return None


def _is_in_run(before: Pattern, after: Pattern) -> bool:
    left, right = before.atoms[-1], after.atoms[0]
    if left.sort is not Sort.ONE_OF or right.sort is not Sort.ONE_OF:
        return False
    meeting = "".join([c[-1] for c in left.choices] + [c[0] for c in right.choices])
    return meeting.isascii() and (meeting.isdigit() or meeting.isalpha())


def _shortest(word: Pattern) -> int:
    lengths = (min(map(len, atom.choices), default=1) for atom in word.atoms if atom != STAR)
    return max(sum(lengths), 1)
