"""The model-labelled text of DATA/open/labelled: a file for each genre, and a sentence a line."""

import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

GENRES = (
    "cantonese", "dialogue", "encyclopedia", "everyday", "fiction", "law", "medical", "news",
    "old_novels", "taiwan", "technical", "titles", "web", "wikipedia",
)  # fmt: skip
UD_GENRES = ("news", "encyclopedia", "wikipedia")  # Those that are labelled in UD's words too.


class Labelled(NamedTuple):
    """The columns of a line, which tabs divide. Spaces divide the items of a column."""

    words: str
    tags: str  # GSD's fine tags, with PU for all punctuation.
    names: str  # As START-END-KIND, in characters of the words joined.
    unsure: str  # The offsets where the chance of a boundary lay between 0.2 and 0.8.
    ud_words: str = ""
    ud_tags: str = ""

    def named(self) -> dict[tuple[int, int], str]:
        """PER, LOC or ORG, by start and end."""
        names = (name.split("-") for name in self.names.split())
        return {(int(start), int(end)): kind for start, end, kind in names}


def path_of(data: Path, genre: str) -> Path:
    return data / "open" / "labelled" / f"{genre}.tsv.xz"


def read(data: Path, genre: str) -> Iterator[Labelled]:
    with lzma.open(path_of(data, genre), "rt", encoding="utf-8") as file:
        yield from (Labelled(*line.rstrip("\n").split("\t")) for line in file)
