"""The short programs of examples/. The translation example has its own tests."""

import math

import pytest

from conftest import ROOT

pynini = pytest.importorskip("pynini")

from examples import ocr, rescore  # noqa: E402

ARPA = str(ROOT / "examples/five_gram.arpa")


def test_a_five_gram_changes_the_best_path(capsys):
    rescore.main(ARPA, "研究生命的起源")
    assert capsys.readouterr().out.splitlines()[1] == "after:  研究生 命 的 起源"


@pytest.mark.parametrize("words", ["研究生 命 的 起源", "研究生 命 的 生命", "研究 命"])
def test_the_five_gram_acceptor_weighs_words_as_kenlm_does(words):
    oracle, g = pytest.importorskip("kenlm").Model(ARPA), rescore.read_g(ARPA)
    alone = sum(oracle.score(word, bos=False, eos=False) for word in [*words.split(), "</s>"])
    path = pynini.shortestpath(pynini.accep(words, token_type=g.input_symbols()) @ g).paths()
    assert float(path.weight()) == pytest.approx(
        math.log(10) * (alone - oracle.score(words)), abs=1e-3
    )


def test_the_export_overrules_a_recogniser_s_close_call_and_keeps_its_characters():
    places = list(ocr.read_guesses(["我們", "己:0.6/已:0.4", "經到了", "龘:0.9/𠮷:0.1"]))
    words = ocr.best_words(places, ROOT / "build")
    assert words[:2] == ["我們", "已經"] and len("".join(words)) == len(places)
