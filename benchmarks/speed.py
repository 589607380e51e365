"""Speed through the Python interface, each beside a peer or a baseline in the same run."""

import platform
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from pydoc_data.topics import topics
from statistics import mean, median

import rjieba

import fstseg
from benchmarks import common
from fstseg.decode.methods import METHODS
from fstseg.files.lines import read_lines
from fstseg.lattice import formats

Job = Callable[[Sequence[str]], object]

ROUNDS = 15
SAMPLE = 400_000
JIEBA = "open/lexicon/jieba.txt.xz"
IT_WORDS = "open/lexicon/thuocl/IT.txt.xz"
STANDARDS = ("coarse", "fine", "ud", "pku", "msr", "as", "cityu")


def each(function: Callable[[str], object]) -> Job:
    """One call for each line."""

    def job(lines: Sequence[str]) -> None:
        for line in lines:
            function(line)

    return job


def seconds(jobs: Sequence[Job], lines: Sequence[str]) -> list[list[float]]:
    """Each job's time in each round. They take turns, so that all see the same machine."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(ROUNDS + 1):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job(lines)
            taken.append(time.perf_counter() - start)
    return [taken[1:] for taken in times]


def compare(name: str, ours: Job, theirs: Job, lines: Sequence[str]) -> list[str]:
    """Both rates in MB/s, and the median of the rounds' ratios."""
    mine, other = seconds((ours, theirs), lines)
    megabytes = sum(len(line.encode()) for line in lines) / 1e6
    ratio = median(b / a for a, b in zip(mine, other, strict=True))
    return [name, *(f"{megabytes / median(taken):.1f}" for taken in (mine, other)), f"{ratio:.2f}"]


def fresh_cut(lines: Sequence[str]) -> None:
    """A new segmenter has an empty memo, so no round gains from having seen the text before."""
    each(fstseg.Segmenter().cut)(lines)


def opening(lines: Iterable[str]) -> list[str]:
    """The first lines, up to SAMPLE characters."""
    kept, size = [], 0
    for line in filter(None, map(str.strip, lines)):
        kept.append(line)
        size += len(line)
        if size >= SAMPLE:
            break
    return kept


def genres(data: Path) -> dict[str, list[str]]:
    paths = sorted((data / "open/raw").glob("*.txt.xz"))
    return {p.name.partition(".")[0].replace("_", " "): opening(read_lines(p)) for p in paths}


def other_texts(data: Path) -> dict[str, list[str]]:
    """The PKU test, and the kinds of text on which the lead is narrowest."""
    pairs = [line.split("\t") for line in read_lines(data / "open/parallel/tatoeba_en_zh.tsv.xz")]
    manuals = read_lines(data / "open/raw/technical.txt.xz")
    titles = opening(read_lines(data / "open/raw/titles.txt.xz"))
    modules = sorted(Path(platform.__file__).parent.glob("[a-z]*.py"))
    return {
        "PKU test": common.unspaced(common.corpus(data / common.TEST_SETS["PKU"])),
        "Queries of 2 to 6 characters": [title[: 2 + i % 5] for i, title in enumerate(titles)],
        "English": opening(english for english, *_ in pairs),
        "English with its translation": opening(" ".join(pair[:2]) for pair in pairs),
        "English with code: Python's help": opening("".join(topics.values()).splitlines()),
        "Python source": opening(line for path in modules for line in read_lines(path)),
        "Lines of manuals, over half ASCII": opening(
            line for line in manuals if 2 * sum(map(str.isascii, line)) > len(line)
        ),
    }


def by_genre(data: Path) -> Iterator[list[str]]:
    rows = []
    for name, lines in genres(data).items():
        rows.append(compare(name, fresh_cut, each(rjieba.cut), lines))
        yield rows[-1]
    yield ["Mean of the genres", "", "", f"{mean(float(row[-1]) for row in rows):.2f}"]
    for name, lines in other_texts(data).items():
        yield compare(name, fresh_cut, each(rjieba.cut), lines)


def with_dictionary(data: Path) -> Iterator[list[str]]:
    plain, knowing = fstseg.Segmenter(), fstseg.Segmenter(user_dict=data / JIEBA)
    for name, lines in (genres(data) | other_texts(data)).items():
        yield compare(name, each(knowing.cut), each(plain.cut), lines)


def by_call(news: list[str]) -> Iterator[list[str]]:
    segmenter = fstseg.Segmenter()
    yield compare("`cut`, one string", each(segmenter.cut), each(rjieba.cut), ["".join(news)])
    for name in ("tokenize", "cut_for_search"):
        ours, theirs = each(getattr(segmenter, name)), each(getattr(rjieba, name))
        yield compare(f"`{name}`", ours, theirs, news)
    for jobs in (1, 2):
        yield compare(
            f"`cut_batch`, `jobs={jobs}`",
            lambda lines, jobs=jobs: segmenter.cut_batch(lines, jobs),
            lambda lines: list(map(rjieba.cut, lines)),
            news * 4,
        )


def by_feature(data: Path, news: list[str]) -> Iterator[list[str]]:
    segmenter = fstseg.Segmenter()
    plain = each(segmenter.cut)
    variants = {f"`standard={name!r}`": fstseg.Segmenter(standard=name) for name in STANDARDS}
    variants |= {f"`method={name!r}`": fstseg.Segmenter(method=name) for name in METHODS[1:]}
    variants["THUOCL's IT words"] = fstseg.Segmenter(user_dict=data / IT_WORDS)
    for name, variant in variants.items():
        yield compare(name, each(variant.cut), plain, news)

    kinds = each(lambda line: [token.kind for token in segmenter.tokenize(line)])
    yield compare("`tokenize`, reading every kind", kinds, plain, news)
    yield compare("`entities`", each(segmenter.entities), plain, news)
    yield compare("`keywords`", each(segmenter.keywords), plain, news)
    sample = news[::8]
    yield compare("`lattice`", each(segmenter.lattice), plain, sample)
    yield compare("`nbest(10)`", each(lambda s: segmenter.lattice(s).nbest(10)), plain, sample)
    for name in sorted(set(formats.NAMES) - {"far"}):
        job = each(lambda line, name=name: segmenter.lattice(line).format(name))
        yield compare(f"A lattice as `{name}`", job, plain, sample[::4])


def processor() -> str:
    """As Linux names it."""
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = dict(map(str.strip, line.split(":", 1)) for line in lines if ":" in line)
    return f"{facts.get('model name')}, family {facts.get('cpu family')}"


def main() -> None:
    data = common.data_folder()
    news = opening(read_lines(data / "open/raw/news.txt.xz"))
    print(f"{processor()}; Python {platform.python_version()}")
    common.print_table(["`cut`, a call per line", "MB/s", "rjieba", "Ratio"], by_genre(data))
    header = ["With jieba's dictionary", "MB/s", "Plain `cut`", "Ratio"]
    common.print_table(header, with_dictionary(data))
    common.print_table(["On news", "MB/s", "rjieba", "Ratio"], by_call(news))
    common.print_table(["On news", "MB/s", "Plain `cut`", "Ratio"], by_feature(data, news))


if __name__ == "__main__":
    main()
