"""A seeded sample of entities with values, to be read: python -m benchmarks.values DATA [SEED]"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

import fstseg
from benchmarks import common
from fstseg.files.lines import read_lines

GENRES = ("law", "news", "taiwan", "web", "technical")
EACH = 100
CONTEXT = 12  # Characters on either side.


def sample(path: Path, seed: int) -> Iterator[str]:
    """Entities are drawn evenly from the file's distinct lines."""
    lines = dict.fromkeys(read_lines(path))
    found = [(line, e) for line in lines for e in fstseg.entities(line) if e.value is not None]
    for line, entity in random.Random(seed).sample(found, EACH):
        before, after = line[: entity.start][-CONTEXT:], line[entity.end :][:CONTEXT]
        yield f"{before}«{entity.text}»{after}\t{entity.kind} {entity.value} {entity.unit or ''}"


def main() -> None:
    data, seed = common.data_folder(), int(sys.argv[2]) if sys.argv[2:] else 0
    for genre in GENRES:
        print(f"# {genre}", *sample(data / f"open/raw/{genre}.txt.xz", seed), sep="\n")


if __name__ == "__main__":
    main()
