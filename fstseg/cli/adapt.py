"""fstseg adapt"""

import click

from fstseg.cli import options
from fstseg.files.output import open_output
from fstseg.model.model import Model


@click.command("adapt")
@click.argument("gold", nargs=-1, metavar="[GOLD]...")
@click.option(
    "-o", "--output", metavar="RULES", help="The rule file to write.  [default: standard output]"
)
@click.option("--model", metavar="MODEL", help="The model whose words the rules will edit.")
@click.option(
    "--standard",
    default="words",
    show_default=True,
    metavar="NAME|FILE",
    help="Start from this standard. Its rules open the new file.",
)
@options.encoding
def command(
    gold: tuple[str, ...],
    output: str | None,
    model: str | None,
    standard: str,
    encoding: str | None,
) -> None:
    """Learn the rules of a standard from a segmented sample.

    The sample is spaced text, word/TAG text or CoNLL-U. The same input gives the same rules.

    \b
    Examples:
      fstseg adapt sample.txt -o house.rules
      fstseg adapt sample.txt -o house.rules --standard pku
      fstseg segment --standard house.rules news.txt
    """
    from fstseg.files.corpus import read_corpus, require_segmented
    from fstseg.standard import Standard
    from fstseg.train.inputs import require_apart
    from fstseg.train.rules.learner import adapt

    require_apart(output, [*gold, model])
    with open_output(output) as file:  # First, so that a wrong path does not cost a run.
        start = Standard.load(standard, Model.load(model), encoding)
        sentences = []
        for path in gold or ("-",):
            sample = list(read_corpus(path, encoding))
            require_segmented(path, sample)
            sentences += sample
        file.write(adapt(sentences, start).encode())
