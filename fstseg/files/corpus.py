"""Annotated text: segmented corpora, with or without tags, and sentences with their names marked.

`read_corpus` gives words, `read_tagged` words with their tags, and `read_names` names. A file's
opening lines settle its layout:

    plain      迈向  新  世纪      迈向/ 新/ 世纪        a sentence a line
    inline     [中央/n 电台/n]nt   迈/B 向/E             a sentence a line, each token with a label
    columns    CoNLL, word and tag, BMES or BIO          a token a line, then a blank line

`columns.py` says what the labels of the last two mean.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple

from fstseg.errors import InputError, StrPath
from fstseg.files.columns import (
    INDEXED_CHARACTER,
    LABEL,
    MOST,
    NAME_LABEL,
    PLACE_LABEL,
    TOKEN_ID,
    Columns,
    find_columns,
    kind_of,
)
from fstseg.files.lines import BOM, name_of, read_lines

Line = tuple[int, str]
Rows = tuple[int, list[list[str]]]  # A sentence's first line, and the cells of each of its tokens.

_OPENING_LINES = 500
_LONGEST_USUAL_WORD = 8
_DELIMITERS = (" / ", " | ", "/ ", "| ")  # Between words, as jieba and its examples write them.
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}")  # People's Daily opens each line with one.
_COMMENT = re.compile(
    r"-DOCSTART-|```\w*$|#(?!\S*(?:\t|(?: +(?![a-z]{4})[\w.-]+){1,3}\s*$))"
    r"|(?i:word|token|词语?|单词)\s+(?i:pos|tag|label|词性|标签)\s*$",  # The columns' titles.
    re.ASCII,
)
_INNER_BOM = re.compile(rf"\A{BOM}+(?:/[A-Z]+ )?")  # With a tag, if a tagger took it for a word.
_MARK_IN_WORD = re.compile(r"[/／|\\_#:,(]\w|\w[/／|]")

# A word and its label, less the brackets around a phrase and the pinyin of 报道{dao4}.
_INLINE = [
    re.compile(
        rf"(?:\[(?=.+{mark}))?(.+?)(?:\{{[a-z]+\d\}})?{mark}"
        rf"([^\W\d_](?:(?!{mark})[\w.,$+-])*(?<!,)|-[A-Z]+-|[-,.:()/]|``|''){close}"
        r"(?:\]/?[A-Za-z]*){0,4}"
    )
    for mark, close in [*((re.escape(mark), "") for mark in "/_#／|\\"), (r"\(", r"\)")]
]


class Span(NamedTuple):
    """A name: offsets into its sentence, and "person", "place" or "organization"."""

    start: int
    end: int
    kind: str


class TaggedSentence(NamedTuple):
    """The words that start at a line. A list of tags has one for each word, or None for a gap.

    tags   the corpus's own: CoNLL-U's XPOS, or its UPOS if it has no other. None if it has none.
    upos   Universal tags, if the corpus has them
    names  by offsets into the words joined, if the corpus marks names
    """

    line: int
    words: list[str]
    tags: list[str | None] | None = None
    upos: list[str | None] | None = None
    names: tuple[Span, ...] | None = None
    has_words: bool = True  # If not, `words` are the characters of a file of names.


class NamedSentence(NamedTuple):
    """A sentence, its tokens joined without spaces, and its names in order."""

    text: str
    spans: tuple[Span, ...]


def read_corpus(path: StrPath, encoding: str | None = None) -> Iterator[list[str]]:
    """The words of each sentence that has any. No word holds whitespace."""
    return (sentence.words for sentence in read_tagged(path, encoding))


def read_tagged(path: StrPath, encoding: str | None = None) -> Iterator[TaggedSentence]:
    """The sentences of `read_corpus`, with whatever tags the corpus has."""
    return parse_corpus(path, read_lines(path, encoding))


def parse_corpus(
    path: StrPath, lines: Iterable[str], needs_words: bool = True
) -> Iterator[TaggedSentence]:
    """`read_tagged` for lines that are already being read."""
    opening, numbered = _peek(lines)
    sentences: Iterator[TaggedSentence]
    if labelled := _find_labels(path, opening, numbered):
        columns, rows = labelled
        if needs_words and not columns.has_words:
            raise InputError(name_of(path), None, "marks names by character, so it has no words")
        sentences = (_sentence(line, tokens, columns) for line, tokens in rows)
    else:
        sentences = _read_plain(path, opening, numbered)
    yield from (sentence for sentence in sentences if sentence.words)


def require_segmented(path: StrPath, sentences: Sequence[Sequence[str]]) -> None:
    """Refuse a corpus that cannot teach where words end, and say why."""
    sample = sentences[:: len(sentences) // 2000 + 1]
    chinese = [word for words in sample for word in words if not word.isascii()]
    lengths = list(map(len, chinese))
    marked = [word for words in sample for word in words if _MARK_IN_WORD.search(word)]
    remedy = "give a sentence a line, with spaces between its words"
    if not any(sample):
        reason = "it is empty"
    elif len(sample) > 1 and sum(len(words) == 1 for words in sample) > MOST * len(sample):
        reason = "most lines have no space in them"
    elif 3 * len(marked) > max(sum(map(len, sample)), 30):
        reason = f"many words seem to hold a tag, as {marked[0][:20]!r} does"
        remedy = "write each as word/TAG, with a tag that begins with a letter"
    elif sum(n for n in lengths if n > _LONGEST_USUAL_WORD) > sum(lengths) / 2:
        reason = f"most of it is in runs of over {_LONGEST_USUAL_WORD} characters with no space"
    elif len(lengths) > 50 and max(lengths) == 1:
        reason = "every character stands alone"
    elif len(sample) == 1 and len(chinese) > 50 and len(set(chinese)) > 0.99 * len(chinese):
        reason, remedy = "its words do not recur", "give a list of words as --lexicon"
    else:
        return
    raise InputError(name_of(path), None, f"is not segmented text: {reason}; {remedy}")


def holds_names(path: StrPath, encoding: str | None = None) -> bool:
    """Whether `read_names` reads this file. False for a pipe, which looking would use up."""
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        return False
    labelled = _find_labels(path, *_peek(read_lines(path, encoding)))
    return labelled is not None and labelled[0].name is not None


def read_names(path: StrPath, encoding: str | None = None) -> Iterator[NamedSentence]:
    """The sentences of an IOB2, BIO or BIOES file. Names of other kinds are left out."""
    labelled = _find_labels(path, *_peek(read_lines(path, encoding)))
    if labelled is None or (column := labelled[0].name) is None:
        problem = "marks no names; give a token a line, with a label such as B-PER or O after it"
        raise InputError(name_of(path), None, problem)
    columns, rows = labelled
    seen: set[str] = set()
    for _, sentence in rows:
        seen.update(cells[column] or "O" for cells in sentence)
        if text := "".join("".join(_token(cells, columns) for cells in sentence).split()):
            yield NamedSentence(text, _spans(sentence, columns))
    if (others := sorted(seen - {"O"})) and not any(map(kind_of, others)):
        problem = f"marks only names such as {others[0]}; label them PER, LOC or ORG"
        raise InputError(name_of(path), None, problem)


def _peek(lines: Iterable[str]) -> tuple[list[str], Iterator[Line]]:
    """The first lines with any text, and all the lines, numbered."""
    # Files that were joined end to end have byte order marks inside.
    numbered = enumerate((_INNER_BOM.sub("", line) for line in lines), start=1)
    opening = list(islice(numbered, _OPENING_LINES))
    return [line for _, line in opening if line.strip()], chain(opening, numbered)


def _read_plain(
    path: StrPath, opening: list[str], lines: Iterable[Line]
) -> Iterator[TaggedSentence]:
    """A sentence a line, with whitespace or one of `_DELIMITERS` between its words."""
    sample = [" ".join(line[:1000].split()) for line in opening]
    gaps = sum(line.count(" ") for line in sample)
    for mark in _DELIMITERS:
        if sum(line.count(mark) for line in sample) * mark.count(" ") > MOST * gaps:
            ends_lines = sum(line.endswith(mark.rstrip()) for line in sample) > MOST * len(sample)
            spaced = ((n, " ".join(line.split()) + " " * ends_lines) for n, line in lines)
            return (TaggedSentence(n, line.replace(mark, " ").split()) for n, line in spaced)
    return (TaggedSentence(number, line.split()) for number, line in lines)


def _find_labels(
    path: StrPath, opening: list[str], lines: Iterable[Line]
) -> tuple[Columns, Iterator[Rows]] | None:
    """The layout and the rows of a corpus whose tokens have labels."""
    rows = [_cells(line) for line in opening if not _COMMENT.match(line)]
    if len(rows) > 2 and sum(map(_is_sentence_in_table, rows)) > MOST * len(rows):
        problem = "has sentences among other columns; keep only theirs, as with `cut -f`"
        raise InputError(name_of(path), None, problem)
    tokens = [token for line in opening for token in line[:1000].split()][:5000]
    for pattern in _INLINE:
        pairs = [[*match.groups()] for match in map(pattern.fullmatch, tokens) if match]
        labelled = sum(bool(LABEL.fullmatch(label)) for _, label in pairs)
        if labelled > MOST * len(tokens) and not all(word.isascii() for word, _ in pairs):
            inline = find_columns(pairs, inline=True)
            return inline and (inline, _read_inline(lines, pattern))
    columns = find_columns([cells for cells in rows if len(cells) > 1 or not _is_label(cells[0])])
    return columns and (columns, _read_columns(path, lines, columns))


def _is_label(cell: str) -> bool:
    """Whether a line holds only the label of a space."""
    return bool(NAME_LABEL.fullmatch(cell) or PLACE_LABEL.fullmatch(cell))


def _is_sentence_in_table(cells: list[str]) -> bool:
    return len(cells) > 1 and any(" " in cell and not cell.isascii() for cell in cells)


def _read_inline(lines: Iterable[Line], pattern: re.Pattern[str]) -> Iterator[Rows]:
    for number, line in lines:
        rows = [
            [*match.groups()] if (match := pattern.fullmatch(token)) else [token, ""]
            for token in line.split()
        ]
        yield number, rows[1:] if rows and _LINE_ID.fullmatch(rows[0][0]) else rows


def _cells(line: str) -> list[str]:
    if "\t" not in line.strip():
        return line.split()
    cells = [cell.strip() for cell in line.rstrip().split("\t")]
    if all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in cells):  # As R writes them.
        return [cell[1:-1].replace('""', '"') for cell in cells]
    return cells


def _read_columns(path: StrPath, lines: Iterable[Line], columns: Columns) -> Iterator[Rows]:
    """The rows of each sentence, checked against the file's layout."""
    for filled, group in groupby(lines, key=lambda line: bool(line[1].strip())):
        first = 0
        rows: list[list[str]] = []
        for number, line in group if filled else ():
            if _COMMENT.match(line) or (columns.numbered and line.startswith("#")):
                continue
            cells = _cells(line)
            if line[0].isspace() and "".join(cells).isascii():  # The token may be a space.
                cells = [""] * (columns.width - len(cells)) + cells
            if expected := _missing(cells, columns):
                raise InputError(name_of(path), number, f"expected {expected}, as on other lines")
            if columns.numbered and not cells[0].isdecimal():  # A range, or an empty node.
                continue
            if columns.numbered and cells[0] == "1" and rows and rows[-1][0] != "0":
                yield first, rows  # The blank line was left out.
                rows = []
            first = first if rows else number
            rows.append(cells)
        if rows:
            yield first, rows


