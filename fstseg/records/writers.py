# cython: language_level=3, infer_types=True
# mypy: disable-error-code="arg-type, attr-defined, has-type, index, operator, type-arg, valid-type"
"""The formats that say more of a word than its text: word/TAG, JSON Lines and CoNLL-U.

Words recur, so what a format says of one is spelled out once and remembered. Only its offsets, its
tags and the like are put in each time.
"""

import zlib
from collections.abc import Callable, Iterator

import cython
from cython.cimports.fstseg.annotate.annotations import last_of_whole
from cython.cimports.fstseg.annotate.tokens import Source
from cython.cimports.fstseg.decode.strings import word_of
from cython.cimports.fstseg.decode.structs import Py_UNICODE_ISSPACE, code_at, text_of
from cython.cimports.fstseg.model.layout import SPACE_LABEL, USER_LABEL, Index
from cython.cimports.fstseg.records.buffer import Buffer, add, add_number
from cython.cimports.fstseg.records.excerpts import Excerpt

from fstseg.annotate.tokens import Token, entity_token
from fstseg.records import spelling
from fstseg.records.excerpts import lines_of
from fstseg.segmenter import Segmenter
from fstseg.text.kinds import NAME_KINDS

DIGITS = 4  # Of a probability.
REMEMBERED = cython.declare(Index, 1 << 17)  # Spellings,
LONGEST_REMEMBERED = cython.declare(Index, 64)  # each of a word of at most so many characters.
FULL = cython.declare(Index, 1 << 20)  # Bytes, at which a long line's record is handed on.


@cython.final
@cython.cclass
class _Spellings:
    """Remembers what `spell` makes of tokens."""

    spell: object
    plain: list  # For each kind, a dictionary of the words that need no more of a key.
    others: dict
    count: Index

    def __init__(self, spell: Callable[[Token], spelling.Pieces], kind_count: int) -> None:
        self.spell, self.plain, self.others = spell, [{} for _ in range(kind_count)], {}

    @cython.cfunc
    def of_word(self, source: Source, number: Index) -> tuple:
        own, word = source.annotations.of[number], source.path.words[number]
        start = source.path.window.offsets[word.start]
        end = source.path.window.offsets[word.end]
        codes = text_of(source.text)
        text = word_of(source.text, cython.address(codes), start, end)
        known: dict = self.plain[own.kind]
        key = text
        is_users: cython.bint = word.label == USER_LABEL
        if (
            is_users
            or own.form
            or own.continues
            or last_of_whole(source.annotations, number) > number
        ):
            whole = source.entity_around(number)
            known = self.others
            key = source.text[whole[0] : whole[1]], whole[2:], start - whole[0], text, is_users
        return known.get(key) or self.learn(known, key, source.token(number, text))

    @cython.cfunc
    def of_entity(self, source: Source, entity: tuple) -> tuple:
        key = source.text[entity[0] : entity[1]], entity[2:]
        return self.others.get(key) or self.learn(
            self.others, key, entity_token(source.text, entity, source.annotator)
        )

    @cython.cfunc
    def of_token(self, token: object) -> tuple:
        if token.whole or token.value is not None or token.unit:
            return self.spell(token)
        key = token.text, token.kind
        return self.others.get(key) or self.learn(self.others, key, token)

    @cython.cfunc
    def learn(self, known: dict, key: object, token: object) -> tuple:
        pieces = self.spell(token)
        if self.count >= REMEMBERED:
            self.plain, self.others, self.count = [{} for _ in self.plain], {}, 0
        elif len(token.text) <= LONGEST_REMEMBERED:
            known[key] = pieces
            self.count += 1
        return pieces


@cython.final
@cython.cclass
class _Record:
    """Where one call has come to."""

    out: Buffer
    later: Buffer  # What is to follow the line's words.
    line: str
    number: Index  # Of the line.
    word_count: Index  # So far.
    entity_count: Index
    confidences: list  # One for each word, or None.


