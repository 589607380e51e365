# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""A path: the words of one segmentation, with the window that they cover.

This is what each stage of the pipeline takes, and hands to the next.
"""

from __future__ import annotations

import cython
from cython.cimports.fstseg.decode.path import Word, reserve_words
from cython.cimports.fstseg.decode.structs import code_at, release, text_of
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import OPEN_LABEL, OTHER, Index
from cython.cimports.fstseg.model.lookup import sure_label, symbol_of
from cython.cimports.fstseg.model.tables import Tables


@cython.final
@cython.cclass
class Path:
    def __init__(self, window: Window) -> None:
        self.window = window

    def __dealloc__(self) -> None:
        release(cython.address(self.store))

    def append(self, other: Path) -> cython.int:
        """Add a copy of the path through the next window of the same text."""
        shift, words = self.window.size, reserve_words(self, self.size + other.size) + self.size
        self.window.append(other.window)
        for i in range(other.size):
            word = other.words[i]
            words[i] = Word(word.start + shift, word.end + shift, word.label)
        self.size += other.size
        if self.window.tables is not other.window.tables:
            _translate(self, other, words, shift)
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _translate(path: Path, other: Path, words: cython.pointer[Word], shift: Index) -> cython.void:
    """Give what was appended the path's own symbols and labels: the method `crf` has others."""
    symbols, offsets = path.window.symbols + shift, other.window.offsets
    for i in range(other.window.size):
        if symbols[i] > OTHER or offsets[i + 1] == offsets[i] + 1:  # Else marks have changed it.
            code = code_at(cython.address(other.window.text), offsets[i])
            symbols[i] = symbol_of(path.window.tables, code)
    for i in range(other.size):
        if words[i].label == OPEN_LABEL:
            size: Index = words[i].end - words[i].start
            words[i].label = sure_label(
                path.window.tables, path.window.symbols + words[i].start, size
            )


def path_through(tables: Tables, text: str, words: list[tuple[int, int]]) -> Path:
    """The path of another engine, which gives each word's end in code points, and its label."""
    path: Path = Path(Window(tables))
    window, codes = path.window, text_of(text)
    if window.read(cython.address(codes), 0, cython.NULL) < len(text):
        raise ValueError("the text is longer than a window")
    clusters = {window.offsets[at]: at for at in range(window.size + 1)}
    reserve_words(path, len(words))
    start: Index = 0
    for end, label in words:
        path.words[path.size] = Word(start, clusters[end], label)
        start, path.size = clusters[end], path.size + 1
    return path
