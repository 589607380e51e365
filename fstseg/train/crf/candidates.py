# cython: language_level=3, infer_types=True
"""What the decoder's first stages see in a text, as arrays, so that training sees the same."""

from typing import Any, NamedTuple

import cython
import numpy as np
from cython.cimports.fstseg.decode.matcher import Matcher
from cython.cimports.fstseg.decode.structs import Match, Vector, push, push_match, release, text_of
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import FIRST_WORD, NEVER, Index, shape_context
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import int32_t, uint64_t

from fstseg.decode.window import GATES
from fstseg.model.parts import Array

FREE_GATE, CLOSED_GATE, WALL_GATE, _ = GATES

Cluster = cython.struct(offset=int32_t, feature=int32_t, shape=int32_t, gate=int32_t)
CLUSTER = np.dtype([(name, np.int32) for name in ("offset", "feature", "shape", "gate")])
MATCH = np.dtype([(name, np.int32) for name in ("start", "end", "label", "cost")])


class Candidates(NamedTuple):
    clusters: Array  # Of CLUSTER; a last one stands for the end of the text.
    matches: Array  # Of MATCH, in clusters: the lexicon's, the soft classes', and runs.
    fixed: Array  # Of MATCH: whitespace and forced classes.


def find_candidates(tables: Tables, text: str) -> Candidates:
    """Read a text with every machine switched on."""
    window: Window = Window(tables)
    matcher: Matcher = Matcher(window)
    enabled = cython.declare(uint64_t[16])
    for bank in range(FIRST_WORD // 64):
        enabled[bank] = ~cython.cast(uint64_t, 0)
    clusters = matches = fixed = Vector(cython.NULL, 0, 0)
    codes = text_of(text)
    offset: Index = 0
    try:
        while offset < codes.length:
            offset = window.read(cython.address(codes), offset, cython.NULL)
            matcher.match(enabled)
            _list_short_words(matcher)
            _append(cython.address(matches), cython.address(matcher.matches), clusters.size)
            _append(cython.address(fixed), cython.address(window.fixed), clusters.size)
            for i in range(window.size):
                gate = window.gates[i] if i else WALL_GATE
                _push(cython.address(clusters))[0] = Cluster(
                    window.offsets[i],
                    window.features[i],
                    shape_context(window.features + i - 1, window.shapes + i - 1),
                    gate,
                )
        _push(cython.address(clusters))[0] = Cluster(offset, 0, 0, WALL_GATE)
        return Candidates(_array(clusters, CLUSTER), _array(matches, MATCH), _array(fixed, MATCH))
    finally:
        release(cython.address(clusters))
        release(cython.address(matches))
        release(cython.address(fixed))


@cython.cfunc
def _list_short_words(m: Matcher) -> None:
    for i in range(m.window.size):
        one, two = m.window.tables.characters + m.window.symbols[i], m.pairs[i]
        if one.cost != NEVER:
            label = m.window.tables.singles[m.window.symbols[i]]
            push_match(cython.address(m.matches), i, i + 1, label, one.cost)
        if two.cost != NEVER and i + 1 < m.window.size:
            push_match(
                cython.address(m.matches),
                i,
                i + 2,
                m.window.tables.pair_labels[two - m.window.tables.pairs],
                two.cost,
            )


@cython.cfunc
def _append(into: cython.pointer[Vector], words: cython.pointer[Vector], shift: Index) -> None:
    for i in range(words.size):
        word = cython.cast(cython.pointer[Match], words.data)[i]
        push_match(into, word.start + shift, word.end + shift, word.label, word.cost)


@cython.cfunc
def _push(clusters: cython.pointer[Vector]) -> cython.pointer[Cluster]:
    return cython.cast(cython.pointer[Cluster], push(clusters, cython.sizeof(Cluster)))


@cython.cfunc
def _array(vector: Vector, record: Any) -> object:
    size: Index = vector.size * record.itemsize
    return np.frombuffer(cython.cast(cython.p_char, vector.data)[:size] if size else b"", record)
