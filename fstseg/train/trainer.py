"""Train a model from segmented sentences."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from fstseg.decode.decoder import Decoder
from fstseg.decode.settings import Settings
from fstseg.errors import FstsegError
from fstseg.evaluate import score
from fstseg.model import parts
from fstseg.model.classes import Strength, wildcard
from fstseg.model.model import Model
from fstseg.model.ngrams import NgramModel
from fstseg.model.parameters import UNTRAINED, CharacterWeights, Lexicon, Parameters
from fstseg.model.parts import Array
from fstseg.model.scoring import BAND, NEVER, TICKS, Costs, Scoring
from fstseg.pipeline import Pipeline
from fstseg.progress import progress
from fstseg.text.characters import Category, categories, code_points
from fstseg.train import generative
from fstseg.train.crf.candidates import CLOSED_GATE
from fstseg.train.crf.descent import Crf
from fstseg.train.crf.features import (
    CharacterFeatures,
    ClassFeatures,
    Matches,
    Weights,
    WordFeatures,
    spelled_words,
)
from fstseg.train.crf.gold import FEWEST_HELD_BACK, Corpus, Gold, Sentence, text_of
from fstseg.train.crf.vocabulary import Vocabulary, WordList, folded_list
from fstseg.train.kneser_ney import Estimate

NGRAM_SCALES = (0, 0.1, 0.2, 0.3, 0.4)
MOST_IN_PILOT = 300_000  # Words that the model which chooses G's scale is trained on.
STEPS_A_PASS = 4  # Points at which the weights go into their average.
MARK_IN_WORD = 6 * TICKS  # What punctuation costs inside an open word, until a corpus shows it.
FREE = Costs((0,) * BAND)
# Training starts a guess here. The slope offsets the automaton's cost for each further character.
UNTRAINED_GUESS = Costs(
    tuple(-max(4, n + 1) * TICKS for n in range(BAND)), -3 * TICKS // 2, TICKS // 4
)


@dataclass(frozen=True)
class Options:
    passes: int = 5
    rate: float = 0.12
    l2: float = 0.005
    keep: float = 1.0  # The share of the character pairs that keep their weights.
    most_ngrams: int = 1_000_000  # Bigrams and trigrams.
    fewest_in_ngrams: int = 2  # Occurrences that make a word a token of G.
    ngram_scale: float | None = None  # None: the scale with the fewest held-back crossing errors.
    beam: float = 0.5  # Two thirds of what G gains, for a third of its time.
    seed: int = 0


def train(
    sentences: Sequence[Sentence],
    *,
    lists: Sequence[WordList] = (),
    ngrams: Estimate | None = None,
    base: Parameters | None = None,
    grammar: Parameters | None = None,
    options: Options = Options(),
) -> Parameters:
    """The same input gives the same model.

    `lists` are outside word lists, and `ngrams` replaces the G of the sentences. Training goes on
    from `base`, if given, and keeps what that knows. Otherwise it starts from nothing but the
    folding and classes of `grammar`, by default those of the default model.
    """
    if not 0 < options.keep <= 1:
        raise FstsegError(f"the share to keep must be over 0 and at most 1, not {options.keep}")
    start = base or _untrained(grammar or Model.load().parameters)
    lists = [folded_list(words, start.folding) for words in lists]
    corpus = Corpus.of(sentences, start.folding)
    if not corpus.sentences:
        raise FstsegError("there is nothing to train on: the corpus has no words")
    if options.ngram_scale is None and base is None:
        options = replace(options, ngram_scale=_choose_scale(start, corpus, lists, ngrams, options))
    model = _fit(start, corpus, lists, ngrams, options, "training")
    tagger = _fit_tagger(start, corpus, options)
    facts = {
        "sentences": len(corpus.sentences),
        "words": corpus.counts.total(),
        "word lists": [len(words) for words in lists],
        "fine-tuned": base is not None,
    }
    return replace(
        model,
        tagger=tagger.characters,
        origin={},
        scorings={**model.scorings, "crf": tagger.scorings["full"]},
        training=facts | asdict(options),
    )


def _untrained(grammar: Parameters) -> Parameters:
    machines = {
        machine.name: UNTRAINED_GUESS if machine.strength is Strength.GUESS else UNTRAINED
        for machine in grammar.machines
        if machine.name == machine.owner.name
    }
    return replace(
        Parameters.blank(grammar.folding, grammar.classes),
        scorings={
            "full": Scoring(True, True, FREE, machines, 0, 0),
            "crf": Scoring(True, True, FREE, {}, 0, 0),
        },
        others=grammar.others,
    )


def _fit(
    start: Parameters,
    corpus: Corpus,
    lists: Sequence[WordList],
    ngrams: Estimate | None,
    options: Options,
    description: str,
) -> Parameters:
    vocabulary = Vocabulary.of({*corpus.counts, *start.lexicon.words}, lists)
    old_rows = [vocabulary.rows[word] for word in start.lexicon.words]
    priors = np.full(len(vocabulary.words), NEVER)
    priors[old_rows] = start.lexicon.costs
    blank = _widened(start, corpus, vocabulary.words)
    tables = Model.unsaved(blank).tables
    gold, scoring = Gold.of(corpus, tables), start.scoring("full")

    weights = Weights(scoring.open_word)
    characters = CharacterFeatures(blank, gold, weights)
    words = WordFeatures(corpus, vocabulary, priors, gold, weights)
    classes = ClassFeatures(blank.machines, scoring.machines, gold, weights)
    matches = Matches.joined(spelled_words(gold), words.matches, classes.matches)
    learned = _descend(gold, characters, matches, weights, options, description)

    kinds, guesses = generative.word_kinds(vocabulary, blank.machines, tables)
    if ngrams is None and not old_rows:
        ngrams = generative.estimate_ngrams(corpus, vocabulary, guesses, options.fewest_in_ngrams)
    g = start.ngrams if ngrams is None else ngrams.pruned(options.most_ngrams).quantized()
    surprisals = generative.surprisals(vocabulary, words.counts, g)
    surprisals[old_rows] = np.minimum(
        start.lexicon.surprisals, np.where(words.counts, surprisals, NEVER)[old_rows]
    )
    for row, kind in zip(old_rows, start.lexicon.kinds, strict=True):
        kinds[row] = kind

    scale = (
        scoring.ngram_scale if options.ngram_scale is None else round(options.ngram_scale * TICKS)
    )
    full = Scoring(True, True, _open_word(learned), classes.read(learned), scale, options.beam)
    machines = [machine for machine in blank.machines if machine.name in full.machines]
    return replace(
        start,
        characters=characters.read(learned),
        lexicon=Lexicon(vocabulary.words, kinds, words.read(learned), surprisals).common_first(),
        ngrams=g,
        scorings={"full": full, "ngram": generative.ngram_scoring(machines, g)},
    )


def _fit_tagger(start: Parameters, corpus: Corpus, options: Options) -> Parameters:
    """The model of `--method crf`: characters and the open word, with no lexicon and no class."""
    blank = _widened(start.tagging_alone(), corpus, [])
    gold = Gold.of(corpus, Model.unsaved(blank).tables)
    weights = Weights(start.scorings["crf"].open_word)
    characters = CharacterFeatures(blank, gold, weights)
    matches = Matches.joined(spelled_words(gold))
    learned = _descend(gold, characters, matches, weights, options, "training the tagger")
    scoring = Scoring(True, True, _open_word(learned), {}, 0, 0)
    return replace(blank, characters=characters.read(learned), scorings={"full": scoring})


def _widened(start: Parameters, corpus: Corpus, words: list[str]) -> Parameters:
    """A model to survey the corpus with: it names the corpus's characters, and lists `words`."""
    named = [code_points("".join(words)), *(c.parse.arcs["label"] for c in start.classes)]
    old, seen = start.characters, corpus.characters()
    seen = np.append(seen, np.setdiff1d(_marks(np.concatenate(named)), seen))
    new = CharacterWeights.blank(seen[~np.isin(seen, old.characters)].astype(np.int32))
    new.spelling[np.isin(new.characters, _marks(new.characters)), :3] = MARK_IN_WORD
    characters = replace(
        old,
        characters=np.append(old.characters, new.characters),
        context=np.concatenate([old.context, new.context]),
        spelling=np.concatenate([old.spelling, new.spelling]),
    )
    zeros = np.zeros(len(words), np.int16)
    lexicon = Lexicon(words, ["word"] * len(words), zeros, zeros)
    return replace(
        start, characters=characters, lexicon=lexicon, ngrams=NgramModel.empty(), tagger=None
    )


