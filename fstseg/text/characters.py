"""What Unicode says of a character, and how characters fold.

Folding maps one character to one character, so offsets never move and every token is a slice
of the input. A folding is a table for `str.translate`.
"""

import enum
import functools
import sys
import unicodedata
from collections.abc import Mapping

import numpy as np
import regex
from numpy.typing import NDArray

Folding = Mapping[int, int]

CODE_POINTS = sys.maxunicode + 1
SENTENCE_MARKS = "，；：？！（）"  # Never folded to ASCII: 1,000 is a number and 1，000 is not.

NAME_DOTS = "‧・･•∙⋅"  # What keyboards and code pages put in place of ·.


class Category(enum.IntEnum):
    """The coarse type of a character. No word boundary falls between two digits or two letters."""

    SPACE = 0
    HAN = 1
    DIGIT = 2
    LETTER = 3
    PUNCTUATION = 4
    EMOJI = 5
    OTHER = 6


@functools.cache
def _every_character() -> str:
    return np.arange(CODE_POINTS, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


def property_table(patterns: Mapping[int, str], default: int) -> NDArray[np.uint8]:
    """For each code point, the key of the first character set in `patterns` that holds it."""
    table = np.full(CODE_POINTS, default, np.uint8)
    for value, pattern in reversed(list(patterns.items())):
        for run in regex.finditer(f"(?V1)[{pattern}]+", _every_character()):
            table[run.start() : run.end()] = value
    return table


@functools.cache
def categories() -> NDArray[np.uint8]:
    """The `Category` of every code point."""
    return property_table(
        {
            Category.SPACE: r"\s\x1c-\x1f",  # As `str.split` has it.
            Category.HAN: r"\p{Script=Han}",
            Category.DIGIT: r"\p{Nd}",
            Category.EMOJI: r"\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}",
            Category.LETTER: r"\p{L}",
            Category.PUNCTUATION: r"\p{P}\p{S}",
        },
        Category.OTHER,
    )


def category(character: str) -> Category:
    return Category(categories()[ord(character)])


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def build_folding(variants: Mapping[str, str]) -> dict[int, int]:
    """Fold width, case, digits and dots, then `variants`, such as Traditional to Simplified."""

    def step(character: str) -> str:
        if character in SENTENCE_MARKS:
            return character
        if character in NAME_DOTS:
            return "·"
        if character.isdecimal():
            return str(unicodedata.decimal(character))
        if unicodedata.decomposition(character).startswith("<wide>") or (
            category(character) is Category.HAN
        ):
            character = unicodedata.normalize("NFKC", character)
        return variants.get(character, character.lower())

    folding = {}
    for character in _every_character():
        chain = [character]
        while len(folded := step(chain[-1])) == 1 and folded not in chain:
            chain.append(folded)
        if len(chain) > 1 and category(chain[-1]) is category(character):
            folding[ord(character)] = ord(chain[-1])
    return {source: target for source, target in folding.items() if target not in folding}
