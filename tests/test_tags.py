"""Parts of speech: the shipped tagger's, those of users' words, and those that users train."""

import itertools

import pytest
from hypothesis import given

from fstseg import Segmenter
from fstseg.annotate.reasons import reasons
from fstseg.model.model import Model
from fstseg.train.inputs import train_from_files
from fstseg.train.trainer import Options
from texts import mixed_text

UNIVERSAL = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
# 研究 is a verb after its subject, and a noun after 的.
TAGGED = [
    " ".join(parts).split()
    for parts in itertools.product(
        ["我们/r", "老师/n", "学生/n"],
        ["研究/v", "喜欢/v", "讨论/v"],
        ["问题/n", "他们/r 的/u 研究/n"],
        ["。/w"],
    )
]


def tags(segmenter, text, key="pos"):
    return {token.text: getattr(token, key) for token in segmenter.tokenize(text)}


def trained(tmp_path, text):
    (tmp_path / "corpus").write_text(text, "utf-8")
    parameters = train_from_files([tmp_path / "corpus"], options=Options(passes=2))
    return Segmenter(Model.from_parameters(parameters))


def test_tag_follows_the_context(segmenter):
    assert tags(segmenter, "我们正在研究这个问题。")["研究"] == "VERB"
    assert tags(segmenter, "这项研究很重要。")["研究"] == "NOUN"


def test_preposition_is_one_even_where_the_treebank_has_a_verb(segmenter):
    assert tags(segmenter, "这本书由他翻译。")["由"] == "ADP"


@pytest.mark.parametrize("standard", ["words", "fine", "pku", "ud"])
@given(text=mixed_text)
def test_every_token_has_a_universal_tag_under_any_standard(standard, text):
    for token in Segmenter(standard=standard).tokenize(text):
        assert token.pos in (["SPACE"] if token.kind == "space" else UNIVERSAL.split())


def test_marks_numbers_and_urls_take_their_tags_from_their_kinds(segmenter):
    found = tags(segmenter, "见 http://a.cn/b ，共5kg、3.5GHz")
    assert found.items() >= {"http://a.cn/b": "X", "，": "PUNCT", "5": "NUM", "3.5": "NUM"}.items()


@pytest.mark.parametrize("text", ["的" * 100, "犰狳蛞蝓菭", "好的吗哪"])
def test_no_chinese_word_is_punctuation(segmenter, text):
    assert "PUNCT" not in {token.pos for token in segmenter.tokenize(text)}


def test_each_label_is_explained_by_a_lead_over_its_rival(segmenter):
    text, pipeline = "CEO马化腾表示，苹果CEO库克和纳兰嫣然在西湖区人民法院。", segmenter.pipeline
    for tagger in pipeline.annotator.tags(), pipeline.annotator.stages()[0]:
        found = reasons(tagger, pipeline.annotator.blank(text, pipeline.path(text)))
        assert min(sum(lead for _, lead in each.leads) for each in found if each.rival) >= 0


@pytest.mark.parametrize(
    ("tag", "pos"),
    [(None, "NOUN"), ("服装", "NOUN"), ("v", "VERB"), ("ADJ", "ADJ"), ("NNP", "PROPN")],
)
def test_user_word_takes_its_own_tag_or_one_from_its_context(tag, pos):
    segmenter = Segmenter()
    segmenter.add_word("云感裤子", tag=tag)
    assert tags(segmenter, "她买了一条新的云感裤子。")["云感裤子"] == pos


def test_jiebas_flags_are_only_evidence_in_a_large_dictionary(segmenter, tmp_path):
    text = "这位老大爷花了二十万元，澜珂湾也去过。"
    entries = ["老大爷 29 nr", "二十万元 9 m", "澜珂湾 ORG"]
    rare = map("".join, itertools.product(map(chr, range(0x3400, 0x34C0)), repeat=2))

    def names(*lines):
        (tmp_path / "words").write_text("\n".join(lines), "utf-8")
        found = Segmenter(user_dict=tmp_path / "words").entities(text)
        return {entity.text: entity.kind for entity in found}

    assert names(*entries)["老大爷"] == "person"
    plain = {entity.text: entity.kind for entity in segmenter.entities(text)}
    assert names(*entries, *rare) == plain | {"澜珂湾": "organization"}


def test_corpus_teaches_its_own_tags(tmp_path):
    segmenter = trained(tmp_path, "".join(" ".join(words) + "\n" for words in TAGGED))
    tokens = segmenter.tokenize("学生研究他们的研究。")
    assert [token.xpos for token in tokens] == [*"nvrunw"]
    assert [token.pos for token in tokens] == ["NOUN", "VERB", "PRON", "PART", "NOUN", "PUNCT"]


def test_conllu_teaches_both_of_its_columns(tmp_path):
    universal = {"r": "DET", "n": "PROPN", "v": "AUX", "u": "ADP", "w": "SYM"}
    text = "".join(
        "".join(
            f"{n}\t{word[:-2]}\t_\t{universal[word[-1]]}\t{word[-1]}\t_\t_\t_\t_\t_\n"
            for n, word in enumerate(words, 1)
        )
        + "\n"
        for words in TAGGED
    )
    tokens = trained(tmp_path, text).tokenize("老师喜欢问题。")
    assert [(token.xpos, token.pos) for token in tokens] == [(x, universal[x]) for x in "nvnw"]
