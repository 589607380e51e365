"""A user's own words. They live outside the model, and may change while other threads cut.

trie       the entries, in a form that is cheap to copy and to change
finding    where they occur in a window
obstacles  where an unmarked entry may not stand
costs      what it costs where it may
matching   a snapshot of the entries, as the decoder's overlay
"""

from __future__ import annotations

import json
import math
import os
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, islice, pairwise

from fstseg.errors import FstsegError, StrPath
from fstseg.model import migration
from fstseg.model.model import Model
from fstseg.user.matching import LONGEST_WORD, ROLES, UserWords
from fstseg.user.trie import Alphabet, Trie

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fstseg.files.dictionary import Entry

# An entry as plain data: its pieces, count, tag, and whether it is forced. A word is one piece.
Row = tuple[Sequence[str], float | None, str | None, bool]

_REMOVED, _SPLIT, _UNMARKED, _MARKED = ROLES
_ROWS_A_BATCH = 1 << 14

# Writers take turns. A fork waits for the writer, so that no child inherits a held lock.
writing = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=writing.acquire, after_in_parent=writing.release, after_in_child=writing.release
    )


class UserDictionary:
    """Entries match across width, case and script. Of two for one word, the later holds."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._trie = Trie(Alphabet([*model.folding.items(), (ord("\xa0"), ord(" "))]))
        self._snapshot: UserWords | None = None  # While there is one, the trie must not change.
        self._tags: list[str | None] = [None]  # It only grows, so snapshots share it.
        self._tag_numbers: dict[str | None, int] = {None: 0, "": 0}

    def snapshot(self) -> UserWords:
        """The words as they are now. Later changes do not reach it."""
        with writing:
            self._snapshot = self._snapshot or UserWords(self._trie, self._tags)
            return self._snapshot

    def copy(self) -> UserDictionary:
        with writing:
            twin = object.__new__(UserDictionary)
            self.snapshot()  # So that each copies the trie before it writes.
            vars(twin).update(vars(self))
        return twin

    def load(self, path: StrPath, encoding: str | None = None) -> None:
        """Add the entries of a file: all of them or, if it has a mistake, none."""
        from fstseg.files.dictionary import read_dictionary

        self.add_entries(read_dictionary(path, encoding, LONGEST_WORD))

    def add_entries(self, entries: Iterable[Entry]) -> None:
        """Those that `read_dictionary` gives: all of them or, if it raises an error, none."""
        with writing:
            draft = self._trie.copy()
            for word, count, tag, forced, pieces in entries:
                if pieces:
                    _put_split(draft, pieces)
                else:
                    self._put(draft, word, count, tag, forced)
            self._trie, self._snapshot = draft, None

    def add(
        self, word: str, count: float | None = None, tag: str | None = None, forced: bool = False
    ) -> None:
        """A count of zero removes the word, as it does in a file."""
        if isinstance(count, str):
            raise TypeError(f"the count must be a number, not {count!r}; give a tag as tag=")
        if count is not None and not 0 <= count < math.inf:
            raise FstsegError(f"the count of {word!r} must be 0 or more, not {count}")
        with writing:
            self._put(self._writable(), _checked(word), count, tag and str(tag), forced)

    def split(self, pieces: Sequence[str]) -> None:
        if len(pieces) < 2:
            raise FstsegError("a split needs two pieces or more, as in add_split('中', '将')")
        pieces = [_checked(piece) for piece in pieces]
        _checked("".join(pieces))
        with writing:
            _put_split(self._writable(), pieces)

    def rows(self) -> Iterator[Row]:
        """The entries, folded, in the order of first mention. `extend` takes them back."""
        for word, role, count, tag, cuts in self.snapshot().trie.entries():
            pieces = [word[start:end] for start, end in pairwise((0, *cuts, len(word)))]
            yield pieces, 0 if role == _REMOVED else count or None, self._tags[tag], role == _MARKED

    def extend(self, rows: Iterable[Row]) -> None:
        for pieces, count, tag, forced in rows:
            if len(pieces) > 1:
                self.split(pieces)
            else:
                self.add(pieces[0], count, tag, forced)

    def _writable(self) -> Trie:
        if self._snapshot is not None:
            self._trie, self._snapshot = self._trie.copy(), None
        return self._trie

    def _put(
        self, trie: Trie, word: str, count: float | None, tag: str | None, forced: bool
    ) -> None:
        number = self._tag_numbers.get(tag)
        if number is None:
            number = self._tag_numbers[tag] = len(self._tags)
            self._tags.append(tag)
        role = _REMOVED if count == 0 else _MARKED if forced else _UNMARKED
        trie.put(word, role, count or 0, number, ())

    def __reduce__(self) -> tuple[Callable[[Model], UserDictionary], tuple[Model], list[bytes]]:
        """The rows, in compressed batches, and not the tables made of them."""
        rows = self.rows()
        batches = iter(lambda: list(islice(rows, _ROWS_A_BATCH)), [])
        packed = [zlib.compress(json.dumps(batch).encode(), 1) for batch in batches]
        return UserDictionary, (self.model,), packed

    def __setstate__(self, state: list[bytes] | tuple[list[bytes], list[str | None]]) -> None:
        if isinstance(state, tuple):
            self.extend(migration.pickled_user_words(*state))
        else:
            self.extend(row for batch in state for row in json.loads(zlib.decompress(batch)))


def _put_split(trie: Trie, pieces: Sequence[str]) -> None:
    trie.put("".join(pieces), _SPLIT, 0, 0, tuple(accumulate(map(len, pieces))))


def _checked(word: object) -> str:
    if not isinstance(word, str):
        raise TypeError(f"a word must be a str, not {type(word).__name__}")
    word = str(word.strip())
    if not word:
        raise FstsegError("a user word cannot be empty, or whitespace alone")
    if "\n" in word or "\r" in word:
        raise FstsegError(f"a user word cannot hold a line end, as {word[:40]!r} does")
    if len(word) > LONGEST_WORD:
        raise FstsegError(f"{word[:20]}… has {len(word):,} characters; the limit is {LONGEST_WORD}")
    return word
