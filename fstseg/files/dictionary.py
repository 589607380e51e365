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
import re
import warnings
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from fstseg.errors import InputError, InputWarning, StrPath
from fstseg.files.lines import BOM, LONGEST_LINE, name_of, read_blocks
from fstseg.files.numbers import read_number
from fstseg.files.spreadsheet import COMMENT, Sheet, before_comment, find_sheet, split_row


class Entry(NamedTuple):
    """One line of a dictionary."""

    word: str
    count: float | None = None  # type: ignore[assignment]  # Zero removes the word.
    tag: str | None = None
    forced: bool = False  # It wins wherever it matches.
    pieces: tuple[str, ...] = ()  # If any, the word is always cut into these, which spell it.


class _Uncounted(Exception):
    """An entry that is sound but for its count, and what is wrong with that."""


_OPENING_LINES = 200
_GROUPS = ("word", "count", "tag", "late", "other")
_MOST_FIELDS = 64  # Counts and tags on a line; no tag set has this many readings of a word.

# What passes for a tag depends on what it follows. After Latin letters it is more likely the rest
# of a name (machine learning, AC/DC), so only the tags that such words take are believed.
_NOUN_TAG = re.compile(r"n|n[rstwxz]|nrt|nrfg|vn|eng|PER|LOC|ORG|TIME|N[NRT]")
_SPACED_TAG = re.compile(rf"[a-z][a-z_]*\d?|[A-Z]g|VV|{_NOUN_TAG.pattern}")
_SLASHED_TAG = re.compile(rf"[a-z]|[av][dn]|xc|[A-Z][A-Z_]{{2,}}|{_NOUN_TAG.pattern}")
_TAG_AFTER_COUNT = re.compile(r"[a-z][a-z_\d]*|[A-Z]g|[A-Z][A-Z_]+")

_COUNT = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?")
_COUNT_OR_FAULT = re.compile(r"(?i:[-+]?\d.*|\w+ [\d,.]+|#[A-Z/0]+[!?]?|n/a)|NaN|nan|inf")
_TABBED_COUNT = re.compile(r"[^\t]+\t *(\d+) *")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"(?:\s+(.*))?')
_STRAY_ROW = re.compile(rf"([^,;]*[^\d\s,;])\s*[,;]\s*(?:\d+|({_NOUN_TAG.pattern}))(?:[,;].*)?")
# Left by joining files, by fixed-width exports, and by copying from web pages.
_INVISIBLE = dict.fromkeys(map(ord, BOM + "\0\u200b\u200e\u200f"))
_NO_HEADER = "no header, such as `word,count`, says that the numbers are counts"


def read_dictionary(
    path: StrPath, encoding: str | None = None, longest: int = LONGEST_LINE
) -> Iterator[Entry]:
    """The entries of a file, in order, none over `longest`. docs/files.md gives the forms.

    If words are kept without the numbers beside them, one `InputWarning` says so.
    """
    blocks = read_blocks(path, encoding)
    first = "".join(islice(blocks, 2))  # A last line with no line end is a block of its own.
    opening = first.split("\n", _OPENING_LINES)[:-1]
    sheet = find_sheet(path, opening)
    _, number, roles = sheet or Sheet("")
    # A frequency list, such as THUOCL's, gives 0 to the words that its corpus lacked.
    counts = [row[1] for row in map(_TABBED_COUNT.fullmatch, opening) if row]
    measured = not roles and len(counts) > 0.9 * _OPENING_LINES and len({*counts}) > 10
    doubts = {_NO_HEADER: number + 1} if "number" in roles else {}
    usual_or_other = _usual_line(sheet)
    in_order = itemgetter(*(usual_or_other.groupindex[name] - 1 for name in _GROUPS))
    new = tuple.__new__  # Spares a Python call on every line.
    for block in chain([first.split("\n", number)[-1]], blocks):
        for match in usual_or_other.finditer(block):
            number += 1
            word, count, tag, late_count, other = in_order(match.groups())
            if word and len(word) <= longest:
                count = count or late_count
                yield new(Entry, (word, count and float(count), tag, False, ()))
                continue
            try:
                for entry in [Entry(word)] if word else _parse(other, sheet):
                    if entry.count == 0 and measured and "\t" in other:
                        raise _Uncounted(entry, "in a frequency list, 0 removes nothing")
                    yield _within(longest, entry)
            except _Uncounted as doubt:
                doubts.setdefault(doubt.args[1], number)
                yield _within(longest, doubt.args[0]._replace(count=None))
            except csv.Error:
                problem = 'a quoted cell must end on its line, with any " inside it doubled'
                raise InputError(name_of(path), number, problem) from None
            except ValueError as error:
                raise InputError(name_of(path), number, str(error)) from None
    for problem, number in islice(doubts.items(), 1):
        notice = f"{name_of(path)}:{number}: {problem}; such words are kept without a count"
        warnings.warn(notice, InputWarning, stacklevel=2)


