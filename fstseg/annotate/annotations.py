# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""What is known of each word of a path, and the stages that add to it."""

from collections.abc import Callable, Iterable

import cython
from cython.cimports.cpython.unicode import PyUnicode_FromKindAndData
from cython.cimports.fstseg.annotate.annotations import Annotation, Written
from cython.cimports.fstseg.decode.path import Path, Word
from cython.cimports.fstseg.decode.structs import push, release, reserve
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


@cython.cclass
class Stage:
    """One step of annotation. Threads share a stage, and call it without the GIL."""

    def annotate(self, annotations: "Annotations") -> cython.int:
        return 0


@cython.final
@cython.cclass
class Annotations:
    """An annotation for each word of a path. `tag_of` gives the tag of a user's word.

    A user's word is annotated as the model would see it, so adding a word loses no entity.
    """

    def __init__(
        self, path: Path, stages: Iterable[Stage], tag_of: Callable[[str], str | None], text: str
    ) -> None:
        self.path, window = path, path.window
        self.of = cython.cast(
            cython.pointer[Annotation],
            reserve(cython.address(self.store), path.size, cython.sizeof(Annotation)),
        )
        for i in range(path.size):
            word = path.words[i]
            self.of[i] = Annotation(word.label, 0, 0, False)
            if word.label == USER_LABEL:
                tag = tag_of(text[window.offsets[word.start] : window.offsets[word.end]])
                _see_through(window, word, tag, self.of + i)
            kind = self.of[i].tagged_kind
            self.of[i].kind = (
                kind if kind >= PERSON_KIND else kind_of(window.tables, self.of[i].label)
            )
            if self.of[i].kind <= UNKNOWN_KIND and _is_punctuation(window, word):
                self.of[i].kind = PUNCTUATION_KIND
        stage: Stage
        for stage in stages:
            with cython.nogil:
                stage.annotate(self)

    def __dealloc__(self) -> None:
        release(cython.address(self.store))
        release(cython.address(self.forms))
        release(cython.address(self.codes))

    def add_form(self, word: Index, form: cython.pointer[cython.const[Form]]) -> cython.int:
        """Keep the normal form of the match that begins with a word."""
        start, size = self.codes.size, form.size
        codes = reserve(cython.address(self.codes), start + size, 4)
        memcpy(cython.cast(cython.pointer[uint32_t], codes) + start, form.codes, 4 * size)
        self.codes.size += size
        row = push(cython.address(self.forms), cython.sizeof(Written))
        cython.cast(cython.pointer[Written], row)[0] = Written(word, start, size)
        return 0

    def forms_by_word(self) -> dict:
        rows, forms = cython.cast(cython.pointer[Written], self.forms.data), {}
        codes = cython.cast(cython.pointer[uint32_t], self.codes.data)
        for i in range(self.forms.size):
            forms[rows[i].word] = PyUnicode_FromKindAndData(4, codes + rows[i].start, rows[i].size)
        return forms


def stands_alone(tables: Tables, label: uint32_t) -> cython.bint:
    """Whether a word is part of no name or match: whitespace, a URL, or a user's proper noun."""
    if FIRST_CLASS <= label < FIRST_CLASS + tables.machine_count:
        return tables.machines[label - FIRST_CLASS].strength == FORCED
    return label < OPEN_LABEL


@cython.cfunc
def _see_through(window: Window, word: Word, tag: object, own: cython.pointer[Annotation]) -> None:
    size: Index = word.end - word.start
    label = sure_label(window.tables, window.symbols + word.start, size)
    kind = kind_of(window.tables, label)
    if tag in KIND_OF_TAG:
        own.tagged_kind = PERSON_KIND + NAME_KINDS.index(KIND_OF_TAG[tag])
    elif tag is not None:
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
