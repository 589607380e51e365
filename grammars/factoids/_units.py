"""Amounts: a number and then, as a token of its own, a unit from `units/NAME.tsv`."""

from collections.abc import Mapping
from pathlib import Path

from fstseg.fst.grammar import (
    ANY_CAPITAL,
    Fst,
    Pattern,
    any_of,
    costing,
    delete,
    excluding,
    limited_to,
    mapping,
    not_followed_by,
    one_of,
    optional,
    rewrite,
    table,
    valueless,
)

from ._marks import apart
from ._numerals import few, number, plus, spoken_between


def symbols(name: str) -> dict[str, str]:
    """The units of a list, each with its symbol or with an empty string."""
    return table(Path(__file__).with_name("units") / f"{name}.tsv")


def units(name: str) -> Fst:
    """Any unit of a list. It gives the match its symbol."""
    return with_symbols(symbols(name))


def with_symbols(listed: Mapping[str, str]) -> Fst:
    """Costs settle which side takes a 千: 五 千克, but 五千 米. And 5M or 5G is no m or g."""
    every = mapping({word: symbol and f"<{symbol}>" for word, symbol in listed.items()})
    kilos = [word for word in listed if word.startswith("千")]
    fst = costing(excluding(every, "m", "g", *kilos), 0.1)
    for word in kilos:
        fst |= costing(limited_to(every, word), 0.15 * (word == "千米"))
    return (fst | not_followed_by(ANY_CAPITAL) + limited_to(every, one_of("mg"))).optimize()


def latin_units() -> list[str]:
    """The units of all lists that are written in letters."""
    lists = ("area", "duration", "length", "measure", "money", "volume", "weight")
    return [word for name in lists for word in symbols(name) if word[0] < "ф"]


def quantity() -> Fst:
    """Any number, and the two words that are numbers only before a unit."""
    return number() | rewrite("半", "0.5") | valueless("几")


def amount(unit: Pattern) -> Fst:
    """5公斤, 5 kg, 三十多米, 半斤. A unit that is a plain string is left out of the value."""
    return quantity() + apart() + (delete(unit) if isinstance(unit, str) else unit)


def large_amount(unit: str) -> Fst:
    """For a unit that a small number makes something else: 一百码 is a length, but not 一码."""
    return excluding(quantity(), spoken_between(1, 9), few(), "两", "半") + apart() + delete(unit)


def and_more() -> Fst:
    """What may follow a unit: the 半 of 两岁半, or the 多 of 三年多."""
    return optional(apart() + (plus(rewrite("半", "0.5")) | valueless(any_of("多", "余", "有余"))))
