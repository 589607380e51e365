"""Versions, plates and other codes that compete with words. Surer ones are in identifier.py."""

from pathlib import Path

from fstseg.fst.grammar import (
    CUT,
    PART,
    Class,
    Fst,
    listed,
    one_of,
    optional,
    repeat,
)

from ._internet import ALPHANUMERIC, LETTERS, PROVINCES
from ._numerals import digits


def grammar() -> Class:
    version = digits() + repeat("." + digits(), 2) + optional(optional("-") + letters() + digits(0))
    in_chinese = listed(Path(__file__).with_name("series.tsv")) + CUT + "-" + CUT + digits(1, 3)
    initials = letters(1, 2) + "&" + letters(1, 2)
    return Class(version | plate() | in_chinese | initials, priority=1)


def letters(least: int = 1, most: int | None = None) -> Fst:
    return repeat(one_of(LETTERS), least, most)


def plate() -> Fst:
    """京A12345, 粤B·D12345."""
    character = one_of(ALPHANUMERIC)
    mostly_digits = repeat(character, 0) + digits(3, 3) + repeat(character, 0)
    serial = optional(one_of("df")) + repeat(character, 5, 5) @ mostly_digits
    return one_of(PROVINCES) + PART + letters(1, 1) + optional(one_of("·-")) + serial
