"""fstseg adapt"""

import re
from collections.abc import Iterable

import click

from fstseg.cli import options
from fstseg.files import guard
from fstseg.files.output import open_output
from fstseg.model.model import Model

_LIST_NAME = re.compile(r"(?<!\\)@[A-Za-z0-9_]+")  # Unless its @ is escaped.


@click.command("adapt")
@click.argument("gold", nargs=-1, metavar="[GOLD]...")
@click.option(
    "-o", "--output", metavar="RULES", help="The rule file to write.  [default: standard output]"
)
@click.option("--model", metavar="MODEL", help="The model whose words the rules will edit.")
@click.option(
    "--standard",
    multiple=True,
    default=["words"],
    metavar="NAME|FILE",
    help="Start from this standard, or several in order. Their rules open the new file.",
)
@options.encoding
def command(
    gold: tuple[str, ...],
    output: str | None,
    model: str | None,
    standard: tuple[str, ...],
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
    from fstseg.train.rules.learner import adapt

    options.require_one_stdin(*gold)
    with open_output(output) as file:  # First, so that a wrong path does not cost a run.
        loaded = Model.load(model)
        with guard.replaceable():
            start = Standard.load(standard, loaded, encoding)
        if start.before:
            start = Standard(_joined(text for text, _ in start.files), start.name, loaded)
        sentences = []
        for path in gold or ("-",):
            sample = list(read_corpus(path, encoding))
            require_segmented(path, sample)
            sentences += sample
        file.write(adapt(sentences, start).encode())


def _joined(rule_files: Iterable[str]) -> str:
    """Rule files as one. A file's lists are its own, so their names get the file's number."""
    return "\n\n".join(
        _LIST_NAME.sub(rf"\g<0>_{number}", text).rstrip()
        for number, text in enumerate(rule_files, 1)
    )
