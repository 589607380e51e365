"""Teach a model more names, on top of those that it knows. Its cuts stay as they are."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from fstseg.annotate.annotations import Annotations
from fstseg.annotate.annotator import EVIDENT_KINDS, guessers_of
from fstseg.annotate.names import Names
from fstseg.errors import FstsegError
from fstseg.files.corpus import NamedSentence, Span
from fstseg.model import taggers
from fstseg.model.parameters import Parameters
from fstseg.train.tagger.fitting import Example, Schedule, fit
from fstseg.train.tagger.gold_labels import name_labels
from fstseg.train.tagger.path_arrays import edges_of
from fstseg.train.tagger.pupil import BATCH, Pupil

# Some standards cut a surname from its given name, so a share of the text is read that way too.
SPLITTING, SPLIT_EVERY = "split <person>", 4


def learn_names(model: Parameters, sentences: Sequence[NamedSentence]) -> Parameters:
    if not any(sentence.spans for sentence in sentences):
        raise FstsegError("no person, place or organization is marked; use PER, LOC and ORG")
    pupil = Pupil(model)
    start, examples = pupil.weights(taggers.NAMES), []
    for rules, chosen in (None, sentences), (SPLITTING, sentences[::SPLIT_EVERY]):
        pipeline = pupil.pipeline(rules)
        for text, names in _batches(chosen):
            path = pipeline.path(text)
            gold = name_labels(text, edges_of(path), names, tuple(start.labels))
            examples.append(Example(pupil.profiler, Annotations(text, path, str), gold))
    guessers = guessers_of(pupil.model, EVIDENT_KINDS)
    schedule = Schedule.for_size(examples)
    learned = fit(start, partial(Names, guessers=guessers), examples, schedule)
    return pupil.having(taggers.NAMES, learned)


def joined(sentences: Sequence[NamedSentence]) -> tuple[str, list[Span]]:
    """The texts of the sentences, end to end, and the names in that."""
    shifts = accumulate((len(text) for text, _ in sentences), initial=0)
    names = [
        Span(start + shift, end + shift, kind)
        for (_, spans), shift in zip(sentences, shifts, strict=False)
        for start, end, kind in spans
    ]
    return "".join(text for text, _ in sentences), names


def _batches(sentences: Sequence[NamedSentence]) -> Iterator[tuple[str, list[Span]]]:
    for first in range(0, len(sentences), BATCH):
        yield joined([s._replace(text=s.text + "\n") for s in sentences[first : first + BATCH]])
