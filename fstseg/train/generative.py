"""The model's generative half: kinds of words, G, and the unigram costs of words and classes."""

from collections import Counter
from itertools import chain

import numpy as np

from fstseg.model import parts
from fstseg.model.classes import Machine, Strength
from fstseg.model.dtypes import FIRST_CLASS, FIRST_WORD
from fstseg.model.ngrams import SPECIAL_TOKENS, UNKNOWN, NgramModel, class_token
from fstseg.model.parts import Array
from fstseg.model.scoring import BAND, SPELLING, TICKS, Costs, Scoring
from fstseg.model.tables import Tables
from fstseg.text.characters import Category, categories, code_points
from fstseg.text.kinds import KIND_OF_TAG
from fstseg.train.crf.candidates import Survey, survey
from fstseg.train.crf.gold import Corpus
from fstseg.train.crf.vocabulary import Vocabulary
from fstseg.train.kneser_ney import Estimate, kneser_ney

CLASS_SPELLING = 1.0  # Nats a character, for a class whose automaton has no costs of its own.
LIST_SHARE = 0.1  # A word list counts as this share of the corpus, spread by its own counts.
PSEUDO_COUNT = 0.05
NGRAM_BEAM = 10.0


def word_kinds(
    vocabulary: Vocabulary, machines: list[Machine], tables: Tables
) -> tuple[list[str], list[str]]:
    """Each word's kind; and its likeliest class, for G to count it under if it is rare.

    A kind comes from a sure class that takes the whole word, else from a list's tag.
    """
    words, lengths = vocabulary.words, vocabulary.lengths()
    marks = categories()[code_points("".join(words))] == Category.PUNCTUATION
    all_marks = np.logical_and.reduceat(marks, np.cumsum(lengths) - lengths)
    kinds = ["punctuation" if mark else "word" for mark in all_marks.tolist()]
    for entries in reversed(vocabulary.lists):
        for word, (_, tag) in entries.items():
            if tag in KIND_OF_TAG:
                kinds[vocabulary.rows[word]] = KIND_OF_TAG[tag]

    rows, found = whole_matches(survey(tables, "\n".join(words)), lengths)
    guesses = list(kinds)
    for i in np.lexsort((-found["label"], -found["cost"])).tolist():  # The best comes last.
        machine, row = machines[found["label"][i] - FIRST_CLASS], rows[i]
        if machine.strength is not Strength.GUESS:
            kinds[row] = machine.owner.kind
        if found["cost"][i] < SPELLING * TICKS * lengths[row]:
            guesses[row] = machine.owner.kind
    return kinds, guesses


def whole_matches(seen: Survey, lengths: Array) -> tuple[Array, Array]:
    """Of a text with a word on each line, the lines that a class takes whole, and its matches."""
    found = np.append(seen.matches, seen.fixed)
    found = found[(found["label"] >= FIRST_CLASS) & (found["label"] < FIRST_WORD)]
    starts, ends = (seen.clusters["offset"][found[edge]] for edge in ("start", "end"))
    firsts = np.cumsum(lengths + 1) - lengths - 1
    rows = np.searchsorted(firsts, starts, "right") - 1
    whole = (starts == firsts[rows]) & (ends - starts == lengths[rows])
    return rows[whole], found[whole]


def estimate_ngrams(
    corpus: Corpus, vocabulary: Vocabulary, guesses: list[str], fewest: int
) -> Estimate:
    """Words seen fewer than `fewest` times, and all that hold a digit, count as their class."""
    token_of = {}
    for word, count in corpus.counts.items():
        guess = guesses[vocabulary.rows[word]]
        if count >= fewest and not any(map(str.isdecimal, word)) and word[:-1][:1] != "<":
            token_of[word] = word
        else:
            token_of[word] = UNKNOWN if guess == "word" else class_token(guess)
    counts: Counter[str] = Counter()
    for word, token in token_of.items():
        counts[token] += corpus.counts[word]
    tokens = list(dict.fromkeys([*SPECIAL_TOKENS, *(token for token, _ in counts.most_common())]))
    number = {token: n for n, token in enumerate(tokens)}
    number_of = {word: number[token] for word, token in token_of.items()}
    stream = np.fromiter(map(number_of.get, chain.from_iterable(corpus.sentences)), np.int64)
    return kneser_ney(tokens, stream, [len(sentence) for sentence in corpus.sentences])


def surprisals(vocabulary: Vocabulary, counts: Array, ngrams: NgramModel) -> Array:
    """Each word's unigram cost: G's if G has the word, else from the corpus and the lists."""
    shares = counts + PSEUDO_COUNT
    for listed in vocabulary.list_counts():
        listed = np.maximum(listed, 0)
        shares = shares + LIST_SHARE * counts.sum() * listed / max(listed.sum(), 1)
    costs = parts.to_ticks(np.log(shares.sum() / shares))
    for token, cost in zip(ngrams.vocabulary, ngrams.priors.tolist(), strict=True):
        if token in vocabulary.rows and token not in SPECIAL_TOKENS:
            costs[vocabulary.rows[token]] = cost
    return costs


def ngram_scoring(machines: list[Machine], ngrams: NgramModel) -> Scoring:
    """The FTRD system: a class costs its token in G, and then the choice of its characters."""
    priors = dict(zip(ngrams.vocabulary, ngrams.priors.tolist(), strict=True))
    rarest = max(priors.values())
    costs = {}
    for machine in machines:
        weighted = machine.automaton.arcs["cost"].any()
        each = round(TICKS * (0 if weighted else CLASS_SPELLING))
        prior = priors.get(class_token(machine.owner.kind), rarest)
        costs[machine.name] = Costs(
            tuple(prior + each * n for n in range(1, BAND + 1)), each, TICKS
        )
    unknown = priors[UNKNOWN] + round(2 * SPELLING * TICKS)
    open_word = Costs(tuple((unknown + TICKS) * n - TICKS for n in range(1, BAND + 1)))
    return Scoring(False, False, open_word, costs, TICKS, NGRAM_BEAM)
