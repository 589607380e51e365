import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstseg import Segmenter, Token

PIECES = [
    "王小明",
    "2024年",
    "3月",
    "5",
    "公斤",
    " ",
    "\n",
    "，",
    "洗了个澡",
    "北京",
    "·",
    "a",
    "😀",
    "的",
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def kinds(segmenter, text):
    return [(token.text, token.kind) for token in segmenter.tokenize(text)]


def test_every_token_of_a_match_has_its_kind_but_whitespace_keeps_its_own(segmenter):
    assert kinds(segmenter, "5 kg。") == [
        ("5", "weight"),
        (" ", "space"),
        ("kg", "weight"),
        ("。", "punctuation"),
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", " \n ", "\u2028"])
def test_no_match_crosses_a_line_end(segmenter, end):
    assert [tuple(e) for e in segmenter.entities(f"5{end}公斤")] == [("5", 0, 1, "integer")]


def test_word_that_looks_like_a_factoid_has_no_value(segmenter):
    token = segmenter.tokenize("十分重要")[0]
    assert (token.text, token.kind, token.value, token.parts) == ("十分", "word", None, ["十分"])


@pytest.mark.parametrize(
    ("text", "value"),
    [("四萬七千零六十五", 47065), ("２０２４年３月", "2024-03"), ("下午3点", "15:00")],
)
def test_value_is_that_of_the_whole_match(segmenter, text, value):
    assert {t.value for t in segmenter.tokenize(text) + segmenter.entities(text)} == {value}


@pytest.mark.parametrize(
    ("text", "lemma"),
    [("朋友們", "朋友"), ("高高兴兴", "高兴"), ("上下班", "上班"), ("洗了个澡", "洗澡")],
)
def test_derived_word_has_a_lemma(segmenter, text, lemma):
    assert segmenter.tokenize(text)[0].lemma == lemma


def test_family_that_is_off_labels_nothing():
    bare = Segmenter(without="factoids,morphology,names")
    tokens = bare.tokenize("王小明和朋友们在北京买了5公斤")
    assert {token.kind for token in tokens} <= {"word", "unknown"}
    assert {token.lemma for token in tokens} == {None}


def test_user_word_keeps_its_kind_and_tag():
    segmenter = Segmenter()
    segmenter.add_word("五公斤", tag="nr", forced=True)
    token = segmenter.tokenize("五公斤来了")[0]
    assert (token.kind, token.tag) == ("user", "nr")
    assert segmenter.entities("五公斤来了") == [Token("五公斤", 0, 3, "person")]


@pytest.mark.parametrize("standard", ["pku", "msr", "fine"])
def test_entities_are_the_same_under_every_standard(segmenter, standard):
    text = "王小明于2024年3月5日在北京大学买了5公斤苹果。"
    assert Segmenter(standard=standard).entities(text) == segmenter.entities(text) != []


def test_both_halves_of_a_split_name_are_a_person():
    tokens = kinds(Segmenter(standard="pku"), "记者王小明报道。")
    assert tokens[1:3] == [("王", "person"), ("小明", "person")]


@given(texts)
def test_tokens_are_the_words_of_cut_and_survive_pickling(segmenter, text):
    tokens = segmenter.tokenize(text)
    assert [token.text for token in tokens] == segmenter.cut(text)
    for token, copy in zip(tokens, pickle.loads(pickle.dumps(tokens)), strict=True):
        assert "".join(token.parts) == token.text == text[token.start : token.end]
        assert (copy, copy.parts, copy.value) == (token, token.parts, token.value)


@given(texts, texts)
def test_kinds_do_not_depend_on_other_lines(segmenter, first, second):
    apart = kinds(segmenter, first) + kinds(segmenter, second)
    together = kinds(segmenter, f"{first}\n{second}")
    assert [t for t in together if t[1] != "space"] == [t for t in apart if t[1] != "space"]


def test_engines_label_alike(segmenter):
    pytest.importorskip("pynini")
    text = "约翰·肯尼迪在2024年3月洗了个澡，花了5 元。"
    tokens = Segmenter(engine="openfst").tokenize(text)
    assert [(t, t.whole) for t in tokens] == [(t, t.whole) for t in segmenter.tokenize(text)]


def test_tokenizing_imports_no_numpy():
    code = "import sys, fstseg; fstseg.entities('王小明有5元'); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_character_tagger_gives_the_models_kinds_and_values():
    entities = Segmenter(method="crf").entities("买了 5 公斤，在 2024年3月")
    assert [(e.kind, e.value) for e in entities] == [("weight", 5), ("date", "2024-03")]
