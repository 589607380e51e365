# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The words of a path as a tagger sees them: a profile of a few numbers each, a passage at a time.

Profiles are made of code points, never of a model's symbols or labels, so a tagger's weights
outlive a retraining of the words, and serve any model.
"""

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations
from cython.cimports.fstseg.annotate.profiles import (
    LONGEST_PASSAGE,
    NO_WORD,
    REACH,
    Passage,
    Profile,
)
from cython.cimports.fstseg.annotate.word_classes import (
    WordClasses,
    classes_of,
    home_of,
    longer_key,
)
from cython.cimports.fstseg.decode.path import Word
from cython.cimports.fstseg.decode.structs import code_at, text_of
from cython.cimports.fstseg.decode.transducer import ends_line
from cython.cimports.fstseg.decode.window import Window, shape_at
from cython.cimports.fstseg.model.layout import (
    DIGIT,
    FIRST_WORD,
    LETTER,
    ORGANIZATION_KIND,
    SPACE_LABEL,
    TICK_BITS,
    Index,
    Symbol,
    prefetch,
)
from cython.cimports.fstseg.model.lookup import symbol_of
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import uint32_t

from fstseg.annotate.word_classes import FIELDS

# What templates may name. Each is some bits of one number of a profile: (number, lowest, width).
ATTRIBUTES = {
    "word": (0, 0, 32),
    "first": (1, 0, 32),  # Character.
    "last": (2, 0, 32),
    "length": (3, 0, 3),  # Up to 5.
    "shape": (3, 3, 3),  # Of the first character: Han, numeral, digit, letter and so on.
    "kind": (3, 6, 4),  # So far. Those of all factoids and derived words are one.
    "rarity": (3, 10, 4),  # In the model's lexicon, if it is listed there.
    "pattern": (3, 14, 3),  # Of capitals in a Latin word; of repeated characters in another.
    "head": (3, 17, 6),  # Of a later word that often ends an organization: see `names.py`.
    "brevity": (4, 0, 32),
    "single": (5, 0, 32),
    **{name: (6, *bits) for name, bits in FIELDS.items()},
}
WIDEST_OFFSET = REACH


@cython.final
@cython.cclass
class Profiler:
    def __init__(self, tables: Tables, classes: WordClasses) -> None:
        self.tables, self.classes = tables, classes
        self.characters = memoryview(bytearray(4 * tables.symbol_count)).cast("I")
        _number_characters(self)

    def key_of(self, text: str, start: Index, end: Index) -> uint32_t:
        """The key of a span in the word classes."""
        codes, key = text_of(text), cython.declare(uint32_t, 0)
        for at in range(start, end):
            code = code_at(cython.address(codes), at)
            symbol = symbol_of(self.tables, code)
            key = longer_key(key, self.characters[symbol])
        return key

    def read(
        self,
        annotations: Annotations,
        passage: cython.pointer[Passage],
        stops_at_spaces: cython.bint,
    ) -> cython.bint:
        """Move on to the passage at `passage.next_word`, if there is one.

        Whitespace is left out or, with `stops_at_spaces`, is blanks that no template sees past.
        """
        words, size, profiles = annotations.path.words, annotations.path.size, passage.profiles
        number, end = passage.next_word, _blanks(passage, 0)
        if number == size:
            return False
        stop_number, stop_end = cython.declare(Index, 0), cython.declare(Index, 0)
        while number < size and end < REACH + LONGEST_PASSAGE:
            word = words[number]
            number += 1
            if word.label != SPACE_LABEL:
                profiles[end] = _profile(self, annotations, number - 1)
                prefetch(home_of(self.classes, profiles[end].word))
                end += 1
                if profiles[end - 1].last == ord("。"):
                    stop_number, stop_end = number, end
            elif ends_line(annotations.path.window, word.start):
                break
            elif stops_at_spaces and profiles[end - 1].number != NO_WORD:
                end = _blanks(passage, end)
        if end >= REACH + LONGEST_PASSAGE and stop_end:  # A long line breaks at a full stop.
            number, end = stop_number, stop_end
        passage.next_word, passage.end = number, end
        _blanks(passage, end)
        for i in range(REACH, end):
            if profiles[i].number != NO_WORD:
                profiles[i].classes = classes_of(self.classes, profiles[i].word)
        return True


@cython.cfunc
def _number_characters(profiler: Profiler) -> None:
    """A character goes by the lowest code point that folds to it, and all digits are one."""
    tables, newest = profiler.tables, cython.declare(Index, -1)
    for block in range(0x110000 >> 8):
        if tables.blocks[block] > newest:  # A block that repeats has nothing new.
            newest = tables.blocks[block]
            for low in range(256):
                symbol = tables.symbols[newest << 8 | low]
                if tables.characters[symbol].shape == DIGIT:
                    profiler.characters[symbol] = ord("0")
                elif profiler.characters[symbol] == 0:
                    profiler.characters[symbol] = block << 8 | low


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _blanks(passage: cython.pointer[Passage], at: Index) -> Index:
    for i in range(at, at + REACH):
        passage.profiles[i] = Profile(0, 0, 0, 0, 0, 0, 0, NO_WORD)
    return at + REACH


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _profile(profiler: Profiler, annotations: Annotations, number: Index) -> Profile:
    """All but the word's classes, which are fetched meanwhile."""
    word, own = annotations.path.words[number], annotations.of[number]
    symbols, characters = annotations.path.window.symbols, cython.address(profiler.characters[0])
    key: uint32_t = 0
    for at in range(word.start, word.end):
        key = longer_key(key, characters[symbols[at]])
    length: uint32_t = min(word.end - word.start, 5)
    shape: uint32_t = shape_at(annotations.path.window, word.start)
    kind: uint32_t = min(own.kind, ORGANIZATION_KIND + 1)
    surprisal: Index = profiler.tables.entries[own.label].surprisal >> TICK_BITS
    rarity: uint32_t = (own.label >= FIRST_WORD) * (1 + max(3, min(surprisal >> 1, 8)))
    pattern: uint32_t = _repeats(symbols + word.start, word.end - word.start)
    if shape == LETTER:
        pattern = _capitals(annotations.path.window, word)
    form = length | shape << 3 | kind << 6 | rarity << 10 | pattern << 14
    first, last = characters[symbols[word.start]], characters[symbols[word.end - 1]]
    return Profile(key, first, last, form, min(length, 3), length == 1, 0, number)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _repeats(symbols: cython.pointer[Symbol], size: Index) -> uint32_t:
    """A bit each for a first character that comes again as the second and as the third, and for a
    doubled last one. A window has blank symbols around it, so these may be read in any case.
    """
    second: uint32_t = (size > 1) & (symbols[0] == symbols[1])
    third: uint32_t = (size > 2) & (symbols[0] == symbols[2])
    return second | third << 1 | ((size > 1) & (symbols[size - 1] == symbols[size - 2])) << 2


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _capitals(window: Window, word: Word) -> uint32_t:
    """A bit each for a capital at the start, a capital later, and any other character later."""
    bits: uint32_t = 0
    for at in range(word.start, word.end):
        code = code_at(cython.address(window.text), window.offsets[at])
        if ord("A") <= code <= ord("Z") or ord("Ａ") <= code <= ord("Ｚ"):
            bits |= 1 if at == word.start else 2
        elif at > word.start:
            bits |= 4
    return bits
