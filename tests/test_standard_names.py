"""The standards that come with the default model."""

import pickle

import pytest

import fstseg
import tiny
from fstseg.model.model import Model
from fstseg.standard import Standard, names_in
from fstseg.train.trainer import train
from texts import SENTENCES


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pku", "张 晓燕 看到 200 多 个 孩子 们"),
        ("msr", "张晓燕 在 2024年3月5日 买 了 三本 书"),
        ("as", "這 個 國家 在 20世紀 獨立"),
        ("cityu", "他 在 2004 年 3月 5 日 得到 第 二 名"),
        ("fine", "北京 市 的 电视 台"),
        ("ud", "這 是 電視 台 在 2004 年 的 計劃"),
    ],
)
def test_a_named_standard_follows_its_conventions(name, expected):
    assert fstseg.Segmenter(standard=name).cut(expected.replace(" ", "")) == expected.split()


@pytest.mark.parametrize("name", names_in(Model.load()))
def test_a_named_standard_applies_everywhere(name):
    segmenter = pickle.loads(pickle.dumps(fstseg.Segmenter(standard=name)))
    for text in SENTENCES:
        words = segmenter.cut(text)
        assert [token.text for token in segmenter.tokenize(text)] == words
        assert segmenter.lattice(text).nbest(2)[0].words == words


def test_a_users_model_is_not_replaced_by_a_standards_weights():
    default = Model.load()
    own = Model.from_parameters(train(tiny.sentences(20), base=default.parameters))
    theirs, ours = Standard.load("ud", own), Standard.load("ud", default)
    assert theirs.model is own
    assert theirs.rules
    assert ours.model is Model.load("ud")
    assert not ours.rules
