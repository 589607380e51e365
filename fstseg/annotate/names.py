# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The tagger's use for persons, places and organizations.

A label is `O` for no name, or a role and a kind: `S-place` for a name of one word, and `B-`, `I-`
and `E-` for the first, an inner and the last word of a longer one. A slice after it says that only
those characters are the name's: `S-place[:-1]` for 中国人. `[*]` makes a name of each: 中美.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations, Name, stands_alone
from cython.cimports.fstseg.annotate.profiles import NO_WORD, REACH, Passage, Profiler
from cython.cimports.fstseg.annotate.recurrence import spread_names
from cython.cimports.fstseg.annotate.tagger import Tagger
from cython.cimports.fstseg.decode.path import Word
from cython.cimports.fstseg.decode.structs import code_at, push
from cython.cimports.fstseg.decode.window import Window, shape_at
from cython.cimports.fstseg.model.layout import (
    DIGIT,
    FIRST_WORD,
    LETTER,
    OPEN_LABEL,
    ORGANIZATION_KIND,
    PERSON_KIND,
    PUNCTUATION_KIND,
    UNKNOWN_KIND,
    USER_LABEL,
    WORD_KIND,
    Index,
)
from cython.cimports.fstseg.model.lookup import listed_label
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import uint32_t

from fstseg.annotate.profiles import ATTRIBUTES
from fstseg.model.taggers import TaggerWeights
from fstseg.text.kinds import FIXED_KINDS, NAME_KINDS

NO_NAME = cython.declare(Index, 0)  # The label `O`.
LONGEST_SPACED = cython.declare(Index, 40)  # Characters in a name of Latin words.
LONGEST_ACRONYM = cython.declare(Index, 5)
ALL_CAPITALS = cython.declare(uint32_t, 3)  # The `pattern` of two or more, and nothing else.
HEAD = cython.declare(Index, ATTRIBUTES["head"][1])  # The lowest bit of each of these attributes.
KIND = cython.declare(Index, ATTRIBUTES["kind"][1])
PATTERN = cython.declare(Index, ATTRIBUTES["pattern"][1])
ROLE = cython.declare(Index, ATTRIBUTES["role"][1])
SHARE = cython.declare(Index, ATTRIBUTES["share"][1])
_LABEL = re.compile(rf"([SBIE])-({'|'.join(NAME_KINDS)})(?:\[(?:(\d?):(-?\d)?|(\*))\])?")

Meaning = cython.struct(
    kind=Index, begins=cython.bint, ends=cython.bint, start=Index, stop=Index, each=cython.bint
)


class NameLabel(NamedTuple):
    role: str
    kind: str
    start: int = 0  # Of the slice.
    stop: int = 0  # Counted from the word's end unless it is positive.
    each: bool = False

    @classmethod
    def parse(cls, label: str) -> "NameLabel":
        if not (match := _LABEL.fullmatch(label)):
            raise ValueError(f"{label!r} is no label of a name")
        return cls(match[1], match[2], int(match[3] or 0), int(match[4] or 0), bool(match[5]))


