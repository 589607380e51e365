"""The rules that might mend one error, from the most particular to the most general.

A word is written as itself, by its first or last character, by its kind, by its length, or not at
all. A rule that names every word is *lexical*, and may also name one word or kind of context.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from fstseg.standard.syntax import MOST_WORDS, escaped

LONGEST_SHAPE = 4  # A longer word's length tells nothing more.


class Seen(NamedTuple):
    text: str
    kind: str


class Error(NamedTuple):
    """The words between two true boundaries, the gold's for the same text, and the neighbours."""

    words: Sequence[Seen]
    gold: Sequence[str]
    left: Seen | None
    right: Seen | None


def lexical(error: Error) -> Iterator[str]:
    old, new = (
        " ".join(map(escaped, words)) for words in ([w.text for w in error.words], error.gold)
    )
    if len(error.gold) == 1:
        rule = f"join {old}"
    else:
        rule = f"{'split' if len(error.words) == 1 else 'move'} {old} -> {new}"
    if max(len(error.words), len(error.gold)) <= MOST_WORDS:
        yield rule


def general(error: Error, kinds_of: Callable[[str], list[str]]) -> Iterator[str]:
    """`kinds_of` gives the kinds that a text would pass for after the arrow."""
    words, gold = error.words, error.gold
    if max(len(words), len(gold)) >= MOST_WORDS:
        return
    for rule in lexical(error):
        yield from (f"{rule} / {context}" for context in _contexts(error))
    if len(gold) == 1:
        yield from _joins(error, kinds_of(gold[0]))
    elif len(words) == 1:
        yield from _splits(error, kinds_of)
    elif len(words) == len(gold) == 2:
        yield from _moves(words, gold)


def _joins(error: Error, kinds: list[str]) -> Iterator[str]:
    words = error.words
    for first, second in pairwise(words):
        for a, b in product(_forms(first), _forms(second)):
            yield f"join {a} {b}"
    if len(words) > 2:
        outlines = [_shape(word) for word in words]
        for i, word in enumerate(words):
            yield " ".join(["join", *outlines[:i], escaped(word.text), *outlines[i + 1 :]])
    else:
        first, second = words
        for old in (
            f"{_shape(first)} {escaped(second.text)}",
            f"{escaped(first.text)} {_shape(second)}",
        ):
            yield from (f"join {old} / {context}" for context in _contexts(error))
    blanks, lengths = ["*"] * len(words), [_length(word.text) for word in words]
    for kind, slots in product(kinds, (blanks, lengths)):
        yield f"join {' '.join(slots)} -> <{kind}>"
        yield f"join {' '.join(slots[:-1])} {escaped(words[-1].text)} -> <{kind}>"
        yield f"join {escaped(words[0].text)} {' '.join(slots[1:])} -> <{kind}>"


def _splits(error: Error, kinds_of: Callable[[str], list[str]]) -> Iterator[str]:
    (word,), gold = error.words, error.gold
    for kind in dict.fromkeys([word.kind, *kinds_of(word.text)]):
        yield f"split <{kind}>"
        yield f"split <{kind}>{_length(word.text)}"
    for cut in range(1, len(gold)):
        head, tail = "".join(gold[:cut]), "".join(gold[cut:])
        heads, tails = _pieces(head, kinds_of), _pieces(tail, kinds_of)
        for old, a, b in product(dict.fromkeys(["*", f"<{word.kind}>"]), heads, tails):
            if a[1] or b[1]:
                yield f"split {old} -> {a[0]} {b[0]}"


def _moves(words: Sequence[Seen], gold: Sequence[str]) -> Iterator[str]:
    """The same characters cross the boundary, whatever one side is."""
    (first, second), (head, tail) = words, gold
    yield f"move {_shape(first)} {escaped(second.text)} -> * {escaped(tail)}"
    yield f"move {escaped(first.text)} {_shape(second)} -> {escaped(head)} *"


def _forms(word: Seen) -> list[str]:
    text = word.text
    forms = [escaped(text), _shape(word), "*" if word.kind == "word" else f"<{word.kind}>"]
    if len(text) > 1:
        forms += [f"?*{escaped(text[-1])}", f"{escaped(text[0])}?*"]
    else:
        forms += ["?"]
    if text[-1].isdecimal():
        forms += ["*[0-9]", "[0-9]" * min(len(text), LONGEST_SHAPE)]
    return list(dict.fromkeys(forms))


def _pieces(text: str, kinds_of: Callable[[str], list[str]]) -> list[tuple[str, bool]]:
    """Patterns for a new word, each with whether it fixes the word's length."""
    blanks = "?" * len(text)
    pieces = [(escaped(text), True), (blanks, True), ("*" if len(text) == 1 else "??*", False)]
    for kind in kinds_of(text)[:2]:
        pieces += [(f"<{kind}>{blanks}", True)] + [(f"<{kind}>", False)] * (kind != "word")
    return pieces


def _contexts(error: Error) -> Iterator[str]:
    for word, edge, frame in ((error.left, "^", "{} _"), (error.right, "$", "_ {}")):
        forms = [edge] if word is None else [escaped(word.text), f"<{word.kind}>"]
        yield from (frame.format(form) for form in forms if form != "<word>")


def _shape(word: Seen) -> str:
    return f"<{word.kind}>{_length(word.text)}"


def _length(text: str) -> str:
    return "?" * len(text) if len(text) <= LONGEST_SHAPE else "?" * LONGEST_SHAPE + "?*"
