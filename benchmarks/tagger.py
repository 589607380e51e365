"""Names, parts of speech and the records that hold them: python -m benchmarks.tagger DATA [PART...]

The parts are names, tags, training, speed and records. All run by default.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median

import rjieba

from benchmarks import common
from benchmarks.commands import FSTSEG, measure
from benchmarks.speed import compare, each, opening
from fstseg.evaluate.label_scores import score_names
from fstseg.evaluate.report import Figures, score_files
from fstseg.files.corpus import read_names, read_tagged
from fstseg.files.lines import read_blocks, read_lines
from fstseg.segmenter import Segmenter

GENRES = ("news", "fiction", "technical", "web", "titles")
HELD_OUT = 2000  # The last lines of the People's Daily.
LARGE = 50e6  # Bytes.


def names(data: Path, _folder: Path) -> None:
    test = read_names(data / "open/ner/gsdsimp_test.iob2.xz")
    rows = (
        [kind, score.gold, *map(common.percent, (score.precision, score.recall, score.f1))]
        for kind, score in score_names(test, Segmenter().entities).items()
    )
    common.print_table(["GSDSimp test", "Names", "Precision", "Recall", "F"], rows)


def tags(data: Path, folder: Path) -> None:
    gold = data / "open/ud/gsdsimp_test.conllu.xz"
    figures = {model: _scored(gold, model, folder) for model in ("default", "ud")}
    _print_tag_scores("GSDSimp test", figures)


def training(data: Path, folder: Path) -> None:
    lines = list(read_lines(data / "research/pku_tagged/199801.txt.xz"))
    corpus, gold = _saved(folder / "train", lines[:-HELD_OUT]), folder / "gold"
    _fstseg("train", corpus, "-o", folder / "model")
    figures = _scored(_saved(gold, lines[-HELD_OUT:]), folder / "model", folder)
    _print_tag_scores("People's Daily", {"Trained on its other lines": figures})


def speed(data: Path, _folder: Path) -> None:
    model = Segmenter().model

    def ours(lines: Sequence[str]) -> None:
        tokenize = Segmenter(model).tokenize  # A new one has an empty memo.
        each(lambda line: [token.pos for token in tokenize(line)])(lines)

    texts = {"PKU test": common.unspaced(common.corpus(data / common.TEST_SETS["PKU"]))}
    texts |= {genre: opening(_raw(data, genre).splitlines()) for genre in GENRES}
    rows = (compare(name, ours, each(rjieba.tag), lines) for name, lines in texts.items())
    common.print_table(["`tokenize`, every `pos` read", "MB/s", "`rjieba.tag`", "Ratio"], rows)


def records(data: Path, folder: Path) -> None:
    source, out = folder / "in", folder / "out"

    def speeds() -> Iterator[list[str]]:
        for genre in GENRES:
            text = _raw(data, genre).encode()
            megabytes = source.write_bytes(text * round(LARGE / len(text))) / 1e6
            plain, jsonl = _cpu_seconds(
                lambda: _fstseg("segment", source, "-o", out, "--jobs", 1),
                lambda: _fstseg("segment", source, "-o", out, "--jobs", 1, "--format", "jsonl"),
            )
            yield [genre, *(f"{megabytes / s:.1f}" for s in (plain, jsonl)), f"{plain / jsonl:.2f}"]

    common.print_table(["`segment`, MB/s of CPU time", "`text`", "`jsonl`", "Ratio"], speeds())

    size = source.write_bytes("".join(_raw(data, "news").splitlines()).encode()) / 2**20
    peaks = {
        name: measure(*FSTSEG, "segment", source, "-o", out, "--format", name)[1]
        for name in ("jsonl", "conllu")
    }
    rows = ([f"`{name}`", f"{peak:.0f}", f"{peak / size:.0f}"] for name, peak in peaks.items())
    common.print_table([f"One line of {size:.0f} MB", "Peak MB", "Times its size"], rows)


def _cpu_seconds(*jobs: Callable[[], None]) -> list[float]:
    """That of each job's child processes: the median of three rounds, in which they take turns."""
    taken: list[list[float]] = [[] for _ in jobs]
    for job, seconds in [*zip(jobs, taken, strict=True)] * 3:
        before = os.times()
        job()
        seconds.append(sum(os.times()[2:4]) - sum(before[2:4]))
    return list(map(median, taken))


def _scored(gold: Path, model: str | Path, folder: Path) -> Figures:
    text = _saved(folder / "text", ("".join(sentence.words) for sentence in read_tagged(gold)))
    _fstseg("segment", text, "--model", model, "--format", "conllu", "-o", folder / "tagged")
    return score_files(gold, folder / "tagged")


def _print_tag_scores(title: str, figures: dict[str, Figures]) -> None:
    columns = {"f1": "Word F", "tag_f1": "Word and tag F", "tag_accuracy": "Tags right, %"}
    rows = ([name, *(common.percent(row[k], 2) for k in columns)] for name, row in figures.items())
    common.print_table([title, *columns.values()], rows)


def _fstseg(*arguments: object) -> None:
    subprocess.run([*FSTSEG, *map(str, arguments)], check=True)


def _raw(data: Path, genre: str) -> str:
    return "".join(read_blocks(data / f"open/raw/{genre}.txt.xz"))


def _saved(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(line + "\n" for line in lines), "utf-8")
    return path


def main(data: Path, wanted: Sequence[str]) -> None:
    parts = {part.__name__: part for part in (names, tags, training, speed, records)}
    with tempfile.TemporaryDirectory() as folder:
        for name in wanted or parts:
            parts[name](data, Path(folder))


if __name__ == "__main__":
    main(common.data_folder(), sys.argv[2:])
