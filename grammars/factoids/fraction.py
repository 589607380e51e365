"""Fractions. Those of 百, 千 and 万 are percentages."""

from math import gcd
from unicodedata import normalize

from fstseg.fst.grammar import (
    PART,
    Class,
    Fst,
    any_of,
    doubtful,
    excluding,
    insert,
    limited_to,
    mapping,
    one_of,
    optional,
    rewrite,
    valueless,
)

from ._fragments import entire
from ._marks import together
from ._neighbours import after, before, latin_word, words
from ._numerals import below_myriad, between, digits, operand, place, scale

GLYPHS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"


def grammar() -> Class:
    """三分之一, 一又二分之一, 百万分之一, 3/4, 1½."""
    term = below_myriad() | digits() | valueless("几")
    large = insert("1") + (place("百") + place("万") | place("亿"))
    denominator = term + optional(scale()) | large | valueless(words("几十 几百 数十 数百"))
    # The numerator comes last, so this writes 1÷3×2 for 三分之二.
    share = insert("1÷") + operand(denominator) + together() + rewrite("分之", "×") + together()
    spoken = optional(term + PART + rewrite("又", "+") + PART) + share + term
    sizes = {glyph: normalize("NFKC", glyph).replace("⁄", "÷") for glyph in GLYPHS}
    glyph = optional(digits() + PART + insert("+")) + mapping(sizes)
    return Class(entire(spoken | with_slash() | glyph), priority=1)


def with_slash() -> Fst:
    """A slash also writes dates and choices, so only a simple fraction has a value."""
    every = between(1, 999) + PART + rewrite(one_of("/⁄"), "÷") + PART + between(1, 1000)
    every = excluding(every, between(100, 260) + "/" + between(30, 99))  # A blood pressure.
    below = (*range(2, 11), 16, 32, 100)
    lowest = any_of(*(f"{a}/{b}" for b in below for a in range(1, b) if gcd(a, b) == 1))
    usual = lowest | "1/" + between(32, 1000) | digits() + "⁄" + digits()
    hours = words("日 号 起 前 当天 早上 上午 中午 下午 晚上 ( （")
    dated = doubtful(after(latin_word() | words("在 于 到 至 从 自 第"))) + limited_to(every, usual)
    return dated + doubtful(before(hours)) | valueless(excluding(every, usual))