def _missing(cells: list[str], columns: Columns) -> str | None:
    """What a row should hold and does not."""
    if columns.numbered and not TOKEN_ID.fullmatch(cells[0]):
        return "a token's number, the token and its annotation"
    token, place, name, tag, upos = columns[:5]
    whole = len(cells) > max(token, place or 0, name or 0, tag or 0, upos or 0)
    if name is not None and not (whole and NAME_LABEL.fullmatch(cells[name])):
        return "a token and a label such as B-PER or O"
    if place is not None and not (
        whole and (PLACE_LABEL.fullmatch(cells[place]) or cells[place] == "O")
    ):
        return "a character and one of B, M, E and S"
    return None if whole else "a word and its tag"


def _token(cells: list[str], columns: Columns) -> str:
    token = cells[columns.token]
    return match[1] if columns.indexed and (match := INDEXED_CHARACTER.fullmatch(token)) else token


def _sentence(line: int, rows: list[list[str]], columns: Columns) -> TaggedSentence:
    """The words of some rows. Each has the tags of the row that it starts in."""
    words: list[str] = []
    starts: list[list[str]] = []
    unfinished = False
    for cells in rows:
        place = "S" if columns.place is None else cells[columns.place].upper() or "S"
        pieces = _token(cells, columns).split()
        if pieces and unfinished and (place[0] in "IMEL" or place in ("B2", "B3")):
            words[-1] += pieces.pop(0)
        words += pieces
        starts += [cells] * len(pieces)
        unfinished = place[0] in "BIM" and bool(cells[columns.token])

    def tags_in(column: int | None) -> list[str | None] | None:
        if column is None:
            return None
        tags = (cells[column][2 if column == columns.place else 0 :] for cells in starts)
        return [None if tag in ("", "_") else tag for tag in tags]

    names = None if columns.name is None else _spans(rows, columns)
    tags, upos = tags_in(columns.tag), tags_in(columns.upos)
    return TaggedSentence(line, words, tags, upos, names, columns.has_words)


def _spans(rows: list[list[str]], columns: Columns) -> tuple[Span, ...]:
    spans: list[Span] = []
    end = 0
    open_kind = None
    for cells in rows:
        token, label = "".join(_token(cells, columns).split()), cells[columns.name or 0] or "O"
        start, end = end, end + len(token)
        place, kind = label[0], kind_of(label)
        if kind and kind == open_kind and place in "IMEL":
            spans[-1] = spans[-1]._replace(end=end)
        elif kind:
            spans.append(Span(start, end, kind))
        open_kind = kind if place in "BIM" else None
    return tuple(span for span in spans if span.start < span.end)
