# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The search for the best path through one window of a text."""

from __future__ import annotations

import cython
from cython.cimports.fstseg.decode.decoder import BOUNDARIES, RIVALS
from cython.cimports.fstseg.decode.latin import Memo, stretch_at
from cython.cimports.fstseg.decode.maxmatch import MaxMatch
from cython.cimports.fstseg.decode.path import Path, Word, reserve_words
from cython.cimports.fstseg.decode.settings import Settings
from cython.cimports.fstseg.decode.structs import Text, code_at
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import OPEN_LABEL, SPACE_LABEL, Index
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import uint8_t


@cython.cclass
class Overlay:
    """Words from outside the model that take part in the search. `fstseg.user` provides them."""

    def constrain(self, worker: Worker) -> cython.int:
        """Impose words and walls on the worker's window, before the model sees it."""
        return 0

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
        labelled: cython.bint = detail != BOUNDARIES
        is_model_alone: cython.bint = self.maxmatch is None and self.overlay is None
        worker.window.stops_at_latin = is_model_alone and not labelled and not constraints
        may_know: cython.bint = worker.window.stops_at_latin and code_at(text, start) <= ord("~")
        if may_know and worker.window.read_known(text, start, worker.memo) > start:
            return _take_known(worker.path)
        end = worker.window.read(text, start, constraints)
        if self.maxmatch is not None:
            self.maxmatch.find_path(worker.matcher, worker.path, cython.address(worker.scratch))
            return end
        if self.overlay is not None:
            self.overlay.constrain(worker)
        worker.chart.fill(
            detail == RIVALS or (self.overlay is not None and self.overlay.has_removals)
        )
        worker.search.find_path(worker.path, labelled)
        if self.overlay is not None and self.overlay.reweigh(worker, labelled):
            worker.search.find_path(worker.path, labelled)
        if may_know:
            _remember_first_stretch(worker.path, worker.memo)
        return end


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _take_known(path: Path) -> Index:
    text, offsets = cython.address(path.window.text), path.window.offsets
    path.size = path.window.size
    words = reserve_words(path, path.size)
    for i in range(path.size):
        words[i] = Word(i, i + 1, SPACE_LABEL if code_at(text, offsets[i]) <= 0x20 else OPEN_LABEL)
    return offsets[path.size]


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _remember_first_stretch(path: Path, memo: Memo) -> cython.int:
    stretch = stretch_at(cython.address(path.window.text), path.window.offsets[0])
    for i in range(path.size):  # In ASCII, a cluster is a character.
        if path.words[i].end > stretch.size:
            break
        stretch.cuts |= 1 << path.words[i].end
    return memo.keep(stretch) if stretch.size else 0
