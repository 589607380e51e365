# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""CoNLL-U. A sentence must have a word and a tree, so a blank line has no record, and the first
word heads the others.
"""

import cython
from cython.cimports.fstseg.decode.structs import Py_UNICODE_ISSPACE, code_at, text_of
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.records.buffer import Buffer, Escapes, add, add_bytes, add_number
from cython.cimports.fstseg.records.excerpts import Excerpt
from cython.cimports.fstseg.records.writer import Record, Writer, add_lemma, add_parts

from fstseg.annotate.values import Value
from fstseg.records.buffer import WHITESPACE
from fstseg.segmenter import Segmenter
from fstseg.text.kinds import NAME_KINDS

_MISC = dict.fromkeys(WHITESPACE, "\xa0") | {"|": r"\p", "\\": "\\\\"}
IN_COMMENT = cython.declare(
    Escapes, Escapes(dict.fromkeys("\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029", " "))
)
IN_LEMMA = cython.declare(Escapes, Escapes(dict.fromkeys(WHITESPACE, "")))
IN_MISC = cython.declare(Escapes, Escapes(_MISC))
IN_PART = cython.declare(Escapes, Escapes(_MISC | {"+": "%2B"}))


def _in_misc(text: str) -> str:
    return text.translate(str.maketrans(_MISC))


@cython.final
@cython.cclass
class Conllu(Writer):
    kinds: list  # Spelled out, by number,
    tags: list  # and by label.

    def __init__(self, segmenter: Segmenter, confidence: bool) -> None:
        super().__init__(segmenter, True, confidence)
        tags = segmenter.pipeline.annotator.tags()
        self.kinds = [f"Kind={_in_misc(kind)}".encode() for kind in segmenter.model.kinds]
        pairs = zip(tags.pos, tags.xpos, strict=True)
        self.tags = [f"\t{pos}\t{'_'.join(xpos.split())}\t_".encode() for pos, xpos in pairs]

    def spell_value(self, value: Value, unit: str | None) -> str:
        pairs = ("Unit", unit), ("Value", value)
        return "".join([f"|{key}={_in_misc(str(each))}" for key, each in pairs if each is not None])

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def add_word(self, record: Record, excerpt: Excerpt) -> cython.int:
        out = record.out
        if not record.word_count:
            add(out, b"# sent_id = ")
            add_number(out, record.number)
            add(out, b"\n# text = ")
            out.add_string(record.line.strip(), IN_COMMENT)
            add(out, b"\n")
        add_number(out, record.word_count + 1)
        _add_form(record, out, excerpt.source.text)
        if not add_lemma(record, out, b"\t", IN_LEMMA):
            add(out, b"\t_")
        add_bytes(out, self.tags[record.label])
        add(out, b"\t1\tdep\t_\t" if record.word_count else b"\t0\troot\t_\t")
        self.add_misc(record, out, excerpt)
        return add(out, b"\n")

    @cython.cfunc
    def add_misc(self, record: Record, out: Buffer, excerpt: Excerpt) -> cython.int:
        if self.with_confidences:
            add_bytes(out, b"Confidence=%b|" % record.confidences[record.word_count])
        add_bytes(out, self.kinds[record.kind])
        _add_entity_label(out, excerpt, record.start, record.end)
        add_parts(record, out, b"|Parts=", b"+", IN_PART)
        line, end = text_of(record.line), record.end + record.shift
        if end == line.length or not Py_UNICODE_ISSPACE(code_at(cython.address(line), end)):
            add(out, b"|SpaceAfter=No")
        if record.tag:
            add(out, b"|Tag=")
            out.add_string(record.tag, IN_MISC)
        add(out, b"|TokenRange=")
        add_number(out, record.start + record.shift)
        add(out, b":")
        add_number(out, end)
        return self.add_value(record, out)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def close(self, record: Record) -> cython.int:
        return add(record.out, b"\n") if record.word_count else 0


@cython.cfunc
def _add_form(record: Record, out: Buffer, text: str) -> cython.int:
    """It may hold a space, but no other whitespace, no two in a row, and none at its edges."""
    add(out, b"\t")
    for at in range(record.start, record.end):
        if Py_UNICODE_ISSPACE(code_at(cython.address(record.text), at)):
            return out.add_string(" ".join(text[record.start : record.end].split()), IN_COMMENT)
    return out.add_text(cython.address(record.text), record.start, record.end, IN_COMMENT)


@cython.cfunc
def _add_entity_label(out: Buffer, excerpt: Excerpt, start: Index, end: Index) -> cython.int:
    """A word is in the first entity that it overlaps, since a standard may cut across one. But it
    is in no name that is only a part of it.
    """
    entities = excerpt.entities
    while excerpt.passed < len(entities) and entities[excerpt.passed][1] <= start:
        excerpt.passed += 1
    if excerpt.passed < len(entities) and entities[excerpt.passed][0] < end:
        first, last, kind, _ = entities[excerpt.passed]
        if kind not in NAME_KINDS or first < start or end < last or last - first == end - start:
            add(out, b"|NE=I-" if excerpt.labelled > excerpt.passed else b"|NE=B-")
            out.add_string(kind, IN_MISC)
            excerpt.labelled = excerpt.passed + 1
    return 0
