"""W*: the lexicon, the classes, the open word, whitespace and the user's words, in any number.

Every word is a loop through state 0. It reads its folded characters, then its end, which names
its kind; and that last arc writes the word.

    0 --北--> . --京--> . --/place:北京--> 0
"""

import functools
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pynini

from fstseg.fst import arrays
from fstseg.fst.arrays import Draft
from fstseg.fst.labels import ANY_SPACE, SPACES, WILDCARDS, Labels, category_of
from fstseg.fst.transducers import RUNS
from fstseg.model.alphabet import Alphabet
from fstseg.model.character_costs import ALONE, BEGIN, END, MIDDLE
from fstseg.model.classes import ARC, CUT_LABEL, MARKS, RESERVED, Automaton, CompiledClass, Strength
from fstseg.model.dtypes import FIRST_CLASS, FIRST_WORD, OPEN_LABEL, SPACE_LABEL, USER_LABEL
from fstseg.model.pack import kinds_by_label, tokens_by_label
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array, lengths_of
from fstseg.model.scoring import BAND, NEVER, TICKS, Costs, Scoring
from fstseg.model.word_trie import Trie
from fstseg.text.characters import code_points

FORCED_REWARD = 32.0  # For each character of a forced match: more than any rival can earn.

Ends = tuple[Array, Array]  # The states where words end, and what each costs there.
Spelling = tuple[int, ...]  # The labels of a word's folded characters.


class UserEntries(NamedTuple):
    costs: dict[Spelling, float]  # In nats.
    removed: Collection[Spelling]


