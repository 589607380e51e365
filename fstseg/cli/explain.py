"""fstseg explain"""

from collections.abc import Callable

import click

from fstseg.cli import streaming
from fstseg.segmenter import Segmenter


@click.command("explain")
@click.argument("text")
@click.option("--rivals", type=click.IntRange(0, 100), default=3, metavar="N", help="[default: 3]")
@streaming.segmenter_options
def command(
    text: str, rivals: int, make_segmenter: Callable[..., Segmenter], encoding: str | None
) -> None:
    """Show why a text is cut as it is: the best path, its rivals and their costs.

    Then show why each token has its part of speech and its name.

    Costs are in nats, and lower is better.

    \b
    Examples:
      fstseg explain 他说的确实在理
      fstseg explain 王小明来了 --standard pku --user-dict terms.txt
    """
    from fstseg.evaluate.explanation import Explanation

    if any("\ud800" <= character <= "\udfff" for character in text):
        raise click.UsageError("TEXT is not valid in the terminal's encoding")
    click.echo("\n".join(Explanation(make_segmenter(), text).report(rivals)))
