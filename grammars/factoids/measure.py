"""A number with a Latin unit: 75mg, 12GB, 4.7kΩ. It is forced, and so is cut alike everywhere.

Its priority is negative, so a class that knows the unit names it: 75mg is a weight.
"""

from fstseg.fst.grammar import (
    ANY_CAPITAL,
    ANY_DIGIT,
    CUT,
    FORCED,
    Class,
    Fst,
    any_of,
    delete,
    excluding,
    limited_to,
    literal,
    not_followed_by,
    not_preceded_by,
    one_of,
    optional,
    preceded_by,
    repeat,
    valueless,
)

from ._fragments import entire
from ._internet import LETTERS
from ._marks import SPACE
from ._neighbours import rest_of_word, words
from ._numerals import digits, operand, written
from ._units import latin_units, units


def grammar() -> Class:
    number = operand(written() + optional("." + digits()))
    starts = not_preceded_by(rest_of_word() + (literal("_") | ANY_DIGIT + one_of(".:")))
    ends = not_followed_by("_", ":/")
    # After a letter it is part of a code, unless its unit is sure or it goes on from 1h or 10x.
    in_chain = preceded_by(rest_of_word() + ANY_DIGIT + any_of(*latin_units()))
    free = not_preceded_by(rest_of_word() + one_of(LETTERS)) | in_chain
    sure = any_of(*(word for word in latin_units() if len(word) > 1 and not is_hexadecimal(word)))
    amounts = number + CUT + limited_to(unit(), sure) | free + number + CUT + excluding(
        unit(), sure
    )
    spaced = number + SPACE + units("measure")
    networks = words("2 3 4 5 6") + "g" | words("2 4 8") + "k"  # In capitals, these are codes.
    small = not_preceded_by(rest_of_word() + ANY_CAPITAL)
    amounts = excluding(amounts, networks) | limited_to(amounts, networks) + small
    return Class(entire(starts + amounts + ends | spaced), FORCED, priority=-1)


def is_hexadecimal(word: str) -> bool:
    return set(word) <= set("abcdef")


def unit() -> Fst:
    """Any word, but for what makes an ordinal. Of single letters only some: 3D is a code."""
    letters = repeat(one_of(LETTERS + "μµω"))
    power = optional(one_of("²³"))
    word = letters + power + optional("/" + repeat(one_of(LETTERS + "μµ"), 1, 4) + power)
    scales = words("k w m b kk bn mn million billion")  # 15k, 3w: these may multiply the number.
    word = excluding(word, one_of(LETTERS), words("st nd rd th")) | any_of(
        *latin_units(), "°c", "°f"
    )
    listed = excluding(units("measure"), scales)
    lower_case = not_followed_by(ANY_CAPITAL) + valueless(one_of("st"))  # 30s, but 4S.
    unsure = scales | "g"
    return (
        listed
        | lower_case
        | valueless(limited_to(word, unsure))
        | delete(excluding(word, listed, unsure))
    )
