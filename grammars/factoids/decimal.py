"""Numbers with a decimal point."""

from fstseg.fst.grammar import (
    Class,
    delete,
    excluding,
    limited_to,
    one_of,
    optional,
    repeat,
    rewrite,
    valueless,
)

from ._fragments import entire
from ._numerals import FIGURES, ONES, ZEROS, between, decimal, digits, signed


def grammar() -> Class:
    """0.618, 3.5亿, 三点一四, 6.02e23. But 9·11, 一二·九 and 2024.3 may be dates."""
    exponent = optional(delete("+") | rewrite(one_of("-−"), "-")) + digits(1, 3)
    scientific = digits(1, 1) + "." + digits() + "e" + exponent
    short = repeat(one_of(FIGURES + ONES + ZEROS + "十"), 1, 2)
    months = between(1, 12) | between(1, 9, 2)
    dates = excluding(short, one_of("0" + ZEROS)) + "·" + short | between(1900, 2099) + "." + months
    numbers = excluding(decimal(), dates) | valueless(limited_to(decimal(), dates)) | scientific
    return Class(entire(signed(numbers)), priority=1)
