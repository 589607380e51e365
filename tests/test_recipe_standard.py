"""The `words` standard, on lexicons small enough to read."""

import lzma
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recipe import sentences, sources
from recipe.sentences import Sentence
from recipe.standard import rewrite
from recipe.wordhood import Wordhood, read_decisions

TAGS = {
    "电视": "n",
    "股份": "n",
    "北京": "ns",
    "一直": "d",
    "走": "v",
    "搬": "v",
    "书": "n",
    "亲朋好友": "i",
}
WORDS = ["汉字", "走进", "总经理", "看不见", "高兴", "名将", "亲朋好友", "电视台", "下午"]
WORDHOOD = Wordhood(
    decisions=read_decisions(),
    cedict=dict.fromkeys(WORDS, (None, None)),
    jieba={word: (1.0, TAGS.get(word, "x")) for word in [*WORDS, *TAGS, "北京大学", "市场上"]},
    web={},
    idioms={"亲朋好友": (None, "i")},
)


def tagged(line):
    """Words separated by spaces, with personal names in square brackets."""
    tags = []
    for name, other in re.findall(r"\[(.*?)\]|(.)", line.replace(" ", "")):
        tags += ["O"] if other else ["B-PER"] + ["I-PER"] * (len(name) - 1)
    return Sentence(re.sub(r"[][]", "", line).split(), tags)


def rewritten(line):
    return " ".join(rewrite(tagged(line), WORDHOOD).words)


@pytest.mark.parametrize(
    "line",
    [
        "汉 字",
        "走 进",
        "电视 台",
        "股份 制",
        "北京 人",
        "总 经理",
        "看 不 见",
        "亲朋 好友",
        "高 高 兴 兴",
        "现实 主义 者",
        "为 什么",
        "[王 世纲]",
        "[马丁 · 坎贝尔]",
        "四万 七千 零 六十五",
        "3.5 亿",
        "96.4 %",
        "百 分 之 三十",
        "第 一",
        "二十 多",
        "… …",
    ],
)
def test_pieces_of_one_word_are_joined(line):
    assert rewritten(line) == re.sub(r"[][ ]", "", line)


@pytest.mark.parametrize(
    "phrase",
    [
        "都 是",
        "很 胖",
        "不 跑",
        "七 辆",
        "该 厂",
        "跑 了",
        "书 里",
        "学生 们",
        "二十 分钟",
        "搬 到",
        "副 总经理",
        "（ 三 ）",
    ],
)
def test_phrases_taken_for_a_word_are_split(phrase):
    assert rewritten(phrase.replace(" ", "")) == phrase


@pytest.mark.parametrize(
    "line",
    [
        "北京 大学",
        "市场 上",
        "一直 站",
        "三 名 将",
        "5 公斤",
        "20 年",
        "300 年",
        "5 号",
        "2006 2007",
    ],
)
def test_words_that_only_look_like_one_stay_apart(line):
    assert rewritten(line) == line


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("2024 年 3 月 5 号", "2024年 3月 5号"),
        ("民国 98 年", "民国 98年"),
        ("下午 三 点 十 分", "下午 三点 十分"),
    ],
)
def test_each_part_of_a_date_keeps_its_unit(line, expected):
    assert rewritten(line) == expected


def test_a_string_that_depends_on_context_is_left_as_found():
    assert rewritten("他 的 才能") == "他 的 才能"
    assert rewritten("你 才 能 赢") == "你 才 能 赢"


def test_a_measure_after_a_number_is_not_part_of_the_next_word():
    assert rewritten("一 个人 的 个人 选") == "一 个 人 的 个人 选"


def test_a_name_is_not_split_like_a_phrase():
    assert rewritten("[不韦]") == "不韦"
    assert rewritten("不韦") == "不 韦"


def test_traditional_text_follows_the_same_rules_and_keeps_its_script():
    assert rewritten("電視 台 這是 為 什麼") == "電視台 這 是 為什麼"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("一十年月的很大電視台者3.,%·a", min_size=1, max_size=3)))
def test_rewriting_changes_only_boundaries(words):
    assert rewritten(" ".join(words)).replace(" ", "") == "".join(words)


def test_decisions_are_folded_and_spell_their_strings():
    for string, words in read_decisions().items():
        assert sources.fold(string) == string
        assert words is None or "".join(words) == string


def save(data: Path, name, text):
    path = data / "open" / name
    path.parent.mkdir(parents=True)
    path.write_bytes(lzma.compress(text.encode()))


def test_word_tags_become_character_tags(tmp_path):
    save(tmp_path, "ner/gsdsimp_dev.iob2.xz", "# text = 北京好\n1\t北京\tB-LOC\n2\t好\tO\n\n")
    assert list(sentences.gsd(tmp_path, "dev")) == [(["北京", "好"], ["B-LOC", "I-LOC", "O"])]


def test_domain_lists_may_have_a_bom_and_carriage_returns(tmp_path):
    save(tmp_path, "lexicon/thuocl/diming.txt.xz", "\ufeff中国\t19\r北京 \t 11\r")
    assert sources.thuocl(tmp_path) == {"中国": (19, "diming"), "北京": (11, "diming")}


def test_a_headword_is_proper_only_if_every_reading_is(tmp_path):
    rows = [
        "# CC-CEDICT",
        "東京 东京 [Dong1 jing1] /Tokyo/",
        "王 王 [wang2] /king/",
        "王 王 [Wang2] /a surname/",
    ]
    save(tmp_path, "lexicon/cedict.u8.xz", "\n".join(rows))
    assert sources.cedict(tmp_path) == {
        "東京": (None, "nz"),
        "东京": (None, "nz"),
        "王": (None, None),
    }
