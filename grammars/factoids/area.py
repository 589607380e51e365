"""Areas."""

from fstseg.fst.grammar import Class, any_of, valueless

from ._fragments import entire
from ._units import amount, units


def grammar() -> Class:
    """960万平方公里, 三十坪, 90m²."""
    symbols = any_of("m²", "km²", "cm²")  # No word list holds these, so they match alone too.
    return Class(entire(amount(units("area")) | valueless(symbols)), priority=3)
