"""`fstseg analyze`."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import click

from fstseg.cli import options
from fstseg.files.output import open_output
from fstseg.segmenter import Segmenter

_FILE = click.Path(allow_dash=True)


@click.command("analyze")
@click.argument("training", type=_FILE)
@click.argument("gold", type=_FILE)
@click.argument("predicted", type=_FILE)
@options.output
@click.option(
    "--json",
    "json_path",
    metavar="FILE",
    type=click.Path(allow_dash=True, readable=False),
    help="Write the figures as JSON. Without -o, no page is made.",
)
@options.encoding
def command(
    training: str,
    gold: str,
    predicted: str,
    output: str | None,
    json_path: str | None,
    encoding: str | None,
) -> None:
    """Report why a segmenter errs, as one HTML page.

    TRAINING is the segmented corpus that it learned from, and PREDICTED its output for GOLD.

    \b
    Examples:
      fstseg analyze train.txt gold.txt predicted.txt -o report.html
      fstseg analyze train.txt gold.txt predicted.txt --json -
    """
    from fstseg.evaluate.analysis import analyze_files

    options.require_one_stdin(training, gold, predicted)
    writers: list[tuple[str | None, Callable[[dict[str, Any]], str]]] = []
    if json_path is not None:
        writers.append((json_path, lambda figures: json.dumps(figures, ensure_ascii=False) + "\n"))
    if output is not None or json_path is None:
        from fstseg.evaluate.page import render_page

        writers.append((output, render_page))

    with ExitStack() as stack:  # Opened first, so that a wrong path is told at once.
        files = [stack.enter_context(open_output(path)) for path, _ in writers]
        figures = analyze_files(training, gold, predicted, Segmenter().entities, encoding)
        for file, (_, write) in zip(files, writers, strict=True):
            file.write(write(figures).encode(errors="replace"))
