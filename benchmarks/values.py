"""A seeded sample of entities with values, to be read: python -m benchmarks.values DATA [SEED]"""

import sys
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

import fstseg
from benchmarks import common
from fstseg.files.lines import read_lines

GENRES = ("law", "news", "taiwan", "web", "technical")
EACH = 100
CONTEXT = 12  # Characters on either side.


def sample(path: Path, seed: int) -> Iterator[str]:
    """Entities are drawn evenly from the file's distinct lines.

    Each is ranked by a hash of its place, so a change of model leaves most of the sample as it was.
    """
    lines = dict.fromkeys(read_lines(path))
    found = [(line, e) for line in lines for e in fstseg.entities(line) if e.value is not None]
    found.sort(key=lambda pair: sha256(f"{seed} {pair[1].end} {pair[0]}".encode()).digest())
    for line, entity in found[:EACH]:
        before, after = line[: entity.start][-CONTEXT:], line[entity.end :][:CONTEXT]
        yield f"{before}«{entity.text}»{after}\t{entity.kind} {entity.value} {entity.unit or ''}"


def main() -> None:
    data, seed = common.data_folder(), int(sys.argv[2]) if sys.argv[2:] else 0
    for genre in GENRES:
        print(f"# {genre}", *sample(data / f"open/raw/{genre}.txt.xz", seed), sep="\n")


if __name__ == "__main__":
    main()
