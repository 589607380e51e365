"""Each classic method against a few lines of plain Python."""

import math
import pickle
import random
from dataclasses import replace
from itertools import accumulate, pairwise

import pytest
import regex

from fstseg import Segmenter
from fstseg.decode.methods import DICTIONARY_METHODS, MAXIMUM_MATCHING, METHODS
from fstseg.errors import FstsegError
from fstseg.files.dictionary import Entry
from fstseg.model.assembly import edited
from fstseg.model.model import Model
from fstseg.model.scoring import BAND, Costs, Scoring

HAN = "天地人和"
LETTERS = HAN + "12aA"


def starting(text, words):
    """The words that open the text, longest first. Its first character always counts."""
    return [text[:n] for n in range(len(text), 0, -1) if n == 1 or text[:n] in words]


def price(path):
    return len(path), sum(len(word) == 1 for word in path)


def every_path(text, words):
    if not text:
        return [[]]
    return [[w, *rest] for w in starting(text, words) for rest in every_path(text[len(w) :], words)]


def fmm(text, words):
    return [first := starting(text, words)[0], *fmm(text[len(first) :], words)] if text else []


def bmm(text, words):
    return [word[::-1] for word in fmm(text[::-1], {word[::-1] for word in words})][::-1]


def bimm(text, words):
    backward, forward = ([0, *accumulate(map(len, way(text, words)))] for way in (bmm, fmm))
    path = []
    for start, end in pairwise(sorted(set(backward) & set(forward))):
        rivals = [
            [text[a:b] for a, b in pairwise(cuts) if start <= a < end]
            for cuts in (backward, forward)
        ]
        path += min(rivals, key=price)
    return path


def mmb(text, words):
    if not text:
        return []
    first, *shorter = starting(text, words)

    def reach(word):
        return len(word) + max(map(len, starting(text[len(word) :], words)), default=0)

    if reach(first) == len(first) + 1:
        first = next((w for w in shorter if w in words and reach(w) > len(first)), first)
    return [first, *mmb(text[len(first) :], words)]


def fewest(text, words):
    return min(every_path(text, words), key=price)


ORACLES = {oracle.__name__: oracle for oracle in (fmm, bmm, bimm, mmb, fewest)}


def strings(letters, count, longest, seed):
    rng = random.Random(seed)
    return ["".join(rng.choices(letters, k=rng.randint(1, longest))) for _ in range(count)]


@pytest.fixture(scope="module")
def listing(tmp_path_factory):
    """Write lines to a new file, and give its path."""

    def listing(lines):
        path = tmp_path_factory.mktemp("list") / "words.txt"
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    return listing


@pytest.fixture(scope="module")
def model_of(listing):
    return lambda lines: Segmenter(method="fmm", words=listing(lines)).model


@pytest.fixture(scope="module")
def random_words(model_of):
    words = {*strings(HAN, 60, 6, 1), *strings(LETTERS, 90, 4, 2)} - {"天", "和", "1"}
    return words, model_of(sorted(words))


@pytest.fixture(scope="module")
def textbook(model_of):
    return model_of(
        ["研究", "研究生", "生命", "起源", "命", "有", "有意", "意见", "分歧", "见", "😀"]
    )


@pytest.mark.parametrize("method", MAXIMUM_MATCHING)
def test_a_walk_agrees_with_its_definition(method, random_words):
    words, model = random_words
    segmenter = Segmenter(model, method=method)
    for text in strings(HAN, 1500, 14, 3) + strings(LETTERS + "猫", 1500, 14, 4):
        assert segmenter.cut(text) == ORACLES[method](text, words), text


def test_the_random_texts_tell_all_the_walks_apart(random_words):
    texts = strings(HAN, 200, 14, 3)
    results = {str([cut(text, random_words[0]) for text in texts]) for cut in ORACLES.values()}
    assert len(results) == len(MAXIMUM_MATCHING)


def test_unigram_finds_the_likeliest_path(model_of):
    rng = random.Random(5)
    counts = {word: rng.randint(1, 500) for word in [*HAN, *strings(HAN, 50, 4, 6)]}
    segmenter = Segmenter(model_of(f"{w} {n}" for w, n in counts.items()), method="unigram")

    def cost(path):
        return sum(math.log(sum(counts.values()) / counts[word]) for word in path)

    for text in strings(HAN, 300, 10, 7):
        best = min(map(cost, every_path(text, counts)))
        assert cost(segmenter.cut(text)) == pytest.approx(best, abs=0.04)


def test_unigram_leaves_unlisted_characters_apart(textbook):
    assert Segmenter(textbook, method="unigram").cut("猫狗研究") == ["猫", "狗", "研究"]


