"""The handles of social networks: @moon_river88, @人民日报."""

from fstseg.fst.grammar import (
    ANY_DIGIT,
    ANY_HAN,
    ANY_LETTER,
    ANY_SPACE,
    FORCED,
    Class,
    any_of,
    followed_by,
    not_followed_by,
    not_preceded_by,
    one_of,
    optional,
    repeat,
)

from ._internet import ALPHANUMERIC, LETTERS
from ._neighbours import words
from ._numerals import digits


def grammar() -> Class:
    """Nothing parts a Chinese handle from the next word, so it must end where writers end one."""
    run = repeat(one_of(ALPHANUMERIC + "_"))
    latin = digits(0) + one_of(LETTERS + "_") + optional(run) + repeat("-" + run, 0)
    first, later = any_of(ANY_HAN, ANY_LETTER), any_of(ANY_HAN, ANY_LETTER, ANY_DIGIT, "_", "-")
    delimited = first + repeat(later, 1, 19) + followed_by(one_of(":：@" + ANY_SPACE))
    short = ANY_HAN + repeat(later, 1, 3) + not_followed_by(later)
    chinese = not_followed_by(words("我 你 他 她 一下 了")) + (delimited | short)  # 记得@我一下
    return Class(not_preceded_by(one_of(ALPHANUMERIC)) + "@" + (latin | chinese), FORCED)
