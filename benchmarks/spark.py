"""Check that a local Spark session gives what `fstseg segment` gives.

    python -m benchmarks.spark DATA [--lines N] [--model M]

Both read one file of Wikipedia, dialogue, everyday sentences and law, and write one line for each.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from pyspark.sql import SparkSession, functions

import fstseg
from fstseg.adapters.spark import words
from fstseg.files.lines import read_lines

SOURCES = ("wikipedia", "dialogue", "everyday", "law")


def by_spark(text: Path, model: str | None) -> list[str]:
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    builder = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
    )
    with builder.getOrCreate() as spark:
        spaced = functions.array_join(words("value", fstseg.Segmenter(model)), " ")
        return [line for (line,) in spark.read.text(str(text)).select(spaced).collect()]


def by_command(text: Path, model: str | None) -> list[str]:
    command = [sys.executable, "-m", "fstseg", "segment", str(text)]
    command += ["--model", model] if model else []
    return subprocess.check_output(command).decode().split("\n")[:-1]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--lines", type=click.IntRange(1), default=100_000, show_default=True)
@click.option("--model", type=click.Path(exists=True))
def main(data: Path, lines: int, model: str | None) -> None:
    sources = (read_lines(data / "open" / "raw" / f"{name}.txt.xz") for name in SOURCES)
    sample = list(itertools.islice(itertools.chain.from_iterable(sources), lines))
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text")
        text.write_bytes("".join(f"{line}\n" for line in sample).encode())
        pairs = itertools.zip_longest(by_spark(text, model), by_command(text, model))
    faults = [(number, pair) for number, pair in enumerate(pairs, 1) if pair[0] != pair[1]]
    for number, (spark, command) in faults[:10]:
        click.echo(f"line {number}: Spark gives {spark!r}, and the command {command!r}", err=True)
    click.echo(f"{len(sample):,} lines, {sum(map(len, sample)):,} characters: {len(faults)} differ")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
