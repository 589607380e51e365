"""Places in a series."""

from fstseg.fst.grammar import PART, Class, any_of, delete, valueless

from ._fragments import entire
from ._marks import apart, together
from ._numerals import cardinal, digits, operand, spoken_between, typed_digit_names, written


def grammar() -> Class:
    """第一, 第108, 21st, 5号."""
    count = operand(written() | typed_digit_names(3, 4)) | cardinal() | valueless("几")
    chinese = delete("第") + together() + count
    english = operand(digits()) + PART + delete(any_of("st", "nd", "rd", "th"))
    # This is a date only after a month.
    numbered = operand(digits() | spoken_between(1, 99)) + apart() + delete("号")
    return Class(entire(chinese | english | numbered), priority=3)
