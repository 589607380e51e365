# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The entities of an annotated path: whole names and factoids, each as a tuple."""

from typing import Any

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations, Name, last_of_whole
from cython.cimports.fstseg.model.layout import PERSON_KIND, USER_KIND, USER_LABEL, Index

from fstseg.annotate.annotations import WEIGHED
from fstseg.text.kinds import NAME_KINDS, PROPER_NOUN_TAGS

Entity = tuple[int, int, str, str | None]  # Start, end, kind and normal form.


def entities_in(annotations: Annotations, plain: Any) -> list[Entity]:
    """`plain` is the pipeline without a user's words, which reads the text too if it has any."""
    kinds = plain.annotator.entity_kinds
    found = _entities_of(annotations, kinds)
    if not _has_user_words(annotations):
        return found
    without = plain.annotate(annotations.text, annotations.by_line)
    return _reconciled(annotations, found, _entities_of(without, kinds))


def _entities_of(annotations: Annotations, kinds: tuple) -> list[Entity]:
    """In order. `kinds` has, by number, the name of each kind of entity, and None for the others.

    A name that is part of a word gives way to an entity that has the whole word.
    """
    words, offsets = annotations.path.words, annotations.path.window.offsets
    names = cython.cast(cython.pointer[Name], annotations.names.data)
    found: list[Entity] = []
    first, n, taken = cython.declare(Index, 0), cython.declare(Index, 0), cython.declare(Index, 0)
    while first <= annotations.path.size:
        kind = kinds[annotations.of[first].kind] if first < annotations.path.size else ""
        if kind is None:
            first += 1
            continue
        start: Index = words[first].start if kind else annotations.path.window.size
        while n < annotations.names.size and names[n].end <= start:
            if names[n].start >= taken:
                found.append(
                    (offsets[names[n].start], offsets[names[n].end], kinds[names[n].kind], None)
                )
            n += 1
        if kind:
            form, first = annotations.form_of(first), last_of_whole(annotations, first)
            taken = words[first].end
            found.append((offsets[start], offsets[taken], kind, form))
        first += 1
    return found


def _has_user_words(annotations: Annotations) -> bool:
    i: Index = 0
    while i < annotations.path.size and annotations.path.words[i].label != USER_LABEL:
        i += 1
    return i < annotations.path.size


def _reconciled(annotations: Annotations, found: list[Entity], plain: list[Entity]) -> list[Entity]:
    """Choose between the entities `found` with a user's words, and the `plain` ones, without them.

    A user's word may be a name or a brand, and so decides wherever it stands: 7天酒店 is no
    duration. If its tag says that it is an ordinary word, the model's own reading holds, so
    `第十五次 m` keeps its 第十五. Such a word is only no name itself. The model's reading
    also holds where the entry is one that the tagger has `WEIGHED`.
    """
    words, offsets = annotations.path.words, annotations.path.window.offsets
    decided = bytearray(len(annotations.text))  # By offset.
    tags, no_names, weighed = dict(annotations.user_tags), set(), set()
    for i in range(annotations.path.size):
        if words[i].label == USER_LABEL:
            start, end, tag = offsets[words[i].start], offsets[words[i].end], tags.get(i)
            if tag is None or tag in PROPER_NOUN_TAGS:
                _mark(decided, start, end)
            elif tag == WEIGHED:
                if annotations.of[i].kind == PERSON_KIND:
                    weighed.add((start, end))
            elif annotations.of[i].kind <= USER_KIND:
                no_names.add((start, end))

    chosen: list[Entity] = []
    taken = bytearray(len(decided))
    wanted = [each for each in found if decided.find(1, each[0], each[1]) >= 0]
    plain = [each for each in plain if decided.find(1, each[0], each[1]) < 0]
    plain = [each for each in plain if each[2] not in NAME_KINDS or each[:2] not in no_names]
    # A person's name that the model has glued to the next character gives way to the user's cut.
    glued = {(start, end - 1) for start, end, kind, _ in plain if kind == "person"} & weighed
    for entity in wanted + [each for each in found if each[:2] in glued] + plain:
        if taken.find(1, entity[0], entity[1]) < 0:
            _mark(taken, entity[0], entity[1])
            chosen.append(entity)
    return sorted(chosen)


@cython.cfunc
def _mark(marks: bytearray, start: Index, end: Index) -> None:
    for at in range(start, end):
        marks[at] = 1
