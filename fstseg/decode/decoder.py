# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The search for the best path through one window of a text."""

from __future__ import annotations

import cython
from cython.cimports.fstseg.decode.decoder import BOUNDARIES, RIVALS
from cython.cimports.fstseg.decode.latin import Memo, Stretch, read_stretch
from cython.cimports.fstseg.decode.maxmatch import MaxMatch
from cython.cimports.fstseg.decode.path import Path, Word, reserve_words
from cython.cimports.fstseg.decode.settings import Settings
from cython.cimports.fstseg.decode.structs import Text, code_at
from cython.cimports.fstseg.decode.viterbi import repair, solve
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import OPEN_LABEL, SPACE_LABEL, Index
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import uint8_t


@cython.cclass
class Overlay:
    """Words from outside the model that take part in the search. `fstseg.user` provides them."""

    def untouched_end(
        self, tables: Tables, text: cython.pointer[cython.const[Text]], start: Index
    ) -> Index:
        """How far the model alone decides the line that begins at `start`."""
        return start

    def constrain(self, worker: Worker) -> cython.bint:
        """Impose words and walls before the model sees a window. Say if `reweigh` needs labels."""
        return False

    def reweigh(self, worker: Worker, labelled: cython.bint) -> cython.bint:
        """Given the model's own path, put words in the chart, and say whether it has changed."""
        return False


@cython.final
@cython.cclass
class Decoder:
    """A decoder never changes, so threads share one, and each brings its own worker.

    With `maxmatch`, that method chooses the words, and no path is weighed.
    """

    def __init__(
        self,
        tables: Tables,
        settings: Settings,
        maxmatch: MaxMatch | None = None,
        overlay: Overlay | None = None,
    ) -> None:
        self.tables, self.settings = tables, settings
        self.maxmatch, self.overlay = maxmatch, overlay

    def with_overlay(self, overlay: Overlay | None) -> Decoder:
        return Decoder(self.tables, self.settings, self.maxmatch, overlay)

    def search(
        self,
        worker: Worker,
        text: cython.pointer[cython.const[Text]],
        start: Index,
        constraints: cython.pointer[cython.const[uint8_t]],
        detail: cython.int,
    ) -> Index:
        """Leave in `worker.path` the best path through the window at `start`; return its end."""
        worker.window.stops_at_latin = False
        if self.maxmatch is not None:
            end = worker.window.read(text, start, constraints)
            self.maxmatch.find_path(worker.matcher, worker.path, cython.address(worker.scratch))
            return end
        if detail == BOUNDARIES and not constraints:
            if self.overlay is None:
                return _find_boundaries(worker, text, start)
            if start == 0 or code_at(text, start - 1) == ord("\n"):
                worker.untouched_end = self.overlay.untouched_end(self.tables, text, start)
            if start < worker.untouched_end:
                line: Text = Text(text.data, text.width, worker.untouched_end)
                return _find_boundaries(worker, cython.address(line), start)
        end = worker.window.read(text, start, constraints)
        labelled: cython.bint = detail != BOUNDARIES
        if self.overlay is None:
            _find_path(worker, labelled, detail == RIVALS)
            return end
        labelled |= self.overlay.constrain(worker)
        _find_path(worker, labelled, detail == RIVALS or self.overlay.has_removals)
        if self.overlay.reweigh(worker, labelled):
            repair(worker.chart)
            worker.search.find_path(worker.path, labelled)
        return end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _find_path(worker: Worker, labelled: cython.bint, keeps_all: cython.bint) -> cython.int:
    """The model's own path through the worker's window."""
    worker.chart.fill(keeps_all)
    solve(worker.chart)
    return worker.search.find_path(worker.path, labelled)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _find_boundaries(
    worker: Worker, text: cython.pointer[cython.const[Text]], start: Index
) -> Index:
    """Use the model alone, and skip the search for the tokens that `latin` knows."""
    may_know: cython.bint = code_at(text, start) <= ord("~")
    if may_know and worker.window.read_known(text, start, worker.memo) > start:
        return _take_known(worker.path)
    worker.window.stops_at_latin = True
    end = worker.window.read(text, start, cython.NULL)
    _find_path(worker, False, False)
    if may_know:
        _remember_first_stretch(worker.path, worker.memo)
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _take_known(path: Path) -> Index:
    text, offsets, size = path.window.text, path.window.offsets, path.window.size
    path.size, words = size, reserve_words(path, size)
    for i in range(size):
        is_space: cython.bint = code_at(cython.address(text), offsets[i]) <= ord(" ")
        words[i] = Word(i, i + 1, SPACE_LABEL if is_space else OPEN_LABEL)
    return offsets[size]


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _remember_first_stretch(path: Path, memo: Memo) -> cython.int:
    stretch = cython.declare(Stretch)
    read_stretch(cython.address(path.window.text), path.window.offsets[0], cython.address(stretch))
    if stretch.size > 0:
        tokens = memo.add(cython.address(stretch))
        count: Index = 0
        while count < path.size and path.words[count].end <= stretch.size:
            tokens[1 + count] = path.words[count].end  # In ASCII, a cluster is a character.
            count += 1
        tokens[0] = count
    return 0
