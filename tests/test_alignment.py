import pytest

from fstseg.errors import InputError
from fstseg.files.dictionary import Entry, read_dictionary
from fstseg.train.alignment import aligned_words, group_characters, read_aligned

WORDS = [("我", "I"), ("爱", "love"), ("北京", "Beijing")]


def read(folder, alignments, *texts):
    paths = [folder / str(n) for n in range(len(texts) + 1)]
    for path, text in zip(paths, [alignments, *texts], strict=True):
        path.write_text(text, encoding="utf-8")
    return list(read_aligned(paths[1:], paths[0]))


@pytest.mark.parametrize(
    ("links", "words"),
    [
        ([(0, 0), (1, 0), (2, 1), (3, 1)], "工业 调整 。"),
        ([(0, 0), (2, 0)], "工 业 调 整 。"),  # Not next to each other.
        ([(0, 0), (1, 0), (1, 1), (2, 1), (3, 1)], "工业 调整 。"),  # No chain through 业.
        ([(2, 1), (3, 1), (4, 1)], "工 业 调整 。"),
    ],
)
def test_neighbours_aligned_to_one_word_are_grouped(links, words):
    assert [group.word for group in group_characters("工业调整。", links)] == words.split()


@pytest.mark.parametrize(
    ("alignments", "texts"),
    [
        ("0-0 1-1 2-2 3-2", ["我 爱 北 京 ||| I love Beijing"]),
        ("0-0 1-1 2-2 3-2\r\n\r\n", ["我爱北京\tI love Beijing\r\n"]),
        ("0-0 1-1 2-2 2-3", ["I love Beijing\t我爱北京\tCC BY"]),
        ("0-0 1-1 2-2 3-2", ["我爱北京", "I love Beijing"]),
        ("0-0 1-1 2-2 2-3", ["I love Beijing", "我 爱 北 京"]),
    ],
)
def test_every_layout_gives_the_same_words(tmp_path, alignments, texts):
    assert read(tmp_path, alignments, *texts) == [WORDS]


def test_a_spaced_out_latin_word_counts_as_one_character(tmp_path):
    assert read(tmp_path, "0-0 1-1 2-1", "iPhone 手 机") == [[("iPhone", ""), ("手机", "")]]


@pytest.mark.parametrize(
    ("alignments", "text", "message"),
    [
        ("0-0\n0-9", "我 ||| I\n我 ||| I", ":2: the link 0-9 is outside"),
        ("0:0", "我 ||| I", ":1: '0:0' is not a link"),
        ("0-0", "我 ||| I\n你 ||| you", ":2: ends too soon"),
        ("0-0 1-1 2-2\n" * 5, "我 爱 北京 ||| I love Beijing\n" * 5, "links words"),
    ],
)
def test_alignments_that_do_not_fit_the_text_are_refused(tmp_path, alignments, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, alignments, text)


def test_a_word_has_its_commonest_translation():
    sentences = [WORDS, [("北京", "Peking"), ("北京", "Beijing")]]
    assert aligned_words(sentences)[0] == ("北京", 3, "Beijing")


def test_the_command_writes_a_dictionary(tmp_path, run):
    (tmp_path / "align").write_text("0-0 1-1 2-2 3-2\n" * 2)
    text = "我 爱 北 京 ||| I love Beijing\n" * 2
    run("discover", "--aligned", tmp_path / "align", "-o", tmp_path / "out", stdin=text)
    assert list(read_dictionary(tmp_path / "out")) == [Entry("北京", 2)]
