"""Annotated text: segmented corpora, and sentences with their names marked.

`read_corpus` gives words and `read_names` gives names. A file's opening lines settle its layout:

    plain      迈向  新  世纪                     a sentence a line
    tagged     [中央/n 电台/n]nt 报道/v           a sentence a line
    columns    CoNLL-U, IOB2, BIO or BMES         a token a line, a blank line after a sentence
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple

from fstseg.errors import InputError, StrPath
from fstseg.files.lines import BOM, name_of, read_lines
from fstseg.text.kinds import KIND_OF_TAG

Line = tuple[int, str]
Row = tuple[int, list[str]]  # A line's number, and its words or cells.

_OPENING_LINES = 500
_MOST = 0.8  # The share of a file's opening that must fit a layout.
_LONGEST_USUAL_WORD = 8

_TAGGED = re.compile(
    r"(?:\[(?=.+[/_]))?(.+?)(?:\{[a-z]+\d\})?[/_][A-Za-z]+\d*(?:\]/?[A-Za-z]*){0,4}"
)
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}")
_TOKEN_ID = re.compile(r"\d+(?:[-.]\d+)?")
_NAME_LABEL = re.compile(r"O|[BIMELSU][-_][A-Za-z][\w.-]*")


class Span(NamedTuple):
    """A name: offsets into its sentence, and "person", "place" or "organization"."""

    start: int
    end: int
    kind: str


class NamedSentence(NamedTuple):
    """A sentence, its tokens joined without spaces, and its names in order."""

    text: str
    spans: tuple[Span, ...]


class _Columns(NamedTuple):
    """Where a file with a token a line keeps things."""

    token: int
    name_label: int | None = None
    place_label: int | None = None  # B, M, E or S: the character's place in its word.


def read_corpus(path: StrPath, encoding: str | None = None) -> Iterator[list[str]]:
    """The words of each sentence that has any. No word holds whitespace."""
    return (words for _, words in number_sentences(path, read_lines(path, encoding)))


def number_sentences(path: StrPath, lines: Iterable[str]) -> Iterator[Row]:
    """The sentences in the lines of a corpus, each with the number of its first line."""
    opening, numbered = _peek(lines)
    if columns := _find_columns(opening):
        if columns.name_label is not None and _is_by_character(opening, columns):
            raise InputError(name_of(path), None, "marks names by character, so it has no words")
        for rows in _read_rows(path, numbered, columns):
            if words := _words_of(rows, columns):
                yield rows[0][0], words
        return
    split: Callable[[str], list[str]] = _untag if _is_tagged(opening) else str.split
    for number, line in numbered:
        if words := split(line):
            yield number, words


def require_segmented(path: StrPath, sentences: Sequence[Sequence[str]]) -> None:
    """Refuse a corpus that cannot teach where words end, and say why."""
    sample = sentences[:: len(sentences) // 2000 + 1]
    lengths = [len(word) for words in sample for word in words if not word.isascii()]
    if not any(sample):
        reason = "it is empty"
    elif len(sample) > 1 and sum(len(words) == 1 for words in sample) > _MOST * len(sample):
        reason = "most lines have no space in them"
    elif sum(n for n in lengths if n > _LONGEST_USUAL_WORD) > sum(lengths) / 2:
        reason = f"most of it is in runs of over {_LONGEST_USUAL_WORD} characters with no space"
    elif len(lengths) > 200 and max(lengths) == 1:
        reason = "every character stands alone"
    else:
        return
    remedy = "give a sentence a line, with spaces between its words"
    raise InputError(name_of(path), None, f"is not segmented text: {reason}; {remedy}")


def holds_names(path: StrPath, encoding: str | None = None) -> bool:
    """Whether `read_names` reads this file. False for a pipe, which looking would use up."""
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        return False
    columns = _find_columns(_peek(read_lines(path, encoding))[0])
    return columns is not None and columns.name_label is not None


def read_names(path: StrPath, encoding: str | None = None) -> Iterator[NamedSentence]:
    """The sentences of an IOB2, BIO or BIOES file. Names of other kinds are left out."""
    opening, numbered = _peek(read_lines(path, encoding))
    columns = _find_columns(opening)
    if columns is None or columns.name_label is None:
        problem = "marks no names; give a token a line, with a label such as B-PER or O after it"
        raise InputError(name_of(path), None, problem)
    for rows in _read_rows(path, numbered, columns):
        tokens = ["".join(cells[columns.token].split()) for _, cells in rows]
        labels = [cells[columns.name_label] for _, cells in rows]
        if text := "".join(tokens):
            yield NamedSentence(text, _spans(tokens, labels))


def _peek(lines: Iterable[str]) -> tuple[list[str], Iterator[Line]]:
    """The first lines with any text, and all the lines, numbered."""
    # Files that were joined end to end have byte order marks inside.
    numbered = enumerate((line.lstrip(BOM) for line in lines), start=1)
    opening = list(islice(numbered, _OPENING_LINES))
    return [line for _, line in opening if line.strip()], chain(opening, numbered)


def _is_tagged(opening: list[str]) -> bool:
    tokens = [token for line in opening for token in line[:1000].split()]
    tagged = [token for token in tokens if _TAGGED.fullmatch(token)]
    return len(tagged) > _MOST * len(tokens) and not all(map(str.isascii, tagged))


def _untag(line: str) -> list[str]:
    words = [match[1] if (match := _TAGGED.fullmatch(token)) else token for token in line.split()]
    return words[1:] if words and _LINE_ID.fullmatch(words[0]) else words


def _cells(line: str) -> list[str]:
    if "\t" in line.strip():
        return [cell.strip() for cell in line.rstrip().split("\t")]
    cells = line.split()
    return ["", *cells] if len(cells) == 1 and line[0].isspace() else cells  # A labelled space.


def _is_comment(line: str) -> bool:
    if line.startswith("#"):  # Unless it is the token #, with its label.
        return not re.fullmatch(rf"#\S*\s+(?:\S+\s+)?(?:{_NAME_LABEL.pattern}|[BMES])\s*", line)
    return line.startswith("-DOCSTART-")


def _find_columns(opening: list[str]) -> _Columns | None:
    rows = [_cells(line) for line in opening if not _is_comment(line)]

    def holds(column: int, pattern: str | re.Pattern[str]) -> bool:
        cells = [row[column] for row in rows if len(row) > max(column, 1)]
        return sum(bool(re.fullmatch(pattern, cell)) for cell in cells) > _MOST * len(rows)

    numbered = holds(0, _TOKEN_ID)
    if numbered and holds(2, _NAME_LABEL):
        return _Columns(token=1, name_label=2)
    if numbered and _counts_tokens(rows):
        return _Columns(token=1)
    if holds(-1, _NAME_LABEL):
        return _Columns(token=0, name_label=-1)
    if holds(1, "[BMIES]"):
        return _Columns(token=0, place_label=1)
    return None


def _counts_tokens(rows: list[list[str]]) -> bool:
    """Whether rows are CoNLL-U's, and not sentences that open with a number."""
    return sum(len(row) == 10 for row in rows) > _MOST * len(rows) and any(
        row[0] == "1" and (row[6].isdigit() or row[6] == "_") for row in rows if len(row) == 10
    )


