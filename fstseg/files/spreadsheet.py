"""Word lists saved from a spreadsheet: which separator, which header, which column is which."""

import csv
import re
from itertools import takewhile, zip_longest
from typing import NamedTuple

from fstseg.errors import InputError, StrPath
from fstseg.files.lines import name_of

COMMENT = re.compile(r"\s*(?:#(?: |$)|```\w*$)")  # Or the fence around a pasted list.
NUMBER = re.compile(r"[-+]?\d[\d,.'’ \xa0\u202f]*(?:[eE][-+]?\d+)?")

_TAG = re.compile(r"[a-z][a-z_]*\d?|[A-Z][A-Z_]+|[A-Z]g|!")
_NO_HEADING = re.compile(r"[-+]?\d.*|(?!id|no)[a-z]{1,2}|nrt|nrfg|eng|PER|LOC|ORG|TIME|!|术语")
_INSIDE_WORD = re.compile(r"(?<=\d),(?=\d)| \| ")  # 1,000米, 1,2-二氯乙烷, or a forced split.
_NUMBERED = re.compile(r"\s*\d+(?:[.)]?\s|[、）]|\.\D)")
_BULLETED = re.compile(r"\s*(?:[-*] |[•●])")
_RUN_ON = re.compile(r'(?:[^"、，；]++[、，；]){2}[^"]+|\["[^"]*", ?".*')  # Or a list in JSON.
_COUNT_AFTER_COLON = re.compile(r"[^\d:：]++[:：] ?\d+\s*")
# Layouts in which no word would ever match: each line's pattern, the fewest lines, and the problem.
_TYPED_LISTS = (
    (_NUMBERED.match, 3, "each line opens with a number; put the word first"),
    (_BULLETED.match, 2, "each line opens with a bullet; put the word first"),
    (_RUN_ON.fullmatch, 1, "the words are in a row; give each a line, and quote any with commas"),
    (_COUNT_AFTER_COLON.fullmatch, 2, "each count follows a colon; put a space there instead"),
)
_RIME_HEADER = re.compile(r"(?ms)^---\s*$.*?^name:.*?^\.\.\.[^\S\n]*$")
_READING = re.compile(r"[^\t]+\t[a-z]+\d?(?: [a-z]+\d?)+(?:\t.*)?")  # 云计算, a tab, yun ji suan.
_HEADER_WITHIN = 20  # Lines; those above a header are titles.
_HEADINGS = re.compile(
    r"(?i)(?P<word>(?:word|term|token|entry|phrase|keyword)s?"
    r"|(?:自定义|自訂|用户|关键|關鍵)?[词詞][语語条條汇彙组組]?|[单單][词詞])"
    r"|(?P<name>names?|text|名[称稱]|[术術][语語])"
    r"|(?P<count>counts?|freq\w*|weight|[词詞][频頻]|[频頻][率次数數]|次[数數]|[权權]重)"
    r"|(?P<tag>tag|pos|nature|type|label|category|[词詞]性|[类類][别別型]|标[签注]|標[籤註])"
    r"|(?P<index>id|index|no\.?|code|[序编編][号號]|[代编編][码碼])"
)


class Sheet(NamedTuple):
    """The layout of a table of words."""

    separator: str
    skip: int = 0  # Lines of title and header.
    # What each column holds: "word", "count", "tag", a "number" without a heading, or other things.
    # There are none in jieba's layout with tabs, where the word is first and the rest may vary.
    roles: tuple[str | None, ...] = ()

    def cell(self, row: list[str], role: str) -> str:
        return "".join(row[self.roles.index(role) :][:1]) if role in self.roles else ""


