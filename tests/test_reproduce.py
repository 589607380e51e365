"""The tables of the papers, on a toy data folder whose scores can be worked out by hand."""

import pytest

from benchmarks import reproduce
from benchmarks.common import BAKEOFF, STAND_IN


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    (data / BAKEOFF).mkdir(parents=True)
    files = {STAND_IN: "研究 生命 起源\n研究生 来 了\n" * 20}
    for corpus in map(str.lower, reproduce.FTRD_FMM):
        files[f"{BAKEOFF}/{corpus}_training_words.utf8"] = "研究\n研究生\n生命\n起源\n"
        files[f"{BAKEOFF}/{corpus}_test_gold.utf8"] = "研究 生命 起源\n"
    for name, text in files.items():
        (data / name).write_text(text, encoding="utf-8")
    return reproduce.Bench(data, data)


def test_each_method_is_scored_on_each_corpus(bench):
    rows = {title: cells for title, *cells in reproduce.dictionary_methods(bench)}
    assert rows["`fmm`"] == ["33.3"] * 4  # 研究生 命 起源
    assert rows["`bmm`"] == ["100.0"] * 4


def test_pruning_reports_the_pairs_that_were_kept(bench, monkeypatch):
    monkeypatch.setattr(reproduce, "PRUNINGS", {"--prune 0.5": ""})
    header, *rows = reproduce.pruning(bench)
    whole, half = (dict(zip(header, row, strict=True)) for row in rows)
    assert (whole["CRF weights"], whole["`full`"]) == ("100%", "100.00")
    assert 0 < int(half["Pairs"]) < int(whole["Pairs"])
    assert 50 < int(half["CRF weights"].rstrip("%")) < 100
