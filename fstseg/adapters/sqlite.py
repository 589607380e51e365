"""Full-text search in SQLite's FTS5.

Python's sqlite3 cannot give FTS5 a tokenizer, so text is cut on its way in. A row holds its search
terms and then its characters, which find a phrase that is cut one way alone and another in context:

    鳕鱼业发达    is stored as    鳕鱼 鳕鱼业 发达 ·鳕 ·鱼 ·业 ·发 ·达
    业发达        is asked as     ("业" "发达" OR "·业 ·发 ·达")

Nothing is spelled with an ASCII separator: the `ascii` tokenizer keeps each term whole, and none
can end a quotation.
"""

import itertools
import sqlite3
import string

import regex

from fstseg.segmenter import Segmenter
from fstseg.terms.selection import is_term

Value = str | bytes | float | None

_CHARACTER = regex.compile(r"[^\W\p{Han}]+|\S")  # A run of letters and digits counts as one.
_FULL_WIDTH, _PICTURED = 0xFEE0, 0x2400  # From ! to ！, and from a control code to its picture.
_UNSEPARATED = {
    **{code: code + _FULL_WIDTH for code in map(ord, string.punctuation)},
    **{code: code + _PICTURED for code in range(ord(" ") + 1)},
    0x7F: ord("␡"),
}


def register(connection: sqlite3.Connection, segmenter: Segmenter | None = None) -> None:
    """Add two SQL functions to a connection.

    fstseg_terms(text)  what to store in an indexed column
    fstseg_query(text)  what to MATCH it with; no part of the text is read as an operator
    """
    speller = _Speller(segmenter or Segmenter())
    connection.create_function("fstseg_terms", 1, speller.terms, deterministic=True)
    connection.create_function("fstseg_query", 1, speller.query, deterministic=True)


class _Speller:
    def __init__(self, segmenter: Segmenter) -> None:
        self.segmenter, self.folding = segmenter, segmenter.model.folding

    def terms(self, value: Value) -> str:
        text = _text(value)
        tokens = filter(is_term, self.segmenter.tokenize_for_search(text))
        return " ".join([*(self._word(token.text) for token in tokens), *self._characters(text)])

    def query(self, value: Value) -> str:
        runs = itertools.groupby(self.segmenter.tokenize(_text(value)), is_term)
        phrases = (self._phrase([token.text for token in run]) for kept, run in runs if kept)
        return " AND ".join(dict.fromkeys(phrases)) or '""'

    def _phrase(self, words: list[str]) -> str:
        by_words = " ".join(f'"{self._word(word)}"' for word in dict.fromkeys(words))
        characters = self._characters("".join(words))
        if len(words) == 1 and len(characters) == len(words[0]) == 2:
            return by_words  # Two characters meet by chance, as 和服 does in 产品和服务.
        return f'({by_words} OR "{" ".join(characters)}")'

    def _word(self, word: str) -> str:
        return self._folded(word).translate(_UNSEPARATED)

    def _characters(self, text: str) -> list[str]:
        return [f"·{c}".translate(_UNSEPARATED) for c in _CHARACTER.findall(self._folded(text))]

    def _folded(self, text: str) -> str:
        return text.translate(self.folding).casefold()


def _text(value: Value) -> str:
    """As SQLite would cast it, with NULL for an empty text."""
    return value.decode() if isinstance(value, bytes) else "" if value is None else str(value)