def _marks(labels: Array) -> Array:
    """The labels of punctuation, and the wildcards for it and for the unclassed."""
    wild = np.isin(labels, [wildcard(Category.PUNCTUATION), wildcard(Category.OTHER)])
    return labels[wild | (categories()[labels] == Category.PUNCTUATION)]


def _descend(
    gold: Gold,
    characters: CharacterFeatures,
    matches: Matches,
    weights: Weights,
    options: Options,
    description: str,
) -> Array:
    """The weights, averaged over the second half. Pruning comes first, so the rest can adapt."""
    learned = weights.array()
    closed = (gold.survey.clusters["gate"] == CLOSED_GATE).view(np.uint8)
    crf = Crf(
        characters.table, closed, gold.ends, matches.rows, matches.recipes, learned,
        options.rate, options.l2,
    )  # fmt: skip
    generator = np.random.RandomState(options.seed)  # Its stream is the same in every NumPy.
    steps = options.passes * STEPS_A_PASS
    total = np.zeros(len(learned))
    for step in progress(range(steps), description):
        if step % STEPS_A_PASS == 0:
            shares = np.array_split(generator.permutation(gold.stretches), STEPS_A_PASS)
        if step == steps // 2 and options.keep < 1:
            pairs = characters.pair_costs
            worth = crf.saliences()[pairs].sum(axis=(1, 2))
            crf.drop(pairs[np.argsort(-worth, kind="stable")[round(options.keep * len(pairs)) :]])
        crf.learn(shares[step % STEPS_A_PASS])
        if step >= steps // 2:
            total += learned
    return total / (steps - steps // 2)


def _open_word(learned: Array) -> Costs:
    return Costs(tuple(parts.to_ticks(learned[1 : 1 + BAND]).tolist()))


def _choose_scale(
    start: Parameters,
    corpus: Corpus,
    lists: Sequence[WordList],
    ngrams: Estimate | None,
    options: Options,
) -> float:
    """Train a pilot model without the last tenth of the corpus, and try each scale on that."""
    cut = len(corpus.sentences) - len(corpus.sentences) // 10
    sentences, held_back = corpus.sentences[:cut], corpus.sentences[cut:]
    if sum(map(len, held_back)) < FEWEST_HELD_BACK:
        return NGRAM_SCALES[1]
    enough = np.searchsorted(np.cumsum([len(sentence) for sentence in sentences]), MOST_IN_PILOT)
    sample = Corpus.of(sentences[: enough + 1], {})
    pilot = Model.unsaved(_fit(start, sample, lists, ngrams, options, "choosing settings"))
    texts = tuple(map(text_of, held_back))

    def crossings(scale: float) -> float:
        scoring = pilot.scorings["full"]._replace(ngram_scale=round(scale * TICKS))
        decoder = Decoder(pilot.tables, Settings(scoring, pilot.machines))
        return score(held_back, Pipeline(decoder).cut_many(texts)).crossing

    return min(NGRAM_SCALES, key=crossings)
