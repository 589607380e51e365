# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Words with their parts of speech: 我/PRP 买/VV 书/NN."""

import cython
from cython.cimports.fstseg.records.buffer import Escapes, add, add_bytes
from cython.cimports.fstseg.records.excerpts import Excerpt
from cython.cimports.fstseg.records.writer import Record, Writer

from fstseg.records.buffer import WHITESPACE
from fstseg.segmenter import Segmenter

# Whitespace inside a word must not read as a boundary.
UNSPACED = cython.declare(Escapes, Escapes(dict.fromkeys(WHITESPACE, "\xa0")))


@cython.final
@cython.cclass
class Tagged(Writer):
    tags: list  # By label.

    def __init__(self, segmenter: Segmenter) -> None:
        super().__init__(segmenter, in_full=False)
        tags = segmenter.pipeline.annotator.tags().xpos
        self.tags = [f"/{'_'.join(tag.split())}".encode() for tag in tags]

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def add_word(self, record: Record, excerpt: Excerpt) -> cython.int:
        if record.word_count:
            add(record.out, b" ")
        record.out.add_text(cython.address(record.text), record.start, record.end, UNSPACED)
        return add_bytes(record.out, self.tags[record.label])
