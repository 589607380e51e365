"""How common words are used, by the model's part `lists/usage.bin`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fstseg.model import word_lists
from fstseg.model.model import Model
from fstseg.model.unpacking import once_a_model
from fstseg.standard.word_table import WordTable

IDF_STEPS = 4  # To the nat.


class Use(NamedTuple):
    """The bytes of a word's number in the part, the lowest first."""

    idf: int  # In steps, and at least 1.
    flag: int  # Its place among the header's `flags`. The first of those is empty.
    is_stop_word: bool

    @property
    def number(self) -> int:
        return int.from_bytes(bytes(self), "little")


class Usage(Mapping[str, float]):
    """As a mapping, it gives the IDF of each word that it lists, in any script or case.

    median  of those
    rarest  the IDF of any other word
    """

    def __init__(self, model: Model) -> None:
        self.table = WordTable(model, word_lists.USAGE)
        header = self.table.header
        self.median, self.rarest = float(header["median"]), float(header["rarest"])
        self._flags = [*map(str, header["flags"]), *[""] * 256]

    def flag(self, word: str) -> str:
        """The usual one, of jieba's flags. It is empty for a plain noun or an unlisted word."""
        return self._flags[self.table.get(word) >> 8 & 0xFF]

    def is_stop_word(self, word: str) -> bool:
        return bool(self.table.get(word) >> 16)

    def __getitem__(self, word: str) -> float:
        if not (number := self.table.get(word)):
            raise KeyError(word)
        return (number & 0xFF) / IDF_STEPS

    def __iter__(self) -> Iterator[str]:
        return iter(self.table.words())

    def __len__(self) -> int:
        return self.table.header["words"]


usage_of = once_a_model(Usage)
