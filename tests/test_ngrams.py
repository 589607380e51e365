"""G: its estimate, its pruning and its back-off, against KenLM."""

import math
import random
from dataclasses import replace
from itertools import chain, product

import numpy as np
import pytest

import fstseg
from fstseg.errors import InputError
from fstseg.model import parts
from fstseg.model.model import Model
from fstseg.model.ngrams import SPECIAL_TOKENS, TOKEN_BITS, TOKEN_MASK
from fstseg.model.parameters import Lexicon, Parameters
from fstseg.model.scoring import BAND, TICKS, Costs, Scoring
from fstseg.train.kneser_ney import from_arpa, kneser_ney

WORDS = list("甲乙丙丁戊己庚辛壬癸子丑寅卯辰巳")
VOCABULARY = [*SPECIAL_TOKENS, *WORDS]

# After 甲, 乙 is dearer than backing off would make it. An epsilon back-off would dodge that.
TOY = """\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-2\t<unk>
-99\t<s>\t-0.2
-0.7\t</s>
-0.4\t甲\t-0.1
-0.5\t乙\t-0.3

\\2-grams:
-0.3\t<s> 甲\t-0.4
-3.0\t甲 乙
-0.2\t乙 </s>

\\3-grams:
-0.1\t<s> 甲 乙

\\end\\
"""


def sentences(count, seed):
    generator = random.Random(seed)
    weights = [1 / rank**1.5 for rank in range(1, len(WORDS) + 1)]
    return [generator.choices(WORDS, weights, k=generator.randint(1, 8)) for _ in range(count)]


@pytest.fixture(scope="module")
def estimate():
    corpus = sentences(400, 0)
    tokens = np.array([VOCABULARY.index(word) for word in chain.from_iterable(corpus)])
    return kneser_ney(VOCABULARY, tokens, [len(sentence) for sentence in corpus])


def as_arpa(estimate):
    lines = ["\\data\\", *(f"ngram {n}={len(o.keys)}" for n, o in enumerate(estimate.orders, 1))]
    for n, order in enumerate(estimate.orders, 1):
        lines += ["", f"\\{n}-grams:"]
        for key, cost, backoff in zip(*order, strict=True):
            words = [VOCABULARY[key >> TOKEN_BITS * k & TOKEN_MASK] for k in reversed(range(n))]
            tail = f"\t{-backoff / math.log(10)}" if n < 3 else ""
            lines.append(f"{-cost / math.log(10)}\t{' '.join(words)}{tail}")
    return "\n".join([*lines, "", "\\end\\", ""])


def decoder_with(ngrams):
    """A segmenter whose only path is one word a character, at its cost in G."""
    words, priors = ngrams.vocabulary[3:], ngrams.priors[3:]
    scoring = Scoring(False, False, Costs((30_000,) * BAND), {}, TICKS, 0)
    parameters = replace(
        Parameters.blank({}, []),
        lexicon=Lexicon(words, ["word"] * len(words), priors, priors),
        ngrams=ngrams,
        scorings={"ngram": scoring},
    )
    return fstseg.Segmenter(Model.from_parameters(parameters), method="ngram")


@pytest.mark.parametrize("most", [10**6, 150, 0])
def test_every_history_sums_to_one(estimate, most):
    pruned = estimate.pruned(most)
    assert sum(len(order.keys) for order in pruned.orders[1:]) <= 1.3 * most
    following = np.delete(np.arange(len(VOCABULARY)), VOCABULARY.index("<s>"))
    for first, second in product(range(1, 9), range(3, 9)):
        keys = (first << TOKEN_BITS | second) << TOKEN_BITS | following
        assert np.exp(-pruned.costs(keys, 3)).sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("source", ["toy", "estimate", "pruned"])
def test_the_decoder_scores_a_sentence_as_kenlm_does(estimate, source, tmp_path):
    kenlm = pytest.importorskip("kenlm")
    path = tmp_path / "g.arpa"
    model = estimate.pruned(150) if source == "pruned" else estimate
    path.write_text(TOY if source == "toy" else as_arpa(model), "utf-8")
    ngrams = from_arpa(path, {}).quantized()
    segmenter, oracle = decoder_with(ngrams), kenlm.Model(str(path))
    toy = [list(words) for n in (1, 2, 3) for words in product("甲乙", repeat=n)]
    for words in toy if source == "toy" else sentences(100, 1):
        cost = segmenter.lattice("".join(words)).cost + ngrams.priors[2] / TICKS
        expected = -math.log(10) * oracle.score(" ".join(words))
        assert cost == pytest.approx(expected, abs=1.5 * (len(words) + 1) / TICKS)


def test_words_that_fold_alike_become_one_token(tmp_path):
    path = tmp_path / "g.arpa"
    path.write_text(TOY.replace("甲", "臺").replace("乙", "台"), "utf-8")
    folded = from_arpa(path, {ord("臺"): ord("台")}).quantized()
    assert folded.vocabulary[3:] == ["台"]
    assert folded.priors[3] == parts.to_ticks(0.4 * math.log(10))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-3.0\t甲 乙", "x\t甲 乙", r"g.arpa:15: expected a log probability"),
        ("甲 乙", "甲 丙", r"g.arpa:15: '丙' is missing"),
        ("\\end\\", "", "ends before"),
        ("\\end\\", "\\4-grams:\n-1\t甲 甲 甲 甲", "trigram"),
    ],
)
def test_a_bad_arpa_file_names_its_line(tmp_path, old, new, message):
    path = tmp_path / "g.arpa"
    path.write_text(TOY.replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        from_arpa(path, {})
