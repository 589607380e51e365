"""One lattice over several standards."""

import math
import pickle
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from fstseg import FstsegError, Segmenter
from plf_readers import READERS, best_path
from searches import chain, paths_of, search, searches, seeded
from texts import SENTENCES

STANDARDS = ["fine", "msr", "ud"]


def has_path(lattice, words):
    nodes = {0}
    for word in words:
        nodes = {arc.target for arc in lattice.arcs if arc.source in nodes and arc.word == word}
    return lattice.nodes - 1 in nodes


@seeded
@given(searches(), st.integers(1, 3))
def test_a_posterior_is_the_mean_of_those_of_the_standards_by_their_shares(found, count):
    own, others = found.lattice(), [search(found.text, seed).lattice() for seed in range(count)]
    expected = Counter({span: p / 2 for span, p in own.posteriors().items()})
    for lattice in own, *others:
        expected.update({span: p / 2 / (count + 1) for span, p in lattice.posteriors().items()})
    mixed = own.mixed_with(others)
    assert mixed.posteriors() == approx(expected)
    assert all(paths_of(one).keys() <= paths_of(mixed).keys() for one in (own, *others))
    assert mixed.best() == mixed.nbest(1)[0].words == own.best()
    leaving = Counter()
    for arc in mixed.arcs:
        leaving[arc.source] += math.exp(-arc.cost)
    assert leaving == approx(dict.fromkeys(range(mixed.nodes - 1), 1))


@pytest.mark.parametrize("shape", [{}, {"beam": 0}, {"density": 1, "characters": True}])
def test_the_path_of_each_standard_is_there_and_the_own_one_is_best(segmenter, shape):
    others = [Segmenter(standard=name) for name in STANDARDS]
    for text in [*SENTENCES, " 2024年3月 5日 ", ""]:
        lattice = pickle.loads(pickle.dumps(segmenter.lattice(text, mix=STANDARDS, **shape)))
        assert all(has_path(lattice, other.lattice(text).best()) for other in others)
        assert best_path(READERS["cdec"](lattice.format("cdec")[:-1])) == lattice.best()
        assert lattice.best() == segmenter.lattice(text).best()


def test_a_standard_counts_once_however_often_it_is_named():
    segmenter, text = Segmenter(standard="pku"), "王小明在北京市"
    assert (
        segmenter.lattice(text, mix="pku, fine,fine").arcs
        == segmenter.lattice(text, mix="fine").arcs
    )


def test_a_rule_file_may_be_mixed_in(segmenter, tmp_path):
    (path := tmp_path / "titles.rules").write_text("join 《 ** 》", "utf-8")
    assert segmenter.lattice("《他的书》", mix=path).posteriors()[0, 5] == approx(1 / 4, abs=1e-3)


def test_every_standard_has_the_users_words_as_they_are_now():
    segmenter = Segmenter()
    assert len(segmenter.lattice("去蓝湾咖啡", mix="ud").arcs) > 2
    segmenter.add_word("蓝湾咖啡", forced=True)
    assert {a.word for a in segmenter.lattice("去蓝湾咖啡", mix="ud").arcs} == {"去", "蓝湾咖啡"}


def test_a_limit_on_spans_takes_characters_before_it_takes_a_standards_path():
    lattice = chain("甲乙丙丁").mixed_with([chain("甲乙", "丙丁")]).with_characters()
    assert {arc.word for arc in lattice.with_max_span(2).arcs} == {"甲乙丙丁", "甲乙", "丙丁"}
    assert {arc.word for arc in lattice.with_max_span(1).arcs} == {"甲乙丙丁"}


def test_lattices_of_other_texts_are_refused():
    with pytest.raises(FstsegError, match="same text"):
        chain("甲").mixed_with([chain("乙")])
