"""The training text in batches of lines, cut by the segmenter and labelled word by word."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fstseg.decode.path import Path as WordPath
from fstseg.files.corpus import NamedSentence, Span
from fstseg.model.parts import Array
from fstseg.model.tables import Tables
from fstseg.pipeline import Pipeline
from fstseg.segmenter import Segmenter
from fstseg.train.tagger.gold_labels import name_labels, tag_labels
from fstseg.train.tagger.name_learner import joined
from fstseg.train.tagger.path_arrays import edges_of
from recipe import sources
from recipe.taggers import corpora
from recipe.taggers.corpora import TAG_LABELS, Sentence
from recipe.taggers.stories import story_line
from recipe.taggers.swaps import Swapper

FOLDS = 10
BATCH = 40  # Sentences.
FIELDS, STORIES = 6000, 30_000  # Made-up lines of forms and tables, and of fiction.
KINDS = ("person", "place", "organization")
NAME_LABELS = (
    "O",
    *(f"{role}-{kind}" for kind in KINDS for role in "SBIE"),
    *(f"S-{kind}[{part}]" for kind in KINDS for part in (":1", ":-1", ":-2", "1:")),
    *(f"E-{kind}[:-1]" for kind in KINDS),
    "S-place[*]",
)
PIECES_OF_PERSONS = [NAME_LABELS.index(f"{role}-person") for role in "BIE"]
# The share of each file's sentences that is read again with other names in them.
SWAPPED = {"fiction": 0.7, "dialogue": 0.3, "news": 0.4, "wikipedia": 0.5}
SWAPPED |= dict.fromkeys(["web", "everyday", "law", "medical"], 1)
IN_UD = ("wikipedia", "encyclopedia", "news")  # These files have UD's words too.
# A share of these is read in other standards too, and with a large dictionary of user words.
IN_OTHER_WORDS, RECUT_EVERY = ("wikipedia", "news", "fiction", "web"), 30


class Batch(NamedTuple):
    source: str
    fold: int
    text: str
    tables: Tables  # Of the model that cut it.
    path: WordPath
    edges: Array  # Between the path's words.
    tags: Array  # The label of each of those words.
    roles: Array
    names: list[Span]


def batches(data: Path, words: Segmenter, ud: Segmenter) -> Iterator[Batch]:
    """A source's name ends in `+` if its text is also in another, as it is or with other names."""
    swapper, chance = Swapper(data), random.Random(0).random
    drugs = swapper.terms["medical"]
    others = [Segmenter(standard=name).pipeline for name in ("pku", "msr", "fine")]
    others += [Segmenter(user_dict=data / "open/lexicon/jieba.txt.xz").pipeline] * 2
    places = {word for word, (_, flag) in sources.jieba(data).items() if flag == "ns"}
    places &= {word for word, (_, is_proper) in sources.cedict(data).items() if is_proper}
    gsd = [corpora.with_homelands(each, places) for each in corpora.gsd(data, "train")]
    yield from _batched("gsd", gsd, words.pipeline)
    yield from _batched("gsd-ud+", gsd, ud.pipeline)
    yield from _batched("aishell", list(corpora.aishell(data))[:-1500], words.pipeline)
    yield from _batched("fields+", [swapper.field() for _ in range(FIELDS)], words.pipeline)
    for path in sorted(data.glob("open/labelled/*.tsv.xz")):
        source, sentences = path.name.partition(".")[0], list(corpora.labelled(path, drugs))
        sentences = [corpora.with_homelands(each, places) for each in sentences]
        yield from _batched(source, sentences, words.pipeline)
        swapped = [
            swapper.swapped(sentence, source) if chance() < SWAPPED.get(source, 0) else None
            for sentence in sentences
        ]
        yield from _batched(f"{source}-swapped+", swapped, words.pipeline)
        for first, pipeline in enumerate(others if source in IN_OTHER_WORDS else ()):
            yield from _batched("recut+", sentences[first::RECUT_EVERY], pipeline)
        if source in IN_UD:
            in_ud = list(corpora.labelled(path, drugs, in_ud=True))
            yield from _batched(f"{source}-ud+", in_ud, ud.pipeline)
    yield from _batched("stories+", [story_line(swapper) for _ in range(STORIES)], words.pipeline)


def _batched(
    source: str, sentences: Sequence[Sentence | None], pipeline: Pipeline
) -> Iterator[Batch]:
    """A fold is a stretch of its source, so that few documents are in two."""
    shuffler = random.Random(0)
    for fold in range(FOLDS):
        stretch = sentences[fold * len(sentences) // FOLDS : (fold + 1) * len(sentences) // FOLDS]
        chosen = [sentence for sentence in stretch if sentence]
        shuffler.shuffle(chosen)
        for first in range(0, len(chosen), BATCH):
            yield _batch(source, fold, _paragraphs(chosen[first : first + BATCH]), pipeline)


def _paragraphs(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Line ends between sentences, but not after every full stop: real lines hold several."""
    line_end, joined = Sentence(["\n"], [None], ()), []
    for number, sentence in enumerate(sentences):
        goes_on = number % 2 and sentence.words[-1] in "。！？”」"
        joined += [sentence] if goes_on else [sentence, line_end]
    return joined


def _batch(source: str, fold: int, sentences: list[Sentence], pipeline: Pipeline) -> Batch:
    text, names = joined([NamedSentence(each.text, tuple(each.names)) for each in sentences])
    words = list(chain.from_iterable(sentence.words for sentence in sentences))
    gold_edges = np.cumsum([0, *map(len, words)])
    labels = np.array(list(chain.from_iterable(map(corpora.tag_labels_of, sentences))))
    path = pipeline.path(text)
    edges = edges_of(path)
    tagged = tag_labels(edges, gold_edges[:-1], gold_edges[1:], labels)
    roles = name_labels(text, edges, names, NAME_LABELS)
    tagged[(tagged < 0) & np.isin(roles, PIECES_OF_PERSONS)] = TAG_LABELS.index("NNP/PROPN")
    return Batch(source, fold, text, pipeline.decoder.tables, path, edges, tagged, roles, names)
