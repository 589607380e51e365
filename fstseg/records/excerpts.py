# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Lines as excerpts of annotated paths.

Short lines share one path, which is quicker. A long line is read alone and a window at a time, so
that memory stays flat. Its cuts are those of `cut`, whose windows are the same.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

import cython
from cython.cimports.fstseg.annotate.tokens import Source, source_of
from cython.cimports.fstseg.model.layout import Index

from fstseg.annotate.entities import entities_in
from fstseg.segmenter import Segmenter

LONGEST_SHARED = 1 << 13  # Characters. No window ends inside such a line.
MOST_WORDS = cython.declare(Index, 1 << 13)  # In one excerpt, give or take an entity.


@cython.final
@cython.no_gc
@cython.cclass
class Excerpt:
    """Some words in a row, all of one line."""


def lines_of(
    segmenter: Segmenter, text: str, with_entities: bool
) -> Iterator[tuple[str, Iterable[Excerpt]]]:
    """Each line of a text that ends in LF, with its excerpts."""
    for is_long, group in groupby(text.split("\n")[:-1], lambda line: len(line) > LONGEST_SHARED):
        lines = list(group)
        if is_long:
            yield from ((line, _of_long(segmenter, line, with_entities)) for line in lines)
            continue
        reader: _Reader = _Reader(segmenter, "\n".join(lines), with_entities)
        start: Index = 0
        for line in lines:
            end: Index = start + len(line) + 1
            yield line, (reader.take(end, -start),)
            start = end


def _of_long(segmenter: Segmenter, line: str, with_entities: bool) -> Iterator[Excerpt]:
    for start, end in pairwise([0, *segmenter.pipeline.window_ends(line)]):
        reader: _Reader = _Reader(segmenter, line[start:end], with_entities)
        while reader.next_word < reader.source.path.size:
            yield reader.take(end - start, start)


@cython.final
@cython.cclass
class _Reader:
    """Annotates a text, and hands it out from the left."""

    source: Source
    entities: list
    next_word: Index
    next_entity: Index

    def __init__(self, segmenter: Segmenter, text: str, with_entities: bool) -> None:
        pipeline = segmenter.pipeline
        self.source = source_of(text, pipeline.path(text), pipeline.annotator)
        self.source.find_tags()
        self.entities = []
        if with_entities:
            self.source.find_kinds(True)
            annotations = self.source.annotations
            if segmenter.entity_pipeline is not pipeline:
                annotations = segmenter.entity_pipeline.annotate(text, True)
            self.entities = entities_in(annotations, segmenter.plain_pipeline)

    @cython.cfunc
    def take(self, limit: Index, shift: Index) -> Excerpt:
        """The words that begin before the offset `limit`."""
        words, offsets = self.source.path.words, self.source.path.window.offsets
        first, end, last = self.next_word, self.next_word, self.next_entity
        covered: Index = 0  # By the entities so far.
        while end < self.source.path.size and offsets[words[end].start] < limit:
            if end - first >= MOST_WORDS and offsets[words[end].start] >= covered:
                break
            while last < len(self.entities) and self.entities[last][0] < offsets[words[end].end]:
                covered, last = self.entities[last][1], last + 1
            end += 1
        excerpt: Excerpt = Excerpt.__new__(Excerpt)
        excerpt.source, excerpt.first, excerpt.end, excerpt.shift = self.source, first, end, shift
        excerpt.entities = self.entities[self.next_entity : last]
        self.next_word, self.next_entity = end, last
        return excerpt
