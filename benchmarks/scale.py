"""That time and memory grow no faster than the job."""

import resource
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import fstseg
from benchmarks import common
from benchmarks.commands import FSTSEG, measure, repeated
from fstseg.files.lines import read_lines


def tenfold(data: Path, folder: Path) -> Iterator[list[str]]:
    sentences = [" ".join(words) for words in common.corpus(data / common.STAND_IN)]
    raw = list(read_lines(data / "open/raw/wikipedia.txt.xz"))
    path, out = folder / "input", folder / "out"
    commands = {
        "`segment`": (raw, ["segment", path, "-o", out]),
        "`segment`, one line of 50 MB": (raw * 7, ["segment", path, "-o", out]),
        "`lattice`": (raw, ["lattice", path, "--format", "moses", "-o", out]),
        "`train`": (sentences, ["train", path, "-o", out]),
        "`adapt`": (sentences[:3000], ["adapt", path, "-o", out]),
        "`discover`": (raw, ["discover", path, "-o", out]),
        "`score`": (sentences, ["score", path, path]),
    }
    for name, (lines, command) in commands.items():
        runs = []
        for part in (lines[::10], lines):
            path.write_text(("" if "one line" in name else "\n").join(part), "utf-8")
            runs.append(measure(*FSTSEG, *command))
        (seconds, megabytes), (more_seconds, more_megabytes) = runs
        growth = more_seconds / seconds, more_megabytes / megabytes
        yield [name, f"{more_seconds:.1f}", f"{more_megabytes:.0f}", *(f"{g:.1f}" for g in growth)]


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    data = common.data_folder()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        big = repeated(data, folder / "big.txt", 1e9)
        seconds, megabytes = measure(*FSTSEG, "segment", big, "-o", folder / "out")
        print(f"A file of 1 GB: {seconds:.0f} s and {megabytes:.0f} MB.")
        header = ["Ten times the input", "Seconds", "Peak MB", "Time grows", "Memory grows"]
        common.print_table(header, tenfold(data, folder))

    segmenter = fstseg.Segmenter()
    lines = cycle(list(read_lines(data / "open/raw/everyday.txt.xz")))
    peaks = []
    for pairs in (500_000, 4_500_000):
        for line in islice(lines, pairs):
            segmenter.cut(line)
            _ = segmenter.tokenize(line)[0].kind
        peaks.append(peak_megabytes())
    print(f"\nFrom a million calls to ten million, peak memory grew {peaks[1] - peaks[0]:.1f} MB.")


if __name__ == "__main__":
    main()
