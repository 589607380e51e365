"""A user's dictionary as fixed costs for W.

The decoder weighs an entry afresh at each place, by the words around it. A transducer has one cost
for it: that of the best path through the entry alone, less a bonus.
"""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from fstseg.decode.methods import decoder_for
from fstseg.fst.labels import Labels
from fstseg.fst.transducers import SPLIT_REWARD, Inputs
from fstseg.fst.word_transducer import Spelling, UserEntries
from fstseg.lattice import Lattice
from fstseg.model.model import Model
from fstseg.model.scoring import TICKS
from fstseg.pipeline import Pipeline
from fstseg.user import Row

BONUS = 3.0  # In nats, for each character after the first. More would break up listed words.
LEAST_BONUS = 1 / 16
MARKED_BONUS = 64.0  # For each character: more than a forced class earns.


class _Entry(NamedTuple):
    word: str
    spelling: Spelling
    is_marked: bool
    context: float  # What its characters cost in I, where it stands alone.
    inner_splits: int  # These do not hold, so the entry earns what cutting them would have.


class UserCosts:
    """`entries` is for W, and `splits` for the gates."""

    def __init__(self, rows: Sequence[Row], model: Model, labels: Labels) -> None:
        self._model, self.splits = model, list[list[Spelling]]()
        self._words: list[_Entry] = []
        self._removed: list[Spelling] = []
        if not rows:
            return
        inputs = Inputs(model.parameters, weighted=True)
        splits = ["".join(pieces) for pieces, *_ in rows if len(pieces) > 1]
        for pieces, count, _, is_marked in rows:
            lines = [inputs.read(regex.findall(r"\X", piece), labels.table) for piece in pieces]
            word, spelling = pieces[0], tuple(lines[0].labels)
            if len(pieces) > 1:
                self.splits.append([tuple(line.labels) for line in lines])
            elif count != 0:
                context = lines[0].context(0, len(spelling)) / TICKS
                inner_splits = sum(map(word.count, splits))
                self._words.append(_Entry(word, spelling, is_marked, context, inner_splits))
            elif len(spelling) > 1:
                self._removed.append(spelling)

    def entries(self, method: str) -> UserEntries:
        model, costs = self._model, {}
        scoring = model.scorings[method]._replace(ngram_scale=0)
        pipeline = Pipeline(decoder_for(model, method, scoring))
        for word, spelling, is_marked, context, inner_splits in self._words:
            if is_marked:
                cost = -MARKED_BONUS * (len(spelling) - 0.5)
            else:
                arcs, best = pipeline.arcs(word, 0)
                cost = Lattice.from_search(word, arcs, best, model.kinds).cost
                cost -= context if scoring.characters else 0
                cost -= max(BONUS * (len(spelling) - 1), LEAST_BONUS)
            costs[spelling] = cost - SPLIT_REWARD * inner_splits
        return UserEntries(costs, self._removed)
