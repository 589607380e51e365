import datetime
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fstseg.annotate.values import value_of

seeded = settings(derandomize=True, deadline=None, max_examples=300)

EVERYDAY = ("零一二三四五六七八九", ["", "十", "百", "千"])
FINANCIAL = ("零壹贰叁肆伍陆柒捌玖", ["", "拾", "佰", "仟"])
KINDS = ["integer", "decimal", "fraction", "percent", "ordinal", "date", "time", "money"]
KINDS += ["duration", "length", "weight", "angle", "temperature", "voltage"]

# Numbers with many zeros, where the spelling is hardest.
numbers = st.text("0000123456789", min_size=1, max_size=16).map(int)


def spell(number, numerals=EVERYDAY):
    """As a cheque is written: each digit with its place, and one 零 for a run of zeros."""
    digits, places = numerals
    words, skipped = "", False
    for power in reversed(range(len(str(number)))):
        digit = number // 10**power % 10
        if digit:
            words += "零" * skipped + digits[digit] + places[power % 4]
        skipped = not digit
        if power == 8 or (power in (4, 12) and number // 10**power % 10_000):
            words += "亿" if power == 8 else "万"
    return words.removeprefix("一") if words.startswith("一十") else words or "零"


def test_the_speller_spells_as_textbooks_do():
    assert spell(47065) == "四万七千零六十五"
    assert spell(100_200_003) == "一亿零二十万零三"
    assert spell(15) == "十五"


@seeded
@given(numbers)
def test_whole_numbers_round_trip(number):
    for text in (spell(number), spell(number, FINANCIAL), str(number), f"{number:,}"):
        assert value_of("integer", text) == number
        assert value_of("integer", "负" + text) == -number
        assert value_of("ordinal", "第" + text) == number
        assert value_of("weight", text + "公斤") == number
        assert value_of("percent", "百分之" + text) == pytest.approx(number / 100)


@seeded
@given(st.integers(0, 9999), st.text("0123456789", min_size=1, max_size=5))
def test_decimals_round_trip(whole, decimals):
    spoken = spell(whole) + "点" + "".join(EVERYDAY[0][int(digit)] for digit in decimals)
    assert value_of("decimal", spoken) == float(f"{whole}.{decimals}")
    assert value_of("decimal", spoken + "万") == float(f"{whole}.{decimals}e4")
    assert value_of("money", f"{whole}.{decimals}亿美元") == float(f"{whole}.{decimals}e8")


@seeded
@given(st.dates(datetime.date(1000, 1, 1)))
def test_dates_round_trip(date):
    year = "".join("〇一二三四五六七八九"[int(digit)] for digit in str(date.year))
    for text in (
        f"{date.year}年{date.month}月{date.day}日",
        f"{year}年{spell(date.month)}月{spell(date.day)}号",
        f"{date.year}/{date.month}/{date.day}",
    ):
        assert value_of("date", text) == date.isoformat()


@seeded
@given(st.times())
def test_times_round_trip(time):
    half_day = f"{'上午' if time.hour < 12 else '下午'}{spell(time.hour % 12)}点"
    assert value_of("time", f"{half_day}{spell(time.minute)}分") == f"{time:%H:%M}"
    assert value_of("time", f"{time:%H:%M:%S}") == f"{time:%H:%M:%S}"
    assert value_of("time", f"{time.hour % 12 or 12}:{time:%M} {'ap'[time.hour // 12]}m") == (
        f"{time:%H:%M}"
    )


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("integer", "两万五", 25000),
        ("integer", "一千零五", 1005),
        ("decimal", "3.5亿", 350_000_000),
        ("money", "三块五", 3.5),
        ("duration", "一个半小时", 1.5),
        ("voltage", "220v", 220),
        ("voltage", "-1.5 伏特", -1.5),
        ("power", "三百千瓦", 300),
        ("storage", "两万五千字节", 25000),
    ],
)
def test_short_forms_and_unfamiliar_kinds_have_values(kind, text, value):
    assert value_of(kind, text) == value
    assert type(value_of(kind, text)) is type(value)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("integer", "十几"),
        ("integer", "数百"),
        ("integer", "三四十"),
        ("integer", "三十四十"),
        ("length", "上千米"),
        ("fraction", "1/0"),
        ("date", "2月30日"),
        ("time", "25:00"),
        ("phone", "13812345678"),
        ("person", "万一"),
        ("title", "张三"),
        ("integer", ""),
        ("decimal", "1.5e999"),
        ("integer", "9" * 5000),
    ],
)
def test_no_value_where_none_is_definite(kind, text):
    assert value_of(kind, text) is None


@settings(seeded, max_examples=1500)
@given(
    st.sampled_from(KINDS),
    st.text("019.,-/:e%½ 零一两九十百千万亿点分之又半第年月日时秒元块毛成度个多") | st.text(),
)
def test_any_text_gives_json_and_never_raises(kind, text):
    value = value_of(kind, text)
    assert json.loads(json.dumps(value, allow_nan=False)) == value
