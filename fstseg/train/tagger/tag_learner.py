"""Teach a model the parts of speech of a corpus, in that corpus's own tag set."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from fstseg.annotate.annotations import Annotations
from fstseg.annotate.tagger import MOST_LABELS
from fstseg.annotate.tags import Tags
from fstseg.files.corpus import TaggedSentence
from fstseg.model import taggers
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array
from fstseg.model.taggers import USUAL_TAGS, TaggerWeights
from fstseg.train.crf.gold import spans_of, text_of
from fstseg.train.tagger.fitting import Example, Schedule, fit
from fstseg.train.tagger.gold_labels import UNKNOWN, tag_labels
from fstseg.train.tagger.path_arrays import edges_of, keys_of, parts_of_speech, usual_tags
from fstseg.train.tagger.pupil import BATCH, Pupil

FILTER_TEMPLATES = (
    "word[0]",
    "tag+sureness+other_tag+count[0]",
    "tag+sureness[0] tag[-1]",
    "tag+sureness[0] tag[1]",
)
TEMPLATES = (
    *(f"word[{offset}]" for offset in range(-2, 3)),
    "word[-1] word[0]",
    "word[0] word[1]",
    "first[0] length[0]",
    "last[0] length[0]",
    "last[-1] single[-1]",
    "first[1] single[1]",
    "length+shape+pattern[0] flag+domain+count[0]",
    "tag+sureness+other_tag[0]",
    "tag+other_tag[-1]",
    "tag+other_tag[1]",
    "tag[-2] tag[-1]",
    "tag[1] tag[2]",
    "tag[-1] tag+other_tag[0] tag[1]",
    "tag+other_tag[0] tag[1] tag[2]",
    "word[0] tag+sureness[-1]",
    "word[0] tag+sureness[1]",
    "word[-1] tag+other_tag[0]",
    "word[1] tag+other_tag[0]",
    "first pair",
    "last pair",
)
# A corpus is smaller than the default's text, and its tags may tell names and amounts apart.
OWN_TEMPLATES = (*TEMPLATES, "kind+length[0] role+share[0]", "characters")
FILTER_SIZE, SIZE = 1 << 15, (1 << 22) - (1 << 15)
WITHIN_LINE = 32  # Without this bit in its offset, a row of 32 weights is in one line of the cache.

Label = tuple[str, str | None]  # A corpus's own tag, and the Universal one if it has them.


class _Batch(NamedTuple):
    text: str
    starts: Array
    ends: Array
    labels: Array


class TaggedText:
    """The tagged sentences of some corpora, kept compactly."""

    def __init__(self) -> None:
        self.labels: dict[Label, int] = {}
        self.batches: list[_Batch] = []

    def keeping(self, sentences: Iterable[TaggedSentence]) -> Iterator[list[str]]:
        """Passes on the words of each sentence, so that a file is read only once."""
        pending: list[TaggedSentence] = []
        for sentence in sentences:
            pending += [sentence] if sentence.tags and any(sentence.tags) else []
            if len(pending) == BATCH:
                self._add(pending)
                pending = []
            yield sentence.words
        if pending:
            self._add(pending)

    def _add(self, sentences: Sequence[TaggedSentence]) -> None:
        text = "".join(text_of(sentence.words) + "\n" for sentence in sentences)
        labels = [
            self.labels.setdefault((tag, universal), len(self.labels)) if tag else UNKNOWN
            for _, words, tags, upos, *_ in sentences
            for tag, universal in zip(tags or (), upos or [None] * len(words), strict=True)
        ]
        words = [word for sentence in sentences for word in sentence.words]
        self.batches.append(_Batch(text, *spans_of(words, text), np.array(labels, np.int32)))


def untrained(
    labels: Sequence[str], defaults: Sequence[int], templates: Sequence[str]
) -> TaggerWeights:
    states = range(len(labels) + 1)
    return TaggerWeights(
        labels=labels,
        defaults=defaults,
        by_kind={},
        filter_templates=FILTER_TEMPLATES,
        templates=templates,
        transitions=[[0 for _ in states] for _ in states],
        cleared=WITHIN_LINE,
        filter=bytes(FILTER_SIZE),
        emissions=bytes(SIZE),
    )


def learn_tags(model: Parameters, corpus: TaggedText) -> Parameters:
    """Training goes on from the model's tagger if that has all the corpus's tags, else anew.

    A tag without a Universal one takes that which the model's tagger most often gives its words.
    """
    pupil = Pupil(model)
    start, pipeline = pupil.weights(taggers.TAGS), pupil.pipeline()
    old = Tags(start, pupil.profiler, pupil.model.kinds)
    paths, columns = [pipeline.path(batch.text) for batch in corpus.batches], []
    for (text, *spans), path in zip(corpus.batches, paths, strict=True):
        edges = edges_of(path)
        old(tagged := Annotations(text, path, str))
        usual = usual_tags(pupil.profiler, keys_of(pupil.profiler, text, edges[:-1], edges[1:]))
        columns.append(np.stack([tag_labels(edges, *spans), parts_of_speech(tagged), usual]))
    gold, guessed, usual = np.concatenate(columns, axis=1)
    if (gold < 0).all():
        return model

    given = list(corpus.labels)
    known = {*zip(old.xpos, old.pos, strict=True), *((tag, None) for tag in old.xpos)}
    if known.issuperset(given):
        labels = _in_old_labels(given, old, gold, guessed)
    else:
        names, labels = _in_new_labels(given, old, gold, guessed)
        defaults = [_commonest(labels[usual == tag]) for tag in range(USUAL_TAGS)]
        start = untrained(names, defaults, OWN_TEMPLATES)
    parts = np.split(labels.astype(np.int16), np.cumsum([each.shape[1] for each in columns]))
    examples = [
        Example(pupil.profiler, Annotations(batch.text, path, str), part)
        for batch, path, part in zip(corpus.batches, paths, parts, strict=False)
    ]
    schedule = Schedule.for_size(examples)
    learned = fit(start, partial(Tags, kinds=pupil.model.kinds), examples, schedule)
    return pupil.having(taggers.TAGS, learned)


def _in_old_labels(given: list[Label], old: Tags, gold: Array, guessed: Array) -> Array:
    """Where several labels fit a word's tag, it keeps the one that it has."""
    pairs = list(zip(old.xpos, old.pos, strict=True))
    fits = np.array([[label in (pair, (pair[0], None)) for pair in pairs] for label in given])
    labels = np.where(fits[gold, guessed], guessed, fits.argmax(1)[gold])
    return np.where((gold < 0) | (labels >= len(pairs) - 1), UNKNOWN, labels)


def _in_new_labels(
    given: list[Label], old: Tags, gold: Array, guessed: Array
) -> tuple[list[str], Array]:
    """The labels, commonest first, and each word's."""
    votes = [Counter[str]() for _ in given]
    pairs, counts = np.unique(np.stack([gold, guessed])[:, gold >= 0], axis=1, return_counts=True)
    for (label, guess), count in zip(pairs.T.tolist(), counts.tolist(), strict=True):
        votes[label][old.pos[guess]] += count
    names, totals = [], Counter[str]()
    for (tag, universal), vote in zip(given, votes, strict=True):
        names.append(f"{tag}/{universal or max(vote, key=vote.__getitem__, default='X')}")
        totals[names[-1]] += vote.total()
    kept = {name: n for n, (name, _) in enumerate(totals.most_common(MOST_LABELS))}
    return list(kept), np.array([*(kept.get(name, UNKNOWN) for name in names), UNKNOWN])[gold]


def _commonest(labels: Array) -> int:
    return int(np.bincount(labels[labels >= 0], minlength=1).argmax())
