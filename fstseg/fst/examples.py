"""Run the examples in `NAME.txt` against the class compiled from `NAME.py`.

    # A comment.
    + 2024|年 3|月 = 2024-03    Accepted, with this best parse and this value.
    + 朋友|{们}                 A space is a CUT, `|` is a PART, and braces hold an affix.
    + 5 ␣ kg                    `␣` is whitespace in the text.
    - 十分                      Not accepted.

The value is optional, and `none` says that there is none. Two parses that tie for best are an
error, since nothing would settle which of them users see.
"""

from pathlib import Path

import pynini
import regex

from fstseg.annotate.values import value_of
from fstseg.errors import InputError
from fstseg.files.lines import read_lines
from fstseg.fst import arrays
from fstseg.fst.grammar import literal, marked_anywhere
from fstseg.model.classes import AFFIX_LABEL, CUT_LABEL, PART_LABEL, CompiledClass, wildcard
from fstseg.text.characters import Category, Folding, category

_EXAMPLE = regex.compile(r"(?<sign>[-+])\s+(?<parse>.+?)(?:\s+=\s+(?<value>\S+))?")
_UNMARKED = str.maketrans("␣", " ", " |{}")


def check_examples(grammar_path: Path, compiled: CompiledClass, folding: Folding) -> int:
    """Check the examples beside a grammar, if it has any, and return how many there are."""
    path = grammar_path.with_suffix(".txt")
    if not path.exists():
        return 0
    parser, count = _Parser(compiled, folding), 0
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if line and not line.startswith("#"):
            if problem := _problem(line, parser):
                raise InputError(path, number, problem)
            count += 1
    return count


class _Parser:
    """Finds the parses of a text, and writes them as the examples do."""

    def __init__(self, compiled: CompiledClass, folding: Folding) -> None:
        self.kind, self.folding = compiled.kind, folding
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


def _problem(line: str, parser: _Parser) -> str | None:
    """What is wrong with one example, if anything."""
    example = _EXAMPLE.fullmatch(line)
    if not example:
        return "start the line with '+ ' for an example, '- ' for a counter-example, or '#'"
    expected = example["parse"]
    text = expected.translate(_UNMARKED)
    parses = parser.best(text)
    if example["sign"] == "-":
        return f"'{text}' should be refused, but parses as '{parses[0]}'" if parses else None
    if not parses:
        return f"the grammar does not accept '{text}'"
    if len(parses) > 1:
        return f"'{parses[0]}' and '{parses[1]}' tie; give one of them a cost"
    if parses != [expected]:
        return f"the best parse is '{parses[0]}', not '{expected}'"
    value = value_of(parser.kind, text.translate(parser.folding))
    shown = "none" if value is None else str(value)
    if example["value"] not in (None, shown):
        return f"the value of '{text}' is {shown}, not {example['value']}"
    return None
