"""Chinese word segmentation and weighted lattices with finite-state transducers.

>>> import fstseg
>>> fstseg.cut("我们在北京学习中文。")
['我们', '在', '北京', '学习', '中文', '。']

The functions here use the default model, which loads on first use. `Segmenter` has the rest.
"""

from __future__ import annotations

import functools
import importlib
import sys
from importlib.machinery import PathFinder, SourceFileLoader

from fstseg.errors import FstsegError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from fstseg.annotate.tokens import Token
    from fstseg.errors import StrPath
    from fstseg.lattice import Lattice
    from fstseg.segmenter import Segmenter

__version__ = "0.2.0"
__all__ = [
    "FstsegError",
    "Lattice",
    "Segmenter",
    "Token",
    "cut",
    "cut_batch",
    "cut_for_search",
    "entities",
    "keywords",
    "tokenize",
]

# In a clone, Python finds the source folder before the installed package.
_kernel = PathFinder.find_spec("pipeline", __path__)
if _kernel and isinstance(_kernel.loader, SourceFileLoader):
    raise ImportError(f"{__path__[0]} is not compiled; run `make`, or leave the clone")

_HOMES = {"Lattice": "lattice", "Segmenter": "segmenter", "Token": "annotate.tokens"}

sys.modules[f"{__name__}.decode.tokens"] = sys.modules[
    __name__
]  # Pickles of 0.1 seek `Token` there.


def __getattr__(name: str) -> object:
    """Classes and subpackages load when they are first named, so importing stays quick."""
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in ("evaluate", "fst", "lattice", "train"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


@functools.cache
def _default() -> Segmenter:
    from fstseg.segmenter import Segmenter

    return Segmenter()


def cut(text: str) -> list[str]:
    """The words of a text. They join to the text itself, whitespace and all."""
    return _default().cut(text)


def cut_batch(texts: Iterable[str]) -> list[list[str]]:
    """`cut` for each text, in order, on every core."""
    return _default().cut_batch(texts)


def cut_for_search(text: str) -> list[str]:
    """Terms to index: the words, their parts, and likely words of other segmentations."""
    return _default().cut_for_search(text)


def tokenize(text: str) -> list[Token]:
    """The words of `cut`, with their offsets and kinds."""
    return _default().tokenize(text)


def entities(text: str) -> list[Token]:
    """Whole names and factoids."""
    return _default().entities(text)


def keywords(
    text: str,
    top: int | None = 10,
    *,
    idf: StrPath | Mapping[str, float] | None = None,
    stop_words: StrPath | Iterable[str] | None = None,
) -> list[tuple[str, float]]:
    """The terms and noun phrases that best sum up a text, with their weights, the best first."""
    return _default().keywords(text, top, idf=idf, stop_words=stop_words)
