"""Word lists and user dictionaries, in the forms that other segmenters and spreadsheets write.

    云计算 500 nz         jieba: a count, a tag, both or neither
    云计算<TAB>nz         pkuseg, or any row of a table
    云计算 nz 500 n 2     HanLP
    花/n 开/v             LAC: a tag, and with several words a forced split
    云计算 0              a removal
    市长 !                always wins
    中 | 将               a forced split
    # a comment

Every mark stands apart from the word, so C#, #话题#, Yahoo! and A|B are words.
"""

import csv
import math
import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from fstseg.errors import InputError, StrPath
from fstseg.files.lines import BOM, LONGEST_LINE, name_of, read_blocks, read_lines
from fstseg.files.spreadsheet import COMMENT, NUMBER, Sheet, find_sheet, split_row


class Entry(NamedTuple):
    """One line of a dictionary."""

    word: str
    count: float | None = None  # type: ignore[assignment]  # Zero removes the word.
    tag: str | None = None
    forced: bool = False  # It wins wherever it matches.
    pieces: tuple[str, ...] = ()  # If any, the word is always cut into these, which spell it.


_OPENING_LINES = 200
_MOST_FIELDS = 64  # Counts and tags on a line; no tag set has this many readings of a word.

# What passes for a tag depends on what it follows. After Latin letters it is more likely the rest
# of a name (machine learning, AC/DC), so only the tags that such words take are believed.
_NOUN_TAG = re.compile(r"n|n[rstwxz]|nrt|nrfg|vn|eng|PER|LOC|ORG|TIME|N[NRT]")
_SPACED_TAG = re.compile(rf"[a-z][a-z_]*\d?|[A-Z]g|VV|{_NOUN_TAG.pattern}")
_SLASHED_TAG = re.compile(rf"[a-z]|[av][dn]|xc|[A-Z][A-Z_]{{2,}}|{_NOUN_TAG.pattern}")
_TAG_AFTER_COUNT = re.compile(r"[a-z][a-z_\d]*|[A-Z]g|[A-Z][A-Z_]+")

_COUNT = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’ ])\d{3}(?:\1\d{3})*(?!\d)")
_FAILED_COUNT = re.compile(r"(?i)nan|inf(?:inity)?|n/a|#[A-Z/0]+[!?]?|\w+ [\d,.]+")
_COST_HEADING = re.compile("(?i)cost|代[价價]")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"(?:\s+(.*))?')
_STRAY_ROW = re.compile(rf"[^,;]*[^\d,;]([,;])\s*(?:\d+|{_NOUN_TAG.pattern})(?:\1.*)?")


def read_dictionary(
    path: StrPath, encoding: str | None = None, longest: int = LONGEST_LINE
) -> Iterator[Entry]:
    """The entries of a file, in order, none over `longest`. docs/files.md gives the forms."""
    blocks = read_blocks(path, encoding)
    first = next(blocks, "")
    opening = first.split("\n", _OPENING_LINES)[:-1]
    sheet = find_sheet(opening, named_csv=os.fspath(path).lower().endswith(".csv"))
    number = sheet.skip if sheet else 0
    usual_or_other = _usual_line(sheet)
    new = tuple.__new__  # Spares a Python call on every line.
    for block in chain([first.split("\n", number)[-1]], blocks):
        for match in usual_or_other.finditer(block):
            number += 1
            word, count, tag, late_count, other = match.groups()
            if word and len(word) <= longest:
                count = count or late_count
                yield new(Entry, (word, count and float(count), tag, False, ()))
                continue
            try:
                for entry in [Entry(word)] if word else _parse(other, sheet):
                    yield _within(longest, entry)
            except csv.Error:
                problem = 'a quoted cell must end on its line, with any " inside it doubled'
                raise InputError(name_of(path), number, problem) from None
            except ValueError as error:
                raise InputError(name_of(path), number, str(error)) from None


def _within(longest: int, entry: Entry) -> Entry:
    if len(entry.word) > longest:
        size = f"{len(entry.word):,} characters, and the limit is {longest}"
        raise ValueError(f"the entry {entry.word[:20]}… has {size}; shorten or delete it")
    return entry


