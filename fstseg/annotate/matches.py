# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The stage of annotation that finds the classes' matches among the words of a path.

The words of one match all get its kind. Whitespace inside a match keeps its own.
"""

import cython
from cython.cimports.fstseg.annotate.annotations import Annotation, Annotations, Stage, stands_alone
from cython.cimports.fstseg.decode.path import Word
from cython.cimports.fstseg.decode.structs import code_at
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import (
    AFFIX_MARK,
    BANKS,
    FIRST_WORD,
    GUESS,
    LONGEST_MATCH,
    NEVER,
    ORGANIZATION_KIND,
    PERSON_KIND,
    SPACE_LABEL,
    USER_LABEL,
    WORD_KIND,
    Index,
    bit,
    lowest_bit,
)
from cython.cimports.fstseg.model.lookup import (
    bank_count,
    is_common,
    machine_kind,
    may_start,
    start_walk,
    walk_on,
)
from cython.cimports.fstseg.model.parser import Marks, parse
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import int16_t, uint8_t, uint64_t

Match = cython.struct(last=Index, machine=Index)  # `last` is a word's number, or -1 for no match.


@cython.final
@cython.cclass
class DroppedKinds(Stage):
    """Makes plain words of those that the lexicon lists under a kind that is switched off."""

    dropped: uint8_t[::1]

    def __init__(self, tables: Tables, kinds: set[int]) -> None:
        self.dropped = bytearray([kind in kinds for kind in range(tables.kind_count)])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def annotate(self, annotations: Annotations) -> cython.int:
        for i in range(annotations.path.size):
            if self.dropped[annotations.of[i].kind]:
                annotations.of[i].kind = WORD_KIND
        return 0


@cython.final
@cython.cclass
class ClassMatches(Stage):
    """From the left, the longest match that begins and ends with a word.

    ranks        the machines to match, by number; of two that tie, the lower rank wins
    joined       those of them that are for matches of several tokens
    after_names  whether a tagger has found the names; they give way only to a class of names
    """

    tables: Tables
    enabled: uint64_t[BANKS]
    joined: uint64_t[BANKS]
    ranks: int16_t[FIRST_WORD]
    after_names: cython.bint

    def __init__(
        self, tables: Tables, ranks: dict[int, int], joined: set[int], after_names: bool
    ) -> None:
        self.tables, self.after_names = tables, after_names
        for number in range(tables.machine_count):
            if number in ranks:
                self.enabled[number // 64] |= bit(number % 64)
                self.joined[number // 64] |= bit(number % 64) if number in joined else 0
                self.ranks[number] = ranks[number]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def annotate(self, annotations: Annotations) -> cython.int:
        first: Index = 0
        while first < annotations.path.size:
            match = _longest_match(self, annotations, first)
            for i in range(first, match.last + 1):
                own = annotations.of + i
                if own.label != SPACE_LABEL:
                    own.kind, own.continues = machine_kind(self.tables, match.machine), i > first
            first = max(first, match.last) + 1
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _longest_match(stage: ClassMatches, annotations: Annotations, first: Index) -> Match:
    best = Match(-1, 0)
    symbols = annotations.path.window.symbols + annotations.path.words[first].start
    for bank in range(bank_count(stage.tables)):
        pending: uint64_t = stage.enabled[bank] & may_start(stage.tables, bank, symbols)
        while pending:
            machine = 64 * bank + lowest_bit(pending)
            pending &= pending - 1
            last = _reach(stage, annotations, first, machine)
            wins_ties: cython.bint = stage.ranks[machine] < stage.ranks[best.machine]
            better: cython.bint = last >= 0 and last + wins_ties > best.last
            if better and _is_credible(stage, annotations, first, Match(last, machine)):
                best = Match(last, machine)
    return best


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _reach(stage: ClassMatches, annotations: Annotations, first: Index, machine: Index) -> Index:
    """The last word of a machine's longest match, or -1."""
    words, symbols = annotations.path.words, annotations.path.window.symbols
    walk = start_walk(stage.tables, machine)
    last: Index = -1
    for i in range(first, annotations.path.size):
        if words[i].end - words[first].start > LONGEST_MATCH:
            break
        if not walk_on(
            cython.address(walk), symbols + words[i].start, words[i].end - words[i].start
        ):
            break
        if words[i].label == SPACE_LABEL:
            if i == first or _ends_line(annotations.path.window, words[i]):
                break
        elif _is_taken(stage, annotations.of[i], machine):
            break
        elif walk.final != NEVER:
            last = i
    return last


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_taken(stage: ClassMatches, word: Annotation, machine: Index) -> cython.bint:
    if stage.after_names and PERSON_KIND <= word.kind <= ORGANIZATION_KIND:
        return not PERSON_KIND <= machine_kind(stage.tables, machine) <= ORGANIZATION_KIND
    return stands_alone(stage.tables, word.label)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _ends_line(window: Window, word: Word) -> cython.bint:
    """Whether whitespace holds a line end, as `str.splitlines` knows them."""
    for offset in range(window.offsets[word.start], window.offsets[word.end]):
        code = code_at(cython.address(window.text), offset)
        if 0x0A <= code <= 0x1E or code in (0x85, 0x2028, 0x2029):
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_credible(
    stage: ClassMatches, annotations: Annotations, first: Index, match: Match
) -> cython.bint:
    """A guess takes no listed word, and joins words only where its grammar cuts or derives them.

    So 洗 了 澡 and 朋友 们 are matches, but not every two nouns in a row are a compound.
    """
    if stage.tables.machines[match.machine].strength != GUESS:
        return True
    is_joined: cython.bint = stage.joined[match.machine // 64] >> match.machine % 64 & 1
    label = annotations.of[first].label
    if first == match.last and is_joined and annotations.path.words[first].label == USER_LABEL:
        return not is_common(stage.tables, label)  # The user has joined its tokens.
    if first == match.last or is_joined:
        return first < match.last or label < FIRST_WORD
    start = annotations.path.words[first].start
    symbols = annotations.path.window.symbols + start
    size = annotations.path.words[match.last].end - start
    marks = cython.declare(Marks)
    if parse(stage.tables, match.machine, symbols, size, cython.address(marks)):
        for i in range(size):
            if marks.before[i] & AFFIX_MARK:
                return True
    return False
