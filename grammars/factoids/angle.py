"""Angles, latitudes and longitudes. A bare 度 is a temperature, but for a few familiar angles."""

from fstseg.fst.grammar import Class, Fst, any_of, delete, limited_to, one_of, optional, unit

from ._fragments import entire
from ._marks import apart
from ._numerals import digits, operand, over, plain, plus, signed, spoken_between
from ._units import with_symbols


def grammar() -> Class:
    """30°15′, 北纬39度54分, 30度角, 一百八十度."""
    in_symbols = degrees("°", "′'", '″"')
    in_words = degrees("度", "分", "秒")
    bearing = delete(any_of("北纬", "南纬", "东经", "西经")) + apart() + (in_words | in_symbols)
    others = with_symbols({"弧度": "rad", "角分": "′", "角秒": "″"})
    named = plain() + apart() + (delete("度" + apart() + "角") + unit("°") | others)
    right_angles = any_of("90", "180", "270", "360", "九十", "一百八十", "三百六十")
    familiar = limited_to(plain(), right_angles) + apart() + delete("度")
    return Class(entire(signed(in_symbols) | bearing | named | familiar), priority=4)


def degrees(degree: str, minute: str, second: str) -> Fst:
    """Degrees, then perhaps minutes, then perhaps seconds. Each string lists a unit's signs."""
    count = (
        apart() + plus(digits(1, 2) + optional("." + digits()) | spoken_between(1, 59)) + apart()
    )
    seconds = count + over(3600) + delete(one_of(second))
    minutes = count + over(60) + delete(one_of(minute)) + optional(seconds)
    return operand(plain() + apart() + delete(degree) + optional(minutes)) + unit("°")
