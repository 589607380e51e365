"""fstseg train"""

import click

from fstseg.cli import options
from fstseg.files import guard
from fstseg.files.output import open_output
from fstseg.model.model import Model


@click.command("train")
@click.argument("corpora", nargs=-1, metavar="[CORPUS]...")
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@click.option(
    "--lexicon",
    multiple=True,
    metavar="FILE",
    help="A word list, with optional counts and tags. Repeatable.",
)
@click.option(
    "--raw",
    multiple=True,
    metavar="FILE",
    help="Unsegmented text to learn new words from. Repeatable.",
)
@click.option("--arpa", metavar="FILE", help="Take G from this trigram model.")
@click.option("--from", "base", metavar="MODEL|default", help="Fine-tune this model.")
@click.option(
    "--prune",
    type=click.FloatRange(0, 1, min_open=True),
    default=1.0,
    metavar="SHARE",
    help="Keep this share of the character-pair features.  [default: 1]",
)
@click.option("--passes", type=click.IntRange(1, 1000), default=5, show_default=True)
@click.option(
    "--ngrams",
    type=click.IntRange(0),
    default=1_000_000,
    metavar="N",
    help="Prune G to about N bigrams and trigrams.  [default: 1000000]",
)
@click.option("--with-crf", is_flag=True, help="Also train the baseline of --method crf.")
@options.encoding
def command(
    corpora: tuple[str, ...],
    output: str,
    lexicon: tuple[str, ...],
    raw: tuple[str, ...],
    arpa: str | None,
    base: str | None,
    prune: float,
    passes: int,
    ngrams: int,
    with_crf: bool,
    encoding: str | None,
) -> None:
    """Train a model. The same input gives the same model.

    A corpus is spaced text, word/TAG text or CoNLL-U; or names, in IOB2 or BIO.

    \b
    Examples:
      fstseg train corpus.txt -o my.fstseg --lexicon words.txt
      fstseg train sample.txt -o my.fstseg --from default
      fstseg train --raw novel.txt -o my.fstseg --from default
    """
    from fstseg.train.inputs import train_from_files
    from fstseg.train.trainer import Options

    with guard.replaceable():
        start = None if base is None else Model.load(base)
    # Opened first, so that a wrong path does not cost a training run.
    with open_output(output, compress=False) as file:
        parameters = train_from_files(
            corpora or (() if raw or (arpa and base and not lexicon) else ("-",)),
            lexicons=lexicon,
            raw=raw,
            arpa=arpa,
            base=start,
            encoding=encoding,
            options=Options(passes=passes, keep=prune, most_ngrams=ngrams, with_crf=with_crf),
        )
        file.write(Model.from_parameters(parameters).to_bytes())
