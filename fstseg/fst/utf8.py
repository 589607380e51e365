"""The transducers between bytes and characters, with which `segment.sh` reads and writes text.

reader   UTF-8 to one label for each grapheme cluster
cutter   puts <CUT> among the bytes
printer  bytes with <CUT> after each word, to lines with a space between words
"""

import functools

import numpy as np
import pynini

from fstseg.fst.arrays import Draft, one_of
from fstseg.fst.labels import Labels
from fstseg.model.classes import CUT_LABEL, RESERVED, wildcard
from fstseg.model.parts import Array
from fstseg.text import clusters
from fstseg.text.characters import CODE_POINTS, Category, categories
from fstseg.text.clusters import Joining

BYTES = np.arange(1, 256)
NO_PATH = -1
SURROGATES = slice(0xD800, 0xE000)
# By the number of bytes that follow the first: the first's high bits, and the code points.
ENCODINGS = (
    (0, 1, 0x80),
    (0xC0, 0x80, 0x800),
    (0xE0, 0x800, 0x10000),
    (0xF0, 0x10000, CODE_POINTS),
)

# A cluster is written as its first character, unless a later one makes it an emoji. So the reader
# guesses, and is then in one of these phases until the cluster ends.
BETWEEN, CHARACTER, MAKER_DUE, EMOJI = range(4)

Arc = tuple[int, int, int]  # A byte, an output and a target.


def reader(labels: Labels) -> pynini.Fst:
    """A character that the table lacks becomes its wildcard. <CUT> is copied between clusters."""
    draft, rows = Draft(), clusters.transitions()
    states = draft.states(4 * (rows[-1][0] + 1)).reshape(-1, 4).tolist()
    own = wildcard(Category.SPACE) + categories().astype(np.int32)
    named = labels.characters[labels.characters < RESERVED]
    own[named] = named
    decoder = _Decoder(draft)

    @functools.cache
    def first_bytes(joining: Joining, output: int | None, target: int) -> list[Arc]:
        outputs = own if output is None else np.int32(output)
        return decoder.arcs(np.where(clusters.joinings() == joining, outputs, NO_PATH), target)

    for state, joining, target, joins in rows:
        steps: list[tuple[int, int | None, int]]  # A phase, the output, and the next phase.
        if not joins:
            steps = [(BETWEEN, None, CHARACTER), (BETWEEN, wildcard(Category.EMOJI), MAKER_DUE)]
        elif joining is Joining.EMOJI_MAKER:
            steps = [(MAKER_DUE, 0, EMOJI), (EMOJI, 0, EMOJI)]
        else:
            steps = [(phase, 0, phase) for phase in (CHARACTER, MAKER_DUE, EMOJI)]
        for before, output, after in steps:
            decoder.attach(
                states[state][before], first_bytes(joining, output, states[target][after])
            )
        if (state, joining) == (0, Joining.CONTROL):  # Nothing joins one, or the start of a text.
            draft.add(0, states[target][BETWEEN], 0, 0)
    for phases in states:
        for mark in (0, CUT_LABEL):
            draft.add([phases[CHARACTER], phases[EMOJI]], phases[BETWEEN], mark, mark)
    return draft.finished([phases[BETWEEN] for phases in states]).connect()


class _Decoder:
    """Makes the states that read the later bytes of a character. Equal ones are shared."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._states: dict[tuple[bytes, int], int] = {}

    def arcs(self, outputs: Array, target: int) -> list[Arc]:
        """The arcs for first bytes, on paths that write each code point's output."""
        outputs[SURROGATES] = NO_PATH
        arcs = []
        for later, (high_bits, first, end) in enumerate(ENCODINGS):
            own = np.full(end + -end % 64**later, NO_PATH, np.int32)
            own[first:end] = outputs[first:end]
            arcs += self._branches(own.reshape(-1, 64**later), high_bits, target)
        return arcs

    def attach(self, source: int, arcs: list[Arc]) -> None:
        inputs, outputs, targets = np.array(arcs, np.int64).reshape(-1, 3).T
        self._draft.add(source, targets, inputs, outputs)

    def _branches(self, blocks: Array, high_bits: int, target: int) -> list[Arc]:
        live = np.flatnonzero((blocks != NO_PATH).any(axis=1)).tolist()
        if blocks.shape[1] == 1:
            return [(high_bits | n, blocks[n, 0], target) for n in live]
        return [(high_bits | n, 0, self._state(blocks[n], target)) for n in live]

    def _state(self, block: Array, target: int) -> int:
        key = block.tobytes(), target
        if key not in self._states:
            (self._states[key],) = self._draft.states(1)
            self.attach(self._states[key], self._branches(block.reshape(64, -1), 0x80, target))
        return self._states[key]


def cutter() -> pynini.Fst:
    """Each <CUT> earns a nat, so the best path has one wherever it may."""
    draft = Draft()
    draft.add(0, 0, BYTES, BYTES)
    draft.add(0, 0, 0, CUT_LABEL, -1.0)
    return draft.finished()


def printer() -> pynini.Fst:
    """As `fstseg segment` prints: whitespace is no word, and inside a word it is U+00A0."""
    cut, anything = one_of(CUT_LABEL), one_of([*BYTES, CUT_LABEL]).closure().optimize()
    spaces = map(chr, np.flatnonzero(categories() == Category.SPACE))
    with pynini.default_token_type("byte"):
        space = pynini.union(*(c for c in spaces if c != "\n")).optimize()
        steps = [
            (
                pynini.cross(pynini.union("\n", "\r\n") + cut, "\n")
                | pynini.cross(space + cut, ""),
                "",
            ),
            (pynini.cross(cut, ""), "\n"),
            (pynini.cross(space, "\xa0") | pynini.cross(cut, " "), ""),
            (pynini.cross("\n", ""), "[EOS]"),  # `farprintstrings` ends the last line.
        ]
        rewrites = (pynini.cdrewrite(change, "", right, anything) for change, right in steps)
        return functools.reduce(pynini.compose, rewrites).optimize()
