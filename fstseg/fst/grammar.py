"""The vocabulary that grammars are written in.

A grammar is a file `grammars/FAMILY/NAME.py` whose `grammar()` returns a `Class`. Its pattern is
a pynini FST, built with `+` and `|` from plain strings and these:

    literal, one_of, any_of, listed    text: one string, a character, a word, a word from a file
    ANY_HAN, ANY_LETTER, ANY_DIGIT...  any character of a category
    optional, repeat, costing          the usual operators; costs are in nats
    excluding, limited_to              a pattern without its look-alikes; with only some spellings
    respelled                          a pattern in another spelling
    CUT, PART, affix                   marks: between tokens, between parts, outside the lemma
    insert, delete, rewrite, mapping   output, for a class that has values
    unit, field, table                 a value's unit; a part of a date; a list of two columns
    valueless, doubtful, spelling      no value; none in some context; no output at all
    followed_by, preceded_by, not_...  conditions on the neighbours
    compiled                           an FST or FAR file

What a pattern writes is the match's normal form, which `annotate/values.py` reads. Text that
is not rewritten is copied to it, unless the whole pattern is an acceptor: that has no value.

Text is folded when it is compiled, so `万a1` also matches `萬Ａ１`. A plain string follows pynini's
syntax, in which brackets and backslashes are special; the functions here take text as it is.
Wildcards, marks and conditions are ordinary labels until the class is compiled, so a difference or
a composition does not see through them. Use `excluding`, `limited_to` and `respelled`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pynini
import pywrapfst
from pynini import Fst as Fst  # Grammars take it from here.

from fstseg.annotate.values import FIELDS, NO_VALUE
from fstseg.files.numbers import read_costs, read_pairs
from fstseg.fst import arrays, conditions
from fstseg.fst.foreign import compiled as compiled
from fstseg.model import classes
from fstseg.model.classes import AFFIX_LABEL, CUT_LABEL, MARKS, PART_LABEL, Strength, wildcard
from fstseg.text.characters import Category

Pattern = Fst | str

ANY_HAN = chr(wildcard(Category.HAN))
ANY_LETTER = chr(wildcard(Category.LETTER))
ANY_DIGIT = chr(wildcard(Category.DIGIT))
ANY_PUNCTUATION = chr(wildcard(Category.PUNCTUATION))
ANY_EMOJI = chr(wildcard(Category.EMOJI))
ANY_SPACE = chr(wildcard(Category.SPACE))  # A run of whitespace; it belongs between two CUTs.
ANY_CAPITAL = chr(classes.CAPITAL_LABEL)  # A to Z, which folding hides. Only conditions see it.

CUT = chr(CUT_LABEL)  # The default standard starts a new token here: 2024年 CUT 3月.
PART = chr(PART_LABEL)  # A new part of the same token starts here: 朋友 PART 们.

GUESS, SURE, FORCED = Strength


@dataclass(frozen=True)
class Class:
    """A class of words that no list could hold.

    A match without a `CUT` competes in the lattice as one token. A match with one is recognised
    afterwards, over the tokens that won, unless the training text writes it as one word.

    Of two classes that tie on a span, the one of higher `priority` names it; then the first by
    name. A forced class goes before all others, unless its priority is negative.
    """

    pattern: Pattern
    strength: Strength = SURE
    kind: str | None = None  # What its tokens are called; by default, the name of the file.
    priority: int = 0
    entity: bool = True  # Whether `entities()` reports its matches.
    weight: float = 0  # In nats: how much more a match of one token is worth to the search.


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
    return _string_map((word, word, cost) for word, cost in entries)


def entries(path: Path) -> list[tuple[str, float]]:
    """The rows of a list: a word and, after a tab, an optional cost. `#` opens a comment line."""
    return list(read_costs(path))


def listed(path: Path) -> Fst:
    """Any one of the words in a list, each at its cost."""
    return weighted(entries(path))


def table(path: Path) -> dict[str, str]:
    """The rows of a list of two columns: a word, and a text that may be empty."""
    return dict(read_pairs(path))


def optional(pattern: Pattern) -> Fst:
    return pynini.closure(pattern, 0, 1)


def repeat(pattern: Pattern, least: int = 1, most: int | None = None) -> Fst:
    """From `least` to `most` matches in a row; without `most`, any number."""
    return pynini.closure(pattern, least, most or 0)


def costing(pattern: Pattern, nats: float) -> Fst:
    return pynini.accep("", weight=nats) + pattern


def excluding(pattern: Pattern, *unwanted: Pattern) -> Fst:
    """`pattern` without the text of `unwanted`, wherever either of them puts its marks."""
    fst = pynini.union(pattern)
    others = pynini.difference(any_text(arrays.labels_of(fst)), _texts(fst, unwanted))
    return optimized(pynini.compose(others, fst))


def limited_to(pattern: Pattern, *wanted: Pattern) -> Fst:
    """`pattern` with only the text of `wanted`."""
    fst = pynini.union(pattern)
    return optimized(pynini.compose(_texts(fst, wanted), fst))


def respelled(change: Pattern, pattern: Pattern) -> Fst:
    """`pattern`, for the text that `change` turns into its own: a composition, conditions aside."""
    fst = pynini.union(pattern)
    change = _looping(optimized(change), conditions.labels_in(fst))
    return optimized(pynini.compose(change, fst))


def affix(pattern: Pattern) -> Fst:
    """Characters that the lemma leaves out: 朋友 PART affix(们)."""
    return pynini.concat(chr(AFFIX_LABEL), pattern) + chr(AFFIX_LABEL)


# Output


def insert(text: str) -> Fst:
    """Write `text`, and read nothing."""
    return pynini.cross("", literal(text))


def delete(pattern: Pattern) -> Fst:
    """Read the pattern, and write nothing."""
    fst = pynini.project(pattern, "input")
    return optimized(relabelled(fst, outputs=dict.fromkeys(arrays.labels_of(fst), 0)))


def rewrite(pattern: Pattern, text: str) -> Fst:
    """Read the pattern, and write `text`."""
    return delete(pattern) + insert(text)


def mapping(outputs: Mapping[str, object]) -> Fst:
    """Read any one of the words, and write what it maps to."""
    return _string_map((word, str(output), 0.0) for word, output in outputs.items())


def spelling(pattern: Pattern) -> Fst:
    """The acceptor of what the pattern reads, whatever its neighbours are."""
    fst = pynini.project(pattern, "input")
    erased = dict.fromkeys(conditions.labels_in(fst), 0)
    return relabelled(fst, erased, erased).optimize()


def valueless(pattern: Pattern = "") -> Fst:
    """Read the pattern, and leave the whole match without a value."""
    return rewrite(pattern, NO_VALUE)


def doubtful(condition: Pattern) -> Fst:
    """Where the condition holds, the match has no value, since two of its readings disagree."""
    return optional(condition + valueless())


def unit(symbol: str) -> Fst:
    """Give the match this unit."""
    return insert(f"<{symbol}>")


def field(name: str, pattern: Pattern) -> Fst:
    """What the pattern writes is the year, month, day, hour, minute, second or zone."""
    if name not in FIELDS:
        raise ValueError(f"a date has no field {name!r}; choose from {', '.join(FIELDS)}")
    return insert(f" {name}:") + pattern


# Conditions read nothing. They look along the line from where they stand, and what they look for
# must stop at the edge of a word: 内 does not follow in 15日内蒙古. For a forced class, which is
# matched before there are words, it may stop anywhere, but the only whitespace that it sees is
# the next ahead, and nothing beyond.


def followed_by(*patterns: Pattern) -> Fst:
    return conditions.condition(classes.AHEAD, _text_of(patterns))


def not_followed_by(*patterns: Pattern) -> Fst:
    return conditions.condition(classes.NOT_AHEAD, _text_of(patterns))


def preceded_by(*patterns: Pattern) -> Fst:
    return conditions.condition(classes.BEHIND, _text_of(patterns))


def not_preceded_by(*patterns: Pattern) -> Fst:
    return conditions.condition(classes.NOT_BEHIND, _text_of(patterns))


# For the functions above, and for the compiler


def optimized(pattern: Pattern) -> Fst:
    """As pynini's `optimize`, but no output moves, so a wildcard still copies what it reads."""
    fst = pynini.union(pattern).rmepsilon()
    pairs = pywrapfst.EncodeMapper(fst.arc_type(), encode_labels=True)
    return fst.encode(pairs).optimize(compute_props=True).decode(pairs)


