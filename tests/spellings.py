"""Write amounts, dates and times as people do. Nothing here is shared with the grammars."""

import datetime
from fractions import Fraction
from typing import NamedTuple

NAMES = "零一二三四五六七八九"
TO_FINANCIAL = str.maketrans("一二三四五六七八九十百千", "壹贰叁肆伍陆柒捌玖拾佰仟")
TO_TRADITIONAL = str.maketrans(
    "万亿两点贰叁陆块钱号时国个岁吨镑欧", "萬億兩點貳參陸塊錢號時國個歲噸鎊歐"
)
TO_WIDE = str.maketrans("0123456789.%", "０１２３４５６７８９．％")
UNITS = {"美元": "USD", "日元": "JPY", "欧元": "EUR", "英镑": "GBP", "元": None, "块钱": None}
UNITS |= {"公斤": "kg", "吨": "t", "公里": "km", "平方米": "m²", "毫升": "mL", "小时": "h"}
FRAMES = ["{}", "总共是{}。", "据统计，达到{}，比去年多。", "“{}”", "大约有{}左右", "结果：{}\n"]


class Case(NamedTuple):
    text: str
    value: object
    unit: str | None = None


def by_place(number, zeros=True, ones=True):
    """Each digit with its place, and one 零 for a run of zeros; or with the 零 or 一 left out."""
    words, skipped = "", False
    for power in reversed(range(len(str(number)))):
        digit = number // 10**power % 10
        if digit:
            needed = zeros or power % 4 == 0 or len(str(number)) > 8  # 一万五 is not 10,005.
            name = "" if digit == 1 and power % 4 == 1 and not (ones and words) else NAMES[digit]
            words += "零" * (skipped and needed) + name + ["", "十", "百", "千"][power % 4]
        skipped = not digit
        if power in (4, 8) and number // 10**power % 10_000:
            words += "万" if power == 4 else "亿"
    return words or "零"