@cython.cclass
class _Writer:
    """A format says how a record opens, how it has each word, and how it closes."""

    segmenter: object
    spellings: _Spellings
    tags: list  # As the format spells them, by label.
    with_entities: cython.bint
    with_confidences: cython.bint

    def __init__(
        self,
        segmenter: Segmenter,
        spell: Callable[[Token], spelling.Pieces],
        spell_tags: Callable[[str, str], bytes],
    ) -> None:
        annotator = segmenter.pipeline.annotator
        self.segmenter, self.spellings = segmenter, _Spellings(spell, len(annotator.kinds))
        self.tags = list(map(spell_tags, annotator.tags().pos, annotator.tags().xpos))

    def write(self, number: Index, text: str) -> Iterator[bytes]:
        record: _Record = _Record()
        record.out, record.later, record.number = Buffer(), Buffer(), number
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
            add(record.out, record.later.take())
            self.close(record)
            record.number += 1
        yield record.out.take()

    @cython.cfunc
    def open(self, record: _Record) -> cython.int:
        return 0

    @cython.cfunc
    def add_excerpt(self, record: _Record, excerpt: Excerpt) -> cython.int:
        source = excerpt.source
        for i in range(excerpt.first, excerpt.end):
            if source.path.words[i].label != SPACE_LABEL:
                tags = self.tags[source.tagged.of[i].part_of_speech]
                self.add_word(record, excerpt, i, self.spellings.of_word(source, i), tags)
                record.word_count += 1
        return 0

    @cython.cfunc
    def add_word(
        self, record: _Record, excerpt: Excerpt, number: Index, pieces: tuple, tags: bytes
    ) -> cython.int:
        return 0

    @cython.cfunc
    def end_words(self, record: _Record) -> cython.int:
        return 0

    @cython.cfunc
    def close(self, record: _Record) -> cython.int:
        return add(record.out, b"\n")


@cython.final
@cython.cclass
class Tagged(_Writer):
    def __init__(self, segmenter: Segmenter) -> None:
        super().__init__(segmenter, spelling.tagged, spelling.tagged_tags)

    @cython.cfunc
    def add_word(
        self, record: _Record, excerpt: Excerpt, number: Index, pieces: tuple, tags: bytes
    ) -> cython.int:
        add(record.out, b" " if record.word_count else b"")
        add(record.out, pieces[0])
        return add(record.out, tags)


@cython.final
@cython.cclass
class JsonLines(_Writer):
    nbest: object

    def __init__(self, segmenter: Segmenter, nbest: int | None, confidence: bool) -> None:
        super().__init__(segmenter, spelling.json_object, spelling.json_tags)
        self.with_entities, self.with_confidences, self.nbest = True, confidence, nbest

    def write_terms(self, _number: Index, text: str) -> Iterator[bytes]:
        """Search terms in place of the words, and no entities."""
        record: _Record = _Record()
        record.out = Buffer()
        for line in text.split("\n")[:-1]:
            record.line = line
            self.open(record)
            terms = (t for t in self.segmenter.tokenize_for_search(line) if t.kind != "space")
            for count, term in enumerate(terms):
                _open_object(record.out, count, self.spellings.of_token(term), term.start, term.end)
                add(record.out, spelling.json_tags(term.pos, term.xpos) if term.pos else b"")
                add(record.out, b"}")
            yield record.out.take() + b"]}\n"

    @cython.cfunc
    def open(self, record: _Record) -> cython.int:
        add(record.out, b'{"text":')
        add(record.out, spelling.as_json(record.line).encode())
        return add(record.out, b',"tokens":[')

    @cython.cfunc
    def add_excerpt(self, record: _Record, excerpt: Excerpt) -> cython.int:
        for entity in excerpt.entities:
            start: Index = entity[0] + excerpt.shift
            end: Index = entity[1] + excerpt.shift
            pieces = self.spellings.of_entity(excerpt.source, entity)
            _open_object(record.later, record.entity_count, pieces, start, end)
            add(record.later, b"}")
            record.entity_count += 1
        return _Writer.add_excerpt(self, record, excerpt)

    @cython.cfunc
    def add_word(
        self, record: _Record, excerpt: Excerpt, number: Index, pieces: tuple, tags: bytes
    ) -> cython.int:
        word, offsets = excerpt.source.path.words[number], excerpt.source.path.window.offsets
        start, end = offsets[word.start] + excerpt.shift, offsets[word.end] + excerpt.shift
        _open_object(record.out, record.word_count, pieces, start, end)
        add(record.out, tags)
        if self.with_confidences:
            add(record.out, b',"confidence":' + record.confidences[record.word_count])
        return add(record.out, b"}")

    @cython.cfunc
    def end_words(self, record: _Record) -> cython.int:
        return add(record.out, b'],"entities":[')

    @cython.cfunc
    def close(self, record: _Record) -> cython.int:
        add(record.out, b"]")
        if self.nbest:
            paths = [
                {"words": words, "probability": round(probability, DIGITS)}
                for words, probability in self.segmenter.lattice(record.line).nbest(self.nbest)
            ]
            add(record.out, f',"nbest":{spelling.as_json(paths)}'.encode())
        return add(record.out, b"}\n")


