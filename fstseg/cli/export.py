"""fstseg export"""

from pathlib import Path

import click

from fstseg.cli import options
from fstseg.segmenter import Segmenter


@click.command("export")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write.",
)
@click.option("--model", metavar="FILE", help="A model from `fstseg train` or `fstseg compile`.")
@click.option(
    "--standard",
    multiple=True,
    default=["words"],
    metavar="NAME|FILE",
    help="A named standard, or a rule file. Several apply in order.  [default: words]",
)
@click.option("--user-dict", multiple=True, metavar="FILE", help="Your own words. Repeatable.")
@options.encoding
def command(
    output: Path,
    model: str | None,
    standard: tuple[str, ...],
    user_dict: tuple[str, ...],
    encoding: str | None,
) -> None:
    """Write a model as OpenFst transducers, with a script that segments with them.

    \b
    Example:
      fstseg export -o cascade --standard pku
      echo 他说的确实在理 | cascade/segment.sh
    """
    from fstseg.fst.compiler import Build

    options.require_one_stdin(*user_dict)
    segmenter = Segmenter(model, standard, user_dict, encoding=encoding)
    Build(output).export(segmenter.model, segmenter.standard, segmenter.user)
