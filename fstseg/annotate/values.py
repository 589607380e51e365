"""The value of a factoid: a number, or an ISO 8601 date or time.

    percent   the share it stands for: 96.4% is 0.964
    amounts   a count of the first unit named: 1小时30分钟 is 1.5, and 5公斤 is 5
    money     likewise, but 角, 毛 and 分 are parts of a yuan: 五毛钱 is 0.5
    date      2024-03-05, or what is known of it: 2024, 2024-03, --03-05, --03, ---05
    time      13:00 or 13:00:30; an hour with no 下午 or pm is taken as written

Each reader raises ValueError where there is no definite value, and `value_of` makes that None.
"""

import datetime
import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction

from fstseg.annotate.numerals import NUMERALS, read_digits, read_number

Value = int | float | str | None

LONGEST = 256  # Characters. Longer text has no value.

_WITHOUT_VALUE = {
    *("word", "unknown", "user", "punctuation", "space", "alphabetic", "emoji"),
    *("person", "place", "organization"),
    *("range", "score", "phone", "email", "url", "ip", "code"),
}


def value_of(kind: str, folded_text: str) -> Value:
    """What a match of `kind` stands for, or None. An unfamiliar kind is read as number and unit."""
    if kind in _WITHOUT_VALUE or len(folded_text) > LONGEST:
        return None
    text = "".join(folded_text.split()).replace("−", "-")
    try:
        if kind in _MOMENTS:
            return _MOMENTS[kind](text)
        value = _signed(kind, text)
        nearest = float(value)  # This refuses a number too large for other readers of JSON.
        return int(value) if value.denominator == 1 else nearest
    except (ValueError, ArithmeticError):
        return None


def _match(pattern: str, text: str) -> re.Match[str]:
    if match := re.fullmatch(pattern, text):
        return match
    raise ValueError(f"cannot read {text!r}")


# Numbers


def _signed(kind: str, text: str) -> Fraction:
    prefix, minus, rest = _match("(摄氏|华氏)?(-|负|零下)?([^±]+)", text).groups("")
    value = _NUMBERS[kind](rest) if kind in _NUMBERS else _amount(kind, prefix + rest)
    return -value if minus else value


def _fraction(text: str) -> Fraction:
    """三分之一, 一又二分之一, 3/4, 1½."""
    if "分之" in text:
        whole, below, above = _match("(?:(.+)又)?(.+)分之(.+)", text).groups("0")
    else:
        text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", "又", text)
        text = unicodedata.normalize("NFKC", text)
        whole, above, below = _match("(?:(.+)又)?(.+)[/⁄](.+)", text).groups("0")
    return read_number(whole) + read_number(above) / read_number(below)


def _percent(text: str) -> Fraction:
    """96.4%, 千分之五, 3个百分点, 七成五."""
    if "分之" in text:
        return _fraction(text)
    if "成" in text:
        return _amount("percent", text) / 10
    number, sign = _match("(.+?)(%|‰|‱|个百分点)", text).groups()
    return read_number(number) / {"‰": 1000, "‱": 10000}.get(sign, 100)


def _ordinal(text: str) -> Fraction:
    return read_number(_match("第?(.+?)(?:st|nd|rd|th|号)?", text)[1])


_NUMBERS: dict[str, Callable[[str], Fraction]] = {
    "integer": read_number,
    "decimal": read_number,
    "fraction": _fraction,
    "percent": _percent,
    "ordinal": _ordinal,
}


# Amounts

# A 千 may open the unit. 五千米 is 5000 metres, but 5千米 and 五十千米 are in kilometres.
_KILO = r"千[克瓦卡赫焦伏帕升]|(?<=[\d十百方])千米|(?<=[点.·].)千米|(?<=十.)千米"
_NUMBER = rf"(?!{_KILO})[{NUMERALS}](?:(?!{_KILO})[点.·,]?[{NUMERALS}])*"
_VAGUE = re.compile(rf"几|[{NUMERALS}个][多余来]|[数上][十百千万亿]|十数|多$")

_TAEL = "兩"  # A spelling that folded text lacks, to tell the 两 of 三两 from the numeral.

# The sizes of units that are written one after another, as in 1小时30分钟.
_SIZES: dict[str, dict[str, int]] = {
    "duration": {"年": 31_536_000, "月": 2_628_000, "周": 604_800, "天": 86_400}
    | {"小时": 3600, "钟头": 3600, "分钟": 60, "分": 60, "秒钟": 1, "秒": 1},
    "angle": {"度": 3600, "°": 3600, "分": 60, "′": 60, "'": 60, "秒": 1, "″": 1, '"': 1},
    "money": {"元": 100, "圆": 100, "块": 100, "角": 10, "毛": 10, "分": 1},
    "weight": {"斤": 10, _TAEL: 1},
    "length": {"英尺": 12, "呎": 12, "英寸": 1, "吋": 1},
}


