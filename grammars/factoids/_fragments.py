"""No value for a fragment. Every class with values passes its pattern through `entire`."""

from pathlib import Path

from fstseg.fst.grammar import (
    ANY_DIGIT,
    ANY_SPACE,
    Fst,
    any_of,
    doubtful,
    followed_by,
    not_followed_by,
    not_preceded_by,
    one_of,
    optional,
    preceded_by,
    repeat,
    table,
)

from ._marks import gap
from ._neighbours import after, chinese_word, rest_of_word, words
from ._numerals import NUMERALS, before_dash, digits

JOINERS = ".·:：/⁄^"  # Between two numerals, these make one expression of them.


def entire(pattern: Fst) -> Fst:
    """The pattern, but with no value where it touches more of a number than it has read."""
    return _left_edge() + pattern + _right_edge()


def eras() -> dict[str, str]:
    return table(Path(__file__).with_name("eras.tsv"))


def _left_edge() -> Fst:
    numerals, figures = repeat(one_of(NUMERALS)), rest_of_word() + ANY_DIGIT
    number = (numerals | figures) + optional(one_of(JOINERS + "点又") | "分之") | words("数 几 .")
    signs_and_scales = rest_of_word() + words("− ± 零下 十 百 千 万 亿") | one_of("负–")
    calendars = rest_of_word() + (any_of(*eras()) | one_of("历帝宗"))
    dated = numerals + gap() + one_of("年月") + rest_of_word()
    return (
        doubtful(preceded_by(number | signs_and_scales) + followed_by(numerals + _rest_of_number()))
        + doubtful(preceded_by("-") + not_preceded_by(before_dash() + "-"))
        + doubtful(preceded_by(figures + ",") + followed_by(digits() + _rest_of_number()))
        + doubtful(preceded_by(figures + ANY_SPACE) + followed_by(_group_of_three()))
        + doubtful(after(calendars) + followed_by(dated))
    )


def _right_edge() -> Fst:
    numerals, figures = repeat(one_of(NUMERALS)), ANY_DIGIT + _rest_of_number()
    scales = one_of("十百千万亿兆") + rest_of_word()
    scales |= words("% ‰ k w m b bn mn thousand million billion trillion")
    number = optional(one_of(JOINERS) | "分之") + (numerals | figures) | words("几 多 余 来 ² ³")
    shared_scale = one_of("、或") + repeat(one_of(NUMERALS + "."), 1, 4) + one_of("十百千万亿")
    more = number | gap() + scales | shared_scale + rest_of_word()
    small = digits(1, 2) | one_of("一二三四五六七八九")
    in_number = _rest_of_number() + one_of(NUMERALS)
    return (
        doubtful(followed_by(more) + preceded_by(in_number))
        + doubtful(followed_by("," + figures) + preceded_by(_rest_of_number() + ANY_DIGIT))
        + doubtful(followed_by(ANY_SPACE + _group_of_three()) + preceded_by(digits(1, 3)))
        # What is left of an amount, after its unit: 3小时20, 五公里半.
        + doubtful(followed_by(small | "半") + not_followed_by((small | "半") + _word_or_more()))
    )


def _rest_of_number() -> Fst:
    return repeat(rest_of_word() | one_of(JOINERS + ",%-"), 0)


def _group_of_three() -> Fst:
    return digits(3, 3) + optional("." + digits())


def _word_or_more() -> Fst:
    return gap() + chinese_word() | one_of(JOINERS + "、)）") + rest_of_word()
