"""What holds from one stage of the pipeline to the next."""

import pickle

import pytest

from fstseg import FstsegError, Segmenter
from fstseg.annotate.annotator import Annotator
from fstseg.model.model import Model
from texts import SENTENCES


class Text(str):
    """As NumPy's `str_` is."""


@pytest.mark.parametrize("standard", ["words", "pku", "msr", "ud"])
def test_the_best_path_of_a_lattice_has_the_kinds_of_the_tokens(standard):
    segmenter = Segmenter(standard=standard)
    segmenter.add_word("中文")
    for text in SENTENCES:
        tokens = [tuple(token) for token in segmenter.tokenize(text) if token.kind != "space"]
        full = segmenter.lattice(text)
        for lattice in pickle.loads(pickle.dumps(full)), full, segmenter.lattice(text, mix="ud"):
            assert [(a.word, a.start, a.end, a.kind) for a in lattice.arcs if a.best] == tokens


def test_a_lattice_is_annotated_only_when_kinds_are_wanted(segmenter, monkeypatch):
    monkeypatch.setattr(Annotator, "annotate", lambda *_: pytest.fail("annotated"))
    lattice = segmenter.lattice(SENTENCES[0], mix="fine", characters=True)
    assert lattice.format("moses") and lattice.nbest(2) and lattice.sample()
    assert lattice.posteriors() and lattice.format("kaldi")


@pytest.mark.parametrize("standard", ["words", "pku"])
def test_a_subclass_of_str_gives_what_a_str_does(standard):
    segmenter, text = Segmenter(standard=standard), "王小明花了5美元"
    segmenter.add_word(Text("花了"), tag=Text("v"))
    for name in "cut", "tokenize", "entities", "cut_for_search", "tokenize_for_search", "cut_lines":
        assert getattr(segmenter, name)(Text(text)) == getattr(segmenter, name)(text)
    assert segmenter.lattice(Text(text)).format("jsonl") == segmenter.lattice(text).format("jsonl")
    for whole in "好", "5":  # A word that is all of its text.
        assert [type(word) for word in segmenter.cut(Text(whole))] == [str]
        assert segmenter.tokenize(Text(whole))[0].parts == [whole]


def test_several_standards_apply_in_order(run, tmp_path):
    (first := tmp_path / "first").write_text("@a = 很\njoin @a 好", "utf-8")
    (second := tmp_path / "second").write_text("@a = 很好\njoin 天气 @a", "utf-8")
    assert (
        run("segment", "--standard", first, "--standard", second, stdin="天气很好") == "天气很好\n"
    )
    assert Segmenter(standard=[second, first]).cut("天气很好") == ["天气", "很好"]


def test_include_applies_a_named_standard_at_its_line(tmp_path):
    (path := tmp_path / "rules").write_text("include pku\njoin 们 好", "utf-8")
    assert Segmenter(standard=path).cut("朋友们好") == ["朋友", "们好"]
    path.write_text("include ud", "utf-8")
    assert Segmenter(standard=path).model is Model.load("ud")
    path.write_text("\ninclude klingon", "utf-8")
    with pytest.raises(FstsegError, match=r"rules:2: cannot include klingon; choose from .*pku"):
        Segmenter(standard=path)


def test_the_openfst_engine_finds_entities_itself_and_refuses_what_it_cannot_do(monkeypatch):
    engine = pytest.importorskip("fstseg.fst.engine").Engine
    segmenter, searched, search = Segmenter(engine="openfst"), [], engine.search
    monkeypatch.setattr(engine, "search", lambda e, text: searched.append(text) or search(e, text))
    assert [entity.value for entity in segmenter.entities("花了5美元")] == [5]
    assert searched == ["花了5美元"]
    for refused in segmenter.cut_for_search, segmenter.tokenize_for_search, segmenter.lattice:
        with pytest.raises(FstsegError, match="use the decoder"):
            refused("花了5美元")
