"""The default model's training text: the teacher, its labels, and what is made of them."""

import lzma
import random

import numpy as np
import pytest

from fstseg.model.model import Model
from recipe import labels, layers, teacher
from recipe.labels import Labelled
from recipe.layers import LAYERS
from recipe.synthetic import Synthesizer, Usage
from recipe.tidying import Tidier

WORDS, TAGS = ["王明", "住", "在", "北京", "。"], ["NNP", "VV", "IN", "NNP", "PU"]
UD_WORDS, UD_TAGS = ["王", "明", "住在", "北京", "。"], ["NNP", "NNP", "VV", "NNP", "PU"]
EXAMPLE = layers.example(
    "王明住在北京。",
    place=layers.places(WORDS),
    tag=layers.spread(WORDS, TAGS),
    ud_place=layers.places(UD_WORDS),
    ud_tag=layers.spread(UD_WORDS, UD_TAGS),
    name=["B-PER", "I-PER", "O", "O", "B-LOC", "I-LOC", "O"],
)
LABELLED = Labelled(*map(" ".join, (WORDS, TAGS, ["0-2-PER", "4-6-LOC"], [], UD_WORDS, UD_TAGS)))


def certain(texts):
    """A teacher that is sure of the labels of EXAMPLE."""
    rows = {
        layer: np.eye(len(names))[[names.index(getattr(c, layer)) for c in EXAMPLE]]
        for layer, names in LAYERS.items()
    }
    return [rows] * len(texts)


def test_long_sentences_break_after_a_clause_and_lose_nothing():
    line = "他说：“好。”" + "今天天气很好，" * 60 + "完了。"
    pieces = teacher.split_sentences(line)
    assert pieces[0] == "他说：“好。”"
    assert "".join(pieces) == line
    assert all(len(piece) <= teacher.LONGEST and piece[-1] in "，。”" for piece in pieces)


def test_repetitive_text_is_left_out():
    texts = ["由县级以上人民政府责令改正", "由市级以上人民政府责令改正", "公民有受教育的权利"]
    assert list(teacher.varied(texts, 100)) == [texts[0], texts[2]]
    assert list(teacher.varied(texts, 15)) == [texts[0]]


def test_the_teachers_labels_are_read_back_as_they_were_written(tmp_path):
    (tmp_path / "open/raw").mkdir(parents=True)
    (tmp_path / "open/raw/news.txt.xz").write_bytes(lzma.compress("王明住在北京。\n".encode()))
    teacher.write_labels(certain, tmp_path, "news")
    assert list(labels.read(tmp_path, "news")) == [LABELLED]
    assert LABELLED.named() == {(0, 2): "PER", (4, 6): "LOC"}


def test_whitespace_ends_a_word_whatever_the_teacher_says():
    [sentence] = teacher.label(certain, ["王明住在北 京。"], with_ud=False)
    assert sentence.words == "王明 住 在 北 京 。"


def test_a_name_cannot_begin_in_its_middle():
    odds = np.full((3, len(layers.NAMES)), 0.01)
    odds[0, [0, 3]], odds[1, 4], odds[2, 0] = (0.5, 0.4), 0.9, 0.9  # O or B-LOC; I-LOC; O.
    assert teacher.best_names(odds) == [(0, 2, "LOC")]


def test_a_joined_word_takes_its_tag_from_its_pieces():
    pieces, tags = ["北京", "市", "现代", "化", "很大"], ["NNP", "SFN", "NN", "SFV", "JJ"]
    found = layers.retagged(["北京市", "现代化", "很", "大"], pieces, tags, {"很": "RB"})
    assert list(found) == ["NNP", "VV", "RB", None]


def test_a_swapped_name_brings_its_labels_along():
    other = layers.example("李", place="S", name=["B-PER"])
    swapped = layers.with_swapped_names([EXAMPLE, *[other] * 99], 1, random.Random(0))
    assert next(swapped) == other + EXAMPLE[2:]


def test_a_small_network_learns_every_layer(tmp_path):
    pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    from recipe.network import Network, probabilities

    symbols = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"王明住在北京。"]
    transformers.BertTokenizer({s: n for n, s in enumerate(symbols)}).save_pretrained(tmp_path)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(symbols), intermediate_size=32, **sizes)
    transformers.BertModel(config).save_pretrained(tmp_path)
    networks = [Network(str(tmp_path), seed) for seed in range(2)]
    for network in networks:
        network.fit([[EXAMPLE, EXAMPLE[:3]] * 4] * 60, rate=0.01)
    texts = ["王明住在北京。", "王明住"]
    whole, short = teacher.label(lambda batch: probabilities(networks, batch), texts, with_ud=True)
    assert whole == LABELLED
    assert short.words == "王明 住"


@pytest.mark.parametrize(
    ("teachers", "tidied"),
    [
        ("见 http :// a . cn / b 。", "见 http://a.cn/b 。"),
        ("好 👨 \u200d 👩 啊", "好 👨\u200d👩 啊"),
        ("他说： 好（ OK） ……", "他说 ： 好 （ OK ） ……"),
        ("若 a = = b . .. 则", "若 a == b ... 则"),
        ("排名 前五 的 前一 天", "排名 前 五 的 前一 天"),
        ("测 pH 值 ， 唱 卡拉 OK ， 选 A 项", "测 pH值 ， 唱 卡拉OK ， 选 A 项"),
        ("马丁·路德 涨 了 3. 5 %", "马丁·路德 涨 了 3.5%"),
    ],
)
def test_the_grammars_overrule_the_teacher_where_there_is_no_chinese(tidy, teachers, tidied):
    assert list(tidy([teachers.split()])) == [tidied.split()]


@pytest.fixture(scope="module")
def tidy():
    return Tidier(Model.load().parameters, {"ph值", "卡拉ok"})


@pytest.fixture
def synthesizer():
    usage = Usage()
    for _ in range(3):
        usage.add(LABELLED)
        usage.add(Labelled("电视 台 的 电视台 沙发 李小龙", "NN NN DEC NN NN NNP", "9-12-PER", ""))
        usage.add(Labelled("三百 克", "CD NNB", "", ""))
        usage.add(Labelled("马丁·路德", "NNP", "0-5-PER", ""))
        usage.add(Labelled("张 先生", "NNP NN", "0-1-PER", ""))
    assert usage.usual_name_kinds() == {"王明": "PER", "北京": "LOC", "李小龙": "PER"}
    return Synthesizer(usage, {"王", "李"}, ["t恤"], random.Random(0))


def test_synthetic_strings_have_content_words_that_could_not_be_one_word(synthesizer):
    strings = [" ".join(["", *words, ""]) for words in synthesizer.strings(2000)]
    assert {*"".join(strings).split()} >= {"住", "电视", "台", "沙发", "李明", "t恤"}
    assert any(" 三百 克 " in string for string in strings)
    assert not any(part in string for string in strings for part in (" 电视 台 ", "的", "。"))


def test_a_name_takes_the_place_of_another_of_its_kind(synthesizer):
    persons = ["王明", "李小龙", "李明", "王小龙"]
    expected = {"在 北京 。", *(f"{p} 住 在" for p in persons), *(f"沙发 {p}" for p in persons)}
    made = set(map(" ".join, synthesizer.swapped_names(2000)))
    assert made >= {*expected, "沙发 路德·马丁·路德", "电视台 李明 住 在", "王 先生 住 在"}
    assert [text for text in made if text.endswith("。")] == ["在 北京 。"]
