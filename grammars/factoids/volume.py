"""Volumes."""

from fstseg.fst.grammar import Class, any_of, valueless

from ._fragments import entire
from ._units import amount, and_more, units


def grammar() -> Class:
    """500毫升, 两公升, 3m³."""
    symbols = any_of("m³", "km³", "cm³")  # No word list holds these, so they match alone too.
    return Class(entire(amount(units("volume")) + and_more() | valueless(symbols)), priority=3)
