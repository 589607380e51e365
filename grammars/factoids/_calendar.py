"""Years, months and days, for the classes that match them and those that must not."""

from fstseg.fst.grammar import Fst, any_of, excluding, insert, mapping, one_of, rewrite

from ._neighbours import words
from ._numerals import between, digit, digit_names, digits, few, plus, spoken_between


def year_number() -> Fst:
    """What 年 makes a date, where 20年 and 300年 are durations: 2024, 618, 08, 二〇三一, 九八."""
    return (full_year() | between(0, 9, width=2) | excluding(digit_names(2, 3), few())).optimize()


def full_year() -> Fst:
    """Those that name their century. 二O一九 and 二００一 are typed without 〇."""
    written = between(1001, 2199) | excluding(between(151, 999), digits() + any_of("00", "50"))
    name = digit_names(1, 1) | rewrite(one_of("0oο"), "0")
    spoken = digit("一二") + name + name + name
    spoken |= rewrite(one_of("二两") + "千零", "2000") + plus(spoken_between(1, 99))
    return (written | spoken).optimize()


def month_number() -> Fst:
    return between(1, 12) | between(1, 9, width=2) | spoken_between(1, 12)


def day_number() -> Fst:
    twenties = rewrite("廿", "2") + (digit() | insert("0")) | mapping({"卅": 30, "卅一": 31})
    return between(1, 31) | between(1, 9, width=2) | spoken_between(1, 31) | twenties


def opens_span() -> Fst:
    """Words that make the years or days after them a length of time."""
    return words(
        "长达 历时 历经 为期 距今 持续 连续 超过 不足 少于 多于 满 届满 期满 提前 延长 延期 "
        "推迟 每隔 间隔 整整 不到 将近 近 享国 存续 逾 逾期"
    )
