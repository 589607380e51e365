"""The model's generative half: kinds of words, G, and the unigram costs of words and classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex

from fstseg.model import parts
from fstseg.model.classes import Machine, Strength
from fstseg.model.dtypes import FIRST_CLASS, FIRST_WORD
from fstseg.model.model import Model
from fstseg.model.ngrams import SPECIAL_TOKENS, UNKNOWN, NgramModel, class_token
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array
from fstseg.model.scoring import BAND, SPELLING, TICKS, Costs, Scoring
from fstseg.text.characters import Category, categories, code_points
from fstseg.text.kinds import KIND_OF_TAG
from fstseg.train.crf.candidates import Candidates, find_candidates
from fstseg.train.crf.gold import Corpus
from fstseg.train.crf.vocabulary import Vocabulary, WordList
from fstseg.train.kneser_ney import Estimate, kneser_ney

CLASS_SPELLING = 1.0  # Nats a character, for a class whose automaton has no costs of its own.
LIST_SHARE = 0.1  # A word list counts as this share of the corpus, spread by its own counts.
PSEUDO_COUNT = 0.05
NGRAM_BEAM = 10.0
_NO_TOKEN = regex.compile(r"\d|^<.")  # Numbers are too many, and <s> is a token already.


class Classifier:
    """What the classes of a model and the tags of word lists say that words are."""

    def __init__(self, model: Parameters) -> None:
        self._machines = model.machines
        self._tables = Model.unsaved(
            replace(model, lexicon=Parameters.blank({}, []).lexicon)
        ).tables

    def kinds(self, words: list[str], lists: Sequence[WordList], guess: bool = False) -> list[str]:
        """A kind comes from a sure class that takes the whole word, else from a list's tag.

        With `guess`, the likeliest class of all comes before either, if it beats chance.
        """
        lengths = parts.lengths_of(words)
        marks = categories()[code_points("".join(words))] == Category.PUNCTUATION
        all_marks = np.logical_and.reduceat(marks, np.cumsum(lengths) - lengths)
        tagged = {
            word: KIND_OF_TAG[tag]
            for entries in reversed(lists)
            for word, (_, tag) in entries.items()
            if tag in KIND_OF_TAG
        }
        kinds = [
            tagged.get(word, "punctuation" if is_mark else "word")
            for word, is_mark in zip(words, all_marks.tolist(), strict=True)
        ]
        rows, found = whole_matches(find_candidates(self._tables, "\n".join(words)), lengths)
        if guess:
            taken = found["cost"] < SPELLING * TICKS * lengths[rows]
        else:
            sure = np.array([m.strength is not Strength.GUESS for m in self._machines], bool)
            taken = sure[found["label"] - FIRST_CLASS]
        rows, found = rows[taken], found[taken]
        order = np.lexsort((-found["label"], -found["cost"]))  # The best comes last.
        for row, label in zip(rows[order].tolist(), found["label"][order].tolist(), strict=True):
            kinds[row] = self._machines[label - FIRST_CLASS].owner.kind
        return kinds


def whole_matches(seen: Candidates, lengths: Array) -> tuple[Array, Array]:
    """Of a text with a word on each line, the lines that a class takes whole, and its matches."""
    found = np.append(seen.matches, seen.fixed)
    found = found[(found["label"] >= FIRST_CLASS) & (found["label"] < FIRST_WORD)]
    starts, ends = (seen.clusters["offset"][found[edge]] for edge in ("start", "end"))
    firsts = np.cumsum(lengths + 1) - lengths - 1
    rows = np.searchsorted(firsts, starts, "right") - 1
    whole = (starts == firsts[rows]) & (ends - starts == lengths[rows])
    return rows[whole], found[whole]


def estimate_ngrams(
    corpus: Corpus, vocabulary: Vocabulary, classifier: Classifier, fewest: int
) -> Estimate:
    """Words that are unlisted, hold a digit or occur under `fewest` times count as their class."""
    words, counts = corpus.words.tolist(), corpus.counts().tolist()
    guesses = classifier.kinds(words, vocabulary.lists, guess=True)
    token_of, totals = [], Counter[str]()
    for word, count, guess in zip(words, counts, guesses, strict=True):
        is_own = count >= fewest and word in vocabulary.rows and not _NO_TOKEN.search(word)
        token_of.append(word if is_own else UNKNOWN if guess == "word" else class_token(guess))
        totals[token_of[-1]] += count
    tokens = list(dict.fromkeys([*SPECIAL_TOKENS, *(t for t, n in totals.most_common() if n)]))
    number = {token: n for n, token in enumerate(tokens)}
    numbers = np.array([number.get(token, 0) for token in token_of], np.int32)
    return kneser_ney(tokens, numbers[corpus.tokens], np.diff(corpus.edges))


def surprisals(vocabulary: Vocabulary, ngrams: NgramModel) -> Array:
    """Each word's unigram cost: G's if G has the word, else from the corpus and the lists."""
    counts = vocabulary.counts
    shares = counts + PSEUDO_COUNT
    for listed in vocabulary.list_counts:
        listed = np.maximum(listed, 0)
        shares = shares + LIST_SHARE * counts.sum() * listed / max(listed.sum(), 1)
    costs = parts.to_ticks(np.log(shares.sum() / shares))
    for token, cost in zip(ngrams.vocabulary, ngrams.priors.tolist(), strict=True):
        if token in vocabulary.rows and token not in SPECIAL_TOKENS:
            costs[vocabulary.rows[token]] = cost
    return costs


def ngram_scoring(machines: list[Machine], full: Scoring, ngrams: NgramModel) -> Scoring:
    """The FTRD system: a class costs its token in G, and then the choice of its characters.

    With no character costs to find new words by, it needs the classes that `full` leaves out.
    """
    priors = dict(zip(ngrams.vocabulary, ngrams.priors.tolist(), strict=True))
    rarest = max(priors.values())
    costs = {}
    for machine in (m for m in machines if m.name in (*full.machines, *full.left_out)):
        weighted = machine.automaton.arcs["cost"].any()
        each = round(TICKS * (0 if weighted else CLASS_SPELLING))
        prior = priors.get(class_token(machine.owner.kind), rarest)
        costs[machine.name] = Costs(
            tuple(prior + each * n for n in range(1, BAND + 1)), each, TICKS
        )
    unknown = priors[UNKNOWN] + round(2 * SPELLING * TICKS)
    open_word = Costs(tuple((unknown + TICKS) * n - TICKS for n in range(1, BAND + 1)))
    return Scoring(False, False, open_word, costs, TICKS, NGRAM_BEAM)
