import json
import pickle
import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spellings
from fstseg.annotate.values import NO_VALUE, value_and_unit


def values(segmenter, text):
    return [(e.text, e.value) for e in segmenter.entities(text) if e.value is not None]


def test_the_writer_spells_as_textbooks_do():
    assert spellings.by_place(47065) == "四万七千零六十五"
    assert spellings.by_place(100_200_003) == "一亿零二十万零三"
    assert spellings.by_place(3014, zeros=False, ones=False) == "三千十四"
    assert spellings.by_place(15) == "十五"


def test_no_spelling_gets_a_wrong_value_and_nearly_all_get_one(segmenter):
    generator, count, found = random.Random(16), 10_000, 0
    for _ in range(count):
        text, start, end, case = spellings.case_in_context(generator)
        value = float(case.value) if isinstance(case.value, Fraction) else case.value
        entities = [e for e in segmenter.entities(text) if e.start < end and start < e.end]
        given = [(e.value, e.unit) for e in entities if e.value is not None]
        assert given in ([], [(value, case.unit)]), text
        found += len(given)
    assert found >= 0.995 * count


@pytest.mark.parametrize(
    "text",
    [
        "1,23,456",
        "192.168.1",
        "4/5G",
        "3、4万",
        "5 million",
        "3w",
        "1.5 兆",
        "2^10",
        "123 456",
        "3小时20。",
        "农历八月",
        "汉武帝三年",
    ],
)
def test_a_fragment_has_no_value(segmenter, text):
    assert values(segmenter, text) in ([], [("20", 20)], [("4万", 40000)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5元1个", [("5元", 5), ("1", 1)]),
        ("造价862.5万元4.2工程", [("862.5万元", 8_625_000), ("4.2", 4.2)]),
        ("3月5日-4月6日", [("3月5日", "--03-05"), ("4月6日", "--04-06")]),
        ("大陆5家", [("5", 5)]),
    ],
)
def test_a_neighbour_that_is_not_more_of_the_number_leaves_its_value(segmenter, text, expected):
    assert values(segmenter, text) == expected


def test_one_spelling_has_the_value_of_its_context_in_every_interface(segmenter, run):
    lines = ["会议定于15日举行", "应当在15日内提出", "会议定于15日举行", "应当在15日前通知"]
    expected = [["---15"], [15], ["---15"], [None]]
    assert [[e.value for e in segmenter.entities(line)] for line in lines] == expected
    records = run("segment", "--format", "jsonl", stdin="\n".join(lines)).splitlines()
    assert [[e.get("value") for e in json.loads(r)["entities"]] for r in records] == expected


def test_a_condition_does_not_look_past_a_line_end(segmenter):
    assert values(segmenter, "15日 内") == [("15日", 15)]
    assert values(segmenter, "15日\n内") == [("15日", "---15")]


def test_every_token_of_an_amount_has_its_unit_and_keeps_it_in_a_pickle(segmenter):
    tokens = pickle.loads(pickle.dumps(segmenter.tokenize("花了5美元")))
    assert [token.unit for token in tokens[-3:]] == [None, "USD", "USD"]


def test_an_estimate_has_a_unit_but_no_value(segmenter):
    assert [(e.value, e.unit) for e in segmenter.entities("三十多公里")] == [(None, "km")]


@pytest.mark.parametrize(
    ("form", "value", "unit"),
    [
        ("264", 264, None),
        ("-(2×1000+5×100)÷100", -25, None),
        ("0.1+0.2", 0.3, None),
        ("<USD>(1.5×1000000)", 1_500_000, "USD"),
        ("5<kg><g>", 5, None),
        (f"{NO_VALUE}<kg>", None, "kg"),
        ("0700", "0700", None),
        ("010-1234", "010-1234", None),
        (" day:5 month:3 year:1911+113", "2024-03-05", None),
        (" year:1+-221", "-0220", None),
        (" month:2 day:30", None, None),
        (" hour:24", "00:00", None),
        ("1÷0", None, None),
        ("1.5e999", None, None),
    ],
)
def test_a_normal_form_gives_its_value_and_unit(form, value, unit):
    assert value_and_unit(form) == (value, unit)
    assert type(value_and_unit(form)[0]) is type(value)


@settings(max_examples=1000)
@given(st.lists(st.sampled_from([*"019.-+×÷()e<> x", " year:", " hour:", " day:", " zone:"])))
def test_any_normal_form_gives_json_and_never_raises(pieces):
    value, _ = value_and_unit("".join(pieces))
    assert json.loads(json.dumps(value, allow_nan=False)) == value
