"""Words from raw text alone: EM over the lattice, pruned by mutual information.

After Peng and Schuurmans (2001). The candidates are the text's repeated strings. EM finds only a
local optimum, so it starts from how free the two ends of each string are.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex

from fstseg.decode import methods
from fstseg.model import parts
from fstseg.model.model import Model
from fstseg.model.parameters import Lexicon, Parameters
from fstseg.model.parts import Array
from fstseg.model.scoring import BAND, TICKS, Costs, Scoring
from fstseg.pipeline import Pipeline
from fstseg.progress import progress
from fstseg.train.crf.vocabulary import WordList, folded_list
from fstseg.train.raw.adaptation import expected_counts
from fstseg.train.raw.association import Strings

ROUNDS = 4
LEAST_INFORMATION = 1.0  # Nats of mutual information at a word's weakest split.
LEAST_COUNT = 0.01  # Expected occurrences that keep a word for the next round.
DISCOUNT = 0.5  # Occurrences that a longer word must spare, as the price of listing it.
UNSEEDED = 4.0  # Nats more for a longer word that the word lists lack, if there are any.
# By length. Likelihood alone would make a word of every common phrase.
HEAD_START = np.array([0, 3, 2, 2])  # In autonomy, for the first round.
PENALTY = np.array([0, 0, 3, 6])  # In nats.

FACTOID = Costs((0,) * BAND)
# The open word is for what nothing else covers, and takes that a character at a time.
OPEN_WORD = Costs(tuple(min(24 * length - 8, 100) * TICKS for length in range(1, BAND + 1)))

_CHINESE = regex.compile(r"\p{Han}+")
_MARKS = regex.compile(r"((\p{P})\2*)")


def segmented(text: str, grammar: Parameters, lists: Sequence[WordList] = ()) -> list[list[str]]:
    """The lines of a text, cut by the unigram model that EM learns from it.

    Of `grammar` it takes the folding and the classes. The words of `lists` are favoured.
    """
    strings = Strings(text.translate(grammar.folding), len(PENALTY))
    words, longer = np.array(list(strings), object), strings.lengths > 1
    seeds = {word for entries in lists for word in folded_list(entries, grammar.folding)}
    seeded = np.array([word in seeds for word in words], bool)
    prunable = longer & ~seeded
    alive = seeded | np.array([bool(_CHINESE.fullmatch(word)) for word in words], bool)
    alive &= ~prunable | (strings.mutual_information() >= LEAST_INFORMATION)
    # Words that are not among the strings have no count to learn, and cost what one sighting would.
    others = sorted(seeds.union(_doubled_marks(strings.text)).difference(words))

    def unigram(costs: Array, once: float) -> Model:
        costs = costs + prunable * UNSEEDED * bool(seeds)
        nats = np.append(costs[alive], np.full(len(others), once))
        return _unigram(grammar, [*words[alive], *others], nats)

    model = unigram(-(strings.autonomy() + HEAD_START[strings.lengths - 1]) * strings.lengths, 0)
    for _ in progress(range(ROUNDS), "learning words"):
        counts = expected_counts(model, strings) * alive
        kept, once = np.maximum(counts - DISCOUNT * prunable, LEAST_COUNT), np.log1p(counts.sum())
        alive &= ~prunable | (kept > LEAST_COUNT)
        penalty = prunable * PENALTY[strings.lengths - 1]
        model = unigram(once - np.log(kept) + _edge_costs(strings, counts) + penalty, once)
    cut = Pipeline(methods.decoder_for(model, "full", model.scorings["full"])).cut
    return [
        [word for word in cut(line) if word.strip()] for line in text.split("\n") if line.strip()
    ]


def _edge_costs(strings: Strings, counts: Array) -> Array:
    """How unusual it is for each string's first and last characters to have those places.

    It keeps a character that mostly stands alone, such as 的, from joining its neighbours.
    """
    starts, ends, longer = strings.places, strings.places + strings.lengths, strings.lengths > 1
    first, last = strings.at(starts, starts + 1), strings.at(ends - 1, ends)
    uses = 0.5 + np.array(
        [
            np.bincount(edge, counts * chosen, np.count_nonzero(~longer))
            for edge, chosen in [(first, longer), (last, longer), (first, ~longer)]
        ]
    )
    begin, end, alone = np.log(uses.sum(axis=0) / uses)
    return np.where(longer, begin[first] + end[last], alone[first])


def _doubled_marks(text: str) -> list[str]:
    """The punctuation that is more often doubled than not, as …… is."""
    runs = Counter(run for run, _ in _MARKS.findall(text))
    return [run for run, count in runs.items() if len(run) == 2 and count > runs[run[0]]]


def _unigram(grammar: Parameters, words: list[str], nats: Array) -> Model:
    costs = parts.to_ticks(nats)
    machines = {compiled.name: FACTOID for compiled in grammar.classes}
    return Model.unsaved(
        replace(
            Parameters.blank(grammar.folding, grammar.classes),
            lexicon=Lexicon(words, ["word"] * len(words), costs, costs),
            scorings={"full": Scoring(True, False, OPEN_WORD, machines, 0, 0)},
        )
    )
