# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The stage of annotation that finds the classes' matches among the words of a path.

The words of one match all get its kind, and the first gets its normal form. Whitespace inside a
match keeps its own kind.
"""

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations, Stage, stands_alone
from cython.cimports.fstseg.decode.structs import Vector, code_at, release, reserve
from cython.cimports.fstseg.decode.transducer import Form, ends_line, transduce
from cython.cimports.fstseg.decode.window import Window, shape_at
from cython.cimports.fstseg.model.layout import (
    AFFIX_MARK,
    BANKS,
    FIRST_CLASS,
    FIRST_WORD,
    FORCED,
    GUESS,
    HAN,
    LONGEST_MATCH,
    NEVER,
    NUMERAL,
    ORGANIZATION_KIND,
    PERSON_KIND,
    SPACE_LABEL,
    UNKNOWN_KIND,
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
    may_pass_run,
    may_start,
    start_walk,
    walk_on,
)
from cython.cimports.fstseg.model.parser import Marks, parse
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import int16_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

# `last` is a word's number, or -1 for no match. Of two matches, the one of greater `merit` wins.
Match = cython.struct(last=Index, machine=Index, merit=Index)
ANY_MERIT = cython.declare(Index, 1 << 30)
LONGEST_FIRM = cython.declare(Index, 3)  # Of a name that looks like a number: 三六零.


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
    """From the left, the longest match that begins and ends with a word and meets its conditions.

    ranks        the machines to match, by number; of two that tie, the lower rank wins
    joined       those of them that are for matches of several tokens
    after_names  whether a tagger has found the names; see `_respects_names`
    """

    tables: Tables
    enabled: uint64_t[BANKS]
    joined: uint64_t[BANKS]
    ranks: int16_t[FIRST_WORD]
    needs_match: uint8_t[::1]  # By kind: whether a word's label is not enough to give it.
    after_names: cython.bint

    def __init__(
        self, tables: Tables, ranks: dict[int, int], joined: set[int], after_names: bool
    ) -> None:
        self.tables, self.after_names = tables, after_names
        self.needs_match = bytearray(tables.kind_count)
        for number in range(tables.machine_count):
            if number in ranks and tables.machines[number].strength != FORCED:
                self.enabled[number // 64] |= bit(number % 64)
                self.joined[number // 64] |= bit(number % 64) if number in joined else 0
                self.ranks[number] = ranks[number] + FIRST_WORD * _is_last(tables, ranks[number])
                kind = machine_kind(tables, number)
                if tables.machines[number].transducer and kind > ORGANIZATION_KIND:
                    self.needs_match[kind] = True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def annotate(self, annotations: Annotations) -> cython.int:
        store: Vector = Vector(cython.NULL, 0, 0)
        edges, form = _word_edges(annotations, cython.address(store)), cython.declare(Form)
        first: Index = 0
        while first < annotations.path.size:
            match = _best_match(self, annotations, first, edges, cython.address(form))
            for i in range(first, match.last + 1):
                own = annotations.of + i
                if own.label != SPACE_LABEL:
                    own.kind, own.continues = machine_kind(self.tables, match.machine), i > first
            if match.last < 0:
                _name_alone(self, annotations, first, cython.address(form))
            if form.size:
                annotations.add_form(first, cython.address(form))
            first = max(first, match.last) + 1
        release(cython.address(store))
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=True)
def _word_edges(annotations: Annotations, store: cython.pointer[Vector]) -> cython.pointer[uint8_t]:
    """For each gap between clusters, whether a word begins or ends there."""
    gaps: Index = annotations.path.window.size + 1
    edges = cython.cast(cython.pointer[uint8_t], memset(reserve(store, gaps, 1), False, gaps))
    edges[0] = True
    for i in range(annotations.path.size):
        edges[annotations.path.words[i].end] = True
    return edges


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _best_match(
    stage: ClassMatches,
    annotations: Annotations,
    first: Index,
    edges: cython.pointer[uint8_t],
    form: cython.pointer[Form],
) -> Match:
    """Conditions are tested on the best match alone, and on the next best only if that fails."""
    words = annotations.path.words
    match, form.size = Match(-1, 0, ANY_MERIT), 0
    while True:
        match = _best_below(stage, annotations, first, match.merit)
        if match.last < 0:
            return match
        start, end = words[first].start, words[match.last].end
        if transduce(annotations.path.window, match.machine, start, end, edges, form):
            return match


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _best_below(
    stage: ClassMatches, annotations: Annotations, first: Index, ceiling: Index
) -> Match:
    best = Match(-1, 0, 0)
    symbols = annotations.path.window.symbols + annotations.path.words[first].start
    for bank in range(bank_count(stage.tables)):
        pending: uint64_t = stage.enabled[bank] & may_start(stage.tables, bank, symbols)
        if pending:
            pending &= may_pass_run(stage.tables, bank, symbols)
        while pending:
            match = _longest(stage, annotations, first, 64 * bank + lowest_bit(pending), ceiling)
            pending &= pending - 1
            if match.merit > best.merit and _is_credible(stage, annotations, first, match):
                best = match
    return best


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _longest(
    stage: ClassMatches, annotations: Annotations, first: Index, machine: Index, ceiling: Index
) -> Match:
    """A machine's longest match whose merit is below the ceiling."""
    words, symbols = annotations.path.words, annotations.path.window.symbols
    walk, match = start_walk(stage.tables, machine), Match(-1, machine, 0)
    for i in range(first, annotations.path.size):
        if words[i].end - words[first].start > LONGEST_MATCH:
            break
        if not walk_on(
            cython.address(walk), symbols + words[i].start, words[i].end - words[i].start
        ):
            break
        merit: Index = (i - first + 1) * 2 * FIRST_WORD - stage.ranks[machine]
        if words[i].label == SPACE_LABEL:
            if i == first or ends_line(annotations.path.window, words[i].start):
                break
        elif merit >= ceiling or _is_taken(stage.tables, annotations.of[i].label):
            break
        elif walk.final != NEVER and _respects_names(stage, annotations, first, i, machine):
            match = Match(i, machine, merit)
    return match


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_taken(tables: Tables, label: uint32_t) -> cython.bint:
    """Whether a word stands alone, and is not of a forced class that yields its kind."""
    yields: cython.bint = _is_forced(tables, label) and _is_last(tables, label - FIRST_CLASS)
    return stands_alone(tables, label) and not yields


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_last(tables: Tables, machine: Index) -> cython.bint:
    """Whether a machine is forced but yields, and so ranks after all others."""
    return tables.machines[machine].strength == FORCED and tables.machines[machine].yields


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_forced(tables: Tables, label: uint32_t) -> cython.bint:
    return label >= FIRST_CLASS and stands_alone(tables, label)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_name(kind: Index) -> cython.bint:
    return PERSON_KIND <= kind <= ORGANIZATION_KIND


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _respects_names(
    stage: ClassMatches, annotations: Annotations, first: Index, last: Index, machine: Index
) -> cython.bint:
    """A name gives way to a class of names, or to a match that holds all of it and is no name.

    That is an entity with more words, as 平成三十一年 is; one that is long or not all Chinese,
    unlike the firm 三一; or a word in camel case, such as ValueError.
    """
    own, words = annotations.of, annotations.path.words
    if not stage.after_names or _is_name(machine_kind(stage.tables, machine)):
        return True
    named: Index = 0
    for i in range(first, last + 1):
        named += _is_name(own[i].kind)
    if not named:
        return True
    after: Index = last + 1
    after += after < annotations.path.size and words[after].label == SPACE_LABEL
    if own[first].continues or (after < annotations.path.size and own[after].continues):
        return False
    start, end = words[first].start, words[last].end
    if not stage.tables.machines[machine].entity:
        return _is_camel_case(annotations.path.window, start, end)
    while start < end and shape_at(annotations.path.window, start) in (HAN, NUMERAL):
        start += 1
    return named <= last - first or start < end or end - words[first].start > LONGEST_FIRM


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_camel_case(window: Window, start: Index, end: Index) -> cython.bint:
    """Whether a capital stands between small letters, and later than in McDonald or MacArthur."""
    text = cython.address(window.text)
    first = code_at(text, window.offsets[start])
    skipped: Index = 2 if _is_small(first) else 4 if first == ord("M") else 3
    for at in range(window.offsets[start] + skipped, window.offsets[end] - 1):
        if ord("A") <= code_at(text, at) <= ord("Z") and (
            _is_small(code_at(text, at - 1)) and _is_small(code_at(text, at + 1))
        ):
            return True
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_small(code: uint32_t) -> cython.bint:
    return ord("a") <= code <= ord("z")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _name_alone(
    stage: ClassMatches, annotations: Annotations, at: Index, form: cython.pointer[Form]
) -> cython.void:
    """For a word in no match: a forced word has its own class's form, and others lose the kind."""
    own, word = annotations.of + at, annotations.path.words[at]
    if _is_forced(stage.tables, own.label):
        machine: Index = own.label - FIRST_CLASS
        transduce(annotations.path.window, machine, word.start, word.end, cython.NULL, form)
    elif stage.needs_match[own.kind]:
        own.kind = WORD_KIND if own.label >= FIRST_WORD else UNKNOWN_KIND


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_credible(
    stage: ClassMatches, annotations: Annotations, first: Index, match: Match
) -> cython.bint:
    """A guess takes no listed word, and joins words only where its grammar cuts or derives them.

    So 洗 了 澡 and 朋友 们 are matches, but not every two nouns in a row are a compound.
    A class with values is no guess here, so the listed 八点半 is a time.
    """
    if stage.tables.machines[match.machine].strength != GUESS:
        return True
    is_joined: cython.bint = stage.joined[match.machine // 64] >> match.machine % 64 & 1
    label = annotations.of[first].label
    if first == match.last and is_joined and annotations.path.words[first].label == USER_LABEL:
        return not is_common(stage.tables, label)  # The user has joined its tokens.
    if first == match.last or is_joined:
        is_factoid: cython.bint = (
            is_joined and stage.needs_match[machine_kind(stage.tables, match.machine)]
        )
        return first < match.last or label < FIRST_WORD or is_factoid
    start = annotations.path.words[first].start
    symbols = annotations.path.window.symbols + start
    size = annotations.path.words[match.last].end - start
    marks = cython.declare(Marks)
    if parse(stage.tables, match.machine, symbols, size, cython.address(marks)):
        for i in range(size):
            if marks.before[i] & AFFIX_MARK:
                return True
    return False
