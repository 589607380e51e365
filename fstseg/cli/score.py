"""`fstseg score`."""

import json

import click

from fstseg.cli import options
from fstseg.files.output import open_output

_FILE = click.Path(allow_dash=True)


@click.command("score")
@click.argument("gold", type=_FILE)
@click.argument("predicted", type=_FILE)
@click.option("--words", metavar="LIST", type=_FILE, help="Training words, for OOV and IV recall.")
@click.option("--against", metavar="OTHER", type=_FILE, help="Test the gap to a second output.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON, with shares from 0 to 1.")
@options.encoding
@options.output
def command(
    gold: str,
    predicted: str,
    words: str | None,
    against: str | None,
    as_json: bool,
    encoding: str | None,
    output: str | None,
) -> None:
    """Score any tool's words, tags, names or lattices against a gold text.

    \b
    Examples:
      fstseg score gold.txt predicted.txt --words training_words.txt
      fstseg score gold.txt ours.txt --against theirs.txt
      fstseg segment text.txt --format jsonl | fstseg score names.iob2 -
      fstseg lattice text.txt --format jsonl | fstseg score gold.txt -
    """
    from fstseg.evaluate.report import format_figures, score_files

    options.require_one_stdin(gold, predicted, words, against)
    figures = score_files(gold, predicted, words, against, encoding)
    with open_output(output) as file:
        file.write((json.dumps(figures) + "\n" if as_json else format_figures(figures)).encode())
