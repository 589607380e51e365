"""What holds for `cut` on any text."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import fstseg
from texts import SENTENCES, mixed_text

BINDING = "\r\n\u200d\u0301\ufe0f\u0600\u0903\u094d\u093c\u0915\u1100\u1161\u11a8가각🇨👩🏽 a的"
any_text = mixed_text | st.text(st.characters(exclude_categories=[])) | st.text(BINDING)


@settings(max_examples=1000)
@given(any_text)
def test_words_join_to_the_text_and_no_cut_is_inside_a_cluster(text):
    words = fstseg.cut(text)
    assert "".join(words) == text
    assert all(words)
    assert set(accumulate(map(len, words))) <= {m.end() for m in regex.finditer(r"\X", text)}


@settings(max_examples=500)
@given(st.text(BINDING, max_size=8))
def test_every_cluster_boundary_outside_a_run_can_be_cut(segmenter, text):
    clusters = [match.span() for match in regex.finditer(r"\X", text)]
    wide = {arc.start for arc in segmenter.lattice(text, beam=float("inf")).arcs}
    assert {start for start, _ in clusters if text[start] == "的"} <= wide


@given(any_text)
def test_every_interface_gives_the_same_words(segmenter, text):
    words = segmenter.cut(text)
    tokens = segmenter.tokenize(text)
    assert [token.text for token in tokens] == words
    assert [text[token.start : token.end] for token in tokens] == words
    assert segmenter.cut_batch([text, text]) == [words, words]
    assert segmenter.lattice(text).best() == [word for word in words if not word.isspace()]


@given(st.lists(mixed_text))
def test_a_line_is_cut_alike_alone_and_among_others(segmenter, lines):
    lines = [line.replace("\r", "") + "\n" for line in lines] * 20
    assert segmenter.cut("".join(lines)) == [w for line in lines for w in segmenter.cut(line)]


@pytest.mark.parametrize("unit", ["的", "7", "a", "a.", "\u0301", "一二三", "你好。"])
def test_text_longer_than_any_window_is_whole(segmenter, unit):
    text = unit * (300_000 // len(unit))
    assert "".join(segmenter.cut(text)) == text


@pytest.mark.parametrize("without", ["", "factoids"])
def test_no_cut_falls_inside_a_run_of_digits_or_letters(without):
    runs = ["31415926535897932384", "Donaudampfschiff", "спасибо"]
    assert set(runs) <= set(fstseg.Segmenter(without=without).cut("和".join(runs)))


def test_both_scripts_and_both_widths_are_cut_alike():
    simplified = fstseg.cut("这个问题在2024年已经解决了")
    traditional = fstseg.cut("這個問題在２０２４年已經解決了")
    assert list(map(len, simplified)) == list(map(len, traditional))
    assert "問題" in traditional


def test_a_word_with_trailing_nuls_is_not_taken_for_a_shorter_one(segmenter):
    for text in ["的\0\0\0\0的", "\0的\0", "的\0"]:
        assert "".join(segmenter.cut(text)) == text


def test_threads_share_a_segmenter(segmenter):
    texts = [sentence * times for sentence in SENTENCES for times in (1, 200)] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(segmenter.cut, texts)) == [segmenter.cut(text) for text in texts]


def test_a_batch_keeps_its_order_on_several_threads(segmenter):
    texts = [f"{number}{sentence}" for number in range(2000) for sentence in SENTENCES]
    assert segmenter.cut_batch(iter(texts), jobs=3) == [segmenter.cut(text) for text in texts]


def test_a_segmenter_pickles_small_with_its_options():
    original = fstseg.Segmenter(method="ngram", without=["names"])
    data = pickle.dumps(original)
    assert len(data) < 1000
    assert pickle.loads(data).scoring == original.scoring


@pytest.mark.parametrize("call", [lambda s: s.cut(b"abc"), lambda s: s.cut_batch("abc")])
def test_the_wrong_type_is_a_type_error(segmenter, call):
    with pytest.raises(TypeError):
        call(segmenter)


LATIN = ["the", "Word", "abcdefg", "x" * 70, "5kg", "a_b", "a.b(c[0],d)=", "@Z`{", *"   ,.'3"]


@given(st.lists(st.sampled_from([*LATIN, "中文", *"\n\r\t\0\x7f\u0301é\U00020000"])))
def test_english_is_cut_as_the_search_would_cut_it_also_from_the_memo(segmenter, pieces):
    text = "".join(pieces)
    searched = [token.text for token in segmenter.tokenize(text)]
    assert segmenter.cut(text) == segmenter.cut(text) == searched