def read_costs(path: StrPath) -> Iterator[tuple[str, float]]:
    """The rows of a grammar's list: a word and its cost, which is 0 if there is none."""
    lines = list(map(_cleaned, read_lines(path)))
    sheet = find_sheet(lines[:_OPENING_LINES], named_csv=False) or Sheet("\t")
    for number, line in enumerate(lines[sheet.skip :], sheet.skip + 1):
        if COMMENT.match(line):
            continue
        try:
            cells = sheet.cells(line)
            word, cost, *_ = [*(cells if len(cells) > 1 else cells[0].split()), "", ""]
            if cost and not word:
                raise ValueError
            if word and not word.startswith("#") and not _COST_HEADING.fullmatch(cost):
                yield word, _read_cost(cost, sheet.separator)
        except (csv.Error, ValueError):
            problem = "write a word and then, after a tab, its cost as a number or nothing"
            raise InputError(path, number, problem) from None


def _read_cost(field: str, separator: str) -> float:
    if not field or COMMENT.match(field):
        return 0.0
    size = _read_count(field.removeprefix("-").removeprefix("−"), separator)
    return -size if field[0] in "-−" else size


def _usual_line(sheet: Sheet | None) -> re.Pattern[str]:
    """A short cut past `_parse` for the lines that big dictionaries are made of.

    It matches every line. The groups are word, count, tag and a count after the tag where `_parse`
    would surely agree, and otherwise a last one holds the whole line.
    """
    separator = re.escape(sheet.separator) if sheet else " "
    word = "(?!)" if sheet and sheet.columns else r'[^\s"#,;/|，；`\0\ufeff]++'
    count = rf"{separator}([0-9]{{1,15}}+(?:\.(?![0-9]{{3}}\b)[0-9]++)?)"
    slash = "(?!)" if sheet else rf"(?(2)(?!))/(?=(?:{_SLASHED_TAG.pattern})\n)"
    tag = rf"(?(2)|(?<![\0-\x7f]))(?:{separator}(?=[a-z]++\b)|{slash})([A-Za-z_]++)"
    return re.compile(rf"({word})(?:{count})?(?:{tag})?(?(2)|(?:{count})?)\n|(.*)\n")


def _cleaned(line: str) -> str:
    """Without what joining files, and fixed-width exports, leave in it."""
    return line.lstrip(BOM).replace("\0", "")


def _parse(line: str, sheet: Sheet | None) -> list[Entry]:
    line = _cleaned(line)
    if not line.strip() or COMMENT.match(line):
        return []
    if sheet and (sheet.separator in line or sheet.separator != "\t"):
        return _parse_row(sheet.cells(line), sheet.separator)
    if "\t" in line.lstrip():
        return _parse_row(split_row(line.lstrip(), "\t"), "\t")
    if sheet and line.startswith('"') and line.count('"') == 1 < len(line):
        raise csv.Error
    line = line.partition(" # ")[0].strip()
    if quoted := _QUOTED.fullmatch(line):
        return [_annotate(quoted[1].replace('""', '"'), (quoted[2] or "").split(), " ")]
    if stray := _STRAY_ROW.fullmatch(line):
        return _parse_row(split_row(line, stray[1]), stray[1])
    return _parse_spaced(line)


def _parse_row(cells: list[str], separator: str) -> list[Entry]:
    """A row of a table. Its first cell is the word, whatever that holds."""
    word, *fields = cells
    if fields and _FAILED_COUNT.fullmatch(fields[0]):
        raise ValueError(f"{fields[0][:40]!r} is not a count; write a number, or leave it empty")
    if not word and any(fields):
        raise ValueError("this row has no word; fill in its first cell, or delete the row")
    if not word or (COMMENT.match(word) and word != "#"):
        return []
    return [_split_at_bars(_annotate(word, fields, separator))]


