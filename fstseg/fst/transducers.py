"""The transducers on either side of W. Costs are in nats.

from_text        I: a line's folded characters, with a cost for each place in a word
folder           the same for any line, without costs: it folds, and proposes the ends of words
gate_acceptor    where a word may end
ngram_acceptor   G
"""

import functools
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pynini
import pywrapfst
import regex

from fstseg.errors import FstsegError, StrPath
from fstseg.fst.arrays import Draft, one_of, string
from fstseg.fst.labels import (
    ANY_SPACE,
    LINE_END,
    SPACES,
    Labels,
    category_of,
    end_name,
    folded_labels,
    kinds_of,
)
from fstseg.model.character_costs import ALONE, BEGIN, END, MIDDLE, CharacterCosts, Line
from fstseg.model.classes import CUT_LABEL
from fstseg.model.model import Model
from fstseg.model.ngrams import END as END_TOKEN
from fstseg.model.ngrams import SPECIAL_TOKENS, START, UNKNOWN, NgramModel
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array
from fstseg.model.scoring import BAND, TICKS
from fstseg.text.characters import Category, Folding

RUNS = (Category.DIGIT, Category.LETTER)  # No word ends between two characters of one of these.
SPLIT_REWARD = 64.0  # For cutting a user's split.


def from_text(
    text: str, symbols: pywrapfst.SymbolTableView, model: Model | StrPath | None = None
) -> pynini.Fst:
    """I(text), to compose with `full/W.fst` and `full/G.fst` of the model's export.

    `symbols` are the export's. It reads the text's code points with a space after each word, and
    writes the folded characters with each word's end.
    """
    inputs, clusters = _inputs_of(Model.load(model)), regex.findall(r"\X", text)
    line, ends = inputs.read(clusters, symbols), inputs.ends(symbols)
    draft, state = Draft(), 0
    for cluster, label in zip(clusters, line.labels, strict=True):
        states = [state, *draft.states(len(cluster))]
        written = [label] + [0] * (len(cluster) - 1)
        draft.add(states[:-1], states[1:], list(map(ord, cluster)), written)
        draft.add(state := states[-1], state, ord(" "), ends)
    spaced = draft.finished(state) @ inputs.acceptor(line, symbols)
    return spaced.arcsort("olabel").set_output_symbols(symbols)


@functools.lru_cache(maxsize=2)
def _inputs_of(model: Model) -> "Inputs":
    return Inputs(model.parameters, model.scorings["full"].characters)


class Inputs:
    """Makes I for each line. Without `weighted`, its paths all cost nothing."""

    def __init__(self, model: Parameters, weighted: bool) -> None:
        self._folding, self._weighted = model.folding, weighted
        self._costs, self._listed = CharacterCosts(model), set(model.lexicon.words)
        self._kinds = sorted(kinds_of(model), key=lambda kind: kind != "unknown")

    def read(self, clusters: list[str], symbols: pywrapfst.SymbolTableView) -> Line:
        line = self._costs.read(clusters, self._weighted)
        return line._replace(labels=folded_labels(clusters, line, self._folding, symbols))

    def ends(self, symbols: pywrapfst.SymbolTableView) -> Array:
        """The labels that end a word. The open word's is the first."""
        ends = np.array([symbols.find(end_name(kind)) for kind in self._kinds])
        if pywrapfst.NO_SYMBOL in ends:
            raise FstsegError("these symbols are not from an export of this model; name its model")
        return ends

    def acceptor(self, line: Line, symbols: pywrapfst.SymbolTableView) -> pynini.Fst:
        """Every way to cut the line into words, each with its end.

        The open word may not spell a listed word. W cannot know that, so I withholds its end.
        """
        labels, ends = np.array(line.labels, int), self.ends(symbols)
        costs = np.reshape(line.contexts, (-1, 4)) / TICKS
        folded, size, draft = "".join(map(chr, labels)), len(labels), Draft()

        # The states at each place: before a word, by how much of it has been read (BAND stands for
        # more, too); and after a word, by whether it is listed.
        reading = np.append(0, draft.states((size + 1) * (BAND + 1) - 1)).reshape(size + 1, -1)
        unlisted, listed = draft.states(2 * (size + 1)).reshape(2, -1)
        for read in range(BAND + 1):
            going_on, ending = (MIDDLE, END) if read else (BEGIN, ALONE)
            is_listed = [folded[at - read : at + 1] in self._listed for at in range(size)]
            ended = np.where(np.logical_and(is_listed, read < BAND), listed[1:], unlisted[1:])
            further = reading[1:, min(read + 1, BAND)]
            draft.add(reading[:-1, read], further, labels, labels, costs[:, going_on])
            draft.add(reading[:-1, read], ended, labels, labels, costs[:, ending])

        gates = np.c_[gates_of(line)[1:]].astype(int)
        draft.add(unlisted[gates], reading[gates, 0], ends, ends)
        draft.add(listed[gates], reading[gates, 0], ends[1:], ends[1:])
        return draft.finished(reading[-1, 0]).connect()


