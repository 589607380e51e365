"""The vocabulary that grammars are written in.

A grammar is a file `grammars/FAMILY/NAME.py` whose `grammar()` returns a `Class`. Its pattern is
a pynini acceptor, built with `+` and `|` from plain strings and these:

    literal, one_of, any_of, listed    text: one string, a character, a word, a word from a file
    ANY_HAN, ANY_LETTER, ANY_EMOJI     any character of a category
    optional, repeat, costing          the usual operators; costs are in nats
    excluding                          a pattern without its look-alikes
    CUT, PART, affix                   marks: between tokens, between parts, outside the lemma

Text is folded when it is compiled, so `万a1` also matches `萬Ａ１`. A plain string follows pynini's
syntax, in which brackets and backslashes are special; the functions here take text as it is.
Wildcards and marks are ordinary labels until the class is compiled, so a difference or an
intersection does not see through them; `excluding` does see through marks.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pynini
import pywrapfst
from pynini import Fst as Fst  # Grammars take it from here.

from fstseg.files.numbers import read_costs
from fstseg.model.classes import AFFIX_LABEL, CUT_LABEL, MARKS, PART_LABEL, Strength, wildcard
from fstseg.text.characters import Category

Pattern = Fst | str

ANY_HAN = chr(wildcard(Category.HAN))
ANY_LETTER = chr(wildcard(Category.LETTER))
ANY_EMOJI = chr(wildcard(Category.EMOJI))
ANY_SPACE = chr(wildcard(Category.SPACE))  # A run of whitespace; it belongs between two CUTs.

CUT = chr(CUT_LABEL)  # The default standard starts a new token here: 2024年 CUT 3月.
PART = chr(PART_LABEL)  # A new part of the same token starts here: 朋友 PART 们.

GUESS, SURE, FORCED = Strength


@dataclass(frozen=True)
class Class:
    """A class of words that no list could hold.

    A match without a `CUT` competes in the lattice as one token. A match with one is recognised
    afterwards, over the tokens that won, unless the training text writes it as one word.
    """

    pattern: Pattern
    strength: Strength = SURE
    kind: str | None = None  # What its tokens are called; by default, the name of the file.
    priority: int = 0  # Of two classes that tie on a span, the higher wins; then the first by name.
    entity: bool = True  # Whether `entities()` reports its matches.


def literal(text: str) -> Fst:
    return pynini.accep(pynini.escape(text), token_type="utf8")


def one_of(characters: str) -> Fst:
    """Any one of the characters."""
    return any_of(*characters)


def any_of(*words: str) -> Fst:
    """Any one of the words."""
    return weighted((word, 0.0) for word in words)


def weighted(entries: Iterable[tuple[str, float]]) -> Fst:
    """Any one of the words, each at its cost."""
    rows = [(pynini.escape(word), pynini.escape(word), str(cost)) for word, cost in entries]
    return pynini.string_map(rows, input_token_type="utf8", output_token_type="utf8").optimize()


def entries(path: Path) -> list[tuple[str, float]]:
    """The rows of a list: a word and, after a tab, an optional cost. `#` opens a comment line."""
    return list(read_costs(path))


def listed(path: Path) -> Fst:
    """Any one of the words in a list, each at its cost."""
    return weighted(entries(path))


def optional(pattern: Pattern) -> Fst:
    return pynini.closure(pattern, 0, 1)


def repeat(pattern: Pattern, least: int = 1, most: int | None = None) -> Fst:
    """From `least` to `most` matches in a row; without `most`, any number."""
    return pynini.closure(pattern, least, most or 0)


def costing(pattern: Pattern, nats: float) -> Fst:
    return pynini.accep("", weight=nats) + pattern


def excluding(pattern: Pattern, *unwanted: Pattern) -> Fst:
    """`pattern` without the text of `unwanted`, wherever either of them puts its marks."""
    erased = [(mark, 0) for mark in MARKS]
    text = pynini.union(*unwanted).relabel_pairs(erased, erased)
    text = pynini.arcmap(text, map_type="rmweight").optimize()
    return pynini.difference(pattern, marked_anywhere(text)).optimize()


def marked_anywhere(text: Fst) -> Fst:
    """`text`, with any marks between its characters."""
    marked = text.copy()
    for state in marked.states():
        for mark in MARKS:
            marked.add_arc(state, pywrapfst.Arc(mark, mark, 0, state))
    marked.arcsort()
    return marked


def affix(pattern: Pattern) -> Fst:
    """Characters that the lemma leaves out: 朋友 PART affix(们)."""
    return pynini.concat(chr(AFFIX_LABEL), pattern) + chr(AFFIX_LABEL)