def _within(longest: int, entry: Entry) -> Entry:
    if len(entry.word) > longest:
        size = f"{len(entry.word):,} characters, and the limit is {longest}"
        raise ValueError(f"the entry {entry.word[:20]}… has {size}; shorten or delete it")
    return entry


def _usual_line(sheet: Sheet | None) -> re.Pattern[str]:
    """A short cut past `_parse` for the lines that big dictionaries are made of.

    It matches every line. The groups are word, count, tag and a count after the tag where `_parse`
    would surely agree, and otherwise `other` holds the whole line.
    """
    word = r'(?P<word>[^\s"#,;/|，；`\0\ufeff\u200b\u200e\u200f]++)'
    number = r"[1-9][0-9]{0,14}+(?:\.(?![0-9]{3}\b)[0-9]++)?"
    if sheet and sheet.roles:
        cells = {"word": word, "count": f"(?P<count>{number})", "tag": "(?P<tag>[A-Za-z]++)"}
        gap = re.escape(sheet.separator)
        rest = rf'[^{gap}"!#`\0\n]*+'
        usual = gap.join(cells.pop(role or "", rest) for role in sheet.roles)
        usual += "".join(f"(?P<{absent}>(?!))?" for absent in [*cells, "late"])
    else:
        gap = r" *+\t *+" if sheet else " "
        slash = "(?!)" if sheet else rf"(?(count)(?!))/(?=(?:{_SLASHED_TAG.pattern})\n)"
        mark = rf"(?(count)|(?<![\0-\x7f]))(?:{gap}(?=(?!nan|inf)[a-z]++\b)|{slash})"
        count, late = (f"(?:{gap}(?P<{name}>{number}))?" for name in ("count", "late"))
        usual = f"{word}{count}(?:{mark}(?P<tag>[A-Za-z_]++))?(?(count)|{late})"
    return re.compile(rf"{usual}\n|(?P<other>.*)\n")


def _parse(line: str, sheet: Sheet | None) -> list[Entry]:
    line = line.translate(_INVISIBLE)
    if not line.strip() or COMMENT.match(line):
        return []
    if sheet and (sheet.separator in line or sheet.roles):
        return _parse_row(line, sheet)
    if "\t" in line.lstrip():
        return _parse_row(line.lstrip(), Sheet("\t"))
    if sheet and line.startswith('"') and line.count('"') == 1 < len(line):
        raise csv.Error
    line = line.partition(" # ")[0].strip()
    if quoted := _QUOTED.fullmatch(line):
        return [_annotate(Entry(quoted[1].replace('""', '"')), (quoted[2] or "").split())]
    if stray := _STRAY_ROW.fullmatch(line):
        raise _Uncounted(Entry(stray[1], tag=stray[2]), "this line alone is a row of a table")
    return _parse_spaced(line)


def _parse_row(line: str, sheet: Sheet) -> list[Entry]:
    """A row of a table. The word's cell is the word, whatever that holds."""
    word, *fields = row = split_row(line, sheet.separator)
    tag = sheet.cell(before_comment(row), "tag").strip("!")
    if sheet.roles:
        word, fields = sheet.cell(row, "word"), [sheet.cell(row, "count"), "!" * ("!" in fields)]
    if not word and any(fields):
        raise ValueError("this row has no word; fill it in, or delete the row")
    if not word or (COMMENT.match(word) and word != "#"):
        return []
    entry = _split_at_bars(Entry(word.replace("\xa0", " "), tag=tag or None))
    return [_annotate(entry, fields, sheet.separator)]


def _parse_spaced(line: str) -> list[Entry]:
    """A line in which spaces both part the fields and may belong to the word."""
    parts = line.rsplit(maxsplit=_MOST_FIELDS)
    size = _count_word_parts(parts)
    fields = parts[size:]
    word = line.rsplit(maxsplit=len(fields))[0] if fields else line
    entry = _annotate(Entry(word), fields)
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


def _annotate(entry: Entry, fields: list[str], separator: str = " ") -> Entry:
    """An entry with its first tag and its count. HanLP's counts, one to a tag, add up."""
    word = entry.word.strip().replace("\xa0", " ")  # As our output, and web pages, write a space.
    if not word:
        raise ValueError("the quotes hold no word; delete the line")
    counts: list[str] = []
    tags: list[str] = []
    fields = before_comment(fields)
    for field in fields:
        if field and field != "!" and not _COUNT_OR_FAULT.fullmatch(field):
            tags.append(field)
        elif field and field != "!" and (not counts or len(tags) > len(counts)):
            counts.append(field)
    entry = Entry(word, None, entry.tag or next(iter(tags), None), "!" in fields, entry.pieces)
    try:
        numbers = [read_number(count, separator) for count in counts]
    except ValueError as error:
        raise _Uncounted(entry, str(error)) from None
    if numbers and min(numbers) < 0:
        raise ValueError(f"{min(numbers):g} is not a count; write a number, 0 or more")
    return entry._replace(count=sum(numbers)) if numbers else entry