def gates_of(line: Line) -> list[int]:
    """The places where a word may start or end."""
    pairs = pairwise([None, *line.categories, None])
    return [at for at, (left, right) in enumerate(pairs) if left != right or left not in RUNS]


def gate_acceptor(
    labels: Labels, ends: Sequence[int], splits: Iterable[Iterable[Sequence[int]]]
) -> pynini.Fst:
    """Words, each with one of `ends` after it, that part no run of digits or of letters.

    A path earns a reward for each of the user's `splits` that it cuts into its pieces.
    """
    draft, characters = Draft(), np.append(labels.folded, SPACES)
    runs = np.select([category_of(characters) == run for run in RUNS], [1, 2])
    # The states, by the run that the last character was of: after a word's end, and before it.
    after, before = np.append(0, draft.states(2)), draft.states(3)
    for run in range(3):
        draft.add(before[run], before[runs], characters, characters)
        draft.add(before[run], after[run], ends, ends)
        free = (runs != run) | (run == 0)
        draft.add(after[run], before[runs[free]], characters[free], characters[free])

    anything, end = one_of([*characters, *ends]), one_of(ends)
    for pieces in splits:
        words = [_with_ends_inside(piece, end) for piece in pieces]
        cut = functools.reduce(lambda left, right: left + end + right, words)
        anything.union(pynini.accep("", -SPLIT_REWARD) + cut)
    return (draft.finished(after) @ anything.closure().rmepsilon()).arcsort()


def _with_ends_inside(piece: Sequence[int], end: pynini.Fst) -> pynini.Fst:
    return functools.reduce(lambda a, b: a + end.ques + b, (string([label]) for label in piece))


def folder(labels: Labels, folding: Folding, ends: Sequence[int]) -> pynini.Fst:
    """It may write one of `ends` anywhere, and must where it reads <CUT>."""
    folded = np.array([folding.get(label, label) for label in labels.characters.tolist()])
    folded[category_of(folded) == Category.SPACE] = ANY_SPACE
    folded[np.isin(labels.characters, [ord("\n"), ord("\r")])] = LINE_END
    draft = Draft()
    draft.add(0, 0, labels.characters, folded)
    if ord("．") in labels.characters:  # It is a full stop, or the dot in a foreign name.
        draft.add(0, 0, ord("．"), ord("·"))
    draft.add(0, 0, [[0], [CUT_LABEL]], ends)
    return draft.finished()


def ngram_acceptor(ngrams: NgramModel, labels: Labels, scale: float) -> pynini.Fst:
    """G, with its costs multiplied by `scale`. `</s>` is a final cost, and an arc to the start.

    The epsilon arcs are the back-offs. They stand for failure arcs, to be taken only for a token
    that their state has no arc for; as epsilons, they let a path dodge a costly n-gram.
    """
    arcs, shorter, backoffs = ngrams.automaton()
    unknown, opening, closing = (SPECIAL_TOKENS.index(t) for t in (UNKNOWN, START, END_TOKEN))
    start, stranger = arcs["target"][opening], arcs[unknown]
    arcs = arcs[arcs["label"] != opening]
    ending, tokens = arcs["label"] == closing, labels.tokens[arcs["label"]]
    costs, targets = arcs["cost"] * (scale / TICKS), np.where(ending, start, arcs["target"])

    draft = Draft()
    draft.add(draft.states(len(shorter) - 1), shorter[1:], 0, 0, backoffs[1:] * (scale / TICKS))
    draft.add(arcs["source"], targets, tokens, tokens, costs)
    # A character that is no token has a label all the same, and a lattice may bring it.
    others = np.setdiff1d(labels.characters, labels.tokens)
    draft.add(0, stranger["target"], others, others, stranger["cost"] * (scale / TICKS))
    return draft.finished(arcs["source"][ending], costs[ending]).set_start(start)