@cython.final
@cython.cclass
class Names(Tagger):
    """Gives the words of each name its kind, and takes such kinds from all others."""

    meanings: Meaning[256]  # By label.

    def __init__(
        self, weights: TaggerWeights, profiler: Profiler, guessers: Mapping[int, str]
    ) -> None:
        super().__init__(weights, profiler, guessers)
        self.stops_at_spaces = True
        for number in range(NO_NAME + 1, self.edge):
            role, kind, start, stop, each = NameLabel.parse(weights.labels[number])
            self.meanings[number] = Meaning(
                FIXED_KINDS.index(kind), role in "SB", role in "SE", start, stop, each
            )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def annotate(self, annotations: Annotations) -> cython.int:
        Tagger.annotate(self, annotations)
        spread_names(annotations)
        _forget_guesses(annotations, self.profiler.tables)
        _give_kinds(annotations)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def constrain(self, annotations: Annotations, passage: cython.pointer[Passage]) -> cython.void:
        """Figures are left to the factoids."""
        for i in range(REACH, passage.end):
            number = passage.profiles[i].number
            if number != NO_WORD and (
                passage.profiles[i].first == ord("0")
                or stands_alone(self.profiler.tables, annotations.of[number].label)
            ):
                passage.labels[i] = NO_NAME
        self.look_ahead(passage)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def look_ahead(self, passage: cython.pointer[Passage]) -> cython.void:
        """Tell each word of the next in its clause that often ends an organization, as 公司 does.

        That head is mostly out of the templates' reach. The attribute has three bits for the
        distance, two for how often, and one for a closing bracket on the way: 澜珂（苏州）有限公司.
        """
        head: uint32_t = 0
        for i in range(passage.end - 1, REACH - 1, -1):
            profile = passage.profiles + i
            if profile.number == NO_WORD:
                head = 0
                continue
            profile.form |= head << HEAD
            usual = cython.address(self.meanings[profile.classes >> ROLE & 31])
            share: uint32_t = profile.classes >> SHARE & 7
            if usual.kind == ORGANIZATION_KIND and usual.ends and not usual.begins and share > 2:
                head = 1 | (share - 3) << 3
            elif not head or head & 7 == 7:
                head = 0
            elif profile.first in (ord("）"), ord(")")):
                head = head + 1 | 1 << 5
            elif profile.form >> KIND & 15 == PUNCTUATION_KIND:
                head = head + 1 if profile.first in (ord("（"), ord("(")) and head >> 5 else 0
            else:
                head += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def write(
        self, annotations: Annotations, passage: cython.pointer[cython.const[Passage]]
    ) -> cython.int:
        """List the names that the labels spell. No person begins with an acronym: CEO库克."""
        begun: Index = -1
        for i in range(REACH, passage.end):
            meaning = cython.address(self.meanings[passage.labels[i]])
            if not meaning.kind:
                begun = -1
                continue
            number = passage.profiles[i].number
            word: Word = annotations.path.words[number]
            start: Index = word.start + meaning.start
            end: Index = (word.start if meaning.stop > 0 else word.end) + meaning.stop
            is_cut: cython.bint = meaning.each or start != word.start or end != word.end
            opens_person: cython.bint = meaning.kind == PERSON_KIND and meaning.begins
            if not start < end <= word.end or (is_cut and not _may_cut(annotations, number)):
                begun = -1
            elif opens_person and _is_acronym(
                annotations.path.window, word, passage.profiles[i].form
            ):
                begun = -1 if meaning.ends else word.end
            elif meaning.each:
                for at in range(start, end):
                    _add(annotations, Name(at, at + 1, meaning.kind))
            elif meaning.begins:
                begun = start
            if meaning.ends and begun >= 0:
                _add(annotations, Name(begun, end, meaning.kind))
                begun = -1
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _may_cut(annotations: Annotations, number: Index) -> cython.bint:
    """No name is a piece of a Latin word, or of a word that only the user knows."""
    word = annotations.path.words[number]
    if word.label == USER_LABEL and annotations.of[number].label == OPEN_LABEL:
        return False
    return shape_at(annotations.path.window, word.start) not in (LETTER, DIGIT)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_acronym(window: Window, word: Word, form: uint32_t) -> cython.bint:
    """Whether a word is a few capitals that go on to no more of a name: JOHN SMITH, JK·罗琳."""
    return (
        shape_at(window, word.start) == LETTER
        and form >> PATTERN & 7 == ALL_CAPITALS
        and word.end - word.start <= LONGEST_ACRONYM
        and not _is_linked(window, word.start - 1, word.start - 2)
        and not _is_linked(window, word.end, word.end + 1)
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_linked(window: Window, link: Index, beyond: Index) -> cython.bint:
    """Whether a name's dot is at `link`, or else a space, hyphen or stop with a letter `beyond`."""
    if not 0 <= beyond < window.size:
        return False
    code = code_at(cython.address(window.text), window.offsets[link])
    if code in (ord(" "), ord("-"), ord(".")):
        return shape_at(window, beyond) == LETTER
    return code in (ord("·"), ord("‧"), ord("・"), ord("•"), ord("．"))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _add(annotations: Annotations, name: Name) -> cython.int:
    names, count = cython.cast(cython.pointer[Name], annotations.names.data), annotations.names.size
    if count and _goes_on(annotations.path.window, names[count - 1], name):
        names[count - 1].end = name.end
    else:
        added = push(cython.address(annotations.names), cython.sizeof(Name))
        cython.cast(cython.pointer[Name], added)[0] = name
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _goes_on(window: Window, first: Name, second: Name) -> cython.bint:
    """Whether two names are Latin words of one, with a space between: Alan Turing."""
    return (
        first.end + 1 == second.start
        and first.kind == second.kind
        and second.end - first.start <= LONGEST_SPACED
        and code_at(cython.address(window.text), window.offsets[first.end]) == ord(" ")
        and shape_at(window, first.end - 1) == shape_at(window, second.start) == LETTER
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _forget_guesses(annotations: Annotations, tables: Tables) -> cython.void:
    """The search's own kinds of names were only evidence."""
    symbols = annotations.path.window.symbols
    for i in range(annotations.path.size):
        word, own = annotations.path.words[i], annotations.of + i
        is_name: cython.bint = PERSON_KIND <= own.kind <= ORGANIZATION_KIND
        if is_name and not stands_alone(tables, own.label):
            label = listed_label(tables, symbols + word.start, word.end - word.start)
            own.kind = WORD_KIND if label >= FIRST_WORD else UNKNOWN_KIND


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _give_kinds(annotations: Annotations) -> cython.void:
    """Move each name that whole words spell from the list to those words."""
    names = cython.cast(cython.pointer[Name], annotations.names.data)
    words, own = annotations.path.words, annotations.of
    first, kept = cython.declare(Index, 0), cython.declare(Index, 0)
    for n in range(annotations.names.size):
        name = names[n]
        while words[first].end <= name.start:
            first += 1
        last = first
        while words[last].end < name.end:
            last += 1
        if words[first].start != name.start or words[last].end != name.end:
            names[kept] = name
            kept += 1
            continue
        for i in range(first, last + 1):
            if not stands_alone(annotations.path.window.tables, own[i].label):
                own[i].kind, own[i].continues = name.kind, i > first
    annotations.names.size = kept
