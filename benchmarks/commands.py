"""Whole commands, each in a new process: wall time and peak memory."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import common
from fstseg.files.lines import read_blocks

FSTSEG = [sys.executable, "-m", "fstseg"]
RJIEBA_LOOP = """
import sys, rjieba
with open(sys.argv[1], encoding="utf-8") as lines, open(sys.argv[2], "w", encoding="utf-8") as out:
    for line in lines:
        out.write(" ".join(rjieba.cut(line.rstrip("\\n"))) + "\\n")
"""
# A child's peak memory starts from its parent's, so a small process stands between them.
METER = """
import os, subprocess, sys, time
start = time.perf_counter()
with subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL) as process:
    _, status, usage = os.wait4(process.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


def measure(*command: object, rounds: int = 1) -> tuple[float, float]:
    """Median seconds, and peak resident megabytes."""
    metered = [sys.executable, "-c", METER, *map(str, command)]
    runs = [list(map(float, subprocess.check_output(metered).split())) for _ in range(rounds)]
    return median(seconds for seconds, _ in runs), max(megabytes for _, megabytes in runs)


def repeated(data: Path, path: Path, size: float) -> Path:
    """Write the Wikipedia text to `path` as often as it takes to reach `size` bytes."""
    text = "".join(read_blocks(data / "open/raw/wikipedia.txt.xz")).encode()
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(text)
    return path


def rows(data: Path, folder: Path) -> Iterator[tuple[str, tuple[float, float]]]:
    for package in ("fstseg", "rjieba"):
        code = f"import {package}; {package}.cut('我们在北京学习中文。')"
        yield f"Import {package} and cut a line", measure(sys.executable, "-c", code, rounds=15)
    yield "Python alone", measure(sys.executable, "-c", "", rounds=15)

    big, small = repeated(data, folder / "big.txt", 100e6), repeated(data, folder / "small.txt", 1)
    out = folder / "out"
    size = f"{big.stat().st_size / 1e6:.0f} MB"
    yield (
        f"A Python loop over rjieba, {size}",
        measure(sys.executable, "-c", RJIEBA_LOOP, big, out, rounds=3),
    )
    for jobs in (1, 2):
        command = "segment", big, "-o", out, "--jobs", jobs
        yield f"`segment --jobs {jobs}`, {size}", measure(*FSTSEG, *command, rounds=3)
    size = f"{small.stat().st_size / 1e6:.1f} MB"
    for command in (("segment", "--format", "jsonl"), ("lattice", "--format", "moses")):
        yield f"`{' '.join(command)}`, {size}", measure(*FSTSEG, *command, small, "-o", out)

    stand_in, sample = data / common.STAND_IN, folder / "sample.txt"
    sample.write_bytes(b"".join(stand_in.read_bytes().splitlines(keepends=True)[:2000]))
    gold = data / common.TEST_SETS["AS"]
    for name, command in {
        "`train`, the PKU stand-in": ("train", stand_in, "-o", out),
        "`train --from default`, 2,000 lines": ("train", sample, "--from", "default", "-o", out),
        "`adapt`, 2,000 lines": ("adapt", sample, "-o", out),
        "`discover`, 23 MB of laws": ("discover", data / "open/raw/law.txt.xz", "-o", out),
        "`score`, the AS test": ("score", gold, gold),
        "`compile`, every grammar": ("compile", "--model", "models/default", "-o", folder),
    }.items():
        yield name, measure(*FSTSEG, *command)


def main() -> None:
    data = common.data_folder()
    with tempfile.TemporaryDirectory() as folder:
        common.print_table(
            ["Command", "Seconds", "Peak MB"],
            ([name, f"{s:.3g}", f"{mb:.0f}"] for name, (s, mb) in rows(data, Path(folder))),
        )


if __name__ == "__main__":
    main()
