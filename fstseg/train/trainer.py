"""Train a model from segmented sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import regex

from fstseg.decode.decoder import Decoder
from fstseg.decode.settings import Settings
from fstseg.errors import FstsegError
from fstseg.evaluate import score
from fstseg.model.classes import Strength, wildcard
from fstseg.model.model import Model
from fstseg.model.ngrams import NgramModel
from fstseg.model.parameters import UNTRAINED, CharacterWeights, Lexicon, Parameters
from fstseg.model.parts import Array
from fstseg.model.scoring import BAND, NEVER, TICKS, Costs, Scoring
from fstseg.pipeline import Pipeline
from fstseg.text.characters import Category, categories, code_points
from fstseg.train import generative
from fstseg.train.crf.gold import FEWEST_HELD_BACK, Corpus, Sentence, text_of
from fstseg.train.crf.objective import Objective
from fstseg.train.crf.schedule import descend
from fstseg.train.crf.vocabulary import Vocabulary, WordList, folded_list
from fstseg.train.kneser_ney import Estimate

NGRAM_SCALES = (0, 0.1, 0.2, 0.3, 0.4)
# A base model's G counts the words of its own standard, so it gets little say in another.
FINE_TUNED_SCALE = 0.05
MOST_IN_PILOT = 300_000  # Words that the model which chooses G's scale is trained on.
MARK_IN_WORD = 6 * TICKS  # What punctuation costs inside an open word, until a corpus shows it.
FREE = Costs((0,) * BAND)
# Training starts a guess here. The slope offsets the automaton's cost for each further character.
UNTRAINED_GUESS = Costs(
    tuple(-max(4, n + 1) * TICKS for n in range(BAND)), -3 * TICKS // 2, TICKS // 4
)


@dataclass(frozen=True)
class Options:
    passes: int = 5
    rate: float = 0.12  # AdaGrad's.
    l2: float = 0.005
    crossing_margin: float = 2.0  # Nats by which training must beat a word that crosses a boundary,
    gluing_margin: float = 0.0  # and an unlisted one that joins whole words.
    keep: float = 1.0  # The share of the character pairs that keep their weights.
    fewest_in_lexicon: int = 1  # Occurrences that list a word which only the corpus has.
    never_list: str | None = None  # A pattern for the corpus's words that are better spelled.
    left_out: tuple[str, ...] = ()  # Classes that the method `full` will not search for.
    most_ngrams: int = 1_000_000  # Bigrams and trigrams.
    fewest_in_ngrams: int = 2  # Occurrences that make a word a token of G.
    ngram_scale: float | None = None  # None: the scale with the fewest held-back crossing errors.
    beam: float = 0.5  # Two thirds of what G gains, for a third of its time.
    with_crf: bool = False  # Also train the baseline of the method `crf`.
    seed: int = 0


def train(
    sentences: Iterable[Sentence],
    *,
    lists: Sequence[WordList] = (),
    ngrams: Estimate | None = None,
    base: Parameters | None = None,
    grammar: Parameters | None = None,
    synthetic: Iterable[Sentence] = (),
    options: Options = Options(),
) -> Parameters:
    """The same input gives the same model.

    `lists` are outside word lists, and `ngrams` replaces the G of the sentences. Training goes on
    from `base`, if given, and keeps what that knows. Otherwise it starts from nothing but the
    folding and classes of `grammar`, by default those of the default model. `synthetic` sentences
    teach the weights, but add nothing to the lexicon or to G.
    """
    if not 0 < options.keep <= 1:
        raise FstsegError(f"the share to keep must be over 0 and at most 1, not {options.keep}")
    start = base or _untrained(grammar or Model.load().parameters)
    lists = [folded_list(words, start.folding) for words in lists]
    corpus, made = (Corpus.of(text).folded(start.folding) for text in (sentences, synthetic))
    if not corpus:
        raise FstsegError("there is nothing to train on: the corpus has no words")
    if base is not None:
        options = _for_fine_tuning(options, base, keeps_g=ngrams is None)
    elif options.ngram_scale is None:
        options = replace(options, ngram_scale=_choose_scale(start, corpus, lists, ngrams, options))
    model = _fit(start, corpus, made, lists, ngrams, options)
    if options.with_crf:
        model = _with_crf(model, start, corpus, options)
    facts = {
        "sentences": len(corpus),
        "words": len(corpus.tokens),
        "word lists": [len(words) for words in lists],
        "fine-tuned": base is not None,
    }
    return replace(model, origin={}, training=facts | asdict(options))


def _for_fine_tuning(options: Options, base: Parameters, keeps_g: bool) -> Options:
    """The margins are no smaller than the base's, or training would undo what those taught."""
    if keeps_g and options.ngram_scale is None:
        scale = min(base.scoring("full").ngram_scale / TICKS, FINE_TUNED_SCALE)
        options = replace(options, ngram_scale=scale)
    return replace(
        options,
        crossing_margin=max(options.crossing_margin, base.training.get("crossing_margin", 0)),
        gluing_margin=max(options.gluing_margin, base.training.get("gluing_margin", 0)),
    )


