"""No value for a fragment. Every class with values passes its pattern through `entire`."""

from pathlib import Path

from fstseg.fst.grammar import (
    ANY_DIGIT,
    ANY_SPACE,
    Fst,
    Pattern,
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
from ._neighbours import chinese_word, latin_word, rest_of_word, words
from ._numerals import NUMERALS, ONES, before_dash, digits

JOINERS = ".·:：/⁄^"  # Between two numerals, these make one expression of them.


def entire(pattern: Fst) -> Fst:
    """The pattern, but with no value where one of its edges lies inside a number."""
    for behind, ahead in _openings_inside():
        pattern = doubtful(preceded_by(behind) + followed_by(ahead)) + pattern
    for behind, ahead in _endings_inside():
        pattern = pattern + doubtful(followed_by(ahead) + preceded_by(behind))
    unread_minus = preceded_by("-") + not_preceded_by(before_dash() + "-")
    # What is left of an amount after its unit counts nothing of its own: 3小时20, but not 5元1个.
    rest = digits(1, 2) | one_of(ONES + "半")
    counted = gap() + (chinese_word() | latin_word()) | one_of(JOINERS + "、)）") + rest_of_word()
    unread_rest = followed_by(rest) + not_followed_by(rest + counted)
    return doubtful(unread_minus) + pattern + doubtful(unread_rest)


def eras() -> dict[str, str]:
    return table(Path(__file__).with_name("eras.tsv"))


def _openings_inside() -> list[tuple[Pattern, Pattern]]:
    """What stands before a match, and how the match begins, if it has missed the beginning."""
    numeral, figure = one_of(NUMERALS) + rest_of_word(), ANY_DIGIT + rest_of_word()
    figures = rest_of_word() + ANY_DIGIT
    number = repeat(one_of(NUMERALS)) | figures | rest_of_word() + one_of("十百千万亿")
    joiner = one_of(JOINERS + "点又") | "分之"
    sign = rest_of_word() + words("− ± 零下") | one_of("负–")
    era = rest_of_word() + (any_of(*eras(), "纪元") | one_of("历帝宗王公"))
    return [
        (number + optional(joiner) | words("数 几 .") | sign, numeral),
        (figures + one_of(",。"), figure),
        (figures + one_of("，" + ANY_SPACE), _three_figures()),
        (one_of("十百千万亿") + ANY_SPACE, one_of(ONES + "十两") + rest_of_word()),
        (one_of(ONES + "两") + "、", one_of(ONES + "两") + rest_of_word()),  # 两、三年
        (digits(1, 1) + "、" + gap(), _round_figure()),  # 2、30年
        (era + gap(), repeat(one_of(NUMERALS)) + gap() + one_of("年月") + rest_of_word()),
    ]


def _endings_inside() -> list[tuple[Pattern, Pattern]]:
    """How a match ends, and what follows it, if it has missed the end."""
    numeral, figures = rest_of_word() + one_of(NUMERALS), rest_of_word() + ANY_DIGIT
    number = repeat(one_of(NUMERALS)) | ANY_DIGIT + rest_of_word()
    scale = one_of("十百千万亿兆年月日") + rest_of_word()
    scale |= words("% ‰ k w m b bn mn thousand million billion trillion")
    power = one_of("²³") | gap() + one_of("×x*") + gap() + "10" + one_of("^-−⁻的") + rest_of_word()
    shared_scale = one_of("、或") + repeat(one_of(NUMERALS + "."), 1, 4) + one_of("十百千万亿")
    return [
        (numeral, optional(one_of(JOINERS) | "分之") + number | words("几 多 余 来")),
        (numeral, gap() + scale | power | shared_scale + rest_of_word()),
        (
            figures + "千",
            one_of("伏瓦卡赫焦帕") + rest_of_word(),
        ),  # 750 千伏
        (figures, one_of(",。") + ANY_DIGIT + rest_of_word()),
        (digits(1, 3), one_of("，" + ANY_SPACE) + _three_figures()),
        (digits(1, 1), "、" + gap() + _round_figure()),
        (one_of(ONES + "两"), "、" + one_of(ONES + "两") + rest_of_word()),
    ]


def _round_figure() -> Fst:
    return digits(1, 1) + repeat("0")


def _three_figures() -> Fst:
    return digits(3, 3) + optional("." + digits())
