"""Speeds."""

from fstseg.fst.grammar import (
    PART,
    Class,
    Fst,
    any_of,
    delete,
    literal,
    one_of,
    optional,
    valueless,
)

from ._fragments import entire
from ._marks import apart
from ._neighbours import words
from ._numerals import place, plain
from ._units import symbols, with_symbols


def grammar() -> Class:
    """时速120公里, 每秒30万公里, 5米/秒, 60km/h."""
    figure = plain() + optional(PART + valueless("多")) + optional(PART + place("万")) + apart()
    written = ("km/h", "km/s", "m/s")  # No word list holds these, so they match alone too.
    names = {symbol: symbol for symbol in written} | {
        "kph": "km/h",
        "mph": "",
        "迈": "",
        "马赫": "",
    }
    return Class(
        entire(
            per(figure, "h", words("小时 时"), "时速")
            | per(figure, "min", words("分钟"), "分速")
            | per(figure, "s", words("秒 秒钟"), "秒速")
            | figure + with_symbols(names)
            | delete("航速") + apart() + figure + delete("节")  # Elsewhere 节 counts lessons.
            | valueless(any_of(*written))
        ),
        priority=3,
    )


def per(figure: Fst, symbol: str, time: Fst, speed: str) -> Fst:
    """A distance in one unit of time, which is named before it or after."""
    lengths = {word: own and f"{own}/{symbol}" for word, own in symbols("length").items()}
    distance = figure + with_symbols(lengths)
    first = delete(literal(speed) | "每" + apart() + time) + apart()
    return first + distance | distance + apart() + delete(one_of("/每") + apart() + time)