class WordTransducers:
    """Makes W* for a model, under any of its scorings."""

    def __init__(self, model: Parameters, labels: Labels) -> None:
        self._model, self._labels = model, labels
        self._ends = np.array([labels.ends[kind] for kind in kinds_by_label(model)])
        self.lexicon = Trie.of(code_points("".join(model.lexicon.words)), model.lexicon.lengths())

    def to_tokens(self, scoring: Scoring, user: UserEntries) -> pynini.Fst:
        """W* as it is exported. G counts each token's prior again, so W takes that off."""
        tokens = np.array(tokens_by_label(self._model))
        priors = scoring.ngram_scale / TICKS**2 * self._model.ngrams.priors[tokens]
        return self._build(scoring, user, self._labels.tokens[tokens], priors, stands_alone=True)

    def to_labels(self, scoring: Scoring) -> pynini.Fst:
        """W* for the engine: it writes the decoder's label of each word, plus 1."""
        labels = np.arange(len(self._ends))
        return self._build(scoring, UserEntries({}, ()), labels + 1, 0 * labels, stands_alone=False)

    def _build(
        self,
        scoring: Scoring,
        user: UserEntries,
        outputs: Array,
        refunds: Array,
        stands_alone: bool,
    ) -> pynini.Fst:
        """A word writes `outputs` and costs `refunds` less. Both go by the decoder's labels."""
        draft, lexicon = Draft(), self._model.lexicon

        def close(
            states: Array, label: Array | int, costs: Array | float, targets: Array | int = 0
        ) -> None:
            draft.add(states, targets, self._ends[label], outputs[label], costs - refunds[label])

        ticks = lexicon.costs if scoring.learned else lexicon.surprisals
        removed = {"".join(map(chr, word)) for word in user.removed}
        is_kept = np.array([word not in removed for word in lexicon.words], bool)

        for label, machine in enumerate(self._model.machines, FIRST_CLASS):
            if not (weights := scoring.machines.get(machine.name)):
                continue
            if machine.strength is Strength.FORCED:
                # The engine cuts such a match itself. Its pieces count as open words.
                is_cut = stands_alone and len(machine.owner.joined.arcs) > 0
                own = machine.owner.parse if is_cut else machine.automaton
                ends, cuts = _add_forced(draft, spelled_out(own, machine.owner, self._labels))
                close(cuts[0], OPEN_LABEL, 0.0, cuts[1])
                # One match beats two, and of two classes the first wins.
                close(ends, OPEN_LABEL if is_cut else label, FORCED_REWARD / 2 + label / 4)
                continue
            automaton = spelled_out(machine.automaton, machine.owner, self._labels)
            unwanted = list(user.removed)
            # The decoder keeps a span's cheapest derivation, so G cannot choose between 一 and
            # <integer>. Drop the dearer, unless it is a guess, which would grow too large.
            for row, spelling, cost in self._words_of_g_in(automaton):
                if weights.of(len(spelling), cost) <= ticks[row]:
                    is_kept[row] = False
                elif machine.strength is Strength.SURE:
                    unwanted.append(spelling)
            for states, costs in _add_class(draft, _without(automaton, unwanted), weights):
                close(states, label, costs)

        rows = np.flatnonzero(is_kept)
        close(add_trie(draft, self.lexicon)[rows], FIRST_WORD + rows, ticks[rows] / TICKS)

        # As unigrams, unknown characters cost more together than apart. Without those hopeless
        # words, a search that has no beam is several times faster.
        longest = 1 if stands_alone and not scoring.learned else BAND
        for states, costs in self._add_open_word(draft, scoring, longest):
            close(states, OPEN_LABEL, costs)

        draft.add(0, space := draft.states(1), SPACES, 0)
        close(space, SPACE_LABEL, 0.0)

        spellings = np.fromiter(chain.from_iterable(user.costs), np.int64)
        trie = Trie.of(spellings, np.fromiter(map(len, user.costs), np.int64))
        close(add_trie(draft, trie), USER_LABEL, np.fromiter(user.costs.values(), float))
        return draft.finished()

    def _words_of_g_in(self, automaton: Automaton) -> Iterator[tuple[int, Spelling, int]]:
        """The matches that are words of G: each one's row in the lexicon, spelling and cost."""
        matches = (self._words_of_g @ arrays.from_automaton(automaton)).paths()
        while not matches.done():
            spelling = tuple(filter(None, matches.olabels()))
            yield max(matches.ilabels()) - 1, spelling, round(float(matches.weight()))
            matches.next()

    @functools.cached_property
    def _words_of_g(self) -> pynini.Fst:
        """From a word's row in the lexicon, plus 1, to its characters."""
        draft, words = Draft(), self._model.lexicon.words
        tokens = set(self._model.ngrams.vocabulary)
        rows = np.flatnonzero([word in tokens for word in words])
        own = [words[row] for row in rows]
        trie = Trie.of(code_points("".join(own)), lengths_of(own))
        draft.add(add_trie(draft, trie), end := draft.states(1), 0, rows + 1)
        return draft.finished(end).invert()

    def _add_open_word(self, draft: Draft, scoring: Scoring, longest: int) -> Iterator[Ends]:
        """Up to `longest` characters of any sort, or a run of digits or of letters."""
        characters, weights = self._labels.folded, scoring.open_word._replace(scale=TICKS)
        costs = self._spelling(characters) if scoring.characters else np.zeros((4, len(characters)))
        arcs = np.empty((4, len(characters)), ARC)  # State 1 is inside the word, and 2 after it.
        arcs["label"], arcs["cost"] = characters, costs
        for place, states in {BEGIN: (0, 1), MIDDLE: (1, 1), END: (1, 2), ALONE: (0, 2)}.items():
            arcs["source"][place], arcs["target"][place] = states
        finals = np.array([NEVER, NEVER, 0])
        yield from islice(_add_class(draft, Automaton(arcs.ravel(), finals), weights), longest)
        for run in RUNS:
            own = arcs[:ALONE, category_of(characters) == run]
            yield from _add_class(draft, Automaton(own.ravel(), finals), weights)

    def _spelling(self, characters: Array) -> Array:
        """What the open word pays for each character: [place, character]."""
        alphabet, weights = Alphabet(self._model), self._model.characters
        by_symbol = np.zeros((len(alphabet), 4))
        by_symbol[alphabet.of_labels(weights.characters)] = weights.spelling
        return by_symbol[alphabet.features[alphabet.of_labels(characters)]].T


