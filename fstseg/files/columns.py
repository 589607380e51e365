"""Which column of an annotated corpus holds what.

A row is a token with its labels, from a line of its own or from `word/TAG`. Corpora agree on no
order of columns, so each column is known by what it holds in the file's opening rows:

    token   迈向  迈                 the first column that is not all labels
    place   B  e  B-SEG  I-NN        where a character stands in its word, and perhaps its tag
    name    B-PER  I-NS  O           where a token stands in a name
    tag     v  NN  NOUN  动词        a part of speech
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fstseg.text.kinds import KIND_OF_TAG

MOST = 0.8  # The share of a file's opening that must fit a layout.
TOKEN_ID = re.compile(r"\d+(?:[-.]\d+)?")  # With CoNLL-U's ranges and empty nodes.
NAME_LABEL = re.compile(r"O|[BIMELSU][-_][^\W\d_][\w.-]*")
PLACE_LABEL = re.compile(r"(?i)[BIMES]\d?|[BIMELSU][-_]\S+")
INDEXED_CHARACTER = re.compile(r"(.+?)\d+")  # 口0 and 腔1: Weibo's corpus counts within each word.

# What is more likely a label than a token: ASCII, B-地名, or a part of speech such as 动词 or 动.
LABEL = re.compile(
    r"[ -~]*|[BIMELSU][-_]\w+|\w*[词詞]|[a-z],\S+|标点|標點|[人地专專]名"
    r"|[名动動形数數量代副介连連助叹嘆标標]{1,2}"
)
_KIND_OF_TYPE = KIND_OF_TAG | {
    **dict.fromkeys(["人名", "人物", "姓名"], "person"),
    **dict.fromkeys(["地名", "地点"], "place"),
    **dict.fromkeys(["机构", "机构名", "组织", "组织机构"], "organization"),
}
_COMMON_TAGS = frozenset(["N", "V", "NN", "VV", "PN", "AD", "PU", "NOUN", "VERB"])
_UNIVERSAL_TAGS = frozenset(
    ["ADJ", "ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NOUN", "NUM", "PART"]
) | {"PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}
_CONLL_WIDTH = 8  # From this width on, the fifth column is the tag, and the fourth a coarser one.
_FEWEST_ROWS = 3  # Fewer rows of a word and a tag may be sentences, such as 维生素 C.


class Columns(NamedTuple):
    """The index of each column that a corpus has."""

    token: int
    place: int | None = None
    name: int | None = None
    tag: int | None = None
    upos: int | None = None
    width: int = 2  # The cells of a usual row.
    numbered: bool = False  # The first column counts the tokens of each sentence.
    indexed: bool = False  # Tokens match `INDEXED_CHARACTER`.
    has_words: bool = True  # If not, it marks names by character.


def find_columns(rows: Sequence[list[str]], inline: bool = False) -> Columns | None:
    """The layout of these opening rows, or None if they are sentences and not tokens."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    numbered = not inline and _mostly(TOKEN_ID.fullmatch, [row[0] for row in rows])
    if numbered:  # CoNLL-2009 adds a column for each predicate.
        width = min(width, _CONLL_WIDTH)
    usual = [row for row in rows if len(row) == width or (numbered and len(row) > width)]
    if width < 2 or len(usual) <= MOST * len(rows):
        return None
    table = [[row[index] for row in usual] for index in range(width)]
    texts = [index for index, cells in enumerate(table) if not _mostly(LABEL.fullmatch, cells)]
    token = 0 if inline else 1 if numbered else min(texts, default=0)
    labels = [index for index in range(numbered, width) if index != token and index not in texts]
    if not numbered and any(table[index] != table[token] for index in texts):  # Not even lemmas.
        return None

    name = next((index for index in labels if _marks_names(table[index])), None)
    places = [index for index in labels if index != name and _marks_places(table[index])]
    place = None if numbered and width == _CONLL_WIDTH else max(places, default=None)
    if numbered:
        plausible = _counts_up(table[0]) and len(labels) >= (width - 1) // 2
    else:
        filled = any(_mostly(_is_alphanumeric, table[index], 0.5) for index in labels)
        plausible = filled and bool(texts) and len(rows) >= _FEWEST_ROWS
    if name is None and place is None and not (inline or plausible):
        return None

    if numbered and width == _CONLL_WIDTH:
        labels = [index for index in (4, 3) if index in labels]
    tags = [i for i in labels if i != name and place is None and _holds_tags(table[i])]
    tags = [index for index in tags if index > token] or tags  # OntoNotes opens with a file's name.
    upos = next((index for index in tags if {*table[index]} - {"_"} <= _UNIVERSAL_TAGS), None)
    tag = next((index for index in tags if index != upos), upos)
    if place is not None and _joins_tags(table[place]):
        tag = place
    indexed = name is not None and _mostly(_is_indexed, table[token]) and bool(texts)
    by_character = indexed or all(len(cell) == 1 or cell.isascii() for cell in table[token])
    has_words = name is None or place is not None or not by_character
    return Columns(token, place, name, tag, upos, width, numbered, indexed, has_words)


def kind_of(label: str) -> str | None:
    """The kind of name that a label such as B-PER, I-ns or B-LOC.NAM marks, if any."""
    tag = label[2:].upper().removesuffix(".NAM")
    return _KIND_OF_TYPE.get(tag) or _KIND_OF_TYPE.get(tag.lower())


def _mostly(holds: Callable[[str], object], cells: Sequence[str], share: float = MOST) -> bool:
    return sum(bool(holds(cell)) for cell in cells) > share * len(cells)


def _is_alphanumeric(cell: str) -> bool:
    return cell[:1].isalnum()


def _is_indexed(cell: str) -> bool:
    return cell[1:].isdecimal()


def _counts_up(numbers: list[str]) -> bool:
    """Whether a column counts tokens, and is not the first word of sentences such as 1 月 2 日."""
    counts = [int(cell) for cell in numbers if cell.isdecimal() and len(cell) < 9]
    steps = zip([0, *counts], counts, strict=False)
    return sum(now <= 1 or now == last + 1 for last, now in steps) > MOST * len(counts)


def _types(cells: list[str]) -> set[str]:
    return {cell[2:].upper() for cell in cells if cell[1:2] in ("-", "_")}


def _marks_names(cells: list[str]) -> bool:
    """Names leave text outside them, as O; words cover it all, with nouns and verbs.

    That tells MSRA's B-NT, an organization, from the Chinese Treebank's B-NT, a time.
    """
    types = _types(cells)
    if not _mostly(NAME_LABEL.fullmatch, cells) or types & {*_COMMON_TAGS, "NP", "SEG"}:
        return False
    return "O" in cells or bool(types & _KIND_OF_TYPE.keys())


def _marks_places(cells: list[str]) -> bool:
    inside = [cell for cell in cells if cell != "O"] if _types(cells) else cells
    return _mostly(PLACE_LABEL.fullmatch, inside) and "NP" not in _types(cells)  # Not phrases.


def _joins_tags(cells: list[str]) -> bool:
    """Whether places come with tags, as in B-NN, and not with a constant, as in B-SEG."""
    return len(_types(cells)) > 1


def _holds_tags(cells: list[str]) -> bool:
    given = [cell for cell in cells if cell != "_"]
    return _mostly(lambda cell: cell[:1].isalpha(), given, 0.3) and "NP" not in _types(cells)
