"""Parts that stay packed until their first use, so that cutting a line never pays for them."""

import functools
import weakref
from collections.abc import Callable, Mapping
from typing import TypeVar

from fstseg.model.model import Model

T = TypeVar("T")


def part_of(parts: Mapping[str, bytes | memoryview], name: str) -> bytes | memoryview:
    """A model that lacks a part, as an old one or a word list's does, has the default's."""
    return parts[name] if name in parts else Model.load().parts[name]


def once_a_model(make: Callable[[Model], T]) -> Callable[[Model], T]:
    """Keep what is made of a model for as long as the model lives."""
    made: weakref.WeakKeyDictionary[Model, T] = weakref.WeakKeyDictionary()

    @functools.wraps(make)
    def wrapper(model: Model) -> T:
        if (known := made.get(model)) is None:
            with model.reading():
                known = made[model] = make(model)
        return known

    return wrapper
