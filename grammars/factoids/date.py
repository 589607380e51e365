"""Dates. Year, month and day are a token each: 2024年 3月 5日."""

from fstseg.fst.grammar import (
    PART,
    Class,
    Fst,
    any_of,
    delete,
    doubtful,
    excluding,
    field,
    insert,
    limited_to,
    literal,
    mapping,
    one_of,
    optional,
    repeat,
    rewrite,
    valueless,
)

from ._calendar import day_number, full_year, month_number, year_number
from ._clock import in_figures as time_in_figures
from ._fragments import entire, eras
from ._marks import apart, gap, rarely_alone, together
from ._neighbours import after, before, not_after, not_before, rest_of_word, words
from ._numerals import (
    ONES,
    below_myriad,
    between,
    digit_names,
    digits,
    spoken_between,
    typed_digit_names,
)


def grammar() -> Class:
    pieces = rarely_alone(between(1, 150) + PART + "年" | day_number() + PART + "号")
    dates = spelled_out() | in_figures() | valueless(lunar() | period() | pieces)
    return Class(entire(dates), priority=2)


def spelled_out() -> Fst:
    """2024年3月5日, 民國98年, 三月五号. Of 98年3月, which names no century, the month is known."""
    month = field("month", month_number() | rewrite("元", "1")) + together() + delete("月")
    day = field("day", day_number()) + together()
    from_month = month + optional(delete("份") | apart() + day + delete(one_of("日号")))
    short_year = excluding(year_number() | between(1, 150), full_year()) + together() + "年"
    # Before 三年五月 stands an era that is not listed, and its months are lunar.
    of_reign = (spoken_between(1, 99) | "元") + together() + "年"
    return (
        lone_year()
        | valueless(excluding(short_year, between(1, 150) + optional(together()) + "年"))
        | (year() | delete(short_year)) + apart() + from_month
        | valueless(of_reign) + apart() + from_month
        | excluding(from_month, month)
        | month + doubtful(before(words("内 前 后 余 龄 大 有余 之久 一次")))
        | lone_day()
    )


def year() -> Fst:
    """2024年, 公元前221年, 前551年, 平成元年. ISO 8601 calls 1 BC the year 0."""
    counted = digits(1, 4) | below_myriad() | rewrite("元", "1")
    counted |= excluding(typed_digit_names(2, 4), below_myriad())
    offsets = {name: f"{first}+" for name, first in eras().items() if first.isdigit()}
    backwards = {name: "1+-" for name, first in eras().items() if first == "before"}
    others = [name for name, first in eras().items() if not first]
    era = mapping(offsets | backwards) | valueless(any_of(*others))
    short_for_before = rewrite("前", "1+-") + apart() + limited_to(full_year(), digits(3, 3))
    named = field("year", era + apart() + counted | short_for_before)

    without_era = doubtful(after("前")) + field("year", full_year())
    return ((named | without_era) + together() + delete("年")).optimize()


def lone_year() -> Fst:
    """A round or early year may count years: 2000年前, 只有289年."""
    long_ago = (digits(2, 2) + "00" | digits(3, 3)) + gap() + "年"
    spans = optional(one_of("的以之")) + words("前 后 历史 间 之久 之际 来")
    counts = doubtful(after(rest_of_word() + one_of("有了达")))
    return excluding(year(), long_ago) | counts + limited_to(year(), long_ago) + doubtful(
        before(spans)
    )


def lone_day() -> Fst:
    """5日. A day that is spelled out is more often a number of days, as 一日 always is."""
    day = excluding(field("day", day_number()), "一") + together() + delete("日")
    months = rest_of_word() + (one_of("月于在") | "日" + one_of("至到-—~、和"))
    hours = words("上午 下午 中午 凌晨 清晨 早上 晚上 晚间 晚 夜 电 讯")
    in_figures = digits() + gap() + "日"
    spelled = doubtful(not_after(months) + not_before(hours)) + excluding(day, in_figures)
    either = words("前 后 以前 以后 之前 之后 或者 为")
    return (limited_to(day, in_figures) | spelled) + doubtful(before(either))


def lunar() -> Fst:
    """正月初一, 腊月廿三, 八月十五, 农历1990年8月15日."""
    early = "初" + PART + spoken_between(1, 10)
    day = early | spoken_between(11, 30) | "廿" + one_of(ONES)
    any_day = apart() + (day | day_number() + together() + one_of("日号"))
    lunar_month = one_of("正腊") + PART + "月"
    month = month_number() + together() + "月"
    named = (
        words("农历 阴历 旧历 夏历")
        + apart()
        + optional(year_number() + together() + "年" + apart())
    )
    return (
        spoken_between(1, 12) + PART + "月" + apart() + day
        | lunar_month + any_day
        | named + (month | lunar_month) + optional(any_day)
    )


def in_figures() -> Fst:
    """2024-03-05, 2024/3/5, 2024.3.5, 25/12/2024, 2024-03, 2024-03-05T15:30:00+08:00."""
    year = field("year", any_of("18", "19", "20", "21") + digits(2, 2))
    month = field("month", between(1, 12) | between(1, 9, 2))
    day = field("day", between(1, 31) | between(1, 9, 2))
    # Where two readings disagree there is no value: the season 2003-04, and 5/3/2024.
    dates = year + delete(one_of("-/")) + field("month", between(1, 9, 2))  # 2010-12 is a range.
    for last in range(9):
        dates |= valueless(any_of("190", "200") + str(last) + one_of("-/") + f"0{last + 1}")
    for mark in map(delete, "-/."):
        dates |= year + mark + month + mark + day
        dates |= (month + mark + day | day + mark + month) + mark + year
    in_iso = year + delete("-") + month + delete("-") + day
    return dates | in_iso + PART + delete("t") + PART + time_in_iso()


def time_in_iso() -> Fst:
    """15:30, 15:30:00.250Z, 15:30:00+0800."""
    to_second = limited_to(time_in_figures("any"), digits() + repeat(":" + digits(), 2, 2))
    offset = one_of("+-") + digits(2, 2) + (literal(":") | insert(":")) + digits(2, 2)
    zone = field("zone", rewrite("z", "Z") | offset)
    return (time_in_figures("any") | to_second + "." + digits(1, 9)) + optional(zone)


def period() -> Fst:
    """20世纪, 八十年代, 1980年代, 二十世纪九十年代."""
    century = (between(1, 30) | spoken_between(1, 30)) + apart() + "世纪"
    tens = optional(between(10, 20)) + digits(1, 1) + "0" | one_of(ONES[1:]) + one_of("十〇零")
    decade = (tens | "一九" + digit_names(1, 1) + one_of("〇○零")) + apart() + "年代"
    era = any_of("公元", "公元前", "西元", "西元前") + apart()
    return optional(era) + century + optional(apart() + decade) | decade
