"""The few weights of a model that are not in a table, and that a method or an option may change."""

from collections.abc import Mapping
from typing import Any, NamedTuple

TICKS = 256  # Costs are integers: this many to the nat. Scales are in 256ths too.
NEVER = 0x7FFF  # The cost of what cannot happen, and the largest that a table holds.
BAND = 8  # Clusters in the longest open word.
SPELLING = 7  # Nats a character, for a word drawn at random. A likely guess must beat that.


class Costs(NamedTuple):
    """What a match of a class, or the open word, costs apart from its characters."""

    lengths: tuple[int, ...]  # For each length from 1 to BAND.
    slope: int = 0  # For each cluster past that.
    scale: int = 0  # On the match's cost in its automaton.

    def of(self, length: int, cost: int = 0) -> int:
        short = min(length, BAND)
        return self.lengths[short - 1] + self.slope * (length - short) + self.scale * cost // TICKS


class Scoring(NamedTuple):
    learned: bool  # Whether words cost what the CRF learned, or their surprisal as unigrams.
    characters: bool
    open_word: Costs
    machines: Mapping[str, Costs]  # Those that are switched on, by name.
    ngram_scale: int
    beam: float  # In nats.
    left_out: tuple[str, ...] = ()  # Classes that training kept out of the search on purpose.

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Scoring":
        """The inverse of `_asdict`, after a trip through JSON."""
        machines = {name: Costs(*costs) for name, costs in fields["machines"].items()}
        open_word, left_out = Costs(*fields["open_word"]), tuple(fields.get("left_out", ()))
        return cls(**fields)._replace(open_word=open_word, machines=machines, left_out=left_out)
