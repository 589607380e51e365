"""The corpora that people labelled, as sentences with word boundaries and name tags."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from fstseg.files.corpus import read_corpus
from recipe.sources import lines

FEWEST_SPOKEN = 4  # Words. Shorter turns of speech are mostly interjections.
WIDE_MARKS = str.maketrans(",.?!", "，。？！")


class Sentence(NamedTuple):
    words: list[str]
    tags: list[str]  # One for each character of `text`: O, or B- or I- with PER, LOC or ORG.

    @property
    def text(self) -> str:
        return "".join(self.words)


def ends(words: Iterable[str]) -> list[int]:
    return list(accumulate(map(len, words)))


def cut(text: str, word_ends: Iterable[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise(sorted({0, *word_ends, len(text)}))]


def blocks(path: Path) -> Iterator[list[list[str]]]:
    """The rows of each sentence of a file with one token a line."""
    for filled, block in groupby(lines(path), bool):
        if filled:
            yield [line.split() for line in block if not line.startswith("# ")]


def gsd(data: Path, part: str) -> Iterator[Sentence]:
    """GSDSimp's `train` or `dev` in UD's own words, with Universal NER's names."""
    for rows in blocks(data / "open" / "ner" / f"gsdsimp_{part}.iob2.xz"):
        words, tags = [], []
        for _, word, tag, *_ in rows:
            words.append(word)
            tags += [tag] + [tag.replace("B-", "I-")] * (len(word) - 1)
        yield Sentence(words, tags)


def aishell(data: Path, part: str) -> Iterator[Sentence]:
    """AISHELL-NER, which marks names only: each character stands as a word."""
    for rows in blocks(data / "open" / "ner" / f"aishell_{part}.bio.xz"):
        yield Sentence([character for character, _ in rows], [tag for _, tag in rows])


def gcdt(data: Path, part: str) -> Iterator[Sentence]:
    """GCDT's `train` or `dev`, which marks no names."""
    for words in read_corpus(data / "open" / "ud" / f"gcdt_{part}.txt.xz"):
        yield Sentence(words, ["O"] * sum(map(len, words)))


def hkcancor(data: Path) -> Iterator[list[tuple[str, str]]]:
    """Cantonese speech as words and their tags, with the punctuation of written text."""
    for line in lines(data / "open" / "cantonese" / "hkcancor.txt.xz"):
        tokens = (token.rpartition("/") for token in line.split())
        tagged = [(w.translate(WIDE_MARKS) if tag == "w" else w, tag) for w, _, tag in tokens]
        if len(tagged) >= FEWEST_SPOKEN and all(word for word, _ in tagged):
            yield tagged
