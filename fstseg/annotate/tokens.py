# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Tokens with their offsets, and with their kinds and structure on request.

Finding kinds takes as long as cutting, and many callers want only offsets. So a path is annotated
when one of its tokens is first asked.
"""

from collections.abc import Iterable, Iterator

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations
from cython.cimports.fstseg.decode.path import Path
from cython.cimports.fstseg.model.layout import SPACE_LABEL, USER_KIND, USER_LABEL, Index

from fstseg.annotate.annotator import Annotator
from fstseg.model import migration


@cython.final
@cython.no_gc
@cython.cclass
class _Source:
    """A text and its path, which its tokens share until they have their kinds."""

    text: str
    path: Path
    annotator: object
    annotations: Annotations  # None until a token asks.
    wholes: dict  # By the number of each token that has one.
    forms: dict  # The normal form of each match that has one, by its first token's number.

    @cython.cfunc
    def kind_of(self, number: Index) -> str:
        if self.annotations is None:
            annotations: Annotations = self.annotator.annotate(self.text, self.path)
            self.forms = annotations.forms_by_word()
            self.wholes, self.annotations = _wholes(self, annotations), annotations
        is_users: cython.bint = self.path.words[number].label == USER_LABEL
        return self.annotator.kinds[USER_KIND if is_users else self.annotations.of[number].kind]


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
    source: _Source  # Until the four fields below are taken from it.
    number: Index
    known_kind: str
    known_whole: object
    form: str
    structure: object  # (parts, lemma, value, unit) or, until then, the `Structures` to ask.

    def __init__(self, text: str, start: Index, end: Index, kind: str) -> None:
        self.text, self.start, self.end, self.known_kind = text, start, end, kind

    @property
    def kind(self) -> str:
        """word, unknown, user, a kind of name, punctuation, space, or a class's kind."""
        self._annotate()
        return self.known_kind

    @property
    def whole(self) -> "Token | None":
        """The name or match of several tokens that this belongs to, or a user word's entity."""
        self._annotate()
        return self.known_whole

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
    def _annotate(self) -> None:
        source = self.source
        if source is not None:
            self.known_kind, self.structure = (
                source.kind_of(self.number),
                source.annotator.structures,
            )
            self.form = source.forms.get(self.number)
            self.known_whole, self.source = source.wholes.get(self.number), None

    @cython.cfunc
    def _structure(self) -> tuple:
        self._annotate()
        known = self.structure
        if known is None:
            return (self.text,), None, None, None
        if not isinstance(known, tuple):
            whole: Token = self if self.known_whole is None else self.known_whole
            start, end = self.start - whole.start, self.end - whole.start
            known = self.structure = known.of(whole.text, whole.known_kind, whole.form, start, end)
        return known

    def __iter__(self) -> Iterator[str | int]:
        return iter((self.text, self.start, self.end, self.kind))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Token) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[object, ...]:
        return Token, tuple(self), (self.tag, self.whole, self._structure())

    def __setstate__(self, state: tuple) -> None:
        self.tag, self.known_whole, structure = state
        self.structure = migration.token_structure(structure)

    def __repr__(self) -> str:
        return "Token(text={!r}, start={}, end={}, kind={!r})".format(*self)


def tokens_of(text: str, path: Path, words: list, annotator: object) -> list:
    """Turn a list of the path's words, as strings, into one of its tokens."""
    source: _Source = _Source.__new__(_Source)
    source.text, source.path, source.annotator = text, path, annotator
    offsets = path.window.offsets
    for i in range(path.size):
        token: Token = Token.__new__(Token)
        token.text, token.source, token.number = words[i], source, i
        token.start, token.end = offsets[path.words[i].start], offsets[path.words[i].end]
        if path.words[i].label == USER_LABEL:
            token.tag = annotator.tag_of(token.text)
        words[i] = token
    return words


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


def entities_among(tokens: Iterable[Token], kinds: frozenset[str]) -> list[Token]:
    """The whole names and matches of these kinds that the tokens belong to."""
    found = []
    token: Token
    for token in tokens:
        whole: Token = token.whole or token
        if whole.known_kind in kinds and whole.start == token.start:
            found.append(whole)
    return found


@cython.cfunc
def _wholes(source: _Source, annotations: Annotations) -> dict:
    words, offsets, own = source.path.words, source.path.window.offsets, annotations.of
    kinds, entity_kinds, wholes = source.annotator.kinds, source.annotator.entity_kinds, {}
    last: Index = source.path.size - 1
    while last >= 0:
        first: Index = last
        if own[last].continues:
            while first > 0 and (own[first].continues or words[first].label == SPACE_LABEL):
                first -= 1
        kind = own[first].kind
        if first < last or (words[last].label == USER_LABEL and kinds[kind] in entity_kinds):
            start, end = offsets[words[first].start], offsets[words[last].end]
            whole: Token = Token(source.text[start:end], start, end, kinds[kind])
            whole.structure, whole.form = source.annotator.structures, source.forms.get(first)
            for i in range(first, last + 1):
                if words[i].label != SPACE_LABEL:
                    wholes[i] = whole
        last = first - 1
    return wholes
