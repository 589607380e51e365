# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The parts and lemma of a word, from its spelling and kind; its value, from its normal form."""

import cython
from cython.cimports.fstseg.annotate.structure import (
    Remembered,
    Structure,
    end_of_part,
    has_lemma,
)
from cython.cimports.fstseg.decode.structs import Text, code_at, text_of
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import (
    AFFIX_MARK,
    CUT_MARK,
    PART_MARK,
    UNKNOWN_KIND,
    Index,
    bit,
    scramble,
)
from cython.cimports.fstseg.model.lookup import machine_for
from cython.cimports.fstseg.model.parser import Marks, parse
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import calloc, free

from fstseg.model.model import Model

CACHE_BITS = cython.declare(Index, 15)


@cython.final
@cython.cclass
class Structures:
    """Parses words with the `enabled` machines of a model. Threads share one under the GIL."""

    def __init__(self, model: Model, enabled: set[int]) -> None:
        self.kinds, self.window = model.kinds, Window(model.tables)
        self.enabled = bytes([number in enabled for number in range(len(model.machines))])

    def __dealloc__(self) -> None:
        free(self.remembered)

    def of(self, whole: str, kind: str, form: str | None, start: Index, end: Index) -> tuple:
        """Parts, lemma, value and unit of `whole[start:end]`, a token of a match of that kind."""
        codes, lemma, value, unit = text_of(whole), None, None, None
        structure = self.parse(cython.address(codes), 0, len(whole), self.kinds.index(kind))
        if has_lemma(structure, start, end):
            lemma = "".join([c for at, c in enumerate(whole) if not structure.affixes & bit(at)])
        parts = []
        while start < end:
            parts.append(whole[start : end_of_part(structure, start, end)])
            start += len(parts[len(parts) - 1])
        if form is not None:
            from fstseg.annotate.values import value_and_unit

            value, unit = value_and_unit(form)
        return tuple(parts), lemma, value, unit

    def parse(
        self, text: cython.pointer[cython.const[Text]], start: Index, end: Index, kind: Index
    ) -> Structure:
        if not 1 < end - start <= 64:
            return Structure(0, 0)
        if self.remembered == cython.NULL:
            memory = calloc(bit(CACHE_BITS), cython.sizeof(Remembered))
            if memory == cython.NULL:
                raise MemoryError
            self.remembered = cython.cast(cython.pointer[Remembered], memory)
        key: uint64_t = scramble(kind + 1)
        for at in range(start, end):
            key = scramble(key + code_at(text, at))
        known = self.remembered + (key >> 64 - CACHE_BITS)
        if known.key != key:
            word = Text(
                cython.cast(cython.p_char, text.data) + start * text.width, text.width, end - start
            )
            known[0] = Remembered(key, _parse(self, cython.address(word), kind))
        return known.structure


@cython.cfunc
def _parse(self: Structures, word: cython.pointer[Text], kind: Index) -> Structure:
    window, tables = self.window, self.window.tables
    structure, marks = Structure(0, 0), cython.declare(Marks)
    window.read(word, 0, cython.NULL)
    machine = machine_for(tables, window.symbols, window.size, kind)
    if machine < 0 or not self.enabled[machine]:
        return structure
    # A word that only looks like a factoid, as 十分 does, has none of its structure.
    if kind <= UNKNOWN_KIND and tables.machines[machine].entity:
        return structure
    if parse(tables, machine, window.symbols, window.size, cython.address(marks)):
        for i in range(window.size):
            if marks.before[i] & (PART_MARK | CUT_MARK):
                structure.cuts |= bit(window.offsets[i])
            if marks.before[i] & AFFIX_MARK:  # It opens an affix or closes one, from here on.
                structure.affixes ^= -bit(window.offsets[i])
    if word.length < 64:
        structure.affixes &= bit(word.length) - 1
    return structure
