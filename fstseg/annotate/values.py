"""The value and unit of a normal form, which is what a class writes for a match.

    264                       a number
    (2×1000+5×100)÷100        arithmetic, done exactly, with + × ÷ and a leading minus
    5<kg>                     the same with a unit, which may stand anywhere
    year:1911+113 month:3     fields of a date or time, written as ISO 8601 has them
    0700.HK                   anything else is the value as it stands

A form that is empty, holds NO_VALUE or names a day that never was has no value.
"""

import functools
import re
from collections.abc import Mapping
from fractions import Fraction

Value = int | float | str | None
Number = int | Fraction

NO_VALUE = "\ufffd"
FIELDS = ("year", "month", "day", "hour", "minute", "second", "zone")

_UNIT = re.compile(r"<([^<>\s]+)>")
_FIELD = re.compile(rf" *({'|'.join(FIELDS)}):(\S+)")
_OPERAND = r"[-(]*[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]{1,3})?\)*"
_ARITHMETIC = re.compile(rf"(?!0[0-9]+$){_OPERAND}(?:[+×÷]{_OPERAND})*")  # 0700 is no number.
_TERMS = re.compile(r"[0-9.]+(?:e-?[0-9]+)?|.")


@functools.lru_cache(maxsize=1 << 14)
def value_and_unit(form: str) -> tuple[Value, str | None]:
    units, form = set(_UNIT.findall(form)), _UNIT.sub("", form)
    unit = units.pop() if len(units) == 1 else None
    try:
        return _value(form) if form and NO_VALUE not in form else None, unit
    except (ValueError, ArithmeticError):
        return None, unit


def _value(form: str) -> Value:
    if _FIELD.match(form):
        return _moment(dict(_FIELD.findall(form)))
    if not _ARITHMETIC.fullmatch(form):
        return form
    number = _evaluate(form)
    nearest = float(number)  # This refuses a number too large for other readers of JSON.
    return int(number) if number.denominator == 1 else nearest


def _evaluate(expression: str) -> Number:
    terms = _TERMS.findall(expression)[::-1]
    if not _ARITHMETIC.fullmatch(f"({expression})") or terms.count("(") != terms.count(")"):
        raise ValueError(f"{expression!r} is not arithmetic")
    total = _sum(terms)
    if terms:
        raise ValueError(f"{expression!r} closes a bracket that it has not opened")
    return total


def _sum(terms: list[str]) -> Number:
    """Recursive descent. The next term is the last of the list, and is taken off it."""
    total: Number = 0
    product = _operand(terms)
    while terms and terms[-1] != ")":
        operator, operand = terms.pop(), _operand(terms)
        if operator == "+":
            total, product = total + product, operand
        else:
            product = product * operand if operator == "×" else Fraction(product, operand)
    return total + product


def _operand(terms: list[str]) -> Number:
    term = terms.pop()
    if term == "-":
        return -_operand(terms)
    if term == "(":
        inner = _sum(terms)
        terms.pop()
        return inner
    return int(term) if term.isdigit() else Fraction(term)


def _moment(fields: Mapping[str, str]) -> str:
    """2024-03-05T15:30, or what is known of it: 2024, 2024-03, --03-05, --03, ---05, 15:30."""
    import datetime

    numbers = {name: _evaluate(text) for name, text in fields.items() if name != "zone"}
    year, month, day, hour, minute, second = (
        int(numbers[name]) if name in numbers else None for name in FIELDS[:-1]
    )
    # This raises if there is no such day. Leap years recur every 400 years, and 2000 is one.
    datetime.date(2000 + (year or 0) % 400, *(1 if n is None else n for n in (month, day)))
    date = "-" if year is None else f"{year:0{4 + (year < 0)}}"
    date += f"-{month:02}" if month else "-" * bool(day)
    date += f"-{day:02}" if day else ""
    if hour is None:
        return date
    microsecond = int(numbers.get("second", 0) % 1 * 1_000_000)
    time = datetime.time(0 if hour == 24 else hour, minute or 0, second or 0, microsecond)
    clock = time.isoformat("minutes" if second is None else "auto") + fields.get("zone", "")
    return clock if date == "-" else f"{date}T{clock}"