def split_row(line: str, separator: str) -> list[str]:
    """The cells of one line, unquoted and trimmed. Raises `csv.Error` if a quote stays open."""
    cells = line.split(separator)
    if '"' in line:
        try:
            [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
        except csv.Error:
            if separator != "\t":  # Most tab-separated files never quote, so a quote is text.
                raise
    return [cell.strip() for cell in cells]


def before_comment(cells: list[str]) -> list[str]:
    return [*takewhile(lambda cell: not COMMENT.match(cell), cells)]


def find_sheet(path: StrPath, opening: list[str]) -> Sheet | None:
    """The layout of a file that opens with these lines, or None if it is not a table."""
    named_csv = ".csv" in str(path).lower()[-8:]
    hint = re.fullmatch(r'"?sep=([^"\s]|\t)"?', "".join(opening[:1]))  # Excel's.
    lines = [line for line in opening if line.strip() and not COMMENT.match(line)]
    if rime := _rime_sheet(opening, lines):
        return rime
    lines = lines if named_csv else [_INSIDE_WORD.sub("", line) for line in lines]
    by_use = sorted("\t,;，；|", key=lambda mark: -sum(mark in line for line in lines))
    for mark in hint[1] if hint else by_use:
        rows = [[] if hint and not n else _row(line, mark) for n, line in enumerate(opening)]
        table = [row for line in lines if len(row := _row(line, mark)) > 1]
        top = _find_header(rows)
        annotated = sum(map(_is_annotated, table)) * 2 >= len(lines)
        regular = mark in "\t,;" and (named_csv or len(table) == len(lines) > 2)
        if hint or top is not None or (table and (annotated or regular)):
            skip, header = (
                (_title_lines(rows) or bool(hint), []) if top is None else (top + 1, rows[top])
            )
            data = [row for row in rows[skip:] if any(row)]
            return Sheet(mark, skip, _assign_roles(path, mark, header, data))
    for fits, fewest, problem in _TYPED_LISTS:
        if len(lines) >= fewest and all(map(fits, lines)):
            raise InputError(name_of(path), None, problem)
    return None


def _rime_sheet(opening: list[str], lines: list[str]) -> Sheet | None:
    """An input method's dictionary. Its readings are no tags, and a weight of 0 removes nothing."""
    words_only = "word", None, None
    if header := _RIME_HEADER.search(text := "\n".join(opening)):
        return Sheet("\t", text.count("\n", 0, header.end()) + 1, words_only)
    has_readings = sum(map(bool, map(_READING.fullmatch, lines))) * 2 > len(lines)
    is_headed = any(any(_roles(line.split("\t")[1:])) for line in lines[:_HEADER_WITHIN])
    return Sheet("\t", 0, words_only) if has_readings and not is_headed else None


def _row(line: str, separator: str) -> list[str]:
    try:
        return before_comment(split_row(line, separator))
    except csv.Error:
        return []


def _is_annotated(row: list[str]) -> bool:
    """Whether a row reads as a word with a number or a tag, and not as a phrase like Hello, you."""
    tagged = not row[0].isascii() and (not row[-1] or any(map(_TAG.fullmatch, row[1:])))
    return tagged or not row[0] or any(map(NUMBER.fullmatch, row))


def _roles(row: list[str]) -> list[str | None]:
    return [match and match.lastgroup for match in map(_HEADINGS.fullmatch, row)]


def _find_header(rows: list[list[str]]) -> int | None:
    """Of the rows above the data, the one with most known headings, or with text over a number."""
    wide = [n for n, row in enumerate(rows[:_HEADER_WITHIN]) if len(row) > 1 and any(row)]
    known = {n: len([*filter(None, _roles(rows[n]))]) for n in wide}

    def may_be_header(n: int) -> bool:
        is_data = NUMBER.fullmatch(rows[n][0]) or any(map(_NO_HEADING.fullmatch, rows[n][1:]))
        return known[n] > 1 or not is_data

    above = [*takewhile(may_be_header, wide)]
    if above and known[best := max(above, key=known.__getitem__)]:
        return best
    top = max(len(above) - 1, 0)
    if len(wide) > top + 1 and (above or not rows[wide[0]][0]):  # pandas heads a series ",0".
        pairs = enumerate(zip(rows[wide[top]], rows[wide[top + 1]], strict=False))
        if any(NUMBER.fullmatch(cell) and (heading or not n) for n, (heading, cell) in pairs):
            return wide[top]
    return None


def _title_lines(rows: list[list[str]]) -> int:
    """With no header, a title is a few lone cells that a blank row parts from full rows."""
    gap = next((n for n, row in enumerate(rows[:4]) if row and not any(row)), 0)
    full = [any(row[1:]) for row in rows if any(row)]
    return gap if not any(full[:gap]) and all(full[gap:]) and len(full[gap:]) > 2 else 0


def _assign_roles(
    path: StrPath, separator: str, header: list[str], data: list[list[str]]
) -> tuple[str | None, ...]:
    """The words are in the column headed so, or else in the only one that could hold them."""
    if (
        separator == "\t"
        and not header
        and (len(data) < 2 or not all(r[0].isascii() for r in data))
    ):
        return ()
    columns = [[*filter(None, column)] for column in zip_longest(*data, fillvalue="")]
    roles = _roles([*header, *[""] * (max(len(columns), 1) - len(header))])
    texts: list[int] = []
    for n, cells in enumerate(columns):
        are_tags = all(map(_TAG.fullmatch, cells)) or len({*cells}) * 2 <= len(data)
        if sum(bool(NUMBER.fullmatch(cell)) for cell in cells) * 2 > len(cells):
            roles[n] = roles[n] if header else "number"
        elif (texts and are_tags) or all(map(_NO_HEADING.fullmatch, cells)):
            roles[n] = roles[n] if header or not cells else "tag"
        elif not roles[n]:
            texts.append(n)
    headed = ([n for n, role in enumerate(roles) if role == wanted] for wanted in ("word", "name"))
    choices = next(filter(None, headed), texts)
    word = min(choices, default=0)
    if len(choices) > 1 or (header and data and not choices):
        names = ", ".join(cell[:20] for cell in header or data[0] if cell)
        problem = f"it is not clear which of the columns {names} holds the words"
        raise InputError(name_of(path), None, f"{problem}; head that one `word` or 词语")
    roles[word] = "word"
    return () if separator == "\t" and not (header or word) else tuple(roles)
