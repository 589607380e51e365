# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, index, type-arg, union-attr, valid-type, var-annotated"
"""What the formats share: the way through lines and words. No `Token` or string is made of one."""

import zlib
from collections.abc import Iterator

import cython
from cython.cimports.fstseg.annotate.annotations import first_of_whole, last_of_whole
from cython.cimports.fstseg.annotate.structure import end_of_part, has_lemma, has_parts
from cython.cimports.fstseg.annotate.tokens import Source
from cython.cimports.fstseg.decode.structs import Py_UNICODE_ISSPACE, code_at, text_of
from cython.cimports.fstseg.model.layout import SPACE_LABEL, USER_KIND, USER_LABEL, Index, bit
from cython.cimports.fstseg.records.buffer import Buffer, Escapes, add, add_bytes
from cython.cimports.fstseg.records.excerpts import Excerpt

from fstseg.annotate.values import Value, value_and_unit
from fstseg.records.excerpts import lines_of
from fstseg.segmenter import Segmenter

DIGITS = 4  # Of a probability.
MOST_VALUES = cython.declare(Index, 1 << 16)  # That are remembered.
FULL = cython.declare(Index, 1 << 20)  # Bytes, at which a long line's record is handed on.


@cython.final
@cython.cclass
class Record:
    def __init__(self, number: Index) -> None:
        self.out, self.later, self.number = Buffer(), Buffer(), number


@cython.cclass
class Writer:
    """A format says how a record opens, how it has each word, and how it closes."""

    def __init__(self, segmenter: Segmenter, in_full: bool, confidence: bool = False) -> None:
        """`in_full` asks for kinds, structure and entities."""
        self.segmenter, self.with_entities, self.with_confidences = segmenter, in_full, confidence
        self.structures = segmenter.pipeline.annotator.structures if in_full else None
        self.values = {}

    def write(self, number: Index, text: str) -> Iterator[bytes]:
        record: Record = Record(number)
        held: list = []  # Compressed, since it can be many times the size of its line.
        for line, excerpts in lines_of(self.segmenter, text, self.with_entities):
            record.line, record.word_count, record.entity_count = line, 0, 0
            if self.with_confidences:
                posteriors = self.segmenter.lattice(line).confidences()
                record.confidences = [b"%a" % round(each, DIGITS) for each in posteriors]
            self.open(record)
            for excerpt in excerpts:
                self.add_excerpt(record, excerpt)
                if record.out.store.size > FULL:
                    yield record.out.take()
                    held.append(zlib.compress(record.later.take(), 1))
            self.end_words(record)
            while held:
                yield record.out.take() + zlib.decompress(held.pop(0))
            add_bytes(record.out, record.later.take())
            self.close(record)
            record.number += 1
        yield record.out.take()

    def open(self, record: Record) -> cython.int:
        return 0

    def add_excerpt(self, record: Record, excerpt: Excerpt) -> cython.int:
        record.text, record.shift = text_of(excerpt.source.text), excerpt.shift
        for number in range(excerpt.first, excerpt.end):
            if excerpt.source.path.words[number].label != SPACE_LABEL:
                self.move_to_word(record, excerpt.source, number)
                self.add_word(record, excerpt)
                record.word_count += 1
        return 0

    def add_word(self, record: Record, excerpt: Excerpt) -> cython.int:
        return 0

    def end_words(self, record: Record) -> cython.int:
        return 0

    def close(self, record: Record) -> cython.int:
        return add(record.out, b"\n")

    def spell_value(self, value: Value, unit: str | None) -> str:
        return ""

    def move_to_word(self, record: Record, source: Source, number: Index) -> cython.int:
        words, offsets = source.path.words, source.path.window.offsets
        if self.structures is not None:
            first = first_of_whole(source.annotations, number)
            last = last_of_whole(source.annotations, number)
            kind, form = source.annotations.of[first].kind, source.annotations.form_of(first)
            self.move_to_span(
                record, offsets[words[first].start], offsets[words[last].end], kind, form
            )
            record.kind = source.annotations.of[number].kind
        record.start, record.end = offsets[words[number].start], offsets[words[number].end]
        record.label = source.tagged.of[number].part_of_speech
        if self.structures is not None and words[number].label == USER_LABEL:
            record.kind = USER_KIND
            record.tag = source.annotator.tag_of(source.text[record.start : record.end])
        return 0

    def move_to_span(
        self, record: Record, start: Index, end: Index, kind: Index, form: str
    ) -> cython.int:
        record.start = record.whole_start = start
        record.end = record.whole_end = end
        record.kind, record.form, record.tag = kind, form, None
        record.structure = self.structures.parse(cython.address(record.text), start, end, kind)
        return 0

    def add_value(self, record: Record, out: Buffer) -> cython.int:
        if record.form is None:
            return 0
        spelled = self.values.get(record.form)
        if spelled is None:
            if len(self.values) >= MOST_VALUES:
                self.values.clear()
            spelled = self.spell_value(*value_and_unit(record.form)).encode()
            self.values[record.form] = spelled
        return add_bytes(out, spelled)


def add_parts(
    record: Record,
    out: Buffer,
    opening: cython.p_const_char,
    between: cython.p_const_char,
    escapes: Escapes,
) -> cython.bint:
    """If there are several. Whitespace between them is left out."""
    origin, text = record.whole_start, cython.address(record.text)
    if not has_parts(record.structure, record.start - origin, record.end - origin):
        return False
    start, separator = record.start, opening
    while start < record.end:
        end = origin + end_of_part(record.structure, start - origin, record.end - origin)
        filled = start
        while filled < end and Py_UNICODE_ISSPACE(code_at(text, filled)):
            filled += 1
        if filled < end:
            add(out, separator)
            out.add_text(text, start, end, escapes)
            separator = between
        start = end
    return separator == between


def add_lemma(
    record: Record, out: Buffer, opening: cython.p_const_char, escapes: Escapes
) -> cython.bint:
    """If there is one."""
    origin = record.whole_start
    if not has_lemma(record.structure, record.start - origin, record.end - origin):
        return False
    add(out, opening)
    for at in range(origin, record.whole_end):
        if not record.structure.affixes & bit(at - origin):
            out.add_text(cython.address(record.text), at, at + 1, escapes)
    return True
