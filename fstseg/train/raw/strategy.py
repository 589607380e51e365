"""Training with raw text. What else there is decides the way.

a segmented corpus   `transduction` learns from it how far to trust the raw text
only a base model    `evidence` shifts its words' costs by a fixed rule
neither              `unsupervised` cuts the raw text, and a model is trained on that
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from fstseg.errors import FstsegError, InputError, StrPath
from fstseg.files.dictionary import Entry
from fstseg.files.lines import name_of, read_blocks
from fstseg.model.assembly import edited
from fstseg.model.model import Model
from fstseg.model.parameters import Parameters
from fstseg.model.scoring import TICKS
from fstseg.train.crf.gold import Sentence
from fstseg.train.crf.vocabulary import WordList, folded_list
from fstseg.train.kneser_ney import Estimate
from fstseg.train.raw import transduction, unsupervised
from fstseg.train.raw.adaptation import TextStatistics, adapted
from fstseg.train.trainer import Options, train

NOISY_L2 = 1.0  # For labels that EM made: a model that fits them less closely is right more often.


def read_raw(paths: Sequence[StrPath], encoding: str | None = None) -> str:
    """The files as one text."""
    return "".join(block for path in paths for block in read_blocks(path, encoding))


def train_with_raw(
    sentences: Iterable[Sentence],
    raw_paths: Sequence[StrPath],
    *,
    encoding: str | None = None,
    lists: Sequence[WordList] = (),
    ngrams: Estimate | None = None,
    base: Parameters | None = None,
    options: Options = Options(),  # noqa: B008  # It is frozen.
) -> Parameters:
    """`train`, with files of unsegmented text. `sentences` may be empty."""
    text = read_raw(raw_paths, encoding)
    if not text.strip():
        raise InputError(name_of(raw_paths[0]), None, "has no text to learn from")
    fit = partial(train, lists=lists, ngrams=ngrams, base=base)
    if sentences := list(sentences):
        model = fit(sentences, options=options)
        scale = model.scorings["full"].ngram_scale / TICKS
        quick = replace(options, passes=(options.passes + 1) // 2, ngram_scale=scale)
        statistics = TextStatistics(Model.unsaved(model), text)
        shifts = transduction.learned_shifts(statistics, sentences, partial(fit, options=quick))
        model, _ = adapted(statistics, shifts)
    elif base is not None:
        if ngrams is not None:
            raise FstsegError(
                "a base model's G can be replaced only with a segmented corpus; add one"
            )
        statistics = TextStatistics(Model.unsaved(_with_words(base, lists)), text)
        model, _ = adapted(statistics, statistics.shifts())
    else:
        default = Model.load().parameters  # Its other classes were estimated from dictionaries.
        grammar = replace(default, classes=[c for c in default.classes if c.family == "factoids"])
        guessed = unsupervised.segmented(text, grammar, lists)
        model = fit(guessed, grammar=grammar, options=replace(options, l2=NOISY_L2))
    return replace(model, origin={}, training={**model.training, "raw characters": len(text)})


def _with_words(base: Parameters, lists: Sequence[WordList]) -> Parameters:
    """With no corpus to weigh a list by, its new words are added as a lexicon edit adds them."""
    known = set(base.lexicon.words)
    entries = [
        Entry(word, count, tag)
        for words in lists
        for word, (count, tag) in folded_list(words, base.folding).items()
        if word not in known
    ]
    return replace(base, lexicon=edited(base, entries)) if entries else base