def _is_by_character(opening: list[str], columns: _Columns) -> bool:
    rows = (_cells(line) for line in opening if not _is_comment(line))
    tokens = (row[columns.token] for row in rows if len(row) > 1)
    return all(len(token) == 1 or token.isascii() for token in tokens)


def _read_rows(path: StrPath, lines: Iterable[Line], columns: _Columns) -> Iterator[list[Row]]:
    """The rows of each sentence, checked against the file's layout."""
    for filled, group in groupby(lines, key=lambda line: bool(line[1].strip())):
        rows: list[Row] = []
        for number, line in group if filled else ():
            if _is_comment(line):
                continue
            cells = _cells(line)
            if expected := _missing(cells, columns):
                raise InputError(name_of(path), number, f"expected {expected}, as on other lines")
            if columns.token == 1 and cells[0] == "1" and rows:  # The blank line was left out.
                yield rows
                rows = []
            if columns.token == 0 or cells[0].isdigit():  # Ranges and empty nodes are no words.
                rows.append((number, cells))
        if rows:
            yield rows


def _missing(cells: list[str], columns: _Columns) -> str | None:
    """What a row should hold and does not."""
    if columns.token == 1 and (len(cells) < 3 or not _TOKEN_ID.fullmatch(cells[0])):
        return "a token's number, the token and its annotation"
    if (column := columns.name_label) and (
        len(cells) < 2 or not _NAME_LABEL.fullmatch(cells[column])
    ):
        return "a token and a label such as B-PER or O"
    if (column := columns.place_label) and (len(cells) < 2 or cells[column] not in tuple("BMIES")):
        return "a character and one of B, M, E and S"
    return None


def _words_of(rows: list[Row], columns: _Columns) -> list[str]:
    parts = []
    for _, cells in rows:
        continues = columns.place_label and cells[columns.place_label] in "MIE"
        parts += ["" if continues else " ", cells[columns.token]]
    return "".join(parts).split()


def _spans(tokens: list[str], labels: list[str]) -> tuple[Span, ...]:
    spans: list[Span] = []
    end = 0
    open_kind = None
    for token, label in zip(tokens, labels, strict=True):
        start, end = end, end + len(token)
        place, tag = label[0], label[2:].upper().removesuffix(".NAM")
        kind = KIND_OF_TAG.get(tag) or KIND_OF_TAG.get(tag.lower())
        if kind and kind == open_kind and place in "IMEL":
            spans[-1] = spans[-1]._replace(end=end)
        elif kind:
            spans.append(Span(start, end, kind))
        open_kind = kind if place in "BIM" else None
    return tuple(span for span in spans if span.start < span.end)
