"""Word lists saved from a spreadsheet: which separator, which header, which column is which."""

import csv
import re
from typing import NamedTuple

COMMENT = re.compile(r"\s*(?:#(?: |$)|```\w*$)")  # Or the fence around a pasted list.
NUMBER = re.compile(r"[-+]?\d[\d,.'’ \xa0\u202f]*(?:[eE][-+]?\d+)?")

_SEPARATORS = "\t,;，；|"
_ANNOTATION = re.compile(rf"{NUMBER.pattern}|[a-z]{{1,4}}|[A-Z]{{2,}}|!|")
_INSIDE_WORD = re.compile(r"(?<=\d),(?=\d)| \| ")  # 1,000米, 1,2-二氯乙烷, or a forced split.
_HEADER_WITHIN = 20  # Lines; those above a header are titles.
_LONGEST_TITLE = 3  # Lines, where there is no header.
_WORD_HEADINGS = re.compile(
    r"(?i)(?:word|term|token|entry|phrase|keyword|name|text)s?"
    r"|(?:自定义|自訂|用户|关键|關鍵)?[词詞][语語条條汇彙组組]?|[单單][词詞]|[术術][语語]|名[称稱]"
)
_INDEX_HEADINGS = re.compile(r"(?i)|id|index|no\.?|code|[序编編][号號]|代[码碼]")
_COUNT_HEADINGS = re.compile(
    r"(?i)count|freq\w*|weight|[词詞][频頻]|[频頻][率次数數]|次[数數]|[权權]重"
)
_TAG_HEADINGS = re.compile(
    r"(?i)tag|pos|nature|type|label|category|[词詞]性|[类類][别別型]|标[签注]|標[籤註]"
)


class Sheet(NamedTuple):
    """The layout of a table of words."""

    separator: str
    skip: int = 0  # Lines of title and header.
    columns: tuple[int, ...] | None = None  # The word's, then the others; None if in that order.

    def cells(self, line: str) -> list[str]:
        """A row's word, then its other cells. Raises `csv.Error` if its quotes do not close."""
        cells = split_row(line, self.separator)
        if self.columns is None:
            return cells
        wanted = [cells[column] if column < len(cells) else "" for column in self.columns]
        return [*wanted, "!"] if cells[-1] == "!" else wanted


def split_row(line: str, separator: str) -> list[str]:
    """The cells of one line, unquoted and trimmed."""
    cells = line.split(separator)
    if '"' in line:
        try:
            [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
        except csv.Error:
            if separator != "\t":  # Most tab-separated files never quote, so a quote is text.
                raise
    return [cell.strip() for cell in cells]


def find_sheet(opening: list[str], named_csv: bool) -> Sheet | None:
    """The layout of a file that opens with these lines, or None if it is not a table."""
    if opening and (hint := re.fullmatch(r'"?sep=([^"\s]|\t)"?', opening[0])):  # Excel's.
        sheet = _lay_out(opening, hint[1])
        return sheet._replace(skip=max(sheet.skip, 1))
    lines = [line for line in opening if line.strip() and not COMMENT.match(line)]
    if not named_csv:
        lines = [_INSIDE_WORD.sub("", line) for line in lines]
    votes = {mark: sum(map(_is_annotated, _rows(lines, mark))) for mark in _SEPARATORS}
    best = max(votes, key=votes.__getitem__)
    if votes[best] * 2 >= len(lines) > 0 or (named_csv and votes[best]):
        return _lay_out(opening, best)
    for separator in _SEPARATORS:
        if (sheet := _lay_out(opening, separator)).skip:
            return sheet
    for separator in ",;":  # The second column may be free text, such as a tag in Chinese.
        if len(lines) > (0 if named_csv else 2) and all(separator in line for line in lines):
            return Sheet(separator)
    return None


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    """The cells of each line; none for a comment or a broken row."""
    rows = []
    for line in lines:
        try:
            rows.append([] if COMMENT.match(line) else split_row(line, separator))
        except csv.Error:
            rows.append([])
    return rows


def _is_annotated(row: list[str]) -> bool:
    """Whether a row reads as a word with a count or a tag, and not as a phrase like Hello, you."""
    annotation = NUMBER if "".join(row[:1]).isascii() else _ANNOTATION
    return any(map(annotation.fullmatch, row[1:])) or (any(row[1:]) and _has_word_second(row))


def _has_word_second(row: list[str]) -> bool:
    if len(row) < 2 or NUMBER.fullmatch(row[1]):
        return False
    return not row[0] or bool(NUMBER.fullmatch(row[0]) and not _ANNOTATION.fullmatch(row[1]))


def _lay_out(opening: list[str], separator: str) -> Sheet:
    rows = _rows(opening, separator)
    for number, row in enumerate(rows[:_HEADER_WITHIN], start=1):
        if columns := _read_header(row, first=not any(map(any, rows[: number - 1]))):
            return Sheet(separator, number, None if columns == tuple(range(len(row))) else columns)
        if any(cell and _ANNOTATION.fullmatch(cell) for cell in row[1:]):
            break
    skip = _count_title_lines(rows)
    data = [row for row in rows[skip:] if any(row)]
    if data and all(map(_has_word_second, data)):  # The first cell is a count, an index or empty.
        has_count = any(NUMBER.fullmatch(cell) for row in data for cell in row[2:])
        return Sheet(separator, skip, (1, 2, 3) if has_count else (1, 0, 2))
    return Sheet(separator, skip)


def _count_title_lines(rows: list[list[str]]) -> int:
    """With no header, a title is a few lone cells that a blank row parts from rows with counts."""
    gap = next((n for n, row in enumerate(rows[: _LONGEST_TITLE + 1]) if row and not any(row)), 0)
    title, data = rows[:gap], [row for row in rows[gap:] if any(row)]
    counted = len(data) > 2 and all(any(map(NUMBER.fullmatch, row)) for row in data)
    return gap if counted and not any(any(row[1:]) for row in title) else 0


def _read_header(row: list[str], first: bool) -> tuple[int, ...] | None:
    """The columns of the word, and of its count and tag if named, or None for a row of data."""
    word, count, tag = (
        next((column for column, cell in enumerate(row) if headings.fullmatch(cell)), None)
        for headings in (_WORD_HEADINGS, _COUNT_HEADINGS, _TAG_HEADINGS)
    )
    if word is None and count:
        word = count - 1 if count - 1 != tag else 0
    if word is None or any(map(NUMBER.fullmatch, row)):
        return None
    if named := [column for column in (count, tag) if column is not None]:
        return (word, *named)
    rest = [cell for column, cell in enumerate(row) if column != word and cell]
    if not (first and rest):
        return None
    if word == 0:  # 词语 is a word too, and 术语 a tag.
        return None if any(map(_ANNOTATION.fullmatch, rest)) else tuple(range(len(row)))
    return (word,) if _INDEX_HEADINGS.fullmatch(row[0]) else None