def _amount(kind: str, text: str) -> Fraction:
    """5公斤, ¥100, 半小时, 一个半小时, 两年半, 三块五, 1小时30分钟."""
    if _VAGUE.search(text):
        raise ValueError(f"{text!r} is an estimate")
    text = re.sub("(?<=m)[23]$|[钱整正个]", "", text)  # The 2 of m2 is no number.
    text = re.sub("(?<=.)两(?=半?$)", _TAEL, text)
    text = re.sub("^半", "0.5", text)
    prefix, *pieces = re.split(f"({_NUMBER})", text)
    if not pieces or (prefix and kind not in _PREFIXED):
        raise ValueError(f"{text!r} does not open with a number")
    (number, unit), *smaller = zip(pieces[::2], pieces[1::2], strict=True)
    total = read_number(number) + Fraction(unit.startswith("半") or unit.endswith("半"), 2)
    last_size = Fraction(1)
    for number, smaller_unit in smaller:
        if smaller_unit:
            last_size = _size(kind, smaller_unit) / _size(kind, unit)
            total += read_number(number) * last_size
        else:  # Bare digits are decimals of the last unit: 一米七五.
            total += Fraction(read_digits(number), 10 ** len(number)) * last_size
    if kind == "money" and unit in _SIZES[kind]:
        total *= _size(kind, unit) / 100
    return total


_PREFIXED = {"money", "speed", "temperature", "angle"}  # ¥100, 时速60公里, 摄氏5度, 北纬30度.


def _size(kind: str, unit: str) -> Fraction:
    if size := _SIZES.get(kind, {}).get(unit.removesuffix("又")):
        return Fraction(size)
    raise ValueError(f"the size of {unit!r} is unknown")


# Dates and times

# The year before each era's first. China's reigns had lunar years, and so have no value.
_ERAS = {"公元": 0, "西元": 0, "民国": 1911}
_ERAS |= {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_N = f"[{NUMERALS}元]+"


def _count(text: str) -> int:
    """A year, a month, an hour or the like: 元 is 1, and 九八 is 98."""
    if text == "元":
        return 1
    return int(read_number(text)) if re.search("[十百千廿卅]", text) else read_digits(text)


def _date(text: str) -> str:
    year, month, day = (_date_in_figures if text.isascii() else _date_in_words)(text)
    if year is month is day is None:
        raise ValueError(f"{text!r} names no date")
    # This raises if there is no such day. Leap years recur every 400 years, and 2000 is one.
    datetime.date(2000 + (year or 0) % 400, *(1 if n is None else n for n in (month, day)))
    if month is None and day is not None:
        return f"---{day:02}"
    start = "-" if year is None else f"{year:0{4 + (year < 0)}}"
    return "-".join([start, *(f"{part:02}" for part in (month, day) if part)])


_Date = tuple[int | None, int | None, int | None]


def _date_in_figures(text: str) -> _Date:
    if year_first := re.fullmatch(r"(\d{4})[-/.](\d+)(?:[-/.](\d+))?", text):
        year, month, day = year_first.groups()
        return int(year), int(month), int(day) if day else None
    *either, year_last = map(int, _match(r"(\d+)[-/.](\d+)[-/.](\d{4})", text).groups())
    smaller, larger = sorted(either)
    if smaller < larger <= 12:
        raise ValueError(f"{text!r} may open with the day or the month")
    return year_last, smaller, larger


def _date_in_words(text: str) -> _Date:
    eras = "|".join(_ERAS)
    pattern = f"(?:({eras})?(前)?({_N})年)?(?:({_N})月份?)?(?:({_N})[日号])?"
    era, before, *fields = _match(pattern, text).groups()
    year, month, day = (_count(field) if field else None for field in fields)
    if year is not None and era:
        year = _ERAS[era] + (1 - year if before else year)  # ISO 8601 calls 1 BC the year 0.
    elif year is not None and year < 100:
        year = None  # 98年 names no century.
    return year, month, day


def _time(text: str) -> str:
    text = text.replace("一刻", "15").replace("三刻", "45")
    text = re.sub("(?<=[点时])半", "30", text)
    pattern = f"(.*?)({_N})(?:[点时:：∶][钟整]?({_N})?[分:：∶]?({_N})?秒?)?(am|pm)?"
    part_of_day, *fields, suffix = _match(pattern, text).groups("")
    hour, minute, second = (_count(field or "0") for field in fields)
    if suffix == "pm" or part_of_day in ("下午", "午后", "傍晚"):
        hour += 12 * (hour < 12)
    elif part_of_day in ("中午", "正午"):
        hour += 12 * (hour < 4)
    elif re.search("[晚夜]", part_of_day):
        hour += 12 * (5 < hour <= 12)
    elif hour == 12 and (suffix == "am" or part_of_day == "凌晨"):
        hour = 0
    moment = datetime.time(0 if hour == 24 else hour, minute, second)
    return moment.isoformat("seconds" if fields[2] else "minutes")


_MOMENTS: dict[str, Callable[[str], str]] = {"date": _date, "time": _time}
