"""From one number to another. The ends and the dash are a token each: 2010 - 2015."""

from fstseg.fst.grammar import PART, Class, Fst, any_of, excluding, one_of, optional, spelling

from ._calendar import day_number, year_number
from ._clock import clock, parts_of_day
from ._marks import apart, together
from ._numerals import minus, plain, scale
from ._units import symbols


def grammar() -> Class:
    """2010-2015年, 3~5公斤, 10%-20%, 三到五天, 5岁至10岁, 第3-5, 下午3点到5点."""
    number = spelling(plain())
    larger = together() + (spelling(scale()) | one_of("百千%‰"))
    figure = (number + optional(larger)).optimize()
    dash = apart() + any_of("-", "--", "–", "—", "——", "~", "〜", "至") + apart()
    to = apart() + "到" + apart()
    start = figure + optional(apart() + (unit() | one_of("kw")))
    opening = start + dash | excluding(figure, "一") + to  # 一到 is "as soon as".
    years = excluding(figure, year_number()) + apart() + "年" | year_number() + PART + "年"
    end = start | years | day_number() + together() + one_of("月日时点")
    below_zero = minus() + number + optional(apart() + "℃") + dash + optional(minus())
    ordinals = "第" + together() + number + (dash | to) + number
    ranges = opening + end | below_zero + number + optional(apart() + "℃") | ordinals
    for names in parts_of_day().values():
        ranges |= (
            names + apart() + spelling(clock()) + (dash | to) + spelling(clock())
        )  # Not 05:00.
    return Class(spelling(ranges))


def unit() -> Fst:
    measures = any_of(
        *(w for name in ("length", "weight", "volume", "duration") for w in symbols(name))
    )
    others = any_of("岁", "度", "℃", "°c", "°", "元", "美元", "平方米", "平方公里", "公顷", "亩")
    counted = "个" + apart() + any_of("月", "星期", "小时")
    return (measures | others | counted | "世纪").optimize()
