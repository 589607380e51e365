# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The parts and lemma of a word, from its spelling and kind; its value, from its normal form."""

import itertools
import operator

import cython
from cython.cimports.fstseg.decode.structs import text_of
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import AFFIX_MARK, CUT_MARK, PART_MARK, UNKNOWN_KIND, Index
from cython.cimports.fstseg.model.lookup import machine_for
from cython.cimports.fstseg.model.parser import Marks, parse
from cython.cimports.fstseg.model.tables import Tables

from fstseg.model.lookup import machine_facts
from fstseg.model.model import Model

_REMEMBERED = 1 << 14  # Words whose parses are kept.


class Structures:
    """Parses words with the `enabled` machines of a model. Threads may share one."""

    def __init__(self, model: Model, enabled: set[int]) -> None:
        self._model, self._enabled, self._facts = model, enabled, machine_facts(model.tables)
        self._parses: dict[tuple[str, str], list[int]] = {}

    def of(self, whole: str, kind: str, form: str | None, start: int, end: int) -> tuple:
        """Parts, lemma, value and unit of `whole[start:end]`, a token of a match of that kind."""
        marks = self._parses.get((whole, kind))
        if marks is None:
            marks = self._parse(whole, kind)
        value = unit = None
        if form is not None:
            from fstseg.annotate.values import value_and_unit

            value, unit = value_and_unit(form)
        if not marks:
            return (whole[start:end],), None, value, unit
        cuts = [at for at in range(start + 1, end) if marks[at] & (PART_MARK | CUT_MARK)]
        parts = tuple([whole[a:b] for a, b in itertools.pairwise([start, *cuts, end])])
        in_stem = [not bits & AFFIX_MARK for bits in itertools.accumulate(marks, operator.xor)]
        derived = not all(in_stem) and any(in_stem[start:end])
        lemma = "".join(itertools.compress(whole, in_stem)) if derived else None
        return parts, lemma, value, unit

    def _parse(self, word: str, kind: str) -> list[int]:
        """The marks before each character, if there are any."""
        number = self._model.kinds.index(kind)
        machine, marks = _marks(self._model.tables, word, number)
        # A word that only looks like a factoid, as 十分 does, has none of its structure.
        if machine not in self._enabled or (
            number <= UNKNOWN_KIND and self._facts[machine].finds_entities
        ):
            marks = []
        if len(self._parses) >= _REMEMBERED:
            self._parses.clear()
        parsed = self._parses[word, kind] = marks if any(marks) else []
        return parsed


def _marks(tables: Tables, word: str, kind: Index) -> tuple[int, list[int]]:
    """The machine of a kind that takes the word, or -1; and the marks before each character."""
    window, codes = Window(tables), text_of(word)
    marks = cython.declare(Marks)
    if not word or window.read(cython.address(codes), 0, cython.NULL) < len(word):
        return -1, []
    machine = machine_for(tables, window.symbols, window.size, kind)
    if machine < 0 or not parse(
        tables, machine, window.symbols, window.size, cython.address(marks)
    ):
        return -1, []
    by_offset = [0] * len(word)
    for i in range(window.size):
        by_offset[window.offsets[i]] = marks.before[i]
    return machine, by_offset
