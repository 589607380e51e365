import json

import pytest
from hypothesis import given

import fstseg
from fstseg.errors import FstsegError, InputError
from texts import mixed_text

ARTICLE = "人工智能正在改变医疗。2024年，有96%的医生用人工智能分析病历。"


def words(text, top=None, segmenter=fstseg, **options):
    return [word for word, _ in segmenter.keywords(text, top, **options)]


@pytest.mark.parametrize(
    ("text", "best"),
    [
        (ARTICLE, "人工智能"),
        ("神經網絡很有用，神经网络也很贵。", "神經網絡"),  # Both scripts count for the first.
        ("这是自然语言处理的书", "自然语言处理"),
        ("铜很软，我们都在找铜。", "铜"),
        ("猫", "猫"),
        ("用 Redis 的人说 redis 很快", "Redis"),
    ],
)
def test_best_keyword(text, best):
    assert words(text, 1) == [best]


@pytest.mark.parametrize(
    "text", ["", " \n", "我们的", "2024年3月，96%，12345", "The and of it.", "http://a.cn/b 🥳"]
)
def test_numbers_stop_words_and_addresses_are_no_keywords(text):
    assert words(text) == []


def test_the_pieces_of_a_keyword_are_not_given_again():
    assert not {"人工", "智能"} & set(words(ARTICLE))


@given(mixed_text)
def test_keywords_are_distinct_slices_in_falling_order(text):
    found = fstseg.keywords(text, None)
    weights = [weight for _, weight in found]
    assert weights == sorted(weights, reverse=True) and all(weight > 0 for weight in weights)
    assert len(dict(found)) == len(found) and all(word in text for word, _ in found)
    assert fstseg.keywords(text, 2) == found[:2]


def test_a_long_text_has_the_keywords_of_its_repeated_line():
    assert words(f"{ARTICLE}\n" * 2000, 1) == ["人工智能"]


def test_a_standard_changes_no_keyword():
    assert words(ARTICLE, segmenter=fstseg.Segmenter(standard="fine")) == words(ARTICLE)


def test_a_user_word_is_a_keyword():
    segmenter = fstseg.Segmenter()
    segmenter.add_word("3号线", tag="n")
    assert words("我们坐3号线", 1, segmenter) == ["3号线"]


def test_a_removed_or_split_word_is_no_keyword():
    segmenter = fstseg.Segmenter()
    segmenter.remove_word("人工智能")
    segmenter.add_split("知识", "产权")
    assert set(words("人工智能，知识产权", None, segmenter)) == {"人工", "智能", "知识", "产权"}


def test_own_stop_words_hold_in_either_script(tmp_path):
    (tmp_path / "stop").write_bytes("病歷\r\n\r\n醫生\r\n".encode("utf-8-sig"))
    assert "医生" in words(ARTICLE)
    assert not {"病历", "医生"} & set(words(ARTICLE, stop_words=tmp_path / "stop"))
    assert "人工智能" not in words(ARTICLE, stop_words=["人工智能"])


def test_own_idf_is_a_mapping_or_a_file_that_is_read_again_when_it_changes(tmp_path):
    assert words(ARTICLE, 1, idf={"医生": 900, "甲": 1, "乙": 1}) == ["医生"]
    for word in ("医生", "医疗 "):
        (tmp_path / "idf").write_text(f"{word} 900\n甲 1\n乙 1\n", "utf-8")
        assert words(ARTICLE, 1, idf=tmp_path / "idf") == [word.strip()]


def test_mistakes_are_named(tmp_path):
    (tmp_path / "idf").write_text("甲 1\n乙 2\n丙 high\n", "utf-8")
    with pytest.raises(InputError, match=r"idf:3: .*IDF"):
        words(ARTICLE, idf=tmp_path / "idf")
    with pytest.raises(FstsegError, match="0 or more"):
        words(ARTICLE, -1)


def test_command_takes_a_file_or_each_line_as_a_text(run):
    assert run("keywords", "--top", 1, stdin=ARTICLE).split("\t")[0] == "人工智能"
    assert run("keywords", "--top", 1, "--lines", stdin=f"{ARTICLE}\n\n猫\n") == "人工智能\n\n猫\n"
    record = json.loads(run("keywords", "--format", "jsonl", stdin=ARTICLE))
    assert [word for word, _ in record["keywords"]] == words(ARTICLE, 10)
