"""Learning from raw text, on made-up texts whose words are known."""

import random
from dataclasses import replace

import pytest

from fstseg import Segmenter
from fstseg.decode.methods import METHODS
from fstseg.errors import FstsegError
from fstseg.evaluate import score
from fstseg.files.dictionary import Entry, read_dictionary
from fstseg.model.assembly import edited
from fstseg.model.model import Model
from fstseg.train.discovery import discover
from fstseg.train.raw import arc_arrays, unsupervised
from fstseg.train.raw.adaptation import TextStatistics, adapted
from fstseg.train.raw.strategy import train_with_raw
from fstseg.train.trainer import Options, train

NAME = "风里刀"
STORY = """\
昨天风里刀离开了这座城市。
大家都知道风里刀不喜欢说话。
老师问风里刀为什么迟到。
风里刀笑着回答了这个问题。
我们在门口遇见风里刀和他的朋友。
这本书是风里刀写的，很多学生都读过。
后来风里刀决定回到家乡工作。
没有人比风里刀更了解这里的历史。
天气越来越冷，孩子们已经回家了。
"""
QUICK = Options(passes=2, ngram_scale=0.2)


def language(seed, articles, guests=0):
    """Sentences of a made-up language. Each article also has `guests` words of its own."""
    characters = [chr(code) for code in range(0x5200, 0x5200 + 300)]

    def coin(generator, lengths):
        return "".join(generator.choices(characters, k=generator.choice(lengths)))

    fixed, generator = random.Random(0), random.Random(seed)
    common = [coin(fixed, [1, 2, 2]) for _ in range(400)]
    sentences = []
    for _ in range(articles):
        words = common + [coin(generator, [2, 3]) for _ in range(guests)]
        weights = [1 / (rank + 10) for rank in range(len(common))] + [0.04] * guests
        sentences += [generator.choices(words, weights, k=10) for _ in range(60)]
    return sentences


def text_of(sentences):
    return "".join("".join(sentence) + "\n" for sentence in sentences)


def f1(model, sentences, **options):
    cut = Segmenter(model, **options).cut
    return score(sentences, [cut("".join(sentence)) for sentence in sentences]).f1


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "raw.txt").write_text(text, encoding="utf-8")
        return [tmp_path / "raw.txt"]

    return write


@pytest.fixture(scope="module")
def grammar():
    default = Model.load().parameters
    kept = [compiled for compiled in default.classes if compiled.name == "factoids/integer"]
    return replace(default, classes=kept)


@pytest.fixture(scope="module")
def small(grammar):
    return train(language(1, 10, guests=10), grammar=grammar, options=QUICK)


def test_the_default_model_learns_a_recurring_name(segmenter, write):
    stories = {name: STORY.replace(NAME, name) for name in ("药尘", "灰袍客", "雨化田")}
    name, story = next((n, s) for n, s in stories.items() if segmenter.cut(s).count(n) < s.count(n))
    model = train_with_raw([], write(story), base=Model.load().parameters)
    assert Segmenter(Model.unsaved(model)).cut(story).count(name) == story.count(name)


def test_listing_a_string_changes_its_cost_by_its_shift_alone(segmenter):
    text = "王小蒙说话。看见王小蒙了。鸪獭很多。两只鸪獭。"
    statistics = TextStatistics(segmenter.model, text)
    chosen = [string in ("王小蒙", "鸪獭") for string in statistics.strings]
    model, _ = adapted(statistics, -3.0 * statistics.strings.counts.clip(0, 1) * chosen)
    assert model.lexicon.words[-2:] == ["鸪獭", "王小蒙"]
    before, after = (
        Segmenter(each, without="ngram") for each in (segmenter.model, Model.unsaved(model))
    )
    for word in ("王小蒙", "鸪獭"):
        old, new = (
            next(arc for arc in each.lattice(word, beam=30).arcs if arc.word == word)
            for each in (before, after)
        )
        assert new.cost == pytest.approx(old.cost - 3)


def test_a_removed_word_stays_removed(small):
    sentences = language(2, 2)
    word = max(sentences[0], key=len)
    base = replace(small, lexicon=edited(small, [Entry(word, 0)]))
    statistics = TextStatistics(Model.unsaved(base), text_of(sentences))
    model, _ = adapted(statistics, statistics.shifts() - 5)
    row = base.lexicon.words.index(word)
    assert model.lexicon.costs[row] == base.lexicon.costs[row]


def test_a_word_list_joins_a_base_model(small, write):
    model = train_with_raw([], write("一些文字"), base=small, lists=[{NAME: (None, None)}])
    assert Segmenter(Model.unsaved(model)).cut(NAME) == [NAME]


def test_raw_text_beside_a_corpus_mends_errors_on_its_new_words(small, write):
    corpus, test = language(3, 20, guests=10), language(4, 5, guests=10)
    plain = train(corpus, base=small, options=QUICK)
    helped = train_with_raw(corpus, write(text_of(test)), base=small, options=QUICK)
    assert 1 - f1(Model.unsaved(helped), test) < 0.7 * (1 - f1(Model.unsaved(plain), test))


def test_raw_text_alone_gives_a_model_with_every_method(write):
    model = train_with_raw(
        [], write(text_of(language(5, 20))), options=replace(QUICK, with_crf=True)
    )
    assert {compiled.family for compiled in model.classes} == {"factoids"}
    saved, unseen = Model.from_parameters(model), language(6, 2)
    assert min(f1(saved, unseen, method=method) for method in METHODS) > 0.85


def test_a_word_list_seeds_em(grammar):
    sentences = language(7, 1)
    seeds = {word: (None, None) for sentence in sentences for word in sentence}
    alone, seeded = (
        score(sentences, unsupervised.segmented(text_of(sentences), grammar, lists)).f1
        for lists in ([], [seeds])
    )
    assert alone < 0.9 < seeded


def test_raw_text_with_nothing_in_it_is_refused(write):
    with pytest.raises(FstsegError, match=r"raw\.txt: has no text"):
        train_with_raw([], write(" \n\n"))


@pytest.mark.parametrize("text", ["。", "a", "好", "哈" * 50, "😀\0e\u0301 e\u0301"])
def test_odd_text_teaches_nothing_and_breaks_nothing(grammar, small, text):
    assert discover(text, Model.unsaved(small), min_count=100) == []
    assert "".join(*unsupervised.segmented(text, grammar)) == text.replace(" ", "")


def test_an_endless_line_is_searched_in_pieces():
    text = "字" * 300_000
    offsets, pieces = zip(*arc_arrays.pieces(text), strict=True)
    assert "".join(pieces) == text
    assert offsets[1] == len(pieces[0]) < len(text) / 2


def test_discover_ranks_the_name_first_and_spells_it_as_the_text_does():
    best, *others = discover(STORY.replace("风", "風"))
    assert (best.word, best.occurrences) == ("風里刀", STORY.count(NAME))
    assert best.word in best.example
    assert not [found for found in others if "里刀" in found.word or "風里" in found.word]


def test_the_command_writes_a_user_dictionary(run, tmp_path):
    (tmp_path / "story").write_bytes(STORY.replace("，", ',"').encode("gb18030"))
    run("discover", tmp_path / "story", "--top", 1, "-o", tmp_path / "words")
    assert list(read_dictionary(tmp_path / "words")) == [Entry(NAME, STORY.count(NAME))]
