"""Lengths of time. 20年 is one; 2024年, 3月 and 5日 are dates, but see their neighbours."""

from fstseg.fst.grammar import (
    Class,
    Fst,
    Pattern,
    any_of,
    delete,
    excluding,
    limited_to,
    one_of,
    optional,
    unit,
    valueless,
)

from ._calendar import day_number, opens_span, year_number
from ._fragments import entire
from ._marks import apart
from ._neighbours import after, before, not_after, not_before, rest_of_word, words
from ._numerals import between, digits, over, plain, plus, spoken_between, two
from ._units import amount, and_more, quantity, units, with_symbols


def grammar() -> Class:
    simple = (years() | amount(units("duration"))) + and_more()
    simple = excluding(simple, "半天", "四周", "0年")  # "For ages", "all around".
    loose = one_of("一两") + one_of("天年")  # 哪一年 is "which year", and 这两天 "these days".
    simple = excluding(simple, loose) | not_after(one_of("这那某哪")) + limited_to(simple, loose)
    simple = excluding(simple, "一天") | not_after("有") + limited_to(simple, "一天")  # "Some day".
    compounds = excluding(compound(), "一分一秒")
    return Class(entire(simple | counted() | days() | compounds), priority=3)


def years() -> Fst:
    """20年; and 276年, after 长达. A short year is in doubt: 98年出生, 112年度, 在19年."""
    year = apart() + delete("年")
    like_dates = limited_to(plain(), year_number()) + year
    lasting = after(opens_span()) + like_dates | like_dates + before(words("历史 之久"))

    short = (between(10, 150) | spoken_between(11, 99) | "两千") + year
    dating = words("出生 生 生人 毕业 入学 入职 参加 起 款 版")
    dating |= words("初 底 末 中 度 春 夏 秋 冬 上半年 下半年")
    points = words("在 于 自 从 到 至 是 自从 生于 截至 前")
    no_span = not_before(optional(one_of("的以之")) + words("前 后 内 间 历史 时间 以上 以下 多"))
    rare = excluding(between(41, 150), digits() + "0") + year
    rare = not_after(opens_span() | rest_of_word() + one_of("了有")) + rare
    rare += no_span | before(one_of("以之") + one_of("前后"))
    in_doubt = after(points) + short + no_span | rare | short + before(dating)
    return lasting | excluding(quantity(), year_number()) + year | valueless(in_doubt)


def days() -> Fst:
    """90日, which is too many for a date; 十五日内, 超过三十日."""
    day = apart() + delete("日") + unit("d")
    few = limited_to(plain(), day_number()) + day
    spans = rest_of_word() + (opens_span() | words("期限为 期为 期间为 延长至 假期 满前 每"))
    limits = words("以内 之内 以上 以下 游 均线 线 年化 拘留 隔离 检疫 假期 期限 之久")
    # The next word may have taken the 内, as in 内向.
    inner = not_before(words("内蒙 内地 内阁 内政 内容 内部 内陆 内战") + rest_of_word())
    cued = after(spans) + few | few + (before(limits) | before("内" + rest_of_word()) + inner)
    many = excluding(plain(), day_number(), "零") + day
    return not_after(rest_of_word() + "月") + (cued | many)


def counted() -> Fst:
    """三个月, 一个半小时, 两个多星期."""
    names = dict.fromkeys(["月", "星期", "礼拜", "季度", "世纪", "工作日"], "")
    return amount("个") + and_more() + apart() + with_symbols(names | {"小时": "h", "钟头": "h"})


def compound() -> Fst:
    """两年零三个月, 3天5小时, 1小时30分钟, 3分20秒: a count of the first unit."""

    def some(name: Pattern, most: int = 999) -> Fst:
        figures = between(0, most) | between(0, 9, 2)
        return (figures | spoken_between(1, min(most, 99)) | two()) + apart() + delete(name)

    def then(name: Pattern, share: int, of_first: int = 0) -> Fst:
        joining = apart() + optional(delete(one_of("零又")) + apart())
        return joining + plus(some(name, share - 1)) + over(of_first or share)

    hours, minutes = optional("个" + apart()) + "小时", any_of("分", "分钟")
    fractional = apart() + plus(digits(1, 2) + "." + digits()) + over(60) + apart() + delete("秒")
    days = excluding(some("天"), one_of("1一") + "天")  # 一天八小时 is eight hours a day.
    return (
        some("年") + then("个" + apart() + "月", 12)
        | days + unit("d") + then(hours, 24) + optional(then(minutes, 60, 1440))
        | some(hours) + unit("h") + then(minutes, 60) + optional(then("秒", 60, 3600))
        | some(minutes) + unit("min") + (then("秒", 60) | fractional)
    )