def _parse_spaced(line: str) -> list[Entry]:
    """A line in which spaces both part the fields and may belong to the word."""
    parts = line.rsplit(maxsplit=_MOST_FIELDS)
    size = _count_word_parts(parts)
    fields = parts[size:]
    word = line.rsplit(maxsplit=len(fields))[0] if fields else line
    entry = _annotate(word, fields, " ")
    if " | " in word:
        return [_split_at_bars(entry)]
    pieces, tags = zip(*map(_strip_slashed_tag, word.split()), strict=True)
    if len(pieces) == 1:
        return [entry._replace(word=pieces[0], tag=entry.tag or tags[0])]
    if any(tags) or (not fields and all(map(_is_chinese, pieces))):
        if any(map(str.isascii, pieces)) and not any(tags[:-1]):  # Nova Desk/ORG
            return [entry._replace(word=word.rpartition("/")[0], tag=tags[-1])]
        split = entry._replace(word="".join(pieces), pieces=pieces)
        # 落 阳 is a split to LAC and a word with a space to others. No text matches both.
        return [split] if any(tags) else [entry, split]
    return [entry]


def _count_word_parts(parts: list[str]) -> int:
    """How many of a line's space-separated parts are the word; the rest say things about it."""
    end = len(parts) - (len(parts) > 1 and parts[-1] == "!")

    def is_count(index: int) -> bool:
        return index > 0 and bool(_COUNT.fullmatch(parts[index]))

    def is_tag(index: int) -> bool:
        if index <= 0 or parts[index - 1] == "|":
            return False
        if is_count(index - 1):
            in_chinese = _is_chinese(parts[index]) and _is_chinese(parts[index - 2])
            return in_chinese or bool(_TAG_AFTER_COUNT.fullmatch(parts[index]))
        tags = _NOUN_TAG if parts[index - 1].isascii() else _SPACED_TAG
        return bool(tags.fullmatch(parts[index]))

    if is_tag(end - 1):  # jieba: [count] tag
        return end - 2 if is_count(end - 2) else end - 1
    size = end - is_count(end - 1)
    while is_count(end - 1) and is_tag(end - 2):  # HanLP: tag count, any number of times
        end -= 2
        if not is_count(end - 1):
            size = end
    return size


def _strip_slashed_tag(text: str) -> tuple[str, str | None]:
    word, _, tag = text.rpartition("/")
    tags = _NOUN_TAG if word[-1:].isascii() else _SLASHED_TAG
    return (word, tag) if word and tags.fullmatch(tag) else (text, None)


def _is_chinese(text: str) -> bool:
    return text.isalpha() and min(text) >= "⺀"  # Where the CJK blocks begin.


def _split_at_bars(entry: Entry) -> Entry:
    pieces = tuple(filter(None, map(str.strip, entry.word.split(" | "))))
    return entry._replace(word="".join(pieces), pieces=pieces) if len(pieces) > 1 else entry


def _annotate(word: str, fields: list[str], separator: str) -> Entry:
    """An entry with its first tag and its count. HanLP's counts, one to a tag, add up."""
    counts: list[float] = []
    tags: list[str] = []
    forced = False
    for field in filter(None, fields):
        if COMMENT.match(field):
            break
        if field == "!":
            forced = True
        elif NUMBER.match(field):
            if not counts or len(tags) > len(counts):
                counts.append(_read_count(field, separator))
        else:
            tags.append(field)
    if not word.strip():
        raise ValueError("the quotes hold no word; delete the line")
    word = word.strip().replace("\xa0", " ")  # As our own output, and web pages, write a space.
    return Entry(word, sum(counts) if counts else None, next(iter(tags), None), forced)


def _read_count(field: str, separator: str) -> float:
    """A count as a spreadsheet in any locale writes it: 1200, 1,200, 1 200, 1.2E+03, 0,5."""
    digits = field = unicodedata.normalize("NFKC", field)
    if grouped := _GROUPED.match(field):
        if grouped[1] != "." or grouped[0].count(".") > 1 or "," in field:
            digits = grouped[0].replace(grouped[1], "") + field[grouped.end() :]
        elif separator == ";":
            raise ValueError(f"the count {field} could be a fraction or thousands; drop the point")
    try:
        count = float(digits.replace(",", "."))
    except ValueError:
        count = math.nan
    if not 0 <= count < math.inf:
        raise ValueError(f"{field[:40]!r} is not a count; write a number, 0 or more")
    return count
