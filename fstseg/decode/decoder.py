# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The search for the best path through one window of a text."""

import cython
from cython.cimports.fstseg.decode.latin import plain_token_end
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

    def with_overlay(self, overlay: Overlay | None) -> "Decoder":
        return Decoder(self.tables, self.settings, self.maxmatch, overlay)

    def search(
        self,
        worker: Worker,
        text: cython.pointer[cython.const[Text]],
        start: Index,
        constraints: cython.pointer[cython.const[uint8_t]],
        labelled: cython.bint,
    ) -> Index:
        """Leave in `worker.path` the best path through the window at `start`; return its end.

        Unless `labelled`, its labels need only tell whitespace from words.
        """
        is_model_alone: cython.bint = self.maxmatch is None and self.overlay is None
        worker.window.stops_at_plain = is_model_alone and not labelled and not constraints
        if worker.window.stops_at_plain and plain_token_end(text, start) > start + 1:
            return _take_plain(worker.path, text, start)
        end = worker.window.read(text, start, constraints)
        if self.maxmatch is not None:
            self.maxmatch.find_path(worker.matcher, worker.path, cython.address(worker.scratch))
            return end
        if self.overlay is not None:
            self.overlay.constrain(worker)
        worker.chart.fill()
        worker.search.find_path(worker.path, labelled or self.overlay is not None)
        if self.overlay is not None and self.overlay.reweigh(worker, labelled):
            worker.search.find_path(worker.path, labelled)
        return end


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _take_plain(path: Path, text: cython.pointer[cython.const[Text]], start: Index) -> Index:
    end = path.window.read_plain(text, start)
    words, offsets = reserve_words(path, path.window.size), path.window.offsets
    path.size = path.window.size
    for i in range(path.size):
        words[i] = Word(i, i + 1, SPACE_LABEL if code_at(text, offsets[i]) <= 0x20 else OPEN_LABEL)
    return end
