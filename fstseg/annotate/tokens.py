# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Tokens with their offsets, and with their kinds, tags and structure on request.

Many callers want only offsets. So a path gets its kinds when one of its tokens is first asked for
one, and its parts of speech likewise.
"""

from collections.abc import Iterator

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations, first_of_whole, last_of_whole
from cython.cimports.fstseg.decode.path import Path
from cython.cimports.fstseg.model.layout import USER_KIND, USER_LABEL, Index

from fstseg.annotate.annotator import Annotator
from fstseg.annotate.entities import Entity
from fstseg.model import migration


@cython.final
@cython.no_gc
@cython.cclass
class Source:
    """A text and its path, which its tokens share. Two threads may both find what neither has."""

    def find_kinds(self, by_line: cython.bint) -> cython.int:
        annotations = self.annotator.annotate(self.text, self.path, by_line)
        if self.annotations is None:
            self.kinds, self.wholes, self.annotations = self.annotator.kinds, {}, annotations
        return 0

    def find_tags(self) -> cython.int:
        # `Annotator.tag`, without its calls through Python: they are dear on a short text.
        tagged = Annotations(self.text, self.path, self.annotator.heeded_tag_of)
        (tags := self.annotator.tags())(tagged)
        self.xpos, self.pos, self.tagged = tags.xpos, tags.pos, tagged
        return 0

    def token(self, number: Index, word: str) -> object:
        token: Token = Token.__new__(Token)
        offsets, own = self.path.window.offsets, self.path.words[number]
        token.text, token.source, token.number = word, self, number
        token.start, token.end = offsets[own.start], offsets[own.end]
        if own.label == USER_LABEL:
            token.tag = self.annotator.tag_of(word)
        return token

    def whole_of(self, number: Index) -> object:
        own = self.annotations.of[number]
        is_alone = not own.continues and last_of_whole(self.annotations, number) == number
        is_users: cython.bint = self.path.words[number].label == USER_LABEL
        if is_alone and not (is_users and self.annotator.entity_kinds[own.kind]):
            return None
        entity = self.entity_around(number)
        if entity not in self.wholes:
            self.wholes[entity] = entity_token(self.text, entity, self.annotator)
        return self.wholes[entity]

    def entity_around(self, number: Index) -> tuple:
        """The name or match that a word is in, or else the word itself, as an `Entity`."""
        first = first_of_whole(self.annotations, number)
        last = last_of_whole(self.annotations, number)
        words, offsets = self.path.words, self.path.window.offsets
        kind, form = self.kinds[self.annotations.of[first].kind], self.annotations.form_of(first)
        return offsets[words[first].start], offsets[words[last].end], kind, form


@cython.final
@cython.no_gc
@cython.freelist(256)
@cython.cclass
class Token:
    """A word of a text. Offsets count code points, and `end` is exclusive.

    It unpacks and compares as (text, start, end, kind). `tag` is a user word's, or None.
    """

    text = cython.declare(str, visibility="readonly")
    start = cython.declare(Index, visibility="readonly")
    end = cython.declare(Index, visibility="readonly")
    tag = cython.declare(str, visibility="readonly")
    structure: tuple  # Parts, lemma, value and unit, once they are wanted.
    source: Source
    number: Index
    # A token that is on no path has these in place of a source.
    own_kind: str
    own_whole: object
    own_tags: tuple
    structures: object
    form: str

    def __init__(self, text: str, start: Index, end: Index, kind: str) -> None:
        self.text, self.start, self.end, self.own_kind = text, start, end, kind

    @property
    def kind(self) -> str:
        """word, unknown, user, a kind of name, punctuation, space, or a class's kind."""
        source = self.source
        if source is None:
            return self.own_kind
        if source.annotations is None:
            source.find_kinds(False)
        is_users: cython.bint = source.path.words[self.number].label == USER_LABEL
        return source.kinds[USER_KIND if is_users else source.annotations.of[self.number].kind]

    @property
    def pos(self) -> str | None:
        """The Universal part of speech, such as NOUN. None for an entity or a search term."""
        return self._tag(True)

    @property
    def xpos(self) -> str | None:
        """The part of speech in the tag set of the model's corpus, such as NN."""
        return self._tag(False)

    @property
    def whole(self) -> "Token | None":
        """The name or match of several tokens that this belongs to, or a user word's entity."""
        if self.source is None:
            return self.own_whole
        if self.source.annotations is None:
            self.source.find_kinds(False)
        return self.source.whole_of(self.number)

    @property
    def parts(self) -> list[str]:
        """The pieces that a grammar sees in the text; they join to it."""
        return list(self._structure()[0])

    @property
    def lemma(self) -> str | None:
        """The word that this is derived from: 朋友 for 朋友们."""
        return self._structure()[1]

    @property
    def value(self) -> int | float | str | None:
        """The number, date or time that the whole match stands for."""
        return self._structure()[2]

    @property
    def unit(self) -> str | None:
        """What the value counts: a code of ISO 4217, such as USD, or an SI symbol, such as kg."""
        return self._structure()[3]

    @cython.cfunc
    @cython.inline
    def _tag(self, universal: cython.bint) -> object:
        source = self.source
        if source is None:
            return self.own_tags and self.own_tags[0 if universal else 1]
        if source.tagged is None:
            source.find_tags()
        label = source.tagged.of[self.number].part_of_speech  # Whitespace has the last.
        tags = source.pos if universal else source.xpos
        return tags[label if label >= 0 else len(tags) - 1]

    @cython.cfunc
    def _structure(self) -> tuple:
        if self.structure is None and self.source is not None:
            if self.source.annotations is None:
                self.source.find_kinds(False)
            start, end, kind, form = self.source.entity_around(self.number)
            whole, structures = self.source.text[start:end], self.source.annotator.structures
            self.structure = structures.of(whole, kind, form, self.start - start, self.end - start)
        elif self.structure is None and self.structures is not None:
            size = len(self.text)
            self.structure = self.structures.of(self.text, self.own_kind, self.form, 0, size)
        return self.structure or ((self.text,), None, None, None)

    def __iter__(self) -> Iterator[str | int]:
        return iter((self.text, self.start, self.end, self.kind))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Token) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[object, ...]:
        return Token, tuple(self), (self.tag, self.whole, self._structure(), self.pos, self.xpos)

    def __setstate__(self, state: tuple) -> None:
        self.tag, self.own_whole, structure = state[:3]
        self.structure, self.own_tags = migration.token_structure(structure), state[3:] or None

    def __repr__(self) -> str:
        return "Token(text={!r}, start={}, end={}, kind={!r})".format(*self)


