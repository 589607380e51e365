# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Feature templates. Each takes a word in its context to a row of a tagger's weights.

A template is written as up to three terms, each some of `profiles.ATTRIBUTES` at an offset:

    word[-1] word[0]             the word, with the one before it
    tag+sureness[1] first[0]     the usual tag of the next word, with this one's first character

The templates in `COMPUTED` give a word any number of features.
"""

import re
from binascii import crc32
from collections.abc import Mapping, Sequence

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations
from cython.cimports.fstseg.annotate.profiles import Passage, Profile, Profiler
from cython.cimports.fstseg.annotate.templates import (
    ALONE,
    BEGINS,
    CHARACTERS,
    COMPUTED_COUNT,
    ENDS,
    FIRST_PAIR,
    GRAMMAR_MATCHES,
    INSIDE,
    KNOWN_NAMES,
    LAST_PAIR,
    MOST_FEATURES,
    MOST_TEMPLATES,
    PLACE_IN_RUN,
    ROLES,
    Run,
    Term,
    row_for,
    row_of,
)
from cython.cimports.fstseg.annotate.word_classes import classes_of, longer_key
from cython.cimports.fstseg.decode.path import Word
from cython.cimports.fstseg.model.layout import (
    FIRST_WORD,
    NEVER,
    TICK_BITS,
    Index,
    Symbol,
    bit,
    lowest_bit,
)
from cython.cimports.fstseg.model.lookup import bank_count, may_start, start_walk, walk_on
from cython.cimports.libc.stdint import uint32_t, uint64_t

from fstseg.annotate.profiles import ATTRIBUTES, WIDEST_OFFSET

COMPUTED = (
    "characters",  # Each of the first six of a longer word, with its place in the word.
    "first pair",  # Of the characters of a word of three or more.
    "last pair",
    "place in run",
    "grammar matches",  # The word's role in each match of a person's name, with the match's cost.
    "known names",  # Its role in each name of several words that the word classes know.
)
_TERM = re.compile(r"([a-z_+]+)\[(-?\d)\]")

LONGEST_KNOWN = cython.declare(Index, 6)  # Words in a known name.
NAME_MASK = cython.declare(uint32_t, (1 << ATTRIBUTES["name"][2]) - 1 << ATTRIBUTES["name"][1])


@cython.final
@cython.cclass
class Templates:
    """`guessers` has the name of each machine whose matches are features, by its number."""

    def __init__(
        self,
        names: Sequence[str],
        row_count: int,
        cleared: int,
        profiler: Profiler,
        guessers: Mapping[int, str],
    ) -> None:
        if len(names) > MOST_TEMPLATES or not 0 < row_count < 1 << 32:
            raise ValueError("a tagger has too many templates, or no weights")
        self.names, self.row_count, self.profiler = list(names), row_count, profiler
        self.kept = ~cleared & 0xFFFFFFFF
        for i in range(COMPUTED_COUNT):
            self.computed[i] = names.index(COMPUTED[i]) if COMPUTED[i] in names else -1
        for number, name in enumerate(names):
            if name not in COMPUTED:
                self.plain[self.count].number = number
                for i, text in zip(range(3), name.split(maxsplit=2), strict=False):
                    self.plain[self.count].terms[i] = _term(text)
                self.count += 1
        self.machine_keys = memoryview(bytearray(4 * FIRST_WORD)).cast("I")
        for machine in range(profiler.tables.machine_count):
            if machine in guessers:
                self.machine_keys[machine] = crc32(guessers[machine].encode())
                self.guessers[machine // 64] |= bit(machine % 64)

    def extract(
        self,
        annotations: Annotations,
        passage: cython.pointer[cython.const[Passage]],
        run: cython.pointer[Run],
    ) -> cython.void:
        """Give each word of a run its features, those of the plain templates first."""
        profiles: cython.pointer[cython.const[Profile]] = passage.profiles + run.first
        symbols, words = annotations.path.window.symbols, annotations.path.words
        count, row_count, kept = self.count, self.row_count, self.kept
        for i in range(run.size):
            for k in range(count):
                run.rows[i][k] = row_for(self.plain + k, profiles + i, row_count) & kept
            run.counts[i] = count
            word = words[profiles[i].number]
            _add_spelling(self, run, i, symbols + word.start, word.end - word.start)
            _add(self, run, i, PLACE_IN_RUN, min(i, 2), min(run.size - i, 4))
        # These serve names, whose runs have no whitespace inside.
        for i in range(run.size):
            if self.computed[GRAMMAR_MATCHES] >= 0:
                _add_matches(self, run, i, symbols, words + profiles[0].number)
            if self.computed[KNOWN_NAMES] >= 0:
                _add_known_names(self, run, i, symbols, words + profiles[0].number)


@cython.cfunc
def _term(text: str) -> Term:
    term = _TERM.fullmatch(text)
    attributes = [ATTRIBUTES[name] for name in term[1].split("+")] if term else []
    if len({each[0] for each in attributes}) != 1 or abs(int(term[2])) > WIDEST_OFFSET:
        raise ValueError(f"{text!r} is no term of a template")
    mask = sum([(1 << width) - 1 << lowest for _, lowest, width in set(attributes)])
    return Term(int(term[2]) * (cython.sizeof(Profile) // 4) + attributes[0][0], mask)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add(
    t: Templates, run: cython.pointer[Run], i: Index, computed: Index, a: uint32_t, b: uint32_t
) -> cython.void:
    number, k = t.computed[computed], run.counts[i]
    if number >= 0 and k < MOST_FEATURES:
        run.rows[i][k], run.templates[i][k] = row_of(number, a, b, 0, t.row_count) & t.kept, number
        run.counts[i] += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_to_span(
    t: Templates,
    run: cython.pointer[Run],
    first: Index,
    last: Index,
    computed: Index,
    key: uint32_t,
    grade: uint32_t,
) -> cython.void:
    """Tell each word of a span of its role in it."""
    for i in range(first, last + 1):
        role = ALONE if first == last else BEGINS if i == first else ENDS if i == last else INSIDE
        _add(t, run, i, computed, key, grade * ROLES + role)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_spelling(
    t: Templates, run: cython.pointer[Run], i: Index, symbols: cython.pointer[Symbol], size: Index
) -> cython.void:
    characters = cython.address(t.profiler.characters[0])
    if size > 1 and t.computed[CHARACTERS] >= 0:
        for at in range(min(size, 6)):
            _add(t, run, i, CHARACTERS, characters[symbols[at]], (at > 0) + (at == size - 1))
    if size > 2:
        _add(t, run, i, FIRST_PAIR, characters[symbols[0]], characters[symbols[1]])
        _add(t, run, i, LAST_PAIR, characters[symbols[size - 2]], characters[symbols[size - 1]])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _add_matches(
    t: Templates,
    run: cython.pointer[Run],
    first: Index,
    symbols: cython.pointer[Symbol],
    words: cython.pointer[Word],
) -> cython.void:
    """The matches that begin with word `first` of the run, and end with a word of it."""
    start = words[first].start
    for bank in range(bank_count(t.profiler.tables)):
        pending: uint64_t = t.guessers[bank] & may_start(t.profiler.tables, bank, symbols + start)
        while pending:
            machine = 64 * bank + lowest_bit(pending)
            pending &= pending - 1
            walk = start_walk(t.profiler.tables, machine)
            for last in range(first, run.size):
                word = words[last]
                if not walk_on(cython.address(walk), symbols + word.start, word.end - word.start):
                    break
                if walk.final != NEVER:
                    length: Index = word.end - start
                    nats: Index = (walk.cost + walk.final) // length >> TICK_BITS  # A character.
                    grade = min(nats, 15) * 8 + min(length, 5)
                    _add_to_span(
                        t, run, first, last, GRAMMAR_MATCHES, t.machine_keys[machine], grade
                    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _add_known_names(
    t: Templates,
    run: cython.pointer[Run],
    first: Index,
    symbols: cython.pointer[Symbol],
    words: cython.pointer[Word],
) -> cython.void:
    key: uint32_t = 0
    for last in range(first, min(run.size, first + LONGEST_KNOWN) if first + 1 < run.size else 0):
        for at in range(words[last].start, words[last].end):
            key = longer_key(key, t.profiler.characters[symbols[at]])
        name: uint32_t = classes_of(t.profiler.classes, key) & NAME_MASK if last > first else 0
        if name:
            length = min(words[last].end - words[first].start, 5)
            _add_to_span(t, run, first, last, KNOWN_NAMES, name, length)
