"""The decoder against its specification, the OpenFst engine."""

import math
from struct import iter_unpack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fstseg
from texts import SENTENCES, mixed_text

pytest.importorskip("pynini")

from fstseg.fst.engine import LONGEST_LINE, Engine


@pytest.fixture(scope="module", params=["full", "ngram", "crf"])
def engines(request):
    decoder = fstseg.Segmenter(method=request.param, beam=math.inf)
    parameters = decoder.model.parameters
    model = parameters.tagging_alone() if request.param == "crf" else parameters
    return decoder, Engine(model, decoder.scoring)


def decoded_cost(segmenter, text):
    """The cost of the path that `cut` gives, whitespace and all, read off the raw lattice."""
    arcs, ends = segmenter.pipeline.arcs(text, math.inf)
    spans, costs = set(zip([0, *ends], ends, strict=False)), {0: 0.0}
    for source, target, start, end, _, _, cost in iter_unpack("=6id", arcs):
        if source in costs and (start, end) in spans:
            costs[target] = costs[source] + cost
    return costs[max(costs)]


@settings(max_examples=150)
@given(text=mixed_text)
def test_engines_give_equal_cost_on_generated_text(engines, text):
    decoder, engine = engines
    assert decoded_cost(decoder, text) == engine.search(text).cost


@pytest.mark.parametrize("text", SENTENCES)
def test_engines_give_equal_cost_on_sentences(engines, text):
    decoder, engine = engines
    assert decoded_cost(decoder, text) == engine.search(text).cost


@settings(max_examples=20)
@given(st.lists(st.sampled_from(SENTENCES), min_size=2, max_size=4).map("".join))
def test_engines_prune_to_the_same_beam(narrow_engine, text):
    decoder, engine = narrow_engine
    assert decoded_cost(decoder, text) == engine.search(text).cost


@pytest.fixture(scope="module")
def narrow_engine():
    decoder = fstseg.Segmenter(beam=3)
    return decoder, Engine(decoder.model.parameters, decoder.scoring)


def test_openfst_engine_refuses_a_line_that_it_cannot_weigh_exactly(narrow_engine):
    with pytest.raises(fstseg.FstsegError, match="use the decoder"):
        narrow_engine[1].search("的" * (LONGEST_LINE + 1))


def test_command_line_gives_the_same_words_with_either_engine(run):
    text = "\n".join([*SENTENCES, "", " a  b "]) + "\n"
    by_decoder = run("segment", "--beam", "inf", stdin=text)
    assert run("segment", "--beam", "inf", "--engine", "openfst", stdin=text) == by_decoder