def test_unigram_on_a_model_is_ngram_without_its_context():
    text = "他说的确实在理，王小明2024年3月去了乌鲁木齐。"
    expected = Segmenter(method="ngram", without="ngram").cut(text)
    assert Segmenter(method="unigram").cut(text) == expected


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("fmm", "研究生 命 起源"),
        ("bmm", "研究 生命 起源"),
        ("bimm", "研究 生命 起源"),
        ("mmb", "研究 生命 起源"),
        ("fewest", "研究 生命 起源"),
    ],
)
def test_the_textbook_example(method, expected, textbook):
    assert Segmenter(textbook, method=method).cut("研究生命起源") == expected.split()


@pytest.mark.parametrize("method", MAXIMUM_MATCHING)
def test_a_word_of_64_characters_is_found(method, model_of):
    word = "天地" * 32
    assert Segmenter(model_of([word]), method=method).cut(f"人{word}和") == ["人", word, "和"]


@pytest.mark.parametrize("method", DICTIONARY_METHODS)
def test_tokens_have_kinds_and_whitespace_parts_words(method, textbook):
    tokens = Segmenter(textbook, method=method).tokenize("研 究\t研究生猫有")
    assert [(token.text, token.kind) for token in tokens] == [
        ("研", "unknown"),
        (" ", "space"),
        ("究", "unknown"),
        ("\t", "space"),
        ("研究生", "word"),
        ("猫", "unknown"),
        ("有", "word"),
    ]


@pytest.mark.parametrize("method", METHODS)
def test_no_method_cuts_a_cluster_or_loses_text(method):
    text = "研究\U000e0100生命👨‍👩‍👧🇨🇳e\u0301\r\n1\ufe0f\u20e3起源\0 " * 100
    words = Segmenter(method=method).cut(text)
    assert "".join(words) == text
    assert set(accumulate(map(len, words))) <= {m.end() for m in regex.finditer(r"\X", text)}


@pytest.mark.parametrize("method", MAXIMUM_MATCHING)
def test_a_conflict_as_long_as_the_line_is_settled(method, model_of):
    words = Segmenter(model_of(["天地", "地天"]), method=method).cut("天地" * 100_000 + "天")
    assert len(words) == 100_001


def test_a_list_folds_nothing_and_a_model_does(model_of):
    assert Segmenter(model_of(["电视", "ab"]), method="fmm").cut("電視AB") == [*"電視AB"]
    assert Segmenter(method="fmm").cut("電視") == ["電視"]


def test_a_listed_word_may_hold_a_cluster(model_of):
    assert Segmenter(model_of(["cafe\u0301s"]), method="fmm").cut("cafe\u0301s") == ["cafe\u0301s"]


def test_a_count_of_zero_takes_a_word_off_a_list(model_of):
    model = model_of(["研究", "研究生", "研究生 0"])
    assert Segmenter(model, method="fmm").cut("研究生") == ["研究", "生"]


@pytest.mark.parametrize("method", MAXIMUM_MATCHING)
def test_a_word_removed_from_a_model_is_skipped(method, textbook):
    old = textbook.parameters
    full = Scoring(True, True, Costs((0,) * BAND), {}, 0, 0)
    old = replace(old, scorings={**old.scorings, "full": full})
    lexicon = edited(old, [Entry("研究生", 0), Entry("起源", 0)])
    segmenter = Segmenter(Model.from_parameters(replace(old, lexicon=lexicon)), method=method)
    assert segmenter.cut("研究生起源") == ["研究", "生", "起", "源"]


def test_a_segmenter_of_a_list_pickles_without_its_file(listing):
    path = listing(["研究", "研究生", "生命"])
    pickled = pickle.dumps(Segmenter(method="bmm", words=path))
    path.unlink()
    assert pickle.loads(pickled).cut("研究生命") == ["研究", "生命"]


@pytest.mark.parametrize("method", ["full", "ngram", "crf"])
def test_a_list_is_refused_for_a_method_that_needs_a_model(method, listing):
    with pytest.raises(FstsegError, match=f"cannot serve the method '{method}'; choose from fmm"):
        Segmenter(method=method, words=listing(["研究"]))


def test_an_empty_list_is_refused(listing):
    with pytest.raises(FstsegError, match="lists no words; write one on each line"):
        Segmenter(method="fmm", words=listing(["", "# none yet"]))


def test_the_command_takes_a_method_and_a_list(run, listing):
    words = listing(["研究", "研究生", "生命"])
    output = run("segment", "--method", "fmm", "--words", words, stdin="研究生命 12\n\n")
    assert output == "研究生 命 1 2\n\n"
