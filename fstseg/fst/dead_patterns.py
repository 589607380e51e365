"""Find the pieces of a grammar that no text can ever match, and say what to write instead."""

import re
from collections.abc import Iterator

import pynini
import regex

from fstseg.fst import arrays, foreign
from fstseg.model.classes import CAPITAL_LABEL, CUT_LABEL, RESERVED, Automaton, wildcard
from fstseg.text.characters import Category

_BRACKETED_NUMBER = re.compile(r"(?<!\\)\[(\d+|0x[0-9a-fA-F]+)\]")
_ONLY_INSIDE_CLUSTERS = regex.compile(r"[\p{Grapheme_Extend}\u200d\p{Emoji_Modifier}]")


def problems_in(pattern: pynini.Fst, parse: Automaton, source: str) -> Iterator[str]:
    """For a pattern, its compiled acceptor and the text of its file."""
    labels = arrays.labels_of(pattern)
    if foreign.spells_bytes(pattern, "input"):
        yield "its labels are bytes; leave out token_type, or read the FST with compiled(path)"

    numbers = (int(n, 16 if "x" in n else 10) for n in _BRACKETED_NUMBER.findall(source))
    bracketed = {n: str(n) for n in numbers if n in labels and chr(n) not in source}
    bracketed |= {label: name for label, name in pynini.generated_symbols() if label in labels}
    for name in bracketed.values():
        yield f'pynini reads [{name}] as one symbol; write literal("[{name}]")'

    if CAPITAL_LABEL in labels:
        yield "only a condition can see ANY_CAPITAL; put it in followed_by(...)"
    for label in sorted(label for label in labels if label < RESERVED):
        if _ONLY_INSIDE_CLUSTERS.match(chr(label)):
            yield f"U+{label:04X} only goes with the character before it; write that one alone"

    arcs = parse.arcs[["source", "label", "target"]].tolist()
    spaces = {label for _, label, _ in arcs if chr(label).isspace()} | {wildcard(Category.SPACE)}
    after_text = {0, *(target for _, label, target in arcs if label != CUT_LABEL)}
    if any(label in spaces and source in after_text for source, label, _ in arcs):
        yield "whitespace always ends a token; write CUT + ANY_SPACE + CUT in its place"
