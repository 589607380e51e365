"""Each measure against its textbook formula, on counts taken the slow way."""

import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstseg.train.raw.association import Strings

texts = st.text("甲乙丙𠀀，\n", max_size=40)


def starts(text, string):
    return [i for i in range(len(text)) if text.startswith(string, i)]


def repeated(text, longest=4):
    found = Counter(
        text[i : i + n] for n in range(1, longest + 1) for i in range(len(text) - n + 1)
    )
    return {s: n for s, n in found.items() if s.isalpha() and (n > 1 or len(s) == 1)}


@given(texts)
def test_strings_are_the_characters_and_the_repeats_between_punctuation(text):
    strings = Strings(text, 4)
    assert dict(zip(strings, strings.counts, strict=True)) == repeated(text)


@given(texts)
def test_variety_and_entropy_describe_the_neighbours(text):
    strings, padded = Strings(text, 4), f"\n{text}\n"
    for n, string in enumerate(strings):
        left = Counter(padded[i - 1] for i in starts(padded, string))
        right = Counter(padded[i + len(string)] for i in starts(padded, string))
        assert strings.accessor_variety()[n] == min(len(left), len(right))
        for side, counts in (strings.left, left), (strings.right, right):
            shares = [count / counts.total() for count in counts.values()]
            entropy = -sum(share * math.log(share) for share in shares)
            assert side.entropy[n] == pytest.approx(entropy, abs=1e-5)


@given(texts)
def test_mutual_information_is_taken_at_the_weakest_split(text):
    strings, counts, size = Strings(text, 4), repeated(text), sum(map(str.isalpha, text))
    for s, measured in zip(strings, strings.mutual_information(), strict=True):
        ratios = [counts[s] * size / counts[s[:k]] / counts[s[k:]] for k in range(1, len(s))]
        assert measured == pytest.approx(math.log(min(ratios, default=1)))


@given(texts)
def test_c_value_discounts_the_longer_strings(text):
    strings, counts = Strings(text, 4), repeated(text)
    for s, measured in zip(strings, strings.c_value(), strict=True):
        holders = [n for t, n in counts.items() for part in (t[1:], t[:-1]) if part == s]
        nested = sum(holders) / max(len(holders), 1)
        assert measured == pytest.approx(math.log2(len(s)) * (counts[s] - nested))


def test_likelihood_ratio_is_the_g_statistic_of_the_contingency_table():
    strings = Strings("甲乙，" * 5 + "甲，" * 2 + "乙，" * 3 + "丙，" * 25)
    observed = [5, 2, 3, 30]
    expected = [7 * 8 / 40, 7 * 32 / 40, 33 * 8 / 40, 33 * 32 / 40]
    g = 2 * sum(o * math.log(o / e) for o, e in zip(observed, expected, strict=True))
    assert strings.likelihood_ratio()[list(strings).index("甲乙")] == pytest.approx(g)
