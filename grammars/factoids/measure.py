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
    # After a letter it is part of a code, unless its unit is sure or it goes on from 1h or 10x.
    sure = any_of(*(word for word in latin_units() if len(word) > 1 and set(word) - set("abcdef")))
    in_chain = preceded_by(rest_of_word() + ANY_DIGIT + any_of(*latin_units()))
    free = not_preceded_by(rest_of_word() + one_of(LETTERS)) | in_chain
    amounts = number + CUT + limited_to(any_unit(), sure)
    amounts |= free + number + CUT + excluding(any_unit(), sure)

    networks = words("2 3 4 5 6") + "g" | words("2 4 8") + "k"  # In capitals, these are codes.
    small = not_preceded_by(rest_of_word() + ANY_CAPITAL)
    amounts = excluding(amounts, networks) | limited_to(amounts, networks) + small

    starts = not_preceded_by(rest_of_word() + (literal("_") | ANY_DIGIT + one_of(".:")))
    ends = not_followed_by("_", ":/")
    return Class(
        entire(starts + amounts + ends | number + SPACE + known_unit()), FORCED, priority=-1
    )


def known_unit() -> Fst:
    """Not k, w or x, which may multiply the number: 15k, 3w."""
    return excluding(units("measure"), one_of("kwx"))


def any_unit() -> Fst:
    """Any word, but for what makes an ordinal. Of single letters only some: 3D is a code."""
    letters, power = one_of(LETTERS + "μµω"), optional(one_of("²³"))
    per = "/" + repeat(letters, 1, 4) + power
    word = excluding(repeat(letters) + power + optional(per), one_of(LETTERS), words("st nd rd th"))
    word |= any_of(*latin_units(), "°c", "°f")
    listed = any_of(*(name for name in latin_units() if len(name) > 1))
    lower_case = not_followed_by(ANY_CAPITAL) + one_of("st")  # 30s, but 4S.
    others = excluding(word, known_unit(), listed + per) | lower_case
    return known_unit() | delete(listed + per) | valueless(others)
