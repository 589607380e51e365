"""Run the `fstseg` command, and read its files as a translation system would."""

import ast
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from examples.translate.corpus import Words

CHARACTERS = str(Path(__file__).with_name("characters.rules"))

# PLF: for each node its arcs, each a word, the logarithm of its probability, and how far it runs.
Plf = tuple[tuple[tuple[str, float, int], ...], ...]


def segmented(texts: Iterable[str], *options: str) -> list[Words]:
    return [tuple(line.split()) for line in _run(texts, "segment", *options)]


def lattices(texts: Iterable[str], *options: str) -> list[Plf]:
    """cdec's dialect of PLF is also Python's notation for tuples."""
    return list(map(ast.literal_eval, _run(texts, "lattice", "--format", "cdec", *options)))


def chain(words: Words) -> Plf:
    """The lattice with one path."""
    return tuple(((word, 0, 1),) for word in words)


def _run(texts: Iterable[str], *arguments: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "source"), Path(folder, "output")
        source.write_text("".join(f"{text}\n" for text in texts), "utf-8")
        command = [sys.executable, "-m", "fstseg", *arguments, str(source), "-o", str(output)]
        subprocess.run(command, check=True)
        return output.read_text("utf-8").split("\n")[:-1]
