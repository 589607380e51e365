"""Names from programs and catalogues. They are forced, so no model cuts one or calls it a name.

Their priority is negative, so another class may name one: 2001:db8::a is an IP address.
"""

from pathlib import Path

from fstseg.fst.grammar import (
    ANY_CAPITAL,
    ANY_DIGIT,
    ANY_HAN,
    ANY_LETTER,
    ANY_PUNCTUATION,
    FORCED,
    Class,
    Fst,
    Pattern,
    any_of,
    excluding,
    followed_by,
    limited_to,
    listed,
    not_followed_by,
    not_preceded_by,
    one_of,
    optional,
    repeat,
)

from ._internet import ALPHANUMERIC, LETTERS, PROVINCES
from ._neighbours import words
from ._numerals import digits
from ._units import latin_units


def grammar() -> Class:
    touching = one_of(ALPHANUMERIC)
    names = joined() | with_signs() | file_names() | digits_first() | figures()
    pattern = not_preceded_by(touching) + names + not_followed_by(touching)
    return Class(pattern, FORCED, kind="code", priority=-1)


def holding(pattern: Pattern) -> Fst:
    """Any identifier that has the pattern in it."""
    return anything() + pattern + anything()


def anything() -> Fst:
    return repeat(one_of(ALPHANUMERIC + "_-.:"), 0)


def joined() -> Fst:
    """max_retry_count, __init__, os.path.join, std::vector; H1N1, v1.2, CVE-2021-44228."""
    letter, run = one_of(LETTERS), repeat(one_of(ALPHANUMERIC))
    steps = run + repeat((words("_ __ - . ._ .__ :: __.") + run), 0)
    names = optional(words("_ __")) + limited_to(steps, letter + anything()) + optional("__")
    names = limited_to(names, holding("_" | words(". ::") + letter | digits(1, 1)))

    names = excluding(
        names,
        holding(letter + "." + digits(1, 1)),
        letter + repeat("." + letter),  # U.S.A
        words("mr mrs ms dr st vs www") + "." + anything(),
        words("rmb cny usd hkd") + digits() + anything(),
    )
    no_initial = not_followed_by(ANY_CAPITAL + ".")  # x.shape, but not J.Smith.
    no_plate = not_preceded_by(one_of(PROVINCES) + optional(letter + "·"))
    no_plate |= not_followed_by(letter + optional("-") + repeat(one_of(ALPHANUMERIC), 5, 5))
    no_dose = not_preceded_by(ANY_DIGIT + any_of(*(u for u in latin_units() if len(u) > 1)))
    opens = not_preceded_by(ANY_DIGIT + ":") + no_initial + no_plate
    return opens + names + no_dose + not_followed_by("." + ANY_DIGIT)


def with_signs() -> Fst:
    """C++, C++11, C#."""
    return repeat(one_of(LETTERS)) + "++" + optional(digits(2, 2)) | one_of("cfj") + "#"


def file_names() -> Fst:
    """.NET, .gitignore, 01.jpg. A full stop before any other word may end a sentence."""
    extension = "." + listed(Path(__file__).with_name("extensions.tsv"))
    hidden = (
        not_preceded_by(ANY_HAN, ANY_LETTER, ANY_PUNCTUATION)
        + "."
        + one_of(LETTERS)
        + repeat(one_of(ALPHANUMERIC + "_"))
    )
    return not_preceded_by(".") + extension | hidden | digits(2) + extension


def figures() -> Fst:
    """What other classes name: 2024-03-05T15:30:00, 138-1234-5678, 010-12345678, 1.5e-3."""
    groups = digits() + repeat("-" + digits(), 2) | "0" + digits(2, 3) + "-" + digits(7, 8)
    field = digits(2, 2)
    time = "t" + field + repeat(":" + field, 1, 2) + optional("." + digits())
    zone = "z" | one_of("+-") + field + optional(":") + field
    scientific = digits(1, 1) + "." + digits() + "e" + optional(one_of("+-−")) + digits(1, 3)
    numbers = groups + optional(time + optional(zone)) | scientific
    return (
        not_preceded_by(ANY_DIGIT + one_of(".:"))
        + numbers
        + not_followed_by(one_of(".:") + ANY_DIGIT)
    )


def digits_first() -> Fst:
    """3D, 5G, 1080p, 7f3a9c, and UUIDs. A number with its unit is a `measure`."""
    letter, run = one_of(LETTERS), repeat(one_of(ALPHANUMERIC), 0)
    units = any_of(*latin_units())
    number = digits() + optional("." + digits())
    one_letter = number + excluding(letter, units, one_of("st"))
    capital = followed_by(ANY_CAPITAL)
    in_capitals = number + capital + one_of("st") | words("2 3 4 5 6") + capital + "g"
    in_capitals |= words("2 4 8") + capital + "k"
    mixed = digits() + repeat(letter) + digits(1, 1) + run
    mixed = excluding(
        mixed, digits() + units + digits(1, 1) + run, digits(2, 2) + "t" + digits(2, 2)
    )
    hexadecimal = one_of("0123456789abcdef")
    uuid = repeat(hexadecimal, 8, 8) + repeat("-" + repeat(hexadecimal, 4, 4), 4, 4)
    uuid += repeat(hexadecimal, 8, 8)
    snake = digits() + run + repeat("_" + repeat(one_of(ALPHANUMERIC)))
    codes = one_letter | in_capitals | mixed | uuid | limited_to(snake, holding(letter))
    return not_preceded_by(ANY_DIGIT + one_of(".:")) + codes
