"""Read an n-gram model in the ARPA format, as KenLM and SRILM write it."""

import math
import re
from collections.abc import Iterator
from os import PathLike
from typing import NamedTuple

from fstseg.errors import InputError
from fstseg.files.lines import read_lines

_SECTION = re.compile(r"\\([1-9]\d{0,2})-grams:")
_FIELD = re.compile(r"[^ \t]+")  # Other whitespace may be a word.
_NEVER = -99.0


class Ngram(NamedTuple):
    line: int
    words: list[str]
    cost: float  # In nats, like the back-off.
    backoff: float


def read_arpa(path: str | PathLike[str], encoding: str | None = None) -> Iterator[Ngram]:
    order = 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        fields = _FIELD.findall(line)
        if fields == ["\\end\\"] and order:
            return
        if len(fields) == 1 and (section := _SECTION.fullmatch(fields[0])):
            order = int(section[1])
        elif fields and order:
            try:
                probability, backoff = _logarithms(fields, order)
            except ValueError:
                expected = f"a log probability, {order} word(s) and an optional back-off"
                raise InputError(path, number, f"expected {expected}") from None
            words = fields[1 : order + 1]
            yield Ngram(number, words, -math.log(10) * probability, -math.log(10) * backoff)
    problem = "it ends before \\end\\; copy it again" if order else "it has no \\1-grams: section"
    raise InputError(path, None, f"this is not a whole ARPA file: {problem}")


def _logarithms(fields: list[str], order: int) -> tuple[float, float]:
    if len(fields) not in (order + 1, order + 2):
        raise ValueError
    probability, backoff = float(fields[0]), float(fields[-1]) if len(fields) > order + 1 else 0.0
    if not (probability <= 0 and backoff < -_NEVER):
        raise ValueError
    return max(probability, _NEVER), max(backoff, _NEVER)
