"""Words beside a match, for conditions. A list is written as one string, with spaces."""

from fstseg.fst.grammar import (
    ANY_DIGIT,
    ANY_HAN,
    ANY_LETTER,
    ANY_PUNCTUATION,
    Fst,
    Pattern,
    any_of,
    followed_by,
    not_followed_by,
    not_preceded_by,
    preceded_by,
    repeat,
)

from ._marks import gap


def words(listed: str) -> Fst:
    return any_of(*listed.split())


def rest_of_word() -> Fst:
    """A condition stops at a word's edge, so this takes it from inside a word to there."""
    return repeat(any_of(ANY_HAN, ANY_LETTER, ANY_DIGIT, ANY_PUNCTUATION), 0)


def after(pattern: Pattern) -> Fst:
    return preceded_by(pattern + gap())


def not_after(pattern: Pattern) -> Fst:
    return not_preceded_by(pattern + gap())


def before(pattern: Pattern) -> Fst:
    return followed_by(gap() + pattern)


def not_before(pattern: Pattern) -> Fst:
    return not_followed_by(gap() + pattern)


def latin_word() -> Fst:
    return repeat(ANY_LETTER)


def chinese_word() -> Fst:
    return repeat(ANY_HAN)
