"""Rewrite a corpus into the `words` standard, which docs/words.md describes."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import regex

from recipe import numbers, sentences
from recipe.sentences import Sentence
from recipe.sources import fold
from recipe.wordhood import Wordhood, is_han

LONGEST_RUN = 5  # Words joined at one step.

# A personal name with spaces where it was cut: 王 世纲, 福岛 安正, 马丁 · 坎贝尔.
is_person = regex.compile(
    r"(?![了的])\p{Han}{1,3} (?!.+世$|家族|夫人|先生)\p{Han}{1,3}"
    r"|\p{Han}+(?: ?[·•‧・] ?\p{Han}+)+"
).fullmatch

# Marks that are never part of a word, and marks that are written twice: …… and ——.
MARKS = "，。、；？！（）()《》〈〉【】“”「」『』"
DOUBLED = regex.compile("…+|—+")
pieces = regex.compile(f"[{MARKS}]|[^{MARKS}]+").findall

Test = Callable[[list[str], str], bool]  # Is this run of words, after that word, one word?


def rewrite(sentence: Sentence, wordhood: Wordhood) -> Sentence:
    """The sentence in the `words` standard. Only its boundaries change."""
    words = [piece for word in _names_and_splits(sentence, wordhood) for piece in pieces(word)]
    words = _join(words, lambda run, _previous: len(set("".join(run))) == 1, DOUBLED.fullmatch)
    words = _join(words, _is_number, numbers.may_open)
    while len(joined := _join(words, wordhood.joins, is_han)) < len(words):
        words = joined  # A word may take several steps: 现实 主义 者.
    return Sentence(sentences.cut(sentence.text, sentences.ends(words)), sentence.tags)


def _names_and_splits(sentence: Sentence, wordhood: Wordhood) -> Iterator[str]:
    """Folded words, with personal names joined, and phrases outside names split."""
    groups: list[tuple[str, list[str]]] = []
    for word, end in zip(sentence.words, sentences.ends(sentence.words), strict=True):
        tag = sentence.tags[end - len(word)]
        if tag == "I-PER" and groups and groups[-1][0].endswith("PER"):
            groups[-1][1].append(fold(word))
        else:
            groups.append((tag, [fold(word)]))
    for (_, before), (tag, words) in pairwise([("O", [""]), *groups]):
        if tag == "O":
            yield from wordhood.split(words[0], before[-1])
        elif is_person(" ".join(words)):
            yield "".join(words)
        else:
            yield from words


def _is_number(run: list[str], previous: str) -> bool:
    word = "".join(run)
    apart = any(left[-1].isdecimal() and right[0] in ",0123456789" for left, right in pairwise(run))
    return not apart and bool(numbers.is_number(word) or numbers.is_date_part(previous, word))


def _join(words: list[str], test: Test, may_open: Callable[[str], object]) -> list[str]:
    """Join the longest run that passes the test, from left to right."""
    joined: list[str] = []
    start = 0
    while start < len(words):
        end = min(start + LONGEST_RUN, len(words)) if may_open(words[start]) else start + 1
        while end > start + 1 and not test(words[start:end], joined[-1] if joined else ""):
            end -= 1
        joined.append("".join(words[start:end]))
        start = end
    return joined
