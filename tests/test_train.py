"""Training, from sentences and from files."""

from dataclasses import replace

import pytest

import fstseg
import tiny
from fstseg import parallel
from fstseg.errors import FstsegError
from fstseg.model.model import Model
from fstseg.train.inputs import train_from_files
from fstseg.train.trainer import Options, train

CORPUS = tiny.sentences(300)
WITH_CRF = Options(with_crf=True)


@pytest.fixture(scope="module")
def grammar():
    """A few classes only, so that a model packs at once."""
    default = Model.load().parameters
    kept = ("factoids/integer", "factoids/weight", "factoids/url", "names/chinese")
    return replace(default, classes=[c for c in default.classes if c.name in kept], others={})


@pytest.fixture(scope="module")
def trained(grammar):
    return train(CORPUS, grammar=grammar, options=WITH_CRF)


def cut(parameters, text, **options):
    return fstseg.Segmenter(Model.from_parameters(parameters), **options).cut(text)


@pytest.mark.parametrize("method", ["full", "ngram", "crf"])
def test_a_model_learns_its_corpus_standard(trained, method):
    segmenter = fstseg.Segmenter(Model.from_parameters(trained), method=method)
    unseen = tiny.sentences(50, seed=1)
    assert segmenter.cut_batch(map("".join, unseen)) == unseen


@pytest.mark.parametrize("cores", [1, 3])
def test_the_same_input_gives_the_same_model_on_any_cores(grammar, trained, cores, monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: cores)
    assert train(iter(CORPUS), grammar=grammar, options=WITH_CRF).encode() == trained.encode()


def test_the_method_crf_is_trained_only_if_asked_for(trained):
    with pytest.raises(FstsegError, match="train with --with-crf"):
        cut(train(CORPUS[:20], base=trained), "你好", method="crf")


def test_rare_words_and_synthetic_ones_are_not_listed(grammar):
    corpus = [*CORPUS, ["咖啡", "沙发", "沙发"]]
    options = Options(fewest_in_lexicon=2, never_list=r"\d")
    model = train(corpus, grammar=grammar, synthetic=[["冰箱"] * 9], options=options)
    assert {"咖啡", "沙发", "冰箱", "12"}.intersection(model.lexicon.words) == {"沙发"}


def test_a_class_that_is_left_out_stays_out_of_the_search_but_serves_ngram(grammar):
    model = train(CORPUS, grammar=grammar, options=Options(left_out=("names/chinese",)))
    for each in (model, train(CORPUS[:20], base=model)):
        scorings = Model.from_parameters(each).scorings
        assert "names/chinese" not in scorings["full"].machines
        assert "names/chinese" in scorings["ngram"].machines


def test_a_class_that_training_never_saw_still_works(trained):
    assert "四万七千零六十五" in cut(trained, "我们喜欢四万七千零六十五个城市")


def test_a_corpus_may_write_the_tokens_of_a_class_as_one_word(grammar):
    corpus = [[*s[:-1], f"{number}公斤", s[-1]] for number, s in enumerate(CORPUS)]
    assert "七十五公斤" in cut(
        train(corpus, grammar=grammar), "老师喜欢七十五公斤。", method="ngram"
    )


def test_a_word_list_teaches_words_that_the_corpus_lacks(grammar):
    nouns = [a + b for a in "春夏秋冬东西南北金木" for b in "风雨雷电山川湖海花草"]
    corpus = [["我们", "喜欢", noun, "。"] for noun in nouns] + CORPUS
    words = dict.fromkeys([*nouns, "咖啡", "沙发"], (5, "n"))
    model = train(corpus, grammar=grammar, lists=[words])
    assert cut(model, "咖啡沙发") == ["咖啡", "沙发"]


def test_pruning_keeps_the_asked_share_of_pairs(grammar, trained):
    pruned = train(CORPUS, grammar=grammar, options=Options(keep=0.2))
    assert 0 < len(pruned.characters.pairs) <= 0.25 * len(trained.characters.pairs)


@pytest.mark.parametrize(
    "corpus",
    [
        [["好"]],
        [["🥳"]],
        [["Mac", "OS", "X"]],
        [["e", "\u0301"]],
        [["http://a.cn", "/b", "长" * 99]],
    ],
)
def test_a_tiny_or_awkward_corpus_gives_a_working_model(grammar, corpus):
    assert "".join(cut(train(corpus, grammar=grammar), "你好 Mac OS")) == "你好 Mac OS"


def test_fine_tuning_learns_the_sample_and_keeps_what_the_default_knows(run, tmp_path):
    corpus, model = tiny.write(tmp_path / "corpus.txt", CORPUS), tmp_path / "tuned.fstseg"
    run("train", corpus, "--from", "default", "-o", model)
    words = run("segment", "--model", model, stdin="王小明喜欢咖啡和巧克力。\n").split()
    assert words == ["王", "小明", "喜欢", "咖啡", "和", "巧克力", "。"]


def test_fine_tuning_keeps_the_bases_margins_and_trusts_its_g_less(grammar):
    options = Options(passes=1, crossing_margin=3, gluing_margin=1, ngram_scale=0.3)
    base = train([["北京", "大学"]], grammar=grammar, options=options)
    tuned = train([["北京大学"]], base=base).training
    assert (tuned["crossing_margin"], tuned["gluing_margin"], tuned["ngram_scale"]) == (3, 1, 0.05)


def test_unsegmented_text_is_refused_and_no_model_is_written(run, tmp_path):
    corpus = tiny.write(tmp_path / "raw.txt", [["".join(s)] for s in CORPUS])
    message = run("train", corpus, "-o", tmp_path / "m", status=1)
    assert message.count("\n") == 1
    assert "raw.txt" in message
    assert [path.name for path in tmp_path.iterdir()] == ["raw.txt"]


@pytest.mark.parametrize("command", ["train", "adapt", "discover"])
def test_what_is_learned_never_replaces_its_text(run, tmp_path, command):
    corpus = tiny.write(tmp_path / "corpus.txt", CORPUS)
    before = corpus.read_bytes()
    assert "is an input" in run(command, corpus, "-o", f"{tmp_path}/./corpus.txt", status=1)
    assert corpus.read_bytes() == before


def test_word_list_does_not_list_what_it_splits_or_removes(tmp_path):
    corpus, words = tiny.write(tmp_path / "corpus.txt", CORPUS), tmp_path / "words.txt"
    words.write_text("云感裤\n云感衣\n中 | 将\n云感衣 0\n", "utf-8")
    model = train_from_files([corpus], lexicons=[words], options=Options(passes=1))
    assert {"云感裤", "云感衣", "中将"}.intersection(model.lexicon.words) == {"云感裤"}


def test_names_alone_refuse_a_word_list(tmp_path):
    names, words = tmp_path / "names.bio", tmp_path / "words.txt"
    names.write_text("王 B-PER\n明 I-PER\n来 O\n", "utf-8")
    words.write_text("云感裤\n", "utf-8")
    with pytest.raises(FstsegError, match="no use of --lexicon"):
        train_from_files([names], lexicons=[words], base="default", options=Options())
