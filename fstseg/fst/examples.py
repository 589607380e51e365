"""Check the examples in `NAME.txt`: against the class itself, and then in the real segmenter.

    # A comment.
    + 2024|年 3|月 = 2024-03    A match, with this best parse and this value.
    + 朋友|{们}                 A space is a CUT, `|` is a PART, and braces hold an affix.
    + 5 ␣ kg = 5 kg             `␣` is whitespace in the text. A unit may follow the value.
    + 应在«十五 日»内 = 15       The match is between the marks, and the rest is its context.
    - 十分                      No match.

The value is optional, and `none` says that there is none. Two parses that tie for best are an
error, since nothing would settle which of them users see.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pynini
import regex

from fstseg.annotate.tokens import Token
from fstseg.errors import InputError
from fstseg.files.lines import read_lines
from fstseg.fst import arrays
from fstseg.fst.grammar import FORCED, GUESS, literal, marked_anywhere
from fstseg.model.classes import (
    AFFIX_LABEL,
    CONDITIONS,
    CUT_LABEL,
    PART_LABEL,
    CompiledClass,
    wildcard,
)
from fstseg.text.characters import Category, Folding, category
from fstseg.text.kinds import NAME_KINDS

Tokenize = Callable[[str], Sequence[Token]]

_EXAMPLE = regex.compile(
    r"(?<sign>[-+])\s+(?:(?<before>.*)«(?<parse>.+)»(?<after>.*?)|(?<parse>.+?))"
    r"(?:\s+=\s+(?<value>.+))?"
)
_UNMARKED = str.maketrans("␣", " ", " |{}")


class Example(NamedTuple):
    path: Path
    line: int
    matches: bool  # False for a counter-example.
    before: str
    parse: str
    after: str
    value: str | None

    @property
    def text(self) -> str:
        return self.parse.translate(_UNMARKED)

    def error(self, problem: str) -> InputError:
        return InputError(self.path, self.line, problem)


def examples_of(grammar_path: Path) -> Iterator[Example]:
    """Those beside a grammar, if it has any."""
    path = grammar_path.with_suffix(".txt")
    for number, line in enumerate(map(str.strip, read_lines(path) if path.exists() else ()), 1):
        if found := _EXAMPLE.fullmatch(line):
            sign, before, parse, after, _ = found.groups("")
            before, after = (context.replace("␣", " ") for context in (before, after))
            yield Example(path, number, sign == "+", before, parse, after, found["value"])
        elif line and not line.startswith("#"):
            problem = "start the line with '+ ' for an example, '- ' for a counter-example, or '#'"
            raise InputError(path, number, problem)


def check_examples(grammar_path: Path, compiled: CompiledClass, folding: Folding) -> int:
    """Check how the class parses its examples, and return how many there are."""
    parser, examples = _Parser(compiled, folding), list(examples_of(grammar_path))
    has_conditions = np.isin(compiled.labels, CONDITIONS).any()
    for example in examples:
        text, parses = example.text, parser.best(example.text)
        if not example.matches:
            if parses and not has_conditions:  # Only the segmenter can test those.
                raise example.error(f"'{text}' should be refused, but parses as '{parses[0]}'")
        elif not parses:
            raise example.error(f"the grammar does not accept '{text}'")
        elif len(parses) > 1:
            raise example.error(f"'{parses[0]}' and '{parses[1]}' tie; give one of them a cost")
        elif parses != [example.parse]:
            raise example.error(f"the best parse is '{parses[0]}', not '{example.parse}'")
    return len(examples)


class Loss(NamedTuple):
    error: InputError
    only_cut: bool  # Whether the match still has its kind, or is only a guess's.


def lost_examples(
    grammar_path: Path, compiled: CompiledClass, tokenize: Tokenize
) -> Iterator[Loss]:
    """The examples that a segmenter cuts otherwise, or gives another kind. A wrong value raises.

    A guess is only asked for its cut, since a listed word or the tagger has the say on its kind.
    """
    has_conditions = np.isin(compiled.labels, CONDITIONS).any()
    for example in examples_of(grammar_path):
        start, end = len(example.before), len(example.before + example.text)
        tokens = tokenize(example.before + example.text + example.after)
        tokens = [token for token in tokens if start < token.end and token.start < end]
        match = tokens[0].whole or tokens[0]
        is_found = (match.start, match.end, match.kind) == (start, end, compiled.kind)
        shown = " ".join(f"{token.text}/{token.kind}" for token in tokens)
        if not example.matches:
            if is_found and has_conditions:
                problem = f"'{example.text}' should be refused, but gives {shown}"
                yield Loss(example.error(problem), only_cut=False)
            continue
        if is_found and (wrong := _wrong_value(example, match)):
            if not example.before + example.after:
                raise example.error(wrong)
            yield Loss(example.error(wrong), only_cut=False)  # Its context may be cut otherwise.
        is_name = match.kind in NAME_KINDS and not compiled.entity  # The tagger has the say.
        has_kind = is_found or is_name or compiled.strength is GUESS
        if " " not in example.parse and [token.text for token in tokens] != [example.text]:
            remedy = "a higher priority" if compiled.strength is FORCED else "a weight, or FORCED"
            yield Loss(example.error(f"the segmenter gives {shown}; try {remedy}"), has_kind)
        elif not has_kind:
            remedy = "a higher priority, and FORCED if the other class is"
            yield Loss(example.error(f"the segmenter gives {shown}; try {remedy}"), has_kind)


def _wrong_value(example: Example, match: Token) -> str | None:
    value = "none" if match.value is None else str(match.value)
    with_unit = f"{value} {match.unit or 'none'}"
    if example.value is None or example.value in (value, with_unit):
        return None
    shown = with_unit if " " in example.value else value
    return f"the value of '{example.text}' is {shown}, not {example.value}"


class _Parser:
    """Finds the parses of a text, and writes them as the examples do."""

    def __init__(self, compiled: CompiledClass, folding: Folding) -> None:
        self.folding = folding
        self.fst = arrays.from_automaton(compiled.parse).arcsort()
        self.named = set(compiled.parse.arcs["label"].tolist())

    def best(self, text: str) -> list[str]:
        """No parse, the cheapest, or two that tie."""
        clusters = regex.findall(r"\s+|\X", text)
        marked = marked_anywhere(literal("".join(map(self._label, clusters))))
        paths = pynini.shortestpath(marked @ self.fst, nshortest=2).paths("utf8", "utf8")
        found = sorted((float(cost), labels) for labels, _, cost in paths.items())
        return [_written(labels, clusters) for cost, labels in found if cost == found[0][0]]

    def _label(self, cluster: str) -> str:
        first = cluster[0].translate(self.folding)
        if "\ufe0f" in cluster or "\u20e3" in cluster:  # Drawn as an emoji, or as a keycap.
            return chr(wildcard(Category.EMOJI))
        return first if ord(first) in self.named else chr(wildcard(category(first)))


def _written(labels: str, clusters: list[str]) -> str:
    text = ("␣" if cluster.isspace() else cluster for cluster in clusters)
    signs = {chr(CUT_LABEL): " ", chr(PART_LABEL): "|", chr(AFFIX_LABEL): chr(AFFIX_LABEL)}
    written = "".join(signs.get(label) or next(text) for label in labels)
    return regex.sub(f"{AFFIX_LABEL:c}(.*?){AFFIX_LABEL:c}", r"{\1}", written)
