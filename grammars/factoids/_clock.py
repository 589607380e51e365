"""Hours and minutes, for times and for ranges of them."""

from pathlib import Path

from fstseg.fst.grammar import (
    Fst,
    any_of,
    delete,
    excluding,
    field,
    insert,
    literal,
    mapping,
    one_of,
    optional,
    rewrite,
    table,
    valueless,
)

from ._marks import apart, together
from ._numerals import ZEROS, between, digit, digits, spoken_between, two


def _kept(*hours: int) -> dict[int, int]:
    return {hour: hour for hour in hours}


def _later(*hours: int) -> dict[int, int]:
    return {hour: hour + 12 for hour in hours}


# For each stretch of the day, the hour of 24 that an hour stands for. Any other is in doubt.
HOURS = {
    "dawn": _kept(*range(8)) | {12: 0},
    "morning": _kept(*range(13)),
    "noon": _kept(10, 11, 12, 13, 14) | _later(1, 2),
    "afternoon": _later(*range(1, 12)) | _kept(*range(12, 24)),
    "evening": _kept(0, 1, 2, 3, *range(17, 25)) | _later(*range(5, 13)),
    "night": _kept(0, 1, 2, 3, 4, *range(18, 25)) | _later(*range(7, 13)),
    "am": _kept(*range(12)) | {12: 0},
    "pm": _later(*range(1, 12)) | _kept(*range(12, 24)),
    "any": _kept(*range(25)),
}


def parts_of_day() -> dict[str, Fst]:
    """The words for each stretch of the day."""
    listed = table(Path(__file__).with_name("parts_of_day.tsv"))
    return {
        stretch: any_of(*(word for word in listed if listed[word] == stretch))
        for stretch in dict.fromkeys(listed.values())
    }


def clock(stretch: str = "any") -> Fst:
    return (_spelled_out(stretch) | in_figures(stretch)).optimize()


def sixty() -> Fst:
    """A count of minutes or seconds."""
    zero = delete(one_of(ZEROS))
    return (
        between(0, 59)
        | between(0, 9, 2)
        | spoken_between(1, 59)
        | zero + (digit() | digits(1, 1) | insert("0"))
    )


def _hour(spelled: Fst, stretch: str) -> Fst:
    hours = {f"{hour:0{width}}": to for hour, to in HOURS[stretch].items() for width in (1, 2)}
    unknown = excluding(digits(1, 2), any_of(*hours))
    return field("hour", spelled @ (mapping(hours) | valueless(unknown)))


def _spelled_out(stretch: str) -> Fst:
    """8时30分15秒, 八点半, 三点一刻, 九点钟, 七点二十, 八点差五分."""
    hour = between(0, 24) | between(0, 9, 2) | spoken_between(1, 24) | two() | rewrite("零", "0")
    seconds = apart() + field("second", sixty()) + apart() + delete("秒")
    minutes = field("minute", sixty() | two()) + together() + delete("分") + optional(seconds)
    colloquial = mapping({"一刻": 15, "三刻": 45, "1刻": 15, "3刻": 45}) | spoken_between(10, 59)
    colloquial |= between(0, 59, 2)
    inexact = literal("多") | "差" + apart() + (minutes | "一刻")
    rest = optional(delete("过") + apart()) + minutes
    rest |= field("minute", rewrite("半", "30")) | delete("整") | valueless(inexact)
    past = delete(one_of("点时") | "点钟") + optional(apart() + rest)
    past |= delete("点") + apart() + field("minute", colloquial)
    return _hour(hour, stretch) + together() + past


def in_figures(stretch: str) -> Fst:
    """12:30, 08:05:59."""
    colon = delete(one_of(":：∶"))
    minute, second = (colon + field(name, between(0, 59, 2)) for name in ("minute", "second"))
    return _hour(between(0, 24) | between(0, 9, 2), stretch) + minute + optional(second)


def with_suffix(suffix: str) -> Fst:
    """9:30 pm, 12 am."""
    dotted = ".".join(suffix) + "."
    hours = in_figures(suffix) | _hour(between(1, 12), suffix)
    return hours + apart() + delete(any_of(suffix, dotted))
