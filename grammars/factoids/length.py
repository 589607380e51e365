"""Lengths and distances."""

from fstseg.fst.grammar import (
    ANY_LETTER,
    Class,
    any_of,
    delete,
    insert,
    mapping,
    one_of,
    preceded_by,
    unit,
    valueless,
)

from ._fragments import entire
from ._marks import apart
from ._neighbours import before, latin_word, not_before, words
from ._numerals import between, digit_names, digits, operand, over, plus, signed, spoken_between
from ._units import amount, and_more, large_amount, units


def grammar() -> Class:
    """42.195公里, 180公分, 一米八, 5英尺11英寸."""
    metres = mapping({"1": 1, "2": 2, "一": 1, "两": 2}) + apart() + delete("米") + unit("m")
    counted = words("个 根 条 块 元 米 次 张 段 厘米 公分")  # 一米三块 is a price.
    height = (
        metres + apart() + insert(".") + (digits(1, 2) | digit_names(1, 2)) + not_before(counted)
    )
    small = between(1, 11) | spoken_between(1, 11)
    inches = plus(small) + over(12) + apart() + delete(any_of("英寸", "吋"))
    feet = small + apart() + delete(any_of("英尺", "呎")) + apart() + inches
    lengths = amount(units("length")) + and_more() | large_amount("码") | height | feet
    # In programs, m is also minutes or thousandths: '30m', 2h45m, 500m CPU.
    in_m = digits() + apart() + "m"
    others = preceded_by(one_of("'\"h")) + in_m | in_m + before(ANY_LETTER + latin_word())
    return Class(
        entire(signed(operand(lengths)) + not_before("汞柱") | valueless(others)), priority=3
    )
