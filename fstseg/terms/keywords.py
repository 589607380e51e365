"""The keywords of a text, with the model's IDF and stop words or a user's own."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TypeVar

from fstseg.annotate.annotations import Annotations
from fstseg.annotate.annotator import tags_of
from fstseg.errors import FstsegError, InputError, StrPath
from fstseg.model.model import Model
from fstseg.model.unpacking import once_a_model
from fstseg.standard.word_table import WordTable, terms_of
from fstseg.terms import phrases
from fstseg.terms.usage import Usage, usage_of
from fstseg.text.kinds import FIXED_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fstseg.user.matching import UserWords

T = TypeVar("T")

NEVER_KEYWORDS = ("url", "email", "ip", "mention", "emoji", "emoticon")
_CELL = re.compile(r'[^\s,，;；、"]+')


class Ranker:
    """Ranks the candidates of tagged texts. Threads may share one.

    idf         a file or a mapping, in place of the model's. Words that it lacks have its median.
    stop_words  a file or a collection, beside the model's

    Either is asked for a word as it is written, and then folded: in lower case and Simplified.
    """

    def __init__(
        self,
        model: Model,
        idf: StrPath | Mapping[str, float] | None = None,
        stop_words: StrPath | Iterable[str] | None = None,
        median: float | None = None,
    ) -> None:
        self._terms, self._usage, self._roles, self._kinds = _tables(model)
        self._folding = model.folding
        if idf is not None and isinstance(idf, str | os.PathLike):
            idf, median = _read_once(read_idf, idf, model)
        self._idf = idf
        self._median = median or (median_of(idf.values()) if idf else self._usage.median)
        if not isinstance(stop_words, set):  # A set is used as it is, so that a call costs little.
            stop_words = _stop_words_in(stop_words, model) if stop_words is not None else set()
        self._stop_words = stop_words

    def keywords(
        self, tagged: Annotations, count: int | None, user: UserWords | None
    ) -> list[tuple[str, float]]:
        """No keyword is one that the user has removed or split."""
        if count is not None and count < 0:
            raise FstsegError(f"the number of keywords must be 0 or more, or None, not {count}")
        is_stop_word = self.is_stop_word if self._stop_words else None
        idf = self._own_idf if self._idf else None
        found = phrases.Phrases(
            tagged,
            self._roles,
            self._kinds,
            self._terms,
            self._usage,
            is_stop_word,
            idf,
            self._median,
        )
        tests = [*filter(None, (is_stop_word, user and user.trie.refuses))]
        return found.best(sys.maxsize if count is None else count, tests)

    def is_stop_word(self, word: str) -> bool:
        """Whether it is one of the user's."""
        return word in self._stop_words or word.translate(self._folding) in self._stop_words

    def idf_of(self, word: str) -> float:
        if self._idf:
            return self._own_idf(word) or self._median
        return self._usage.get(word, self._usage.rarest)

    def _own_idf(self, word: str) -> float:
        """0 for a word that is not listed, and so a little more for one that is listed at 0."""
        assert self._idf is not None
        idf = self._idf.get(word)
        idf = self._idf.get(word.translate(self._folding)) if idf is None else idf
        return 0 if idf is None else max(idf, 1e-9)


def read_idf(path: StrPath, model: Model) -> tuple[dict[str, float], float]:
    """The rows of a word and its IDF, each under its folded spelling too, and their median."""
    from fstseg.files.lines import name_of
    from fstseg.files.numbers import read_idf_rows

    idf = dict(read_idf_rows(path))
    if not idf:
        raise InputError(name_of(path), None, "is empty; write a word and its IDF on each line")
    return {w.translate(model.folding): n for w, n in idf.items()} | idf, median_of(idf.values())


def read_stop_words(path: StrPath, model: Model) -> set[str]:
    """Each line and each of its cells, as written and folded. Such lists hold # and other signs."""
    from fstseg.files.lines import read_lines

    lines = (line.strip() for line in read_lines(path))
    words = {word for line in lines for word in [line, *_CELL.findall(line)]} - {""}
    return words | {word.translate(model.folding) for word in words}


def _stop_words_in(given: StrPath | Iterable[str], model: Model) -> set[str]:
    if isinstance(given, str | os.PathLike):
        return _read_once(read_stop_words, given, model)
    return set(given)


def median_of(numbers: Collection[float]) -> float:
    return sorted(numbers)[len(numbers) // 2]


def _read_once(read: Callable[[StrPath, Model], T], path: StrPath, model: Model) -> T:
    """A file that is named for one text after another is read again only when it has changed."""
    if not os.path.isfile(path):
        return read(path, model)
    status = os.stat(path)
    return _read(read, os.fspath(path), model, (status.st_ino, status.st_size, status.st_mtime_ns))


@functools.lru_cache(maxsize=4)
def _read(read: Callable[[StrPath, Model], T], path: str, model: Model, _version: object) -> T:
    return read(path, model)


@once_a_model
def _tables(model: Model) -> tuple[WordTable, Usage, bytes, bytes]:
    """The lists, and what `Phrases` needs to know of the tagger's labels and the model's kinds."""
    tags, roles = tags_of(model), phrases.ROLES
    by_label = (
        roles.get(fine, roles.get(pos, 0)) for fine, pos in zip(tags.xpos, tags.pos, strict=True)
    )
    limits = dict.fromkeys(NEVER_KEYWORDS, phrases.NEVER)
    limits |= dict.fromkeys([*FIXED_KINDS, "code"], phrases.ANY_SHAPE)
    by_kind = (limits.get(kind, phrases.NO_NUMBER) for kind in model.kinds)
    return terms_of(model), usage_of(model), bytes(by_label), bytes(by_kind)