def add_trie(draft: Draft, trie: Trie, copies: bool = False) -> Array:
    """Grow a trie from state 0, and return the state of each word."""
    states = np.append(0, draft.states(len(trie.sources)))
    draft.add(states[trie.sources], states[1:], trie.symbols, trie.symbols * copies)
    return states[trie.ends]


def spelled_out(automaton: Automaton, owner: CompiledClass, labels: Labels) -> Automaton:
    """With an arc beside each wildcard's for the characters that only other parts name."""
    others = np.setdiff1d(labels.folded[labels.folded < RESERVED], owner.parse.arcs["label"])
    rows = [automaton.arcs]
    for arc in automaton.arcs[np.isin(automaton.arcs["label"], list(WILDCARDS))]:
        own = others[category_of(others) == arc["label"] - RESERVED]
        rows.append(np.full(len(own), arc, ARC))
        rows[-1]["label"] = own
    return Automaton(np.sort(np.concatenate(rows)) if rows[1:] else rows[0], automaton.finals)


def _without(automaton: Automaton, words: Collection[Spelling]) -> Automaton:
    if not words:
        return automaton
    unwanted = pynini.union(*map(arrays.string, words)).optimize()
    return arrays.to_automaton(arrays.from_automaton(automaton) - unwanted)


def _add_forced(draft: Draft, automaton: Automaton) -> tuple[Array, Array]:
    """Returns the states where a match ends, and those on the two sides of each of its cuts."""
    arcs = automaton.arcs[automaton.arcs["label"] != ANY_SPACE]
    states = draft.states(len(automaton.finals))
    cuts, arcs = arcs[arcs["label"] == CUT_LABEL], arcs[arcs["label"] != CUT_LABEL]
    labels = np.where(np.isin(arcs["label"], MARKS), 0, arcs["label"])
    draft.add(0, states[0], 0, 0)
    draft.add(
        states[arcs["source"]], states[arcs["target"]], labels, 0, -FORCED_REWARD * (labels > 0)
    )
    return states[automaton.finals != NEVER], states[np.stack([cuts["source"], cuts["target"]])]


def _add_class(draft: Draft, automaton: Automaton, weights: Costs) -> Iterator[Ends]:
    """Add the matches of each length in turn, and yield their ends. The last has all longer ones.

    Each length up to BAND has a cost of its own, so the states are copied for each.
    """
    arcs, finals, scale = automaton.arcs, automaton.finals, weights.scale / TICKS**2
    copies = np.full(len(finals), -1)  # The copy of each state that this length reaches.
    copies[0] = 0
    for length in range(1, BAND + 1):
        taken = arcs[copies[arcs["source"]] >= 0]
        reached = np.unique(taken["target"]) if length < BAND else _reached_from(taken, arcs)
        sources, copies = copies[taken["source"]], np.full(len(finals), -1)
        copies[reached] = draft.states(len(reached))
        draft.add(sources, copies[taken["target"]], taken["label"], 0, scale * taken["cost"])
        ends = reached[finals[reached] != NEVER]
        yield copies[ends], weights.of(length) / TICKS + scale * finals[ends]
    later = arcs[copies[arcs["source"]] >= 0]
    costs = scale * later["cost"] + weights.slope / TICKS
    draft.add(copies[later["source"]], copies[later["target"]], later["label"], 0, costs)


def _reached_from(taken: Array, arcs: Array) -> Array:
    """The states that the arcs `taken` lead to, in any number of steps."""
    reached, count = np.unique(taken["target"]), 0
    while len(reached) > count:
        count = len(reached)
        reached = np.union1d(reached, arcs["target"][np.isin(arcs["source"], reached)])
    return reached
