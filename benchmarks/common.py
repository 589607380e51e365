"""The data folder's files, and what every benchmark does with them."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from fstseg.evaluate import Score, score
from fstseg.files.corpus import read_corpus
from fstseg.files.dictionary import read_dictionary
from fstseg.files.lines import read_lines

Corpus = list[list[str]]

BAKEOFF = "research/sighan2005"
TEST_SETS = {
    "PKU": f"{BAKEOFF}/pku_test_gold.utf8",
    "MSR": f"{BAKEOFF}/msr_test_gold.utf8",
    "AS": f"{BAKEOFF}/as_test_gold.utf8",
    "CityU": f"{BAKEOFF}/cityu_test_gold.utf8",
    "UD HK": "open/ud/hk_test.txt",
}
STAND_IN = f"{BAKEOFF}/pku_train_standin.utf8"
MSR_SAMPLE = f"{BAKEOFF}/msr_train_sample.utf8"
PKU_WORDS = f"{BAKEOFF}/pku_training_words.utf8"


def data_folder() -> Path:
    """The folder named on the command line."""
    if len(sys.argv) < 2 or not Path(sys.argv[1], TEST_SETS["PKU"]).exists():
        sys.exit("name the data folder, as in `make bench DATA=folder`; see docs/data.md")
    return Path(sys.argv[1])


def corpus(path: Path) -> Corpus:
    return list(read_corpus(path))


def five_sets(data: Path) -> dict[str, Corpus]:
    return {name: corpus(data / path) for name, path in TEST_SETS.items()}


def abstracts(data: Path) -> list[tuple[str, set[str]]]:
    """Those of papers, each with its authors' keywords."""
    rows = (line.split("\t") for line in read_lines(data / "open/keywords/csl_dev.tsv.xz"))
    return [(text, set(keywords.split("_"))) for text, keywords in rows]


def word_set(path: Path) -> set[str]:
    return {entry.word for entry in read_dictionary(path)}


def unspaced(gold: Corpus) -> list[str]:
    return ["".join(sentence) for sentence in gold]


def scored(cut: Callable[[str], list[str]], gold: Corpus, words: set[str] | None = None) -> Score:
    return score(gold, map(cut, unspaced(gold)), words)


def percent(share: float, digits: int = 1) -> str:
    return f"{100 * share:.{digits}f}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, a row at a time."""
    print(f"\n| {' | '.join(header)} |\n|---{'|--:' * (len(header) - 1)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
