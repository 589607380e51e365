"""Conditions on a match's neighbours, as labels that a pattern reads and writes.

Like pynini's generated symbols, each gets a new label from a table that lasts for the process. The
class compiler looks it up there.
"""

import sys
from typing import NamedTuple

import pynini
import pywrapfst

from fstseg.fst import arrays
from fstseg.model.classes import BEHIND, NOT_BEHIND

_FIRST_LABEL = sys.maxunicode + 1


class Condition(NamedTuple):
    test: int  # One of `classes.CONDITIONS`.
    text: bytes  # The acceptor to look for, serialized; reversed, if it lies behind.


_conditions: list[Condition] = []


def condition(test: int, text: pynini.Fst) -> pynini.Fst:
    """An acceptor of the label that stands for this test."""
    outwards = pynini.reverse(text).optimize() if test in (BEHIND, NOT_BEHIND) else text
    if (new := Condition(test, outwards.write_to_string())) not in _conditions:
        _conditions.append(new)
    label, fst = _FIRST_LABEL + _conditions.index(new), pynini.Fst()
    fst.add_states(2)
    return fst.set_start(0).set_final(1).add_arc(0, pywrapfst.Arc(label, label, 0, 1))


def labels_in(fst: pynini.Fst) -> list[int]:
    """Those of the conditions that a pattern has."""
    return sorted(label for label in arrays.labels_of(fst) if label >= _FIRST_LABEL)


def look_up(label: int) -> Condition:
    return _conditions[label - _FIRST_LABEL]
