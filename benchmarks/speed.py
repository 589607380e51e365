"""Speed through the Python interface, each beside a peer or a baseline in the same run."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

import rjieba

import fstseg
from benchmarks import common
from fstseg.decode.methods import METHODS
from fstseg.files.lines import read_lines
from fstseg.lattice import formats

Job = Callable[[Sequence[str]], object]

ROUNDS = 15
STANDARDS = ("fine", "ud", "pku", "msr", "as", "cityu")


def each(function: Callable[[str], object]) -> Job:
    """One call for each line."""

    def job(lines: Sequence[str]) -> None:
        for line in lines:
            function(line)

    return job


def compare(name: str, ours: Job, peer: str, theirs: Job, lines: Sequence[str]) -> list[str]:
    """The two take turns, so that both see the same machine. The ratio is the rounds' median."""
    times: list[list[float]] = [[], []]
    for _ in range(ROUNDS + 1):
        for job, taken in zip((ours, theirs), times, strict=True):
            start = time.perf_counter()
            job(lines)
            taken.append(time.perf_counter() - start)
    mine, other = (taken[1:] for taken in times)
    megabytes = sum(len(line.encode()) for line in lines) / 1e6
    ratio = median(b / a for a, b in zip(mine, other, strict=True))
    rates = (f"{megabytes / median(taken):.1f}" for taken in (mine, other))
    return [name, next(rates), peer, next(rates), f"{ratio:.2f}"]


def against_rjieba(data: Path, news: list[str], traditional: list[str]) -> Iterator[list[str]]:
    segmenter, peer = fstseg.Segmenter(), rjieba.Jieba()
    pairs = (line.split("\t") for line in read_lines(data / "open/parallel/tatoeba_en_zh.tsv.xz"))
    whole = "".join(news)
    texts = {
        "`cut`, a call per line": news,
        "`cut`, Traditional": traditional,
        "`cut`, mixed with English": [f"{chinese} {english}" for english, chinese, _ in pairs],
        "`cut`, 10-character queries": [whole[at : at + 10] for at in range(0, len(whole), 10)],
        "`cut`, one 1 MB string": [whole],
    }
    for name, lines in texts.items():
        yield compare(name, each(segmenter.cut), "rjieba", each(peer.cut), lines)
    for name in ("tokenize", "cut_for_search"):
        ours, theirs = each(getattr(segmenter, name)), each(getattr(peer, name))
        yield compare(f"`{name}`", ours, "rjieba", theirs, news)
    kinds = each(lambda line: [token.kind for token in segmenter.tokenize(line)])
    words = each(lambda line: [token[0] for token in peer.tokenize(line)])
    yield compare("`tokenize`, reading every kind", kinds, "rjieba", words, news)
    for jobs in (1, 2):
        yield compare(
            f"`cut_batch`, {jobs} thread(s)",
            lambda lines, jobs=jobs: segmenter.cut_batch(lines, jobs),
            "rjieba",
            lambda lines: list(map(peer.cut, lines)),
            news * 4,
        )


def against_cut(data: Path, news: list[str]) -> Iterator[list[str]]:
    segmenter = fstseg.Segmenter()
    variants = {f"`standard={name!r}`": fstseg.Segmenter(standard=name) for name in STANDARDS}
    variants |= {f"`method={name!r}`": fstseg.Segmenter(method=name) for name in METHODS[1:]}
    words = sorted(common.word_set(data / "open/lexicon/thuocl/IT.txt.xz"))
    million = (first + second for first in words[::16] for second in words[1::16])
    with tempfile.TemporaryDirectory() as folder:
        for name, entries in (("16,000 user words", words), ("1,000,000 user words", million)):
            Path(folder, "user.txt").write_text("\n".join(entries), "utf-8")
            variants[name] = fstseg.Segmenter(user_dict=Path(folder, "user.txt"))
    baseline = "`cut`", each(segmenter.cut)
    for name, variant in variants.items():
        yield compare(name, each(variant.cut), *baseline, news)

    sample = news[::8]
    yield compare("`entities`", each(segmenter.entities), *baseline, news)
    yield compare("`lattice`", each(segmenter.lattice), *baseline, sample)
    yield compare("`nbest(10)`", each(lambda s: segmenter.lattice(s).nbest(10)), *baseline, sample)
    for name in sorted(set(formats.NAMES) - {"far"}):
        job = each(lambda line, name=name: segmenter.lattice(line).format(name))
        yield compare(f"lattice as `{name}`", job, *baseline, sample[::4])


def main() -> None:
    data = common.data_folder()
    lines = {name: common.unspaced(gold) for name, gold in common.five_sets(data).items()}
    news = lines["PKU"] + lines["MSR"]
    header = ["Python", "MB/s", "Beside", "MB/s", "Ratio"]
    common.print_table(header, against_rjieba(data, news, lines["AS"] + lines["CityU"]))
    common.print_table(header, against_cut(data, news))


if __name__ == "__main__":
    main()
