"""A segmentation standard: an ordered list of rules, bound to the model whose words they edit.

syntax            the rule file, parsed
index, rulebook   the rules as tables, and the tests that they make of words
word_table        the model's list of terms, which a join may ask for
rewriter          the rules applied to a path
lattice_rewriter  the rules applied to every path of a lattice, with `draft`, `match_finder` and
                  `determinizer`
dead_rules        those that can never match
probe             the rulebook's tests, for Python code
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from fstseg.errors import FstsegError, InputError, StrPath
from fstseg.model import migration, registry
from fstseg.model.model import Model
from fstseg.model.siblings import sibling_of
from fstseg.model.unpacking import part_of
from fstseg.standard.index import RuleTables
from fstseg.standard.rewriter import Rewriter
from fstseg.standard.rulebook import Rulebook
from fstseg.standard.syntax import MOST_RULES, Include, Rule, parse_rules
from fstseg.user.trie import Trie

PARTS = "standards/"
SUFFIX = ".rules"
ALWAYS = ("words", "coarse")  # Every model has these: its own, or else the default's.

RuleFile = tuple[str, str]  # Its text, and its name for messages.


class Standard:
    """The rules of a file, after those of any files `before` it. Threads may share a standard.

    given  the model that it was made for
    model  the one to decode with: that, or a sibling that was trained in the standard
    rules  those that apply to that model
    """

    def __init__(self, text: str, name: str, model: Model, before: Sequence[RuleFile] = ()) -> None:
        self.text, self.name, self.before = text, name, tuple(before)
        self.given = self.model = model
        self.rules = [rule for file in self.files for rule in self._read(*file, within=())]
        if self.room < 0:
            raise InputError(name, None, f"a standard holds at most {MOST_RULES:,} rules in all")
        self.tables = RuleTables(self.rules, self.model)

    @classmethod
    def load(
        cls,
        standards: Standard | StrPath | Sequence[Standard | StrPath],
        model: Model,
        encoding: str | None = None,
    ) -> Standard:
        """One standard, or several that apply in order.

        A string is a name if the model has a standard of that name, and otherwise a path.
        """
        if isinstance(standards, Standard) and standards.given is model:
            return standards
        if isinstance(standards, Standard | str | os.PathLike):
            standards = [standards]
        *before, last = (
            f for each in standards or ["words"] for f in _files(each, model, encoding)
        )
        standard = cls(*last, model, before)
        named = names_in(model)  # `fstseg compile` has checked those.
        if not all(isinstance(each, Standard) or each in named for each in standards):
            for problem in standard.dead_rules():
                import logging  # Slow to import.

                logging.getLogger("fstseg").warning("fstseg: %s", problem)
        return standard

    @property
    def files(self) -> tuple[RuleFile, ...]:
        return *self.before, (self.text, self.name)

    @property
    def room(self) -> int:
        """How many more rules it may hold."""
        return MOST_RULES - len(self.rules)

    def dead_rules(self) -> Iterator[InputError]:
        """What is wrong with each rule that can never match."""
        from fstseg.standard.dead_rules import dead_rules

        return dead_rules(self.rules, self.model)

    def followed_by(self, lines: Sequence[str]) -> Standard:
        return Standard("\n".join([self.text, *lines]), self.name, self.given, self.before)

    def book(self, removals: Trie | None = None) -> Rulebook:
        """The rules for the kernels. They make no word that the user has removed."""
        return Rulebook(self.tables, removals)

    def rewriter(self, removals: Trie | None = None) -> Rewriter | None:
        """This standard's stage of the pipeline, or None if it has no rules."""
        return Rewriter(self.book(removals)) if self.rules else None

    def _read(self, text: str, name: str, within: tuple[str, ...]) -> Iterator[Rule]:
        """The rules of a file, with each `include` written out. `within` are those in progress."""
        text, sibling, replaced_lines = migration.rule_file(text)
        first_line = replaced_lines if sibling and self._switch_to(sibling) else 0
        for item in parse_rules(text.split("\n"), name):
            if item.line < first_line:
                continue
            if not isinstance(item, Include):
                yield item
            elif item.name not in names_in(self.given) or item.name in within:
                others = ", ".join(n for n in names_in(self.given) if n not in (*within, item.name))
                raise InputError(
                    name, item.line, f"cannot include {item.name}; choose from {others}"
                )
            elif not self._switch_to(item.name):
                yield from self._read(*_named(item.name, self.given), within=(*within, item.name))

    def _switch_to(self, name: str) -> bool:
        """Decode with the model that was trained in a named standard, if there is one."""
        sibling = sibling_of(self.given, name)
        self.model = sibling or self.model
        return sibling is not None

    def __reduce__(self) -> tuple[Callable[..., Standard], tuple[object, ...]]:
        return Standard, (self.text, self.name, self.given, self.before)

    def __repr__(self) -> str:
        return f"<Standard {self.name!r}: {len(self.rules)} rules>"


def names_in(model: Model) -> list[str]:
    """The named standards that a model carries."""
    files = (name.removeprefix(PARTS) for name in model.parts if name.startswith(PARTS))
    return sorted({*ALWAYS, *(name.removesuffix(SUFFIX) for name in files)})


def check_standards(paths: Iterable[StrPath], model: Model) -> None:
    """Raises `InputError` at the first mistake or dead rule in the rule files."""
    for path in paths:
        for problem in Standard(*_files(path, model, None)[0], model).dead_rules():
            raise problem


def _named(name: str, model: Model) -> RuleFile:
    with model.reading():
        part = f"{PARTS}{name}{SUFFIX}"
        data = model.parts.get(part, b"") if name == "words" else part_of(model.parts, part)
        text = bytes(data).decode("utf-8-sig")
    return text, f"{name}{SUFFIX}"


def _files(standard: Standard | StrPath, model: Model, encoding: str | None) -> Sequence[RuleFile]:
    if isinstance(standard, Standard):
        return standard.files
    names, path = names_in(model), os.fspath(standard)
    if standard in names:
        has_model = path in registry.SIBLINGS
        return [(f"include {path}\n", f"{path}{SUFFIX}") if has_model else _named(path, model)]
    if not os.path.exists(path):
        choices = ", ".join(names)
        raise FstsegError(f"there is no standard {path!r}; name a rule file or one of {choices}")

    from fstseg.files.lines import read_blocks

    return [("".join(read_blocks(path, encoding)), path)]
