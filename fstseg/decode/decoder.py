# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The search for the best path through one window of a text."""

import cython
from cython.cimports.fstseg.decode.maxmatch import MaxMatch
from cython.cimports.fstseg.decode.settings import Settings
from cython.cimports.fstseg.decode.structs import Text
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import uint8_t


@cython.cclass
class Overlay:
    """Words from outside the model that take part in the search. `fstseg.user` provides them."""

    def constrain(self, worker: Worker) -> cython.int:
        """Impose words and walls on the worker's window, before the model sees it."""
        return 0

    def reweigh(self, worker: Worker) -> cython.bint:
        """Given the model's own path, change cells of the chart. Say whether any has changed."""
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

    def with_overlay(self, overlay: Overlay | None) -> "Decoder":
        return Decoder(self.tables, self.settings, self.maxmatch, overlay)

    def search(
        self,
        worker: Worker,
        text: cython.pointer[cython.const[Text]],
        start: Index,
        constraints: cython.pointer[cython.const[uint8_t]],
    ) -> Index:
        """Leave in `worker.path` the best path through the window at `start`; return its end."""
        end = worker.window.read(text, start, constraints)
        if self.maxmatch is not None:
            self.maxmatch.find_path(worker.matcher, worker.path, cython.address(worker.scratch))
            return end
        if self.overlay is not None:
            self.overlay.constrain(worker)
        worker.chart.fill()
        worker.search.find_path(worker.path)
        if self.overlay is not None and self.overlay.reweigh(worker):
            worker.search.find_path(worker.path)
        return end
