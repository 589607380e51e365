"""The standard `coarse`, and the lists of words behind it."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstseg import Segmenter
from fstseg.errors import InputError
from fstseg.model import taggers, word_lists
from fstseg.model.model import Model
from fstseg.standard import Standard
from fstseg.standard.word_table import WordTable, terms_of

WORDS = ["人工智能", "和", "神經網絡", "，", "招商银行", "的", "知识产权", "，", "北京大学"]
TEXT = "".join(WORDS)


@pytest.fixture(scope="module")
def coarse():
    return Segmenter(standard="coarse")


def test_terms_and_names_are_one_word_in_either_script(coarse):
    assert coarse.cut(TEXT) == WORDS


def test_a_name_that_no_list_has_is_joined(coarse):
    assert not terms_of(coarse.model).get("泸州火车站")
    assert coarse.cut("他在泸州火车站") == ["他", "在", "泸州火车站"]


def test_only_whole_words_are_joined(coarse):
    assert coarse.cut("人工智能", boundaries=[2]) == ["人工", "智能"]
    assert coarse.cut("人工 智能") == ["人工", " ", "智能"]
    assert "人工智能" not in coarse.cut("工人工智能", spans=[(0, 2)])


def test_users_overrule_a_term():
    segmenter = Segmenter(standard="coarse")
    segmenter.remove_word("人工智能")
    segmenter.add_split("知识", "产权")
    assert segmenter.cut("人工智能的知识产权") == ["人工", "智能", "的", "知识", "产权"]


def test_lattices_pickles_and_tags_have_the_terms(coarse):
    assert coarse.lattice(TEXT).best() == pickle.loads(pickle.dumps(coarse)).cut(TEXT) == WORDS
    assert coarse.tokenize(TEXT)[0].pos in ("NOUN", "PROPN")


@pytest.mark.parametrize(
    "options", [{"engine": "openfst"}, {"method": "crf"}, {"method": "fmm"}, {"model": "ud"}]
)
def test_other_engines_methods_and_models_join_terms(options):
    if "engine" in options:
        pytest.importorskip("pynini")
    words = ["人工智能", "的", "知识产权"]
    assert Segmenter(standard="coarse", **options).cut("".join(words)) == words


def test_a_word_list_has_the_default_model_s_terms(tmp_path):
    (tmp_path / "words").write_text("人工\n智能\n", "utf-8")
    segmenter = Segmenter(words=tmp_path / "words", method="fmm", standard="coarse")
    assert segmenter.cut("人工智能") == ["人工智能"]


def test_a_rule_file_s_own_list_of_terms_hides_the_model_s():
    own = Standard("@terms = 我们的\njoin * * -> @terms", "own", Model.load())
    assert Segmenter(standard=own).cut("我们的知识产权") == ["我们的", "知识", "产权"]


def test_terms_are_refused_anywhere_but_after_a_join():
    with pytest.raises(InputError, match="only test a join"):
        Standard("split @terms -> ?? *", "own", Model.load())


class Listing:
    """All that a `WordTable` needs of a model."""

    def __init__(self, part):
        default = Model.load()
        self.parts, self.tables, self.folding = {"list": part}, default.tables, default.folding


spellings = st.text("人工智能ab𠮷", min_size=1, max_size=6)


@given(words=st.dictionaries(spellings, st.integers(1, 2**24 - 1), min_size=1), other=spellings)
def test_a_word_table_is_the_mapping_that_was_encoded(words, other):
    table = WordTable(Listing(word_lists.encode(words)), "list")
    assert table.words() == words
    assert [table.get(word.upper()) for word in [*words, other]] == [
        *words.values(),
        words.get(other, 0),
    ]


@given(words=st.integers(-1, 4), planes=st.binary(max_size=30))
def test_a_damaged_list_is_refused_or_read(words, planes):
    part = taggers.pack({"words": words, "alphabet": "人工"}, planes)
    try:
        table = WordTable(Listing(part), "list")
    except ValueError as error:
        assert "a list of words" in str(error)
    else:
        assert set("".join(table.words())) <= {"人", "工"}
