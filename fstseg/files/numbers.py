"""Numbers as spreadsheets write them, and the lists of words and costs that grammars read."""

import csv
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from fstseg.errors import InputError, StrPath
from fstseg.files.lines import BOM, read_lines
from fstseg.files.spreadsheet import Sheet, before_comment, find_sheet, split_row

Cell = TypeVar("Cell")

_GROUPED = re.compile(r"-?[1-9]\d{0,2}([,.'’ ])\d{3}(?:\1\d{3})*(?!\d)")


def read_number(field: str, separator: str) -> float:
    """A cell in any locale: 1200, 1,200, 1 200, 1.2E+03, 0,5."""
    digits = field = unicodedata.normalize("NFKC", field).replace("−", "-")
    if grouped := _GROUPED.match(field):
        if grouped[1] != "." or grouped[0].count(".") > 1 or "," in field:
            digits = grouped[0].replace(grouped[1], "") + field[grouped.end() :]
        elif separator == ";":
            raise ValueError(f"{field} could be a fraction or thousands")
    with suppress(ValueError):
        if math.isfinite(number := float(digits.replace(",", "."))):
            return number
    raise ValueError(f"{field[:40]!r} is not a number")


def read_costs(path: StrPath) -> Iterator[tuple[str, float]]:
    """The rows of a grammar's list: a word and its cost, which is 0 if there is none."""
    wanted = "its cost as a number or nothing"
    return _read_list(path, lambda cell, separator: read_number(cell or "0", separator), wanted)


def read_pairs(path: StrPath) -> Iterator[tuple[str, str]]:
    """The rows of a grammar's list of two columns: a word, and a text that may be empty."""
    return _read_list(path, lambda cell, _: cell, "its text or nothing")


def read_idf_rows(path: StrPath) -> Iterator[tuple[str, float]]:
    """The rows of a file such as jieba's `idf.txt`."""
    return _read_list(path, read_number, "its IDF as a number")


def _read_list(
    path: StrPath, read_cell: Callable[[str, str], Cell], wanted: str
) -> Iterator[tuple[str, Cell]]:
    lines = [line.lstrip(BOM) for line in read_lines(path)]
    sheet = find_sheet(path, lines[:200]) or Sheet("\t")
    first = sheet.roles.index("word") if sheet.roles else 0
    for number, line in enumerate(lines[sheet.skip :], sheet.skip + 1):
        if line.lstrip().startswith("#"):
            continue
        try:
            cells = split_row(line, sheet.separator)[first:]
            word, second, *_ = (
                *before_comment(cells if cells[1:] else "".join(cells).split()),
                "",
                "",
            )
            if second and not word:
                raise ValueError
            if word and not word.startswith("#"):
                yield word, read_cell(second, sheet.separator)
        except (csv.Error, ValueError):
            problem = f"write a word and then, after a tab, {wanted}"
            raise InputError(path, number, problem) from None
