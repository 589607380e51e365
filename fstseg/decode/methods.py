"""The methods of segmentation: each is a choice of weights, or a kind of maximum matching."""

from collections.abc import Collection

from fstseg.decode import maxmatch
from fstseg.decode.decoder import Decoder
from fstseg.decode.settings import Settings
from fstseg.errors import FstsegError, InputError, StrPath
from fstseg.model.model import Model
from fstseg.model.scoring import BAND, TICKS, Costs, Scoring

MAXIMUM_MATCHING = {
    "fmm": maxmatch.Forward,
    "bmm": maxmatch.Backward,
    "bimm": maxmatch.BothWays,
    "mmb": maxmatch.Backtracking,
    "fewest": maxmatch.Fewest,
}
DICTIONARY_METHODS = (
    *MAXIMUM_MATCHING,
    "unigram",
)  # Those that need nothing but words and their counts.
METHODS = ("full", *DICTIONARY_METHODS, "ngram", "crf")
FAMILIES = ("factoids", "morphology", "names", "characters", "ngram")


def scoring_for(model: Model, method: str, without: Collection[str], beam: float | None) -> Scoring:
    if method not in METHODS:
        raise FstsegError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    families = dict.fromkeys([*FAMILIES, *(name.partition("/")[0] for name in model.machines)])
    for family in without:
        if family not in families:
            raise FstsegError(f"cannot do without {family!r}; choose from {', '.join(families)}")
    scoring = model.scorings.get("ngram" if method in DICTIONARY_METHODS else method)
    if scoring is None:
        remedy = "use another method" + ", or train with --with-crf" * (method == "crf")
        raise FstsegError(f"this model or standard has no weights for {method}; {remedy}")
    if method in DICTIONARY_METHODS:
        scoring = scoring._replace(
            machines={} if method in MAXIMUM_MATCHING else scoring.machines, ngram_scale=0
        )
    return scoring._replace(
        characters=scoring.characters and "characters" not in without,
        machines={n: c for n, c in scoring.machines.items() if n.partition("/")[0] not in without},
        ngram_scale=0 if "ngram" in without else scoring.ngram_scale,
        beam=scoring.beam if beam is None else beam,
    )


def decoder_for(model: Model, method: str, scoring: Scoring) -> Decoder:
    with model.reading():
        settings = Settings(scoring, model.machines)
    matching = MAXIMUM_MATCHING[method]() if method in MAXIMUM_MATCHING else None
    return Decoder(model.character_tagger if method == "crf" else model.tables, settings, matching)


def model_of_words(path: StrPath, method: str, encoding: str | None) -> Model:
    """A model that is a word list and no more: it folds nothing, and has no classes."""
    if method not in DICTIONARY_METHODS:
        choices = ", ".join(DICTIONARY_METHODS)
        raise FstsegError(f"a word list cannot serve the method {method!r}; choose from {choices}")

    from dataclasses import replace

    import numpy as np

    from fstseg.model.parameters import Lexicon, Parameters
    from fstseg.model.parts import to_ticks

    counts = _read_counts(path, encoding)
    logs = np.log(list(counts.values()))
    surprisals = to_ticks(np.logaddexp.reduce(logs) - logs)
    lexicon = Lexicon(list(counts), ["word"] * len(counts), 0 * surprisals, surprisals)
    # An unlisted character is rarer than any word, and two are cheaper apart than together.
    unlisted = int(surprisals.max()) + TICKS
    open_word = Costs(tuple((unlisted + TICKS) * n - TICKS for n in range(1, BAND + 1)))
    scorings = {"ngram": Scoring(False, False, open_word, {}, 0, 0)}
    return Model.from_parameters(
        replace(Parameters.blank({}, []), lexicon=lexicon, scorings=scorings)
    )


def _read_counts(path: StrPath, encoding: str | None) -> dict[str, float]:
    """Each word as a lexicon spells it, by the first character of each cluster. No count is 1."""
    import regex

    from fstseg.files.dictionary import read_dictionary
    from fstseg.files.lines import name_of
    from fstseg.model.classes import LONGEST_MATCH

    cluster = regex.compile(r"(?=(.))\X")
    counts: dict[str, float] = {}
    for entry in read_dictionary(path, encoding, LONGEST_MATCH):
        word = "".join(cluster.findall(entry.word))
        if entry.count == 0:
            counts.pop(word, None)
        elif not entry.pieces and entry.word.split() == [entry.word]:
            counts[word] = counts.get(word, 0) + (entry.count or 1)
    if not counts:
        raise InputError(name_of(path), None, "lists no words; write one on each line")
    return counts
