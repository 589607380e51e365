# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""JSON Lines: an object for each line, with its tokens and its entities."""

import json
from collections.abc import Iterator

import cython
from cython.cimports.fstseg.annotate.structure import Structure
from cython.cimports.fstseg.annotate.tokens import Source, number_of, source_behind
from cython.cimports.fstseg.decode.structs import text_of
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.records.buffer import Buffer, Escapes, add, add_bytes, add_number
from cython.cimports.fstseg.records.excerpts import Excerpt
from cython.cimports.fstseg.records.writer import Record, Writer, add_lemma, add_parts

from fstseg.annotate.values import Value
from fstseg.records.writer import DIGITS
from fstseg.segmenter import Segmenter

_LINE_ENDS = {end: f"\\u{ord(end):04x}" for end in "\x85\u2028\u2029"}  # To some readers.
_UNSAFE = {unsafe: json.dumps(unsafe)[1:-1] for unsafe in [*map(chr, range(32)), '"', "\\"]}
IN_STRING = cython.declare(Escapes, Escapes(_UNSAFE | _LINE_ENDS))


def _pairs(**values: object) -> str:
    """Those that are not None, each after a comma."""
    given = {key: value for key, value in values.items() if value is not None}
    text = json.dumps(given, ensure_ascii=False, separators=(",", ":"))
    return f",{text[1:-1]}".translate(str.maketrans(_LINE_ENDS)) if given else ""


@cython.final
@cython.cclass
class JsonLines(Writer):
    nbest: object
    kinds: list  # Spelled out, by number,
    tags: list  # and by label.
    kind_numbers: dict

    def __init__(self, segmenter: Segmenter, nbest: int | None, confidence: bool) -> None:
        super().__init__(segmenter, True, confidence)
        kinds, tags = segmenter.model.kinds, segmenter.pipeline.annotator.tags()
        self.nbest, self.kind_numbers = nbest, {kind: n for n, kind in enumerate(kinds)}
        self.kinds = [_pairs(kind=kind).encode() for kind in kinds]
        pairs = zip(tags.pos, tags.xpos, strict=True)
        self.tags = [_pairs(pos=pos, xpos=xpos).encode() for pos, xpos in pairs]

    def write_terms(self, number: Index, text: str) -> Iterator[bytes]:
        """Search terms in place of the words, and no entities."""
        record: Record = Record(number)
        for line in text.split("\n")[:-1]:
            record.line, record.text, record.word_count = line, text_of(line), 0
            self.open(record)
            for term in self.segmenter.tokenize_for_search(line):
                if term.kind != "space":
                    self.add_term(record, term)
                    record.word_count += 1
                if record.out.store.size > 1 << 20:
                    yield record.out.take()
            add(record.out, b"]}\n")
        yield record.out.take()

    def spell_value(self, value: Value, unit: str | None) -> str:
        return _pairs(value=value, unit=unit)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def open(self, record: Record) -> cython.int:
        add(record.out, b'{"text":"')
        record.out.add_string(record.line, IN_STRING)
        return add(record.out, b'","tokens":[')

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def add_excerpt(self, record: Record, excerpt: Excerpt) -> cython.int:
        Writer.add_excerpt(self, record, excerpt)
        for start, end, kind, form in excerpt.entities:
            self.move_to_span(record, start, end, self.kind_numbers[kind], form)
            self.open_object(record, record.later, record.entity_count)
            add(record.later, b"}")
            record.entity_count += 1
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def add_word(self, record: Record, excerpt: Excerpt) -> cython.int:
        self.open_object(record, record.out, record.word_count)
        add_bytes(record.out, self.tags[record.label])
        if self.with_confidences:
            add(record.out, b',"confidence":')
            add_bytes(record.out, record.confidences[record.word_count])
        return add(record.out, b"}")

    @cython.cfunc
    def add_term(self, record: Record, term: object) -> cython.int:
        source: Source = source_behind(term)
        if source is not None:
            if source.tagged is None:
                source.find_tags()
            self.move_to_word(record, source, number_of(term))
        else:
            record.start, record.end, record.structure = term.start, term.end, Structure(0, 0)
            record.kind, record.tag, record.form = self.kind_numbers[term.kind], term.tag, None
        self.open_object(record, record.out, record.word_count)
        add_bytes(record.out, b"" if source is None else self.tags[record.label])
        return add(record.out, b"}")

    @cython.cfunc
    def open_object(self, record: Record, out: Buffer, count: Index) -> cython.int:
        """What words and entities both have."""
        if count:
            add(out, b",")
        add(out, b'{"text":"')
        out.add_text(cython.address(record.text), record.start, record.end, IN_STRING)
        add(out, b'","start":')
        add_number(out, record.start + record.shift)
        add(out, b',"end":')
        add_number(out, record.end + record.shift)
        add_bytes(out, self.kinds[record.kind])
        if add_parts(record, out, b',"parts":["', b'","', IN_STRING):
            add(out, b'"]')
        if add_lemma(record, out, b',"lemma":"', IN_STRING):
            add(out, b'"')
        self.add_value(record, out)
        if record.tag is not None:
            add(out, b',"tag":"')
            out.add_string(record.tag, IN_STRING)
            add(out, b'"')
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def end_words(self, record: Record) -> cython.int:
        return add(record.out, b'],"entities":[')

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def close(self, record: Record) -> cython.int:
        add(record.out, b"]")
        if self.nbest:
            paths = [
                {"words": words, "probability": round(probability, DIGITS)}
                for words, probability in self.segmenter.lattice(record.line).nbest(self.nbest)
            ]
            add_bytes(record.out, _pairs(nbest=paths).encode())
        return add(record.out, b"}\n")
