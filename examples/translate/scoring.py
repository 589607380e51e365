"""Tuning on dev, and the table of results on test."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import mean
from typing import NamedTuple, Self

import regex
from sacrebleu.metrics.bleu import BLEU

from examples.translate.corpus import Pair
from examples.translate.translator import Translator, Weights

STEPS = {"forward": 0.4, "backward": 0.2, "lexical": 0.15, "word": 0.6, "phrase": 1.0}
SCALES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # Of a lattice's weights.


class Result(NamedTuple):
    """What one system made of the test set in one run."""

    score: float
    untranslated: int
    scale: float

    @classmethod
    def of(cls, translations: Sequence[str], metric: BLEU, weights: Weights) -> Self:
        untranslated = len(regex.findall(r"\S*\p{Han}\S*", " ".join(translations)))
        return cls(metric.corpus_score(translations, None).score, untranslated, weights.lattice)


def bleu(pairs: Sequence[Pair]) -> BLEU:
    """A scorer for translations of `pairs`, whose English is already in lower-case tokens."""
    return BLEU(tokenize="none", force=True, references=[[" ".join(p.english) for p in pairs]])


def tune(translator: Translator, metric: BLEU) -> Weights:
    """Move each weight a step if that helps; choose the lattice's scale; then try half steps."""
    scores: dict[Weights, float] = {}

    def score(weights: Weights) -> float:
        if weights not in scores:
            scores[weights] = metric.corpus_score(list(translator.translate(weights)), None).score
        return scores[weights]

    def stepped(best: Weights, size: float) -> Weights:
        for name, step in STEPS.items():
            value = getattr(best, name)
            moves = (best._replace(**{name: value + sign * size * step}) for sign in (1, -1))
            best = next((move for move in moves if score(move) > score(best)), best)
        return best

    best = stepped(Weights() if translator.is_weighted else Weights(lattice=0), 1)
    if translator.is_weighted:
        best = max((best._replace(lattice=scale) for scale in SCALES), key=score)
    return stepped(best, 0.5)


def markdown(results: Mapping[tuple[str, str], Sequence[Result]]) -> Iterator[str]:
    """The lines of a table of means over the runs. Each system is compared with the first."""
    control = mean(run.score for run in next(iter(results.values())))
    yield "| Phrase table | Input | BLEU | Gain | Each run | Scale | Untranslated words |"
    yield "|---|---|--:|--:|---|---|--:|"
    for system, runs in results.items():
        score = mean(run.score for run in runs)
        cells = (
            f"{score:.2f}",
            f"{score - control:+.2f}",
            " ".join(f"{run.score:.2f}" for run in runs),
            " ".join(f"{run.scale:g}" for run in runs if run.scale),
            f"{mean(run.untranslated for run in runs):.0f}",
        )
        yield f"| {' | '.join(system + cells)} |"