def _untrained(grammar: Parameters) -> Parameters:
    machines = {
        machine.name: UNTRAINED_GUESS if machine.strength is Strength.GUESS else UNTRAINED
        for machine in grammar.machines
        if machine.name == machine.owner.name
    }
    return replace(
        Parameters.blank(grammar.folding, grammar.classes),
        scorings={"full": Scoring(True, True, FREE, machines, 0, 0)},
        others=grammar.others,
    )


def _fit(
    start: Parameters,
    corpus: Corpus,
    synthetic: Corpus,
    lists: Sequence[WordList],
    ngrams: Estimate | None,
    options: Options,
) -> Parameters:
    counts = dict(zip(corpus.words.tolist(), corpus.counts().tolist(), strict=True))
    if options.never_list is not None:
        spelled = regex.compile(options.never_list).search
        counts = {word: count for word, count in counts.items() if not spelled(word)}
    vocabulary = Vocabulary.of(counts, lists, start.lexicon, options.fewest_in_lexicon)
    blank = _widened(start, corpus, vocabulary.words)
    old_rows = [vocabulary.rows[word] for word in start.lexicon.words]
    classifier = generative.Classifier(blank)
    kinds = classifier.kinds(vocabulary.words, lists)
    if ngrams is None and not old_rows:
        ngrams = generative.estimate_ngrams(
            corpus, vocabulary, classifier, options.fewest_in_ngrams
        )
    g = start.ngrams if ngrams is None else ngrams.pruned(options.most_ngrams).quantized()
    del ngrams, classifier  # They are large, and the CRF needs the room.
    surprisals = generative.surprisals(vocabulary, g)
    surprisals[old_rows] = np.minimum(
        start.lexicon.surprisals, np.where(vocabulary.counts, surprisals, NEVER)[old_rows]
    )
    for row, kind in zip(old_rows, start.lexicon.kinds, strict=True):
        kinds[row] = kind

    scoring = start.scoring("full")
    scoring = scoring._replace(left_out=(*scoring.left_out, *options.left_out))
    characters, costs, full = _optimized(
        Objective(blank, scoring, vocabulary, corpus, synthetic), options
    )

    if options.ngram_scale is not None:
        full = full._replace(ngram_scale=round(options.ngram_scale * TICKS))
    return replace(
        start,
        characters=characters,
        lexicon=Lexicon(vocabulary.words, kinds, costs, surprisals).common_first(),
        ngrams=g,
        scorings={
            "full": full._replace(beam=options.beam),
            "ngram": generative.ngram_scoring(blank.machines, full, g),
        },
        tagger=None,
    )


def _with_crf(model: Parameters, start: Parameters, corpus: Corpus, options: Options) -> Parameters:
    """Add the baseline of `--method crf`: characters and the open word, and nothing else."""
    blank = _widened(start.tagging_alone(), corpus, [])
    scoring = start.scorings.get("crf", Scoring(True, True, FREE, {}, 0, 0))
    nothing = Vocabulary.of({}, [], blank.lexicon, 1)
    characters, _, scoring = _optimized(
        Objective(blank, scoring, nothing, corpus, Corpus.of([])), options
    )
    return replace(model, tagger=characters, scorings={**model.scorings, "crf": scoring})


def _optimized(objective: Objective, options: Options) -> tuple[CharacterWeights, Array, Scoring]:
    margins = options.crossing_margin, options.gluing_margin
    problem = objective.problem(options.rate, options.l2, *margins)
    pairs = objective.characters.pairs
    return objective.read(
        descend(problem, objective.shards, pairs, options.keep, options.passes, options.seed)
    )


def _widened(start: Parameters, corpus: Corpus, words: list[str]) -> Parameters:
    """A model to read the corpus with: it names the corpus's characters, and lists `words`."""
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


def _choose_scale(
    start: Parameters,
    corpus: Corpus,
    lists: Sequence[WordList],
    ngrams: Estimate | None,
    options: Options,
) -> float:
    """Train a pilot model without the last tenth of the corpus, and try each scale on that."""
    cut = len(corpus) - len(corpus) // 10
    if corpus.edges[-1] - corpus.edges[cut] < FEWEST_HELD_BACK:
        return NGRAM_SCALES[1]
    enough = min(cut, int(np.searchsorted(corpus.edges, MOST_IN_PILOT)))
    sample, held_back = corpus[:enough], list(corpus[cut : cut + enough])
    pilot = Model.unsaved(_fit(start, sample, Corpus.of([]), lists, ngrams, options))
    texts = tuple(map(text_of, held_back))

    def crossings(scale: float) -> float:
        scoring = pilot.scorings["full"]._replace(ngram_scale=round(scale * TICKS))
        decoder = Decoder(pilot.tables, Settings(scoring, pilot.machines))
        return score(held_back, Pipeline(decoder).cut_many(texts)).crossing

    return min(NGRAM_SCALES, key=crossings)
