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
from ._neighbours import after, before, latin_word, words
from ._numerals import FIGURES, ONES, ZEROS, between, decimal, digits, signed


def grammar() -> Class:
    """0.618, 3.5亿, 三点一四, 6.02e23. But 9·11, 一二·九 and 2024.3 may be dates.

    Nor has a version a value, since Python 3.10 is not 3.1.
    """
    exponent = optional(delete("+") | rewrite(one_of("-−"), "-")) + digits(1, 3)
    scientific = digits(1, 1) + "." + digits() + "e" + exponent
    short = repeat(one_of(FIGURES + ONES + ZEROS + "十"), 1, 2)
    months = between(1, 12) | between(1, 9, 2)
    dates = excluding(short, one_of("0" + ZEROS)) + "·" + short | between(1900, 2099) + "." + months
    numbers = decimal() | valueless(limited_to(decimal(), dates)) | scientific
    version = digits(1, 2) + "." + digits(1, 2)
    named = after(latin_word() | "版本" | "第") + version | version + before("版" + optional("本"))
    day = between(1, 12) + "." + digits(1, 2)  # “7.21”, 5.12地震.
    events = words("事件 事故 地震 大地震 案 讲话 特大 日 号 今天 那天 当天")
    named |= after(one_of("“「『")) + day | day + before(events)
    return Class(entire(signed(numbers) | valueless(named)), priority=1)
