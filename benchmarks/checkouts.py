"""`cut` beside that of another built checkout: python -m benchmarks.checkouts DATA CHECKOUT"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks import common, speed

# One process cannot import two versions, so each has its own. An empty line starts a round.
ROUNDS_ON_DEMAND = """
import json, sys, fstseg
lines = json.loads(input())
for _ in sys.stdin:
    cut = fstseg.Segmenter().cut
    for line in lines:
        cut(line)
    print(flush=True)
"""


@contextmanager
def cutting_in(checkout: Path, lines: Sequence[str]) -> Iterator[speed.Job]:
    command = [checkout.resolve() / ".venv/bin/python", "-c", ROUNDS_ON_DEMAND]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=checkout, stdin=pipe, stdout=pipe, text=True) as child:
        print(json.dumps(lines), file=child.stdin)

        def job(_: Sequence[str]) -> None:
            print(file=child.stdin, flush=True)
            if not child.stdout.readline():
                sys.exit(f"{checkout} cannot cut; run `make` there")

        yield job


def rows(data: Path, other: Path) -> Iterator[list[str]]:
    for name, lines in (speed.genres(data) | speed.other_texts(data)).items():
        with cutting_in(Path(), lines) as ours, cutting_in(other, lines) as theirs:
            yield speed.compare(name, ours, theirs, lines)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # The children inherit the one core.
    header = ["`cut`, a call per line", "MB/s", "The other checkout", "Ratio"]
    common.print_table(header, rows(common.data_folder(), Path(sys.argv[2])))


if __name__ == "__main__":
    main()
