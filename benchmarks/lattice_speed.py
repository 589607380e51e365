"""What a lattice costs: under each standard, on repeated text, and through the command."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import fstseg
from benchmarks import common
from benchmarks.commands import FSTSEG, measure, repeated
from fstseg.standard import names_in

ROUNDS = 3
LONG_LINE = 3_000_000  # Characters.


def seconds(segmenters: dict[str, fstseg.Segmenter], lines: list[str]) -> dict[str, float]:
    """The quickest of several passes, taken in turn so that noise falls on all alike."""
    quickest = dict.fromkeys(segmenters, float("inf"))
    for _ in range(ROUNDS):
        for name, segmenter in segmenters.items():
            started = time.process_time()
            for line in lines:
                segmenter.lattice(line)
            quickest[name] = min(quickest[name], time.process_time() - started)
    return quickest


def under_standards(lines: list[str]) -> Iterator[list[str]]:
    names = names_in(fstseg.Segmenter().model)
    segmenters = {name: fstseg.Segmenter(standard=name) for name in names}
    texts = lines, ["1年" * 12_500], ["1年" * 50_000]
    prose, short, long = (seconds(segmenters, text) for text in texts)
    for name in names:
        ratios = prose[name] / prose["words"], long[name] / long["words"], long[name] / short[name]
        yield [f"`{name}`", *(f"{ratio:.1f}" for ratio in ratios)]


def main() -> None:
    data = common.data_folder()
    lines = common.unspaced(common.corpus(data / common.STAND_IN))
    common.print_table(
        ["Standard", "Time over `words`, news", "The same, 1年 repeated", "Four times as much 1年"],
        under_standards(lines[:2000]),
    )
    with tempfile.TemporaryDirectory() as folder:
        text, line = repeated(data, Path(folder, "text"), 20e6), Path(folder, "line")
        plain, _ = measure(*FSTSEG, "segment", text, rounds=3)
        moses, _ = measure(*FSTSEG, "lattice", text, "--format", "moses", rounds=3)
        print(f"\n`lattice --format moses` runs at {plain / moses:.2f} of the speed of `segment`.")
        line.write_text(("".join(lines) * 2)[:LONG_LINE], "utf-8")
        _, megabytes = measure(*FSTSEG, "lattice", line, "--format", "jsonl")
        times = megabytes * 2**20 / line.stat().st_size
        print(f"`lattice --format jsonl` peaks at {times:.0f} times the size of one long line.")


if __name__ == "__main__":
    main()