def relabelled(fst: Fst, inputs: Mapping[int, int] = {}, outputs: Mapping[int, int] = {}) -> Fst:
    return fst.copy().relabel_pairs([(0, 0), *inputs.items()], [(0, 0), *outputs.items()])


def any_text(labels: Iterable[int]) -> Fst:
    """Any string of these labels."""
    return _looping(pynini.accep(""), labels)


def marked_anywhere(text: Fst) -> Fst:
    """`text`, with any marks between its characters."""
    return _looping(text, MARKS)


def _looping(fst: Fst, labels: Iterable[int]) -> Fst:
    looping = fst.copy()
    for label in labels:
        for state in looping.states():
            looping.add_arc(state, pywrapfst.Arc(label, label, 0, state))
    return looping.arcsort()


def _string_map(rows: Iterable[tuple[str, str, float]]) -> Fst:
    escaped = [(pynini.escape(a), pynini.escape(b), str(cost)) for a, b, cost in rows]
    return pynini.string_map(escaped, input_token_type="utf8", output_token_type="utf8").optimize()


def _text_of(patterns: Iterable[Pattern]) -> Fst:
    """The deterministic acceptor of what the patterns read: no mark, condition or cost."""
    text, erased = spelling(pynini.union(*patterns)), [(mark, 0) for mark in MARKS]
    return pynini.arcmap(text.relabel_pairs(erased, erased), map_type="rmweight").optimize()


def _texts(fst: Fst, patterns: Iterable[Pattern]) -> Fst:
    """What the patterns read, with the marks and conditions of `fst` anywhere."""
    return _looping(_text_of(patterns), [*MARKS, *conditions.labels_in(fst)])
