"""How closely the export agrees with the decoder, and how long it takes to write.

    python -m benchmarks.export DATA [STANDARD]...

Each standard that is named adds a row, and some minutes.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pynini

import fstseg
from benchmarks import common
from fstseg.evaluate import score
from fstseg.fst import from_text

LINES = 500


def exported(folder: Path, standard: str) -> float:
    """The CPU seconds that it takes."""
    before = os.times()
    command = [sys.executable, "-m", "fstseg", "export", "-o", folder, "--standard", standard]
    subprocess.run(command, check=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def by_script(folder: Path, lines: list[str]) -> common.Corpus:
    """With nothing on the path but OpenFst's tools."""
    with tempfile.TemporaryDirectory() as tools:
        for tool in Path(shutil.which("fstcompose") or "").parent.glob("f[sa][tr]*"):
            Path(tools, tool.name).symlink_to(tool)
        text = "".join(f"{line}\n" for line in lines).encode()
        printed = subprocess.check_output([folder / "segment.sh"], input=text, env={"PATH": tools})
    return [line.split() for line in printed.decode().split("\n")[:-1]]


def by_composition(folder: Path, lines: list[str]) -> common.Corpus:
    w, g = (pynini.Fst.read(folder / "full" / name) for name in ("W.fst", "G.fst"))
    paths = (pynini.shortestpath(from_text(line, w.input_symbols()) @ w @ g) for line in lines)
    return [path.project("input").string("utf8").split() for path in paths]


def rows(sets: list[list[str]], folder: Path) -> Iterator[list[str]]:
    def agreement(segmenter: fstseg.Segmenter, cut_all) -> list[str]:
        scores = (score(segmenter.cut_batch(lines), cut_all(folder, lines)) for lines in sets)
        return [common.percent(each.f1, 2) for each in scores]

    for standard in ("words", *sys.argv[2:]):
        seconds = f"{exported(folder, standard):.0f}"
        if standard == "words":
            yield [
                "`I(text) ∘ W ∘ G` against `cut`",
                *agreement(fstseg.Segmenter(), by_composition),
                seconds,
            ]
        ngram = fstseg.Segmenter(standard=standard, method="ngram")
        yield [
            f"`segment.sh` against `--method ngram`, `{standard}`",
            *agreement(ngram, by_script),
            seconds,
        ]


def main() -> None:
    data, names = common.data_folder(), ("PKU", "CityU")
    sets = [common.unspaced(common.corpus(data / common.TEST_SETS[n]))[:LINES] for n in names]
    with tempfile.TemporaryDirectory() as folder:
        common.print_table(["F", *names, "CPU seconds to export"], rows(sets, Path(folder)))


if __name__ == "__main__":
    main()
