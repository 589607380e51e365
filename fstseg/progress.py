"""A progress bar for long work."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(iterable: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """The same items, with a bar on standard error if that is a terminal."""
    if sys.stderr is None or not sys.stderr.isatty():
        return iterable

    from tqdm import tqdm

    return tqdm(iterable, desc=description, total=total, leave=False, delay=0.5)
