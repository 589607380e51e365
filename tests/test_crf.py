"""The CRF's loss against the decoder's costs, and its gradient against finite differences."""

import math
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
import pytest

import fstseg
import tiny
from fstseg.model.model import Model
from fstseg.train.crf.descent import Crf, mix
from fstseg.train.crf.gold import Corpus
from fstseg.train.crf.objective import Objective
from fstseg.train.crf.vocabulary import Vocabulary
from fstseg.train.trainer import Options, train

# Listed words, a guessed name, a sure number, a run past the open word's length, and unknown text.
TEXT = "王小蒙喜欢北京大学的十二个城市x1234567890"
CUTS = [
    "王小蒙 喜欢 北京 大学 的 十二 个 城市 x 1234567890",
    "王 小蒙 喜欢北京 大学的 十 二个城 市x 1234567890",
    "王小 蒙喜 欢 北京大学的十二个 城市x 1234567890",
]


@pytest.fixture(scope="module")
def model():
    """Trained only a little, so that many paths are likely."""
    default = Model.load().parameters
    kept = ("factoids/integer", "names/chinese")
    grammar = replace(default, classes=[c for c in default.classes if c.name in kept], others={})
    corpus = [*tiny.sentences(20), ["蒙", "十", "二", "x"]]
    return train(corpus, grammar=grammar, options=Options(passes=1, rate=0.05))


def objective_of(model, cut, **options):
    vocabulary = Vocabulary.of({}, [], model.lexicon, 1)
    model = replace(model, lexicon=replace(model.lexicon, words=vocabulary.words))
    texts = Corpus.of([cut.split()]), Corpus.of([])
    objective = Objective(model, model.scoring("full"), vocabulary, *texts)
    settings = {"rate": 0, "l2": 0, "crossing_margin": 0, "gluing_margin": 0} | options
    return objective.problem(**settings), objective.shards[0]


def decoders_loss(model, cut, crossing_margin, gluing_margin):
    """Minus the log of the cut's share among all the paths of the decoder's lattice."""
    segmenter = fstseg.Segmenter(Model.unsaved(model), without="ngram")
    arcs = sorted(segmenter.lattice(TEXT, beam=math.inf).arcs, key=lambda arc: arc.start)
    edges = list(accumulate(map(len, cut.split()), initial=0))
    masses = [1.0] + [0.0] * len(TEXT)
    for arc in arcs:
        is_new = arc.word not in (*model.lexicon.words, "十二", "1234567890")
        margin = gluing_margin * is_new if {arc.start, arc.end} <= set(edges) else crossing_margin
        holds_edge = any(arc.start < edge < arc.end for edge in edges)
        masses[arc.end] += masses[arc.start] * math.exp(margin * holds_edge - arc.cost)
    costs = {(arc.start, arc.end): arc.cost for arc in arcs}
    return sum(costs[span] for span in pairwise(edges)) + math.log(masses[-1])


@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize(("crossing", "gluing"), [(0, 0), (2, 0.5)])
def test_training_gives_each_span_the_decoders_cost(model, cut, crossing, gluing):
    problem, shard = objective_of(model, cut, crossing_margin=crossing, gluing_margin=gluing)
    expected = decoders_loss(model, cut, crossing, gluing)
    assert Crf(problem).learn(*shard) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("cut", CUTS[:2])
def test_a_step_follows_the_gradient_of_the_loss(model, cut):
    problem, shard = objective_of(model, cut, crossing_margin=2, gluing_margin=0.5)

    def slope(weight, step=0.001):
        nudge = step * (np.arange(len(problem.priors)) == weight).astype(np.float32)
        up, down = (
            Crf(problem._replace(priors=problem.priors + change)).learn(*shard)
            for change in (nudge, -nudge)
        )
        return (up - down) / (2 * step)

    learner = Crf(problem._replace(rate=1e4))
    np.asarray(learner.squares)[:] = 1e8  # So that AdaGrad's step is the gradient itself.
    learner.learn(*shard)
    gradient = problem.priors - learner.weights

    derivations = shard.matches["derivation"]
    of_words, scales = problem.features[derivations], problem.derivations["scale"][derivations]
    assert np.count_nonzero(gradient[np.unique(scales)]) and np.count_nonzero(gradient[of_words])
    tried = {*np.flatnonzero(gradient), *of_words.flat, *scales, *range(9)} - {0}
    assert {w: gradient[w] for w in tried} == pytest.approx({w: slope(w) for w in tried}, abs=0.02)


def test_mixing_keeps_what_only_one_learner_saw_and_weighs_the_rest(model):
    problem, _ = objective_of(model, CUTS[0])
    learners = Crf(problem), Crf(problem)
    for learner, weights, squares in zip(learners, ([4, 9], [8, 5]), ([3, 0], [1, 2]), strict=True):
        np.asarray(learner.weights)[1:3], np.asarray(learner.squares)[1:3] = weights, squares
    mix(*learners, np.zeros_like(problem.priors))
    for learner in learners:
        assert (list(learner.weights[1:3]), list(learner.squares[1:3])) == ([5, 5], [4, 2])