def whole_number(random):
    """A number with many zeros, where the spelling is hardest."""
    size = random.choice([2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 10, 11, 12])
    figures = random.choice("123456789") + "".join(random.choices("0000123456789", k=size - 1))
    number, space = int(figures), random.choice(["", "", " "])
    groups = zip((number // 10**8, number // 10**4 % 10**4, number % 10**4), "亿万 ", strict=True)
    pieces = [(count, place.strip()) for count, place in groups if count]
    spellings = [figures, f"{number:,}", by_place(number), by_place(number, ones=False)]
    spellings += [by_place(number, zeros=False), by_place(number).replace("二千", "两千")]
    if number > 99:
        spellings.append(by_place(number).translate(TO_FINANCIAL))
    if all(count > 9 for count, _ in pieces[1:]) and [p for _, p in pieces] != ["亿", ""]:
        comma = random.choice(["", ","])
        spellings.append(space.join(f"{n:{comma}}{space}{p}".strip() for n, p in pieces))
    return Case(random.choice(spellings), number)


def short_number(random):
    """两万五, 3千5, 3千零50, 1.5 亿, 三点五万."""
    first, second = random.randint(2, 9), random.randint(2, 9)
    place, worth = random.choice([("百", 100), ("千", 1000), ("万", 10**4), ("亿", 10**8)])
    large, large_worth = random.choice([("万", 10**4), ("亿", 10**8), ("万亿", 10**12)])
    decimal = f"{random.randint(0, 3000)}.{random.randint(1, 99):02}"
    return random.choice(
        [
            Case(f"{NAMES[first]}{place}{NAMES[second]}", (first * 10 + second) * worth // 10),
            Case(f"{first}{place}{second}", (first * 10 + second) * worth // 10),
            Case(f"{first}千零{second}0", first * 1000 + second * 10),
            Case(f"{first}万{second}千", first * 10**4 + second * 1000),
            Case(f"{first}兆{second}000亿", first * 10**12 + second * 10**11),
            Case(decimal + random.choice(["", " "]) + large, Fraction(decimal) * large_worth),
            Case(spoken_decimal(decimal) + large, Fraction(decimal) * large_worth),
        ]
    )


def spoken_decimal(figures):
    whole, decimals = figures.split(".")
    return by_place(int(whole)) + "点" + digit_by_digit(decimals)


def digit_by_digit(figures, zero="零"):
    return "".join(NAMES[int(figure)] for figure in str(figures)).replace("零", zero)


def amount(random):
    text, value, _ = random.choice([whole_number, short_number])(random)
    name, symbol = random.choice([*UNITS.items(), ("", None)])
    if name and text.translate(TO_FINANCIAL) == text and not text[0].isdigit():
        name, symbol = "元整", None
    return Case(
        text + " " * (text[-1].isdigit() and random.random() < 0.3 and bool(name)) + name,
        value,
        symbol,
    )


def price(random):
    yuan, dimes, cents = random.randint(1, 999), random.randint(1, 9), random.randint(1, 9)
    value = yuan + Fraction(dimes, 10)
    return random.choice(
        [
            Case(f"{by_place(yuan)}块{NAMES[dimes]}", value),
            Case(f"{yuan}块{dimes}", value),
            Case(f"{yuan}元{dimes}角{cents}分", value + Fraction(cents, 100)),
            Case(f"-${yuan}.{dimes}0", -value),
            Case(f"US${yuan:,}.{dimes}万", value * 10**4, "USD"),
            Case(f"人民币{yuan}.{dimes}元", value, "CNY"),
            Case(f"{NAMES[dimes]}五折", Fraction(dimes * 10 + 5, 100)),
        ]
    )


def share(random):
    figures = f"{random.randint(10, 99)}.{random.randint(1, 99)}"
    whole, decimals = figures.split(".")
    spellings = [
        f"{figures}%",
        f"{figures} %",
        f"百分之{figures}",
        f"百分之{spoken_decimal(figures)}",
    ]
    spellings.append(f"{digit_by_digit(whole, '○')}．{digit_by_digit(decimals)}％")
    return Case(random.choice(spellings), Fraction(figures) / 100)


def date(random):
    day = datetime.date(1913, 1, 1) + datetime.timedelta(random.randrange(45_000))
    year = digit_by_digit(day.year, random.choice("〇○零０O"))
    spoken = f"{by_place(day.month)}月{by_place(day.day)}{random.choice('日号')}"
    spellings = [
        f"{day.year}年{day.month}月{day.day}日",
        f"{day.year} 年 {day.month} 月 {day.day} 日",
        f"{day:%Y年%m月%d日}",
        f"{day:%Y-%m-%d}",
        f"{day.year}/{day.month}/{day.day}",
        f"{day.year}.{day.month}.{day.day}",
        f"{year}年{spoken}",
        f"民国{day.year - 1911}年{day.month}月{day.day}日",
        f"中华民国{by_place(day.year - 1911)}年{spoken}",
    ]
    return Case(random.choice(spellings), day.isoformat())


def time(random):
    hour, minute = random.randrange(24), random.choice([0, 15, 30, random.randrange(60)])
    parts = ["凌晨"] * 6 + ["早上", "早", "上午", "上午", "上午", "上午", "中午"] + ["下午"] * 4
    part = [*parts, "傍晚", "晚上", "晚", "晚间", "晚上", "夜里", "深夜"][hour]
    short = hour - 12 * (hour > 12)
    spoken = "两" if short == 2 else by_place(short)
    endings = {0: ["", "整", "钟"], 15: ["一刻"], 30: ["半"]}.get(minute, [])
    spoken_minutes = "零" * (0 < minute < 10) + by_place(minute)
    spellings = [
        f"{hour}:{minute:02}",
        f"{hour}时{minute}分",
        f"{part}{short}:{minute:02}",
        f"{part} {short} 点 {minute} 分",
        f"{part}{short}点{minute:02}",
        f"{part}{spoken}点{spoken_minutes}分",
        f"{hour % 12 or 12}:{minute:02} {'ap'[hour // 12]}m",
        *(f"{part}{name}点{ending}" for name in (short, spoken) for ending in endings),
    ]
    return Case(random.choice(spellings), f"{hour:02}:{minute:02}")


def case_in_context(random):
    """A sentence, where the case starts and ends in it, and the case."""
    case = random.choice([amount, amount, amount, price, share, date, time])(random)
    text = case.text.translate(random.choice([{}, {}, TO_TRADITIONAL, TO_WIDE]))
    before, after = random.choice(FRAMES).split("{}")
    return before + text + after, len(before), len(before + text), case