@cython.cfunc
@cython.inline
def _open_object(out: Buffer, count: Index, pieces: tuple, start: Index, end: Index) -> cython.int:
    add(out, b"," if count else b"")
    add(out, pieces[0])
    add_number(out, start)
    add(out, b',"end":')
    add_number(out, end)
    return add(out, pieces[1])


@cython.final
@cython.cclass
class Conllu(_Writer):
    """A sentence must have a word and a tree. So a blank line has no record, and the first word
    heads the others.
    """

    def __init__(self, segmenter: Segmenter, confidence: bool) -> None:
        super().__init__(segmenter, spelling.conllu_row, spelling.conllu_tags)
        self.with_entities, self.with_confidences = True, confidence

    @cython.cfunc
    def add_word(
        self, record: _Record, excerpt: Excerpt, number: Index, pieces: tuple, tags: bytes
    ) -> cython.int:
        word, offsets = excerpt.source.path.words[number], excerpt.source.path.window.offsets
        start, end, out = offsets[word.start], offsets[word.end], record.out
        if not record.word_count:
            text = spelling.on_one_line(record.line).strip()
            add(out, f"# sent_id = {record.number}\n# text = {text}\n".encode())
        form, kind, parts, tag, value = pieces
        add_number(out, record.word_count + 1)
        add(out, form)
        add(out, tags)
        add(out, b"\t_\t1\tdep\t_\t" if record.word_count else b"\t_\t0\troot\t_\t")
        if self.with_confidences:
            add(out, b"Confidence=%b|" % record.confidences[record.word_count])
        add(out, kind)
        _add_entity_label(out, excerpt, start, end)
        add(out, parts)
        start, end, line = start + excerpt.shift, end + excerpt.shift, text_of(record.line)
        if end == line.length or not Py_UNICODE_ISSPACE(code_at(cython.address(line), end)):
            add(out, b"SpaceAfter=No|")
        add(out, tag)
        add(out, b"TokenRange=")
        add_number(out, start)
        add(out, b":")
        add_number(out, end)
        return add(out, value)

    @cython.cfunc
    def close(self, record: _Record) -> cython.int:
        return add(record.out, b"\n" if record.word_count else b"")


@cython.cfunc
def _add_entity_label(out: Buffer, excerpt: Excerpt, start: Index, end: Index) -> cython.int:
    """A word is in the first entity that it overlaps, since a standard may cut across one. But it
    is in no name that is only a part of it.
    """
    entities = excerpt.entities
    while excerpt.passed < len(entities) and entities[excerpt.passed][1] <= start:
        excerpt.passed += 1
    if excerpt.passed < len(entities) and entities[excerpt.passed][0] < end:
        first, last, kind = entities[excerpt.passed][:3]
        if kind not in NAME_KINDS or first < start or end < last or last - first == end - start:
            label = "I" if excerpt.labelled > excerpt.passed else "B"
            excerpt.labelled = excerpt.passed + 1
            add(out, f"NE={label}-{spelling.in_misc(kind)}|".encode())
    return 0
