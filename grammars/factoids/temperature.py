"""Temperatures. Below ten, a bare 度 counts times: 一度 "once", 三度获奖."""

from fstseg.fst.grammar import (
    PART,
    Class,
    any_of,
    delete,
    limited_to,
    one_of,
    optional,
    rewrite,
    valueless,
)

from ._fragments import entire
from ._marks import apart
from ._neighbours import not_before, words
from ._numerals import between, digits, minus, plain, spoken_between
from ._units import and_more, with_symbols


def grammar() -> Class:
    """36.5℃, 摄氏30度, 零下五度, 三十六度五."""
    more = optional(PART + valueless("多")) + apart()
    below_zero = minus() | rewrite("零下", "-") + apart()
    names = dict.fromkeys(["℃", "°c", "摄氏度"], "°C") | dict.fromkeys(["℉", "°f", "华氏度"], "")
    named = optional(below_zero) + plain() + more + with_symbols(names)
    scale = with_symbols({"摄氏": "°C", "华氏": ""}) + apart()
    in_context = (scale + optional(below_zero) | below_zero) + plain() + more + delete("度")

    everyday = between(10, 120) | spoken_between(10, 99) | between(0, 99) + "." + digits(1, 2)
    everyday |= spoken_between(10, 99) + "点" + spoken_between(1, 9) | one_of("0零")
    other_degrees = words("电 白酒 酒 近视 散光 远视")
    bare = (
        limited_to(plain(), everyday) + more + delete("度") + and_more() + not_before(other_degrees)
    )
    fever = (between(35, 42) | spoken_between(35, 42)) + apart() + rewrite("度", ".") + apart()
    fever += between(1, 9) | spoken_between(1, 9)
    symbols = any_of("°c", "°f")  # No word list holds these, so they match alone too.
    return Class(entire(named | in_context | bare | fever | valueless(symbols)), priority=3)