def source_of(text: str, path: Path, annotator: object) -> Source:
    source: Source = Source.__new__(Source)
    source.text, source.path, source.annotator = text, path, annotator
    return source


def tokens_of(text: str, path: Path, words: list, annotator: object) -> list:
    """Turn a list of the path's words, as strings, into one of its tokens."""
    source = source_of(text, path, annotator)
    for i in range(path.size):
        words[i] = source.token(i, words[i])
    return words


def source_behind(token: object) -> Source:
    """None for a token that is on no path."""
    return cython.cast(Token, token, typecheck=True).source


def number_of(token: object) -> Index:
    return cython.cast(Token, token, typecheck=True).number


def tokens_along(text: str, path: Path, annotator: Annotator) -> list:
    """The tokens of a path."""
    offsets, words = path.window.offsets, path.words
    texts = [text[offsets[words[i].start] : offsets[words[i].end]] for i in range(path.size)]
    return tokens_of(text, path, texts, annotator)


def lone_token(word: str, start: Index, kind: Index, annotator: Annotator) -> Token:
    """A token that is on no path, such as a search term."""
    token: Token = Token(word, start, start + len(word), annotator.kinds[kind])
    token.tag = annotator.tag_of(word) if kind == USER_KIND else None
    return token


def entity_token(text: object, entity: Entity, annotator: Annotator) -> Token:
    start, end, kind, form = entity
    token: Token = Token(str.__getitem__(text, slice(start, end)), start, end, kind)
    token.structures, token.form = annotator.structures, form
    return token
