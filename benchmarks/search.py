"""Gold words found, tokens emitted and queries answered in search mode, beside jieba's.

    python -m benchmarks.search DATA [--dev]

A gold word of two or more characters is found if a term has its very offsets. Every token counts,
punctuation too. A query is answered if each word that `cut` makes of it is a term of its text.
`--dev` takes dev text in place of the five sets, and only the odd titles and abstracts, for tuning.
"""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from types import ModuleType

import jieba
import regex

import fstseg
import fstseg.jieba
from benchmarks import common
from fstseg.evaluate.words import spans_of
from fstseg.files.lines import read_lines

DEV_SETS = {
    "PKU stand-in": common.STAND_IN,
    "MSR sample": common.MSR_SAMPLE,
    "GSD dev": "open/ud/gsd_dev.txt",
    "GSDSimp dev": "open/ud/gsdsimp_dev.txt",
}
DEV_LINES = 2000
TITLES = "research/titles/products_dev.bio.xz"
SEGMENTER = fstseg.Segmenter()

Spans = Callable[[str], Iterable[tuple[int, int]]]
Queries = list[tuple[str, list[str]]]  # Texts, each with the queries that stand in it.


def count(sentences: common.Corpus, terms_of: Spans) -> tuple[int, int]:
    """Gold words found, and tokens emitted."""
    found = tokens = 0
    for words in sentences:
        gold = spans_of(words)
        spans = list(terms_of("".join(words)))
        found += len({(start, end) for start, end in gold if end - start > 1}.intersection(spans))
        tokens += len(spans)
    return found, tokens


def ours(text: str) -> list[tuple[int, int]]:
    return [(token.start, token.end) for token in SEGMENTER.tokenize_for_search(text)]


def theirs(text: str) -> list[tuple[int, int]]:
    return [(start, end) for _, start, end in jieba.tokenize(text, mode="search")]


def row(gold: int, found: int, tokens: int, rival_found: int, rival_tokens: int) -> list[str]:
    shares = (common.percent(n / gold) for n in (found, rival_found))
    return [f"{gold:,}", *shares, f"{tokens:,}", f"{rival_tokens:,}"]


def titles(data: Path) -> Iterator[tuple[str, list[str]]]:
    """With their Chinese brands and product types of two characters or more."""
    for _, lines in filter(lambda group: group[0], groupby(read_lines(data / TITLES), bool)):
        rows = [line.split() for line in lines]
        names = "".join(
            " " * (label[0] != "I") + (c if label[2:] in ("HPPX", "HCCX") else "")
            for c, label in rows
        )
        chinese = [name for name in names.split() if regex.fullmatch(r"\p{Han}{2,}", name)]
        yield "".join(c for c, _ in rows), chinese


def answered(queries: Queries, engine: ModuleType) -> str:
    indexed = [(set(engine.cut_for_search(text)), asked) for text, asked in queries]
    found = [
        all(word in terms for word in engine.cut(query) if word.strip())
        for terms, asked in indexed
        for query in asked
    ]
    return common.percent(sum(found) / len(found))


def print_queries(data: Path, is_dev: bool) -> None:
    whole = {
        "Shop titles": list(titles(data)),
        "Abstracts": [(t, [k for k in keys if k in t]) for t, keys in common.abstracts(data)],
    }
    parts = {"odd lines, for tuning": slice(0, None, 2)}
    if not is_dev:
        parts |= {"even lines": slice(1, None, 2), "all": slice(None)}
    engines = fstseg, fstseg.jieba, jieba
    common.print_table(
        ["Queries answered, %", *(engine.__name__ for engine in engines)],
        (
            [f"{name}, {part}", *(answered(queries[lines], engine) for engine in engines)]
            for name, queries in whole.items()
            for part, lines in parts.items()
        ),
    )


def main() -> None:
    data = common.data_folder()
    jieba.setLogLevel(logging.WARNING)
    if "--dev" in sys.argv[2:]:
        sets = {name: common.corpus(data / path)[:DEV_LINES] for name, path in DEV_SETS.items()}
    else:
        sets = common.five_sets(data)

    counts = {}
    for name, sentences in sets.items():
        gold = sum(len(word) > 1 for words in sentences for word in words)
        counts[name] = gold, *count(sentences, ours), *count(sentences, theirs)
    counts["All"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    common.print_table(
        ["Search mode", "Gold words", "Found, %", "by jieba, %", "Tokens", "jieba's"],
        ([name, *row(*figures)] for name, figures in counts.items()),
    )
    print_queries(data, "--dev" in sys.argv[2:])


if __name__ == "__main__":
    main()
