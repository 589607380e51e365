"""Ages."""

from fstseg.fst.grammar import Class, any_of, delete, optional

from ._fragments import entire
from ._marks import apart
from ._numerals import between, over, plus, spoken_between, two
from ._units import amount, and_more


def grammar() -> Class:
    """20岁, 十八周岁, 三十多岁, 两岁半, 1岁3个月."""
    years = amount(delete(any_of("岁", "周岁", "虚岁", "足岁")))
    count = optional(delete("零") + apart()) + plus(between(1, 11) | spoken_between(1, 11) | two())
    months = apart() + count + over(12) + apart() + delete("个" + apart() + "月")
    return Class(entire(years + (and_more() | months)), priority=3)
