# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""A `Scoring`, in the form that the kernels read."""

import cython
from cython.cimports.fstseg.decode.structs import Weights
from cython.cimports.fstseg.model.layout import BAND, FIRST_WORD, TICK_BITS

from fstseg.errors import FstsegError
from fstseg.model.scoring import Costs, Scoring

NO_BEAM = 1 << 31  # In ticks: wider than any two paths differ.


def beam_ticks(nats: float) -> int:
    if not nats >= 0:
        raise FstsegError(f"the beam must be zero or more, not {nats}")
    return round(min(nats * (1 << TICK_BITS), NO_BEAM))


@cython.final
@cython.cclass
class Settings:
    def __init__(self, scoring: Scoring, machines: list[str]) -> None:
        self.learned, self.characters = scoring.learned, scoring.characters
        self.ngram_scale, self.beam = scoring.ngram_scale, beam_ticks(scoring.beam)
        self.open_word = _weights(scoring.open_word)
        for number, name in enumerate(machines[:FIRST_WORD]):
            if name in scoring.machines:
                self.machines[number] = _weights(scoring.machines[name])
                self.enabled[number // 64] |= cython.cast(cython.ulonglong, 1) << number % 64


@cython.cfunc
def _weights(costs: Costs) -> Weights:
    weights = cython.declare(Weights)
    for i in range(BAND):
        weights.lengths[i] = costs.lengths[i]
    weights.slope, weights.scale = costs.slope, costs.scale
    return weights
