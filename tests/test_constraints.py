"""`spans` and `boundaries`, which a caller requires of one text."""

import functools
from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fstseg import FstsegError, Segmenter
from fstseg.model.model import Model
from fstseg.standard import names_in

PIECES = [
    *(
        "南京市",
        "长江大桥",
        "王小明",
        "朋友们",
        "2024年",
        "3月5日",
        "96.4%",
        "iPhone",
        "蓝湾咖啡",
        "中将",
    ),
    *("https://example.org/a", " ", "\r\n", "👍🏽", "e\u0301", "。", "的"),
]


@functools.cache
def under(standard):
    segmenter = Segmenter(standard=standard)
    segmenter.add_word("蓝湾咖啡", forced=True)
    segmenter.add_word("长江大桥")
    segmenter.add_split("中", "将")
    return segmenter


@st.composite
def constrained_texts(draw):
    text = "".join(draw(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8)))
    edges = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
    return text, [span for span in pairwise(edges) if draw(st.booleans())], edges


def edges_of(words):
    return list(accumulate(map(len, words), initial=0))


@pytest.mark.parametrize("standard", names_in(Model.load()))
@settings(max_examples=120)
@given(constrained_texts())
def test_constraints_hold_on_the_path_and_in_the_lattice(standard, case):
    text, spans, boundaries = case
    segmenter, required = under(standard), {"spans": spans, "boundaries": boundaries}
    words = segmenter.cut(text, **required)
    assert "".join(words) == text
    assert set(boundaries) <= set(edges_of(words))
    assert set(spans) <= set(pairwise(edges_of(words)))
    assert [token.text for token in segmenter.tokenize(text, **required)] == words
    shapes = {}, {"characters": True}, {"mix": "fine,ud", "characters": True, "max_span": 3}
    for arc in (a for shape in shapes for a in segmenter.lattice(text, **shape, **required).arcs):
        assert not any(arc.start < at < arc.end for at in boundaries)
        assert not any(start < at < end for start, end in spans for at in (arc.start, arc.end))


def test_the_model_still_reads_across_a_boundary(segmenter):
    assert segmenter.cut("南京市长江大桥", boundaries=[4])[:2] == ["南京", "市长"]


def test_a_span_may_run_across_the_end_of_a_window(segmenter):
    text = "我们学习中文。\n" * 3000
    span = 100, len(text) - 100
    assert span in pairwise(edges_of(segmenter.cut(text, spans=[span])))


def test_constraints_last_for_one_call(segmenter):
    segmenter.cut("我们学习", boundaries=np.array([1, 3]))
    assert segmenter.cut("我们学习") == segmenter.cut("我们学习", spans=[]) == ["我们", "学习"]


@pytest.mark.parametrize(
    ("required", "message"),
    [
        ({"spans": [(2, 2)]}, "start < end"),
        ({"spans": [(0, 9)]}, "end <= 4"),
        ({"spans": [(0, 2), (1, 3)]}, "overlaps"),
        ({"boundaries": [-1]}, "outside the text"),
        ({"spans": [(0, 2)], "boundaries": [1]}, "inside a span"),
    ],
)
def test_constraints_that_cannot_hold_are_refused(segmenter, required, message):
    with pytest.raises(FstsegError, match=message):
        segmenter.cut("我们学习", **required)


def test_maximum_matching_refuses_constraints():
    with pytest.raises(FstsegError, match="no spans or boundaries"):
        Segmenter(method="fmm").cut("我们学习", boundaries=[1])
