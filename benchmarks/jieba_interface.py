"""Parts of speech, keywords and speed through jieba's interface, beside jieba's own.

    python -m benchmarks.jieba_interface DATA [flags] [keywords] [speed] [--dev]

The flags' rules were chosen on all but the last 2,000 lines of the tagged text, and the keywords'
factors on the odd lines of the abstracts. `--dev` scores only those, for tuning.
"""

import logging
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import jieba
import jieba.analyse
import jieba.posseg
import rjieba

import fstseg
import fstseg.jieba as ours
from benchmarks import common
from benchmarks.speed import compare, each
from fstseg.files.lines import read_lines
from fstseg.jieba.flags import flagger_of

TAGGED, HELD_OUT = "research/pku_tagged/199801.txt.xz", 2000
TOP = 5

Tagged = Sequence[tuple[str, str]]


def f_score(pairs: Iterable[tuple[set[object], set[object]]]) -> str:
    """Over all the items of the gold and the found sets."""
    counts = [(2 * len(gold & found), len(gold) + len(found)) for gold, found in pairs]
    right, total = map(sum, zip(*counts, strict=True))
    return common.percent(right / total)


def initials(words: Tagged) -> set[object]:
    """Each word's span, with the first letter of its flag. PKU's `w` is jieba's `x`."""
    ends = accumulate(len(word) for word, _ in words)
    letters = (flag[0].lower().replace("w", "x") for _, flag in words)
    return set(zip((word for word, _ in words), ends, letters, strict=True))


def flags(data: Path, is_dev: bool) -> None:
    lines = [line.split() for line in read_lines(data / TAGGED) if line.strip()]
    lines = lines[:-HELD_OUT:5] if is_dev else lines[-HELD_OUT:]
    gold = [[item.rpartition("/")[::2] for item in line] for line in lines]

    def score(cut: Callable[[str], Iterable[Iterable[str]]]) -> str:
        found = ([*map(tuple, cut("".join(word for word, _ in line)))] for line in gold)
        return f_score(zip(map(initials, gold), map(initials, found), strict=True))

    row = ["`posseg.cut`", score(ours.posseg.cut), "" if is_dev else score(jieba.posseg.cut)]
    common.print_table(["Word and flag", "F", "jieba's"], [row])


def keywords(data: Path, is_dev: bool) -> None:
    rows = common.abstracts(data)
    sets = {"Odd lines, for tuning": rows[::2]}
    if not is_dev:
        untitled = [(text.rpartition(" ")[0] or text, gold) for text, gold in rows]
        sets |= {"Even lines": rows[1::2], "All": rows, "All, without their titles": untitled}
    methods: dict[str, Callable[[str], Iterable[str]]] = {
        "`keywords`": lambda text: dict(fstseg.keywords(text, TOP)),
        "`textrank`": lambda text: ours.analyse.textrank(text, TOP),
        "jieba's `extract_tags`": lambda text: jieba.analyse.extract_tags(text, TOP),
        "jieba's `textrank`": lambda text: jieba.analyse.textrank(text, TOP),
    }
    if is_dev:
        methods = dict([*methods.items()][:1])
    found = {name: {text: set(method(text)) for texts in sets.values() for text, _ in texts}
             for name, method in methods.items()}  # fmt: skip
    common.print_table(
        [f"F of the top {TOP}", *methods],
        (
            [name, *(f_score((gold, by[text]) for text, gold in texts) for by in found.values())]
            for name, texts in sets.items()
        ),
    )


def speed(data: Path, _is_dev: bool) -> None:
    news = common.unspaced(common.corpus(data / common.TEST_SETS["PKU"]))
    texts, peer = [text for text, _ in common.abstracts(data)], rjieba.Jieba()

    def fresh_posseg(lines: Sequence[str]) -> None:
        """No round gains from the flags that an earlier one chose."""
        flagger_of(ours.dt.segmenter.model).flag.cache_clear()
        each(ours.posseg.lcut)(lines)

    def rows() -> Iterator[list[str]]:
        yield compare("`lcut`, rjieba", each(ours.lcut), each(peer.cut), news)
        mine, theirs = each(ours.lcut_for_search), each(peer.cut_for_search)
        yield compare("`lcut_for_search`, rjieba", mine, theirs, news)
        yield compare("`posseg.lcut`, jieba", fresh_posseg, each(jieba.posseg.lcut), news)
        mine, theirs = each(ours.analyse.extract_tags), each(jieba.analyse.extract_tags)
        yield compare("`extract_tags`, jieba", mine, theirs, texts)

    common.print_table(["Call and peer", "MB/s", "Its MB/s", "Ratio"], rows())
    calls = {"`lcut`": "{}.lcut", "`posseg.lcut`": "{}.posseg.lcut"}
    calls["`extract_tags`"] = "{}.analyse.extract_tags"
    common.print_table(
        ["Start and first call", "Seconds", "jieba's"],
        ([name, *(start_up(call.format(m)) for m in ("fstseg.jieba", "jieba"))]
         for name, call in calls.items()),
    )  # fmt: skip


def start_up(function: str) -> str:
    """The least of five runs."""
    program = f"import {function.rpartition('.')[0]}; {function}('人工智能的发展')"
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return f"{min(times):.2f}"


def main() -> None:
    data, parts = common.data_folder(), (flags, keywords, speed)
    jieba.setLogLevel(logging.WARNING)
    for part in [part for part in parts if part.__name__ in sys.argv[2:]] or parts:
        part(data, "--dev" in sys.argv[2:])


if __name__ == "__main__":
    main()
