"""Parts of a hundred, a thousand or ten thousand."""

from fstseg.fst.grammar import (
    PART,
    Class,
    delete,
    excluding,
    mapping,
    one_of,
    optional,
    rewrite,
    valueless,
)

from ._fragments import entire
from ._marks import apart, together
from ._numerals import (
    digit,
    digits,
    few,
    over,
    plain,
    plus,
    signed,
    spoken_between,
    two,
    typed_digit_names,
)


def grammar() -> Class:
    """96.4%, 百分之三十, 千分之五, 3个百分点, 七成."""
    by_digit = excluding(typed_digit_names(2, 3), few(), plain())
    written = (
        (plain() | by_digit) + together() + mapping({"%": "÷100", "‰": "÷1000", "‱": "÷10000"})
    )
    roughly = valueless(optional(spoken_between(1, 99)) + one_of("几多") | few() + optional("十"))
    count = plain() | excluding(roughly, "多") | rewrite("百", "100")
    share = mapping({"百分之": "0.01×", "千分之": "0.001×", "万分之": "0.0001×"})
    spoken = share + together() + count
    points = plain() + over(100) + apart() + delete("个" + apart() + "百分点")
    hundredths = PART + plus(digit() | digits(1, 1) | rewrite("半", "5")) + over(100)
    tenths = (spoken_between(2, 9) | digits(1, 1) | two()) + over(10) + together() + delete("成")
    tenths = excluding(
        tenths + optional(hundredths | valueless(PART + "多")), "八成"
    )  # "Probably".
    return Class(entire(signed(written | spoken) | points | tenths), priority=2)
