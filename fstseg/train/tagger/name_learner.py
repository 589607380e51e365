"""Learn which tokens are persons, places and organizations: the weights of `annotate/names.py`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fstseg.annotate import names
from fstseg.annotate.annotations import Annotations
from fstseg.annotate.annotator import EVIDENT_KINDS, guessers_of
from fstseg.decode import methods
from fstseg.errors import FstsegError
from fstseg.files.corpus import NamedSentence
from fstseg.model.model import Model
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array
from fstseg.pipeline import Pipeline
from fstseg.standard import Standard
from fstseg.text.kinds import NAME_KINDS
from fstseg.train.tagger.name_weights import SIZE, Fit, Recorder

STEPS = 16  # Of a weight, to the nat.
PREFILTER_ODDS = (
    100  # The prefilter drops a token if the odds against its being in a name are longer.
)
RATE, DAMPING = 0.1, 1.0  # Of AdaGrad.
HANDICAP = 0.4  # Without one, recall falls well short of precision.
PASSES = 4
FEWEST_STEPS = 20_000  # Few sentences are read more often, up to MOST_PASSES.
MOST_PASSES = 20
BATCH = 2000  # Sentences decoded at a time.
ALONE, BEGINS, INSIDE, ENDS, ROLES = range(5)
# Some standards cut a surname from its given name, so a share of the text is read that way too.
SPLITTING, SPLIT_EVERY = "split <person>", 4

Reading = tuple[Standard | None, Sequence[NamedSentence]]


def learn_names(model: Parameters, sentences: Sequence[NamedSentence]) -> Parameters:
    """The model with the names learned, on top of any that it knows. Its cuts stay as they are."""
    if not any(sentence.spans for sentence in sentences):
        raise FstsegError("no person, place or organization is marked; use PER, LOC and ORG")
    known = model.others.get(names.PART)
    weights = np.zeros(SIZE, np.float32)
    if known is not None:
        weights += np.frombuffer(names.weights_in(known), np.int8) / STEPS
    fit = Fit(weights, np.full(SIZE, DAMPING, np.float32), RATE)
    packed, shuffler = Model.unsaved(model), np.random.default_rng(0)
    split = sentences[::SPLIT_EVERY]
    readings = [(None, sentences), (Standard(SPLITTING, "names", packed), split)]
    spans = _spans([*sentences, *split])

    rows = _record(packed, readings, weights, filtering=True)
    named = (_tags(rows, spans) >= 0).astype(np.uint8)
    for _ in range(_passes(len(rows))):
        fit.prefilter(rows, named, shuffler.permutation(len(rows)), PREFILTER_ODDS)

    rows = _record(packed, readings, weights, filtering=False)
    tags, firsts = _tags(rows, spans), np.flatnonzero(rows[:, 2])
    runs = np.column_stack([firsts, np.diff(firsts, append=len(rows))]).astype(np.int64)
    average, passes = np.zeros_like(weights), _passes(len(runs))
    for done in range(passes):
        fit.runs(rows, tags, shuffler.permutation(runs), HANDICAP)
        average += (weights - average) / max(done + 1 - passes // 2, 1)  # Over the later half.
    return replace(model, others={**model.others, names.PART: _part(average)})


def _passes(examples: int) -> int:
    return min(max(PASSES, FEWEST_STEPS // max(examples, 1)), MOST_PASSES)


def _part(weights: Array) -> bytes:
    return names.MAGIC + np.clip(np.rint(weights * STEPS), -127, 127).astype(np.int8).tobytes()


def _spans(sentences: Sequence[NamedSentence]) -> Array:
    """Start, end and kind of each name, in the text that has the sentences as its lines."""
    spans, offset = [], 0
    for text, marked in sentences:
        spans += [(offset + s.start, offset + s.end, NAME_KINDS.index(s.kind)) for s in marked]
        offset += len(text) + 1
    return np.array(spans)


def _record(model: Model, readings: Sequence[Reading], weights: Array, *, filtering: bool) -> Array:
    """The tokens of that text, in rows as `name_weights` lays them out."""
    scoring = methods.scoring_for(model, "full", (), None)
    finder = names.Names(model.tables, _part(weights), guessers_of(model, EVIDENT_KINDS))
    recorder = Recorder(finder, filtering)
    decoder = methods.decoder_for(model, "full", scoring)
    batches, offset = [], 0
    for standard, sentences in readings:
        pipeline = Pipeline(decoder, standard and standard.rewriter())
        for first in range(0, len(sentences), BATCH):
            text = "".join(sentence.text + "\n" for sentence in sentences[first : first + BATCH])
            Annotations(pipeline.path(text), [recorder], str, text)
            rows = np.frombuffer(recorder.take(), np.uint32).reshape(-1, recorder.width).copy()
            rows[:, :2] += offset
            batches.append(rows)
            offset += len(text)
    return np.concatenate(batches)


def _tags(rows: Array, spans: Array) -> Array:
    """Each token's tag, or -1. A name counts only if whole tokens of one run spell it."""
    tags = np.full(len(rows), -1, np.int8)
    starts, ends = rows[:, 0].astype(np.int64), rows[:, 1].astype(np.int64)
    stretches = np.cumsum((rows[:, 2] != 0) | (starts != np.roll(ends, 1)))
    firsts, lasts = np.searchsorted(starts, spans[:, 0]), np.searchsorted(ends, spans[:, 1])
    for (start, end, kind), first, last in zip(spans.tolist(), firsts, lasts, strict=True):
        whole = first <= last < len(rows) and (starts[first], ends[last]) == (start, end)
        if whole and stretches[first] == stretches[last]:
            roles = [BEGINS, *[INSIDE] * (last - first - 1), ENDS] if first < last else [ALONE]
            tags[first : last + 1] = [ROLES * kind + role for role in roles]
    return tags
