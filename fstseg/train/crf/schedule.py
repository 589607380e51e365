"""The order of training: two learners take a shard each, and then mix their weights.

There are two whatever the number of cores, so that number does not change the model.
"""

import numpy as np

from fstseg import parallel
from fstseg.model.parts import Array
from fstseg.progress import progress
from fstseg.train.crf.descent import Crf, Problem, mix
from fstseg.train.crf.shards import Shard


def descend(
    problem: Problem, shards: list[Shard], pairs: Array, keep: float, passes: int, seed: int
) -> Array:
    """The weights, averaged over the second half of training.

    `pairs` has the indexes of each character pair's weights. All but the share `keep` of the pairs
    are dropped half way, so that the other weights can make up for them.
    """
    learners = Crf(problem), Crf(problem)
    weights, squares = np.asarray(learners[0].weights), np.zeros_like(problem.priors)
    generator = np.random.RandomState(seed)  # Its stream is the same in every NumPy.
    turns = [shards[n] for _ in range(passes) for n in generator.permutation(len(shards))]
    rounds = [turns[n : n + 2] for n in range(0, len(turns), 2)]
    half, total = len(rounds) // 2, np.zeros_like(weights)
    for number, taken in enumerate(progress(rounds, "training")):
        if number == half and keep < 1:
            dropped = _least_salient(pairs, weights, squares, keep)
            squares[dropped] = np.inf  # So that no step moves them again.
            for learner in learners:
                np.asarray(learner.weights)[dropped] = 0
                np.asarray(learner.squares)[dropped] = np.inf
        jobs = zip(learners, [shard.shuffled(generator) for shard in taken], strict=False)
        list(parallel.ordered_map(lambda job: job[0].learn(*job[1]), jobs, parallel.cores()))
        mix(*learners, squares)
        if number >= half:
            total += weights
    return total / (len(rounds) - half)


def _least_salient(groups: Array, weights: Array, squares: Array, keep: float) -> Array:
    """The groups of weights that the loss needs least, by their squares times its curvature."""
    saliences = (np.square(weights) * squares)[groups].sum(axis=(1, 2))
    return groups[np.argsort(-saliences, kind="stable")[round(keep * len(groups)) :]]
