"""Foreign personal names written for their sound: 克林顿, 约翰·F·肯尼迪, 路易 十四世."""

from pynini import Fst

from fstseg.fst.grammar import (
    ANY_HAN,
    CUT,
    GUESS,
    PART,
    Class,
    costing,
    literal,
    one_of,
    optional,
    repeat,
)

from ._shared import table, transliteration


def grammar() -> Class:
    initial = costing(one_of("abcdefghijklmnopqrstuvwxyz"), 6)
    first = transliteration(longest=8) + optional(hyphenated())
    short = costing(table("sound_first"), 3)  # 让·雷诺
    further = repeat(dot() + (after_dot() | initial), 1, 2)
    dotted = (first | short | initial) + optional(further) + dot() + after_dot()
    monarch = first + CUT + optional("十") + one_of("一二三四五六七八九十") + "世"
    return Class(first | dotted | monarch, GUESS, kind="person")


def dot() -> Fst:
    """The middle dot, and what keyboards and code pages put in its place."""
    written = one_of("·‧•・･∙⋅") | costing(one_of("．"), 2)
    return literal(PART) + written + PART


def hyphenated() -> Fst:
    """The second half of 保罗-亨利."""
    return costing(one_of("-"), 4) + after_dot()


def after_dot() -> Fst:
    """The dot announces a name, so one character will do, or an unusual one: 布鲁斯·李, ·普京."""
    rest = repeat(costing(table("sound_later"), 0.75), 1, 7) | costing(ANY_HAN, 14) | costing("", 3)
    return (table("sound_first") | costing(table("sound_later"), 2)) + rest
