# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Find persons, places and organizations among the tokens of a path.

    token --profile--> four numbers --prefilter--> runs of likely tokens --features--> the best tags

The prefilter is a linear model with a few features, and spares most tokens the rest. Features are
hashed into one table of 8-bit weights, in 16ths of a nat. They are made of code points and the
names of classes, never of symbols or labels, so the weights outlive a retraining of the words.
"""

from binascii import crc32

import cython
from cython.cimports.fstseg.annotate.annotations import Annotation, Annotations, Stage, stands_alone
from cython.cimports.fstseg.annotate.names import (
    ALONE,
    BEGINS,
    ENDS,
    INSIDE,
    LANES,
    LONGEST_RUN,
    MOST_FEATURES,
    NAME_KINDS,
    PREFILTER_FEATURES,
    PREFILTER_WEIGHTS,
    ROLES,
    WEIGHTS,
    Profile,
    Run,
)
from cython.cimports.fstseg.decode.path import Word
from cython.cimports.fstseg.decode.structs import Vector, release, reserve
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import (
    DIGIT,
    FIRST_WORD,
    NEVER,
    ORGANIZATION_KIND,
    PERSON_KIND,
    SPACE_LABEL,
    TICK_BITS,
    UNKNOWN_KIND,
    WORD_KIND,
    Index,
    lowest_bit,
    prefetch,
)
from cython.cimports.fstseg.model.lookup import (
    bank_count,
    listed_label,
    may_start,
    start_walk,
    walk_on,
)
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import int16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

PART = "names.bin"
MAGIC = b"fstseg names 2\n\0"  # Raise the number when a feature changes.
GOLDEN = cython.declare(uint64_t, 0x9E3779B97F4A7C15)  # Fibonacci hashing.


def weights_in(part: bytes | memoryview) -> memoryview:
    if part[: len(MAGIC)] != MAGIC or len(part) != len(MAGIC) + WEIGHTS:
        raise ValueError(f"{PART} is cut short, or is from another version of fstseg")
    return memoryview(part)[len(MAGIC) :].cast("b")


@cython.final
@cython.cclass
class Names(Stage):
    """`guessers` has the name of each machine whose matches are evidence, by its number."""

    def __init__(self, tables: Tables, part: bytes | memoryview, guessers: dict[int, str]) -> None:
        self.tables, self.weights = tables, weights_in(part)
        self.characters = memoryview(bytearray(4 * tables.symbol_count)).cast("I")
        self.classes = memoryview(bytearray(4 * FIRST_WORD)).cast("I")
        _number_characters(self)
        for number in range(tables.machine_count):
            if number in guessers:
                self.classes[number] = crc32(guessers[number].encode())
                self.guessers[number // 64] |= cython.cast(uint64_t, 1) << number % 64

    def profile(
        self, annotations: Annotations, store: cython.pointer[Vector]
    ) -> cython.pointer[Profile]:
        """A profile of each word, with two blank ones on either side."""
        size = annotations.path.size
        profiles = 2 + cython.cast(
            cython.pointer[Profile], reserve(store, size + 4, cython.sizeof(Profile))
        )
        memset(profiles - 2, 0, (size + 4) * cython.sizeof(Profile))
        for i in range(size):
            if annotations.of[i].label != SPACE_LABEL:
                word = annotations.path.words[i]
                profiles[i] = _profile(self, annotations.path.window, word, annotations.of[i])
        return profiles

    def next_run(
        self,
        annotations: Annotations,
        profiles: cython.pointer[cython.const[Profile]],
        run: cython.pointer[Run],
    ) -> cython.bint:
        """Move `run` on to the next one, if there is one. It starts with `first` and `size` 0."""
        words, size, own = annotations.path.words, annotations.path.size, annotations.of
        first: Index = run.first + run.size
        while first < size and not _passes(self, own[first].label, profiles + first):
            first += 1
        if first == size:
            return False
        end: Index = first + 1
        limit: Index = min(size, first + LONGEST_RUN)
        while end < limit and _passes(self, own[end].label, profiles + end):
            end += 1
        run.first, run.size = first, end - first
        for i in range(run.size):
            run.counts[i] = 0
            _add_context(run, i, profiles + first + i)
            _add_spelling(self, annotations.path.window, run, i, words[first + i])
            for k in range(run.counts[i]):
                prefetch(cython.address(self.weights[run.features[i][k]]))
        for i in range(run.size):
            _add_guesses(self, annotations.path.window, run, i, words + first)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def annotate(self, annotations: Annotations) -> cython.int:
        """Give the words of each name its kind, and take such kinds from all others."""
        store: Vector = Vector(cython.NULL, 0, 0)
        profiles = self.profile(annotations, cython.address(store))
        for i in range(annotations.path.size):
            word, own = annotations.path.words[i], annotations.of + i
            named: cython.bint = PERSON_KIND <= own.kind <= ORGANIZATION_KIND
            if named and not stands_alone(self.tables, own.label):
                symbols = annotations.path.window.symbols + word.start
                label = listed_label(self.tables, symbols, word.end - word.start)
                own.kind = WORD_KIND if label >= FIRST_WORD else UNKNOWN_KIND
        run = cython.declare(Run)
        run.first = run.size = 0
        while self.next_run(annotations, profiles, cython.address(run)):
            _tag(self, cython.address(run), annotations.of + run.first)
        release(cython.address(store))
        return 0


@cython.cfunc
def _number_characters(n: Names) -> None:
    """A character goes by the lowest code point that folds to it, and all digits are one."""
    newest: Index = -1
    for block in range(0x110000 >> 8):
        if n.tables.blocks[block] > newest:  # A block that repeats has nothing new.
            newest = n.tables.blocks[block]
            for low in range(256):
                symbol = n.tables.symbols[newest << 8 | low]
                if n.tables.characters[symbol].shape == DIGIT:
                    n.characters[symbol] = ord("0")
                elif n.characters[symbol] == 0:
                    n.characters[symbol] = block << 8 | low


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _profile(n: Names, window: Window, word: Word, own: Annotation) -> Profile:
    """The sort is, from the low bits up: length, shape, kind, and rarity if the word is listed."""
    key: uint32_t = 0
    for at in range(word.start, word.end):
        key = (key + n.characters[window.symbols[at]]) * 0x2C9277B5
    first, last = window.symbols[word.start], window.symbols[word.end - 1]
    kind: uint32_t = min(own.kind, ORGANIZATION_KIND + 1)
    rarity: uint32_t = 0
    if own.label >= FIRST_WORD:
        rarity = 1 + max(3, min(n.tables.entries[own.label].surprisal >> TICK_BITS + 1, 8))
    length: uint32_t = min(word.end - word.start, 5)
    sort = length | n.tables.characters[first].shape << 3 | kind << 6 | rarity << 10
    return Profile(key, n.characters[first], n.characters[last], sort)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hash(template: uint64_t, one: uint64_t, other: uint64_t, size: uint64_t) -> uint32_t:
    mixed: uint64_t = ((one << 32 | other) + (template << 24)) * GOLDEN
    return (mixed >> 32) * size >> 32


def prefilter_features(
    token: cython.pointer[cython.const[Profile]], features: cython.pointer[uint32_t]
) -> cython.void:
    before, after = token - 1, token + 1
    length = min(token.sort & 7, 3)
    features[0] = _hash(0, token.word, 0, PREFILTER_WEIGHTS)
    features[1] = _hash(1, token.first, length, PREFILTER_WEIGHTS)
    features[2] = _hash(2, token.last, length, PREFILTER_WEIGHTS)
    features[3] = _hash(3, before.sort, token.sort & 0x3C7, PREFILTER_WEIGHTS)
    features[4] = _hash(4, before.word, length, PREFILTER_WEIGHTS)
    features[5] = _hash(5, after.last, after.sort & 7, PREFILTER_WEIGHTS)
    features[6] = _hash(6, after.sort, length, PREFILTER_WEIGHTS)
    features[7] = _hash(7, token.sort, 0, PREFILTER_WEIGHTS)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _passes(n: Names, label: uint32_t, token: cython.pointer[cython.const[Profile]]) -> cython.bint:
    features = cython.declare(uint32_t[8])
    prefilter_features(token, features)
    score: cython.int = 0
    for k in range(PREFILTER_FEATURES):
        score += n.weights[features[k]]
    figures: cython.bint = token.sort >> 3 & 7 == DIGIT  # Those are left to the factoids.
    return score > 0 and not figures and not stands_alone(n.tables, label)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add(
    run: cython.pointer[Run], i: Index, template: uint32_t, one: uint32_t, other: uint32_t
) -> cython.void:
    if run.counts[i] < MOST_FEATURES:
        slot = _hash(template, one, other, (WEIGHTS - PREFILTER_WEIGHTS - LANES) // 4)
        run.features[i][run.counts[i]] = PREFILTER_WEIGHTS + 4 * slot
        run.counts[i] += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_context(
    run: cython.pointer[Run], i: Index, token: cython.pointer[cython.const[Profile]]
) -> cython.void:
    """No feature looks past whitespace, so a line's names do not depend on its neighbours."""
    before, after = token - 1, token + 1
    earlier = token - 2 if before.sort else before
    later = token + 2 if after.sort else after
    length = token.sort & 7
    _add(run, i, 0, token.sort, 0)
    _add(run, i, 1, token.word, 0)
    _add(run, i, 2, token.first, length)
    _add(run, i, 3, token.last, length)
    _add(run, i, 4, before.word, 0)
    _add(run, i, 5, after.word, 0)
    _add(run, i, 6, before.last, before.sort & 7 == 1)
    _add(run, i, 7, after.first, after.sort & 7 == 1)
    _add(run, i, 8, after.last, length == 1)
    _add(run, i, 9, before.sort, token.sort & 0x3C7)
    _add(run, i, 10, after.sort, token.sort & 0x3C7)
    _add(run, i, 11, earlier.last, 0)
    _add(run, i, 12, later.last, 0)
    _add(run, i, 13, min(i, 2), min(run.size - i, 4))
    _add(run, i, 14, earlier.sort & 0x3F8, before.sort & 0x3F8)
    _add(run, i, 15, later.sort & 0x3F8, after.sort & 0x3F8)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_spelling(
    n: Names, window: Window, run: cython.pointer[Run], i: Index, word: Word
) -> cython.void:
    symbols, length = window.symbols + word.start, word.end - word.start
    if length > 1:
        for at in range(min(length, 6)):
            _add(run, i, 16, n.characters[symbols[at]], (at > 0) + (at == length - 1))
    if length > 2:
        _add(run, i, 17, n.characters[symbols[0]], n.characters[symbols[1]])
        _add(run, i, 18, n.characters[symbols[length - 2]], n.characters[symbols[length - 1]])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _add_guesses(
    n: Names, window: Window, run: cython.pointer[Run], first: Index, words: cython.pointer[Word]
) -> cython.void:
    """Tell each token of its role in the matches that begin at token `first` of the run."""
    symbols = window.symbols + words[first].start
    for bank in range(bank_count(n.tables)):
        pending: uint64_t = n.guessers[bank] & may_start(n.tables, bank, symbols)
        while pending:
            number = 64 * bank + lowest_bit(pending)
            pending &= pending - 1
            _walk(n, window, run, first, words, number)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _walk(
    n: Names,
    window: Window,
    run: cython.pointer[Run],
    first: Index,
    words: cython.pointer[Word],
    machine: Index,
) -> cython.void:
    walk = start_walk(n.tables, machine)
    for last in range(first, run.size):
        symbols, size = window.symbols + words[last].start, words[last].end - words[last].start
        if not walk_on(cython.address(walk), symbols, size):
            return
        if walk.final != NEVER:
            length: Index = words[last].end - words[first].start
            each: Index = (walk.cost + walk.final) // length >> TICK_BITS  # In nats.
            grade: uint32_t = (min(each, 15) * 8 + min(length, 5)) * ROLES
            for i in range(first, last + 1):
                role: uint32_t = INSIDE if first < i < last else (i < last) * BEGINS
                role += ENDS * (first < i == last)
                _add(run, i, 19, n.classes[machine], grade + role)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _tag(n: Names, run: cython.pointer[Run], words: cython.pointer[Annotation]) -> cython.void:
    """Viterbi. `best` scores the tokens so far, and `begun` those that end in an open name."""
    begun, begun_at = cython.declare(cython.int[3], [-(1 << 20)] * 3), cython.declare(Index[3])
    starts, kinds = (
        cython.declare(Index[32]),
        cython.declare(Index[32]),
    )  # Of a name that ends here.
    scores = cython.declare(int16_t[16])
    best: cython.int = 0
    for i in range(run.size):
        memset(scores, 0, cython.sizeof(scores))
        for k in range(run.counts[i]):
            weights = cython.address(n.weights[run.features[i][k]])
            for tag in range(LANES):
                scores[tag] += weights[tag]
        before: cython.int = best
        starts[i] = -1
        for kind in range(NAME_KINDS):
            score = cython.address(scores[ROLES * kind])
            if before + score[ALONE] > best:
                best, starts[i], kinds[i] = before + score[ALONE], i, kind
            if begun[kind] + score[ENDS] > best:
                best, starts[i], kinds[i] = begun[kind] + score[ENDS], begun_at[kind], kind
            begun[kind] += score[INSIDE]
            if before + score[BEGINS] >= begun[kind]:
                begun[kind], begun_at[kind] = before + score[BEGINS], i
    last: Index = run.size - 1
    while last >= 0:
        if starts[last] >= 0:
            for i in range(starts[last], last + 1):
                words[i].kind, words[i].continues = PERSON_KIND + kinds[last], i > starts[last]
            last = starts[last]
        last -= 1
