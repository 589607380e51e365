"""Fit a tagger's weights to examples: first its filter, then its conditional random field."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fstseg.annotate.annotations import Annotations
from fstseg.annotate.profiles import Profiler
from fstseg.annotate.tagger import Tagger, width_for
from fstseg.model.parts import Array
from fstseg.model.taggers import FORBIDDEN, STEPS, TaggerWeights
from fstseg.progress import progress
from fstseg.train.tagger.adagrad import AdaGrad, ConditionalField, fit_filter

FEWEST_WORDS, MOST_PASSES = 200_000, 30
SNAPSHOTS = 8  # The weights are the mean of so many, from the last half of the training.


class Example(NamedTuple):
    """Some lines of text as a tagger will see them, with a gold label for each word."""

    profiler: Profiler
    annotations: Annotations
    gold: Array


class Schedule(NamedTuple):
    passes: int = 4
    rate: float = 0.1
    odds: float = 100  # The filter settles a word if its default label has at least these odds.
    grain: int = 1  # The emissions are rounded to multiples of this, to compress better.

    @classmethod
    def for_size(cls, examples: Sequence[Example]) -> "Schedule":
        """A small corpus is read more often."""
        words = sum(len(example.gold) for example in examples)
        return cls(passes=min(max(cls().passes, FEWEST_WORDS // words), MOST_PASSES))


def fit(
    start: TaggerWeights,
    make: Callable[[TaggerWeights, Profiler], Tagger],
    examples: Sequence[Example],
    schedule: Schedule,
) -> TaggerWeights:
    """Training goes on from the weights of `start`. The same input gives the same weights."""
    shuffler = np.random.RandomState(0)  # Its stream is the same in every NumPy.
    order = [
        examples[n] for _ in range(schedule.passes) for n in shuffler.permutation(len(examples))
    ]
    profilers = dict.fromkeys(example.profiler for example in examples)

    taggers = {profiler: make(start, profiler) for profiler in profilers}
    filter_ = _nats(start.filter)
    descent = AdaGrad(filter_, 3 * schedule.rate)
    for profiler, annotations, gold in order:
        fit_filter(descent, taggers[profiler], annotations, gold, schedule.odds)
    start = start._replace(filter=_quantized(filter_, 1))

    taggers = {profiler: make(start, profiler) for profiler in profilers}
    states, width = len(start.transitions), width_for(len(start.transitions))
    emissions, transitions = _nats(start.emissions), np.zeros((width, width), np.float32)
    transitions[:states, :states] = np.divide(start.transitions, STEPS)
    field = ConditionalField(
        AdaGrad(emissions, schedule.rate), AdaGrad(transitions.reshape(-1), schedule.rate), width
    )
    mean = np.zeros_like(emissions)
    shares = np.array_split(range(len(order)), 2 * SNAPSHOTS)
    for done, share in enumerate(progress(shares, "training a tagger")):
        for profiler, annotations, gold in (order[n] for n in share):
            field.learn(taggers[profiler], annotations, gold)
        if done >= SNAPSHOTS:
            mean += emissions / SNAPSHOTS
    learned = np.clip(np.rint(transitions[:states, :states] * STEPS), -255, 255).astype(int)
    allowed = np.greater(start.transitions, FORBIDDEN)
    return start._replace(
        transitions=np.where(allowed, learned, FORBIDDEN).tolist(),
        emissions=_quantized(mean, schedule.grain),
    )


def _nats(weights: bytes) -> Array:
    return np.frombuffer(weights, np.int8) / np.float32(STEPS)


def _quantized(nats: Array, grain: int) -> bytes:
    limit = 127 // grain
    return (np.clip(np.rint(nats * STEPS / grain), -limit, limit) * grain).astype(np.int8).tobytes()
