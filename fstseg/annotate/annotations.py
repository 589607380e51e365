# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""What is known of each word of a path, and the stages that add to it."""

from collections.abc import Callable

import cython
from cython.cimports.cpython.unicode import PyUnicode_FromKindAndData
from cython.cimports.fstseg.annotate.annotations import NO_TAG, Annotation
from cython.cimports.fstseg.decode.path import Path, Word
from cython.cimports.fstseg.decode.structs import release, reserve
from cython.cimports.fstseg.decode.transducer import Form
from cython.cimports.fstseg.decode.window import Window, shape_at
from cython.cimports.fstseg.model.layout import (
    FIRST_CLASS,
    FORCED,
    OPEN_LABEL,
    ORGANIZATION_KIND,
    PERSON_KIND,
    PUNCTUATION,
    PUNCTUATION_KIND,
    SPACE_LABEL,
    UNKNOWN_KIND,
    USER_KIND,
    USER_LABEL,
    Index,
)
from cython.cimports.fstseg.model.lookup import is_common, kind_of, sure_label
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.string import memcpy

from fstseg.text.kinds import KIND_OF_TAG, NAME_KINDS, PROPER_NOUN_TAGS

WEIGHED = ""  # In place of a user's tag that decides nothing: see `user_flags.py`.


@cython.cclass
class Stage:
    """One step of annotation. Threads share a stage, and call it without the GIL."""

    def annotate(self, annotations: "Annotations") -> cython.int:
        return 0

    def __call__(self, annotations: "Annotations") -> None:
        with cython.nogil:
            self.annotate(annotations)


@cython.final
@cython.cclass
class Annotations:
    """An annotation for each word of a path. `tag_of` gives the tag of a user's word.

    A user's word is annotated as the model would see it, so adding a word loses no entity.
    """

    def __init__(
        self, text: str, path: Path, tag_of: Callable[[str], str | None], by_line: bool = False
    ) -> None:
        self.text, self.path, self.user_tags, self.by_line = text, path, [], by_line
        window = path.window
        self.of = cython.cast(
            cython.pointer[Annotation],
            reserve(cython.address(self.store), path.size, cython.sizeof(Annotation)),
        )
        for i in range(path.size):
            word = path.words[i]
            self.of[i] = Annotation(word.label, 0, 0, False, 0, NO_TAG)
            if word.label == USER_LABEL:
                tag = tag_of(text[window.offsets[word.start] : window.offsets[word.end]])
                _see_through(window, word, tag, self.of + i)
                if tag is not None:
                    self.user_tags.append((i, tag))
            kind = self.of[i].tagged_kind
            self.of[i].kind = (
                kind if kind >= PERSON_KIND else kind_of(window.tables, self.of[i].label)
            )
            if self.of[i].kind <= UNKNOWN_KIND and _is_punctuation(window, word):
                self.of[i].kind = PUNCTUATION_KIND

    def __dealloc__(self) -> None:
        release(cython.address(self.store))
        release(cython.address(self.names))
        release(cython.address(self.codes))

    def add_form(self, word: Index, form: cython.pointer[cython.const[Form]]) -> cython.int:
        """Keep the normal form of the match that begins with a word."""
        start = self.of[word].form = self.codes.size + 1
        self.codes.size = start + form.size
        store = reserve(cython.address(self.codes), self.codes.size, 4)
        codes = cython.cast(cython.pointer[uint32_t], store) + start
        (codes - 1)[0] = form.size
        memcpy(codes, form.codes, 4 * form.size)
        return 0

    def form_of(self, word: Index) -> str:
        """None for a word that has none."""
        if not self.of[word].form:
            return None  # type: ignore[return-value]
        codes = cython.cast(cython.pointer[uint32_t], self.codes.data) + self.of[word].form
        return PyUnicode_FromKindAndData(4, codes, (codes - 1)[0])


def stands_alone(tables: Tables, label: uint32_t) -> cython.bint:
    """Whether a word is part of no name or match: whitespace, a URL, or a user's proper noun."""
    if FIRST_CLASS <= label < FIRST_CLASS + tables.machine_count:
        return tables.machines[label - FIRST_CLASS].strength == FORCED
    return label < OPEN_LABEL


def first_of_whole(annotations: Annotations, number: Index) -> Index:
    """The first word of the name or match that a word is in. It may be the word itself."""
    own = annotations.of
    if own[number].continues:
        while number > 0 and (own[number].continues or own[number].label == SPACE_LABEL):
            number -= 1
    return number


def last_of_whole(annotations: Annotations, number: Index) -> Index:
    if annotations.of[number].label != SPACE_LABEL:
        for later in range(number + 1, annotations.path.size):
            if annotations.of[later].continues:
                number = later
            elif annotations.of[later].label != SPACE_LABEL:
                break
    return number


@cython.cfunc
def _see_through(window: Window, word: Word, tag: object, own: cython.pointer[Annotation]) -> None:
    size: Index = word.end - word.start
    label = sure_label(window.tables, window.symbols + word.start, size)
    kind = kind_of(window.tables, label)
    if tag in KIND_OF_TAG:
        own.tagged_kind = PERSON_KIND + NAME_KINDS.index(KIND_OF_TAG[tag])
    elif tag:
        own.tagged_kind = USER_KIND
    # A proper noun may only look like an amount, as the brand 三六零 does.
    if kind <= ORGANIZATION_KIND or tag not in PROPER_NOUN_TAGS or is_common(window.tables, label):
        own.label = label


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_punctuation(window: Window, word: Word) -> cython.bint:
    at = word.start
    while at < word.end and shape_at(window, at) == PUNCTUATION:
        at += 1
    return at == word.end
