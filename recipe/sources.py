"""Readers of the open lexicons in DATA/open/lexicon, each giving word -> (count, tag).

Words are as their source spells them, unfolded. A source that has no counts or no tags gives None.
Tags are jieba's: `nr` person, `ns` place, `nz` any proper noun, `i` idiom, and so on.
"""

import lzma
import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import dropwhile, islice, takewhile
from pathlib import Path

from fstseg.model import parts
from fstseg.model.folding import decode as decode_folding
from fstseg.text.characters import Folding

Lexicon = dict[str, tuple[float | None, str | None]]

OPEN_GRAM_TOKENS = 1e9  # Probabilities become counts in a text of this size.
ICU_WORST_COST = 255
ICU_COST_PER_NAT = 10


@cache
def _folding() -> Folding:
    return decode_folding((parts.DEFAULT_PARTS / "folding.npz").read_bytes())


def fold(text: str) -> str:
    """The text as the default model sees it."""
    return text.translate(_folding())


def lines(path: Path) -> Iterator[str]:
    """The lines of an `.xz` file, stripped."""
    with lzma.open(path, "rt", encoding="utf-8-sig") as file:
        yield from map(str.strip, file)


def _rows(data: Path, name: str) -> Iterator[list[str]]:
    return filter(None, map(str.split, lines(data / "open" / "lexicon" / name)))


def jieba(data: Path) -> Lexicon:
    return {word: (float(count), tag) for word, count, tag in _rows(data, "jieba.txt.xz")}


def cedict(data: Path) -> Lexicon:
    """Headwords in both scripts: `nz` if the pinyin of every reading is capitalised."""
    lexicon: Lexicon = {}
    for row in _rows(data, "cedict.u8.xz"):
        if not row[0].startswith("#"):
            traditional, simplified, pinyin = row[:3]
            for word in (traditional, simplified):
                proper = pinyin[1].isupper() and lexicon.get(word) != (None, None)
                lexicon[word] = (None, "nz" if proper else None)
    return lexicon


def open_gram(data: Path) -> Lexicon:
    """The unigrams of the web trigram model, as pseudo-counts."""
    rows = dropwhile(lambda row: row != ["\\1-grams:"], _rows(data, "open-gram.arpa.xz"))
    unigrams = takewhile(lambda row: len(row) > 1, islice(rows, 1, None))
    return {
        word: (OPEN_GRAM_TOKENS * 10 ** float(log_probability), None)
        for log_probability, word, *_ in unigrams
        if word not in ("<s>", "</s>", "<unk>")
    }


def mcbopomofo(data: Path) -> Lexicon:
    """Taiwan words and phrases. Many have a count of zero."""
    return {word: (float(count), None) for word, count in _rows(data, "mcbopomofo.txt.xz")}


def icu(data: Path) -> Lexicon:
    """Chinese and Japanese words, with costs turned into pseudo-counts of at least 1."""
    return {
        word: (math.exp((ICU_WORST_COST - int(cost)) / ICU_COST_PER_NAT), None)
        for word, cost in _rows(data, "icu_cjdict.tsv.xz")
    }


def thuocl(data: Path) -> Lexicon:
    """Every domain list, tagged with the list's name. A word in two keeps its larger count."""
    entries = [
        (float(row[1]), row[0], path.name.removesuffix(".txt.xz"))
        for path in (data / "open" / "lexicon" / "thuocl").glob("*.txt.xz")
        for row in _rows(data, f"thuocl/{path.name}")
        if len(row) == 2 and row[1].isdecimal()
    ]
    return {word: (count, domain) for count, word, domain in sorted(entries)}


def idioms(data: Path) -> Lexicon:
    title_rows = 2
    return {row[0]: (None, "i") for row in islice(_rows(data, "idioms.txt.xz"), title_rows, None)}


def rime(data: Path) -> Lexicon:
    """Cantonese words."""
    return {word: (None, None) for word, *_ in _rows(data, "rime_cantonese.tsv.xz")}


READERS: dict[str, Callable[[Path], Lexicon]] = {
    reader.__name__: reader
    for reader in (jieba, cedict, open_gram, mcbopomofo, icu, thuocl, idioms, rime)
}
