# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The memory that one thread needs to search a window. It is used again for the next."""

import cython
from cython.cimports.fstseg.decode.chart import Chart
from cython.cimports.fstseg.decode.latin import Memo
from cython.cimports.fstseg.decode.matcher import Matcher
from cython.cimports.fstseg.decode.path import Path
from cython.cimports.fstseg.decode.search import Search
from cython.cimports.fstseg.decode.settings import Settings
from cython.cimports.fstseg.decode.structs import release
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.tables import Tables


@cython.final
@cython.cclass
class Worker:
    def __init__(self, tables: Tables, settings: Settings) -> None:
        self.window = Window(tables)
        self.matcher = Matcher(self.window)
        self.chart = Chart(self.matcher, settings)
        self.search = Search(self.chart)
        self.path = Path(self.window)
        self.memo = Memo()

    def __dealloc__(self) -> None:
        release(cython.address(self.user_matches))
        release(cython.address(self.holders))
        release(cython.address(self.scratch))
