"""fstseg discover"""

from collections.abc import Iterable, Sequence

import click

from fstseg.cli import options
from fstseg.files.output import open_output
from fstseg.model.model import Model

_MEASURES = ("score", "posterior", "MI", "LLR", "C-value", "AV", "example")


@click.command("discover")
@options.files
@options.output
@click.option("--model", metavar="FILE", help="Look for words that this model lacks.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Write only the best N.")
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    metavar="N",
    help="Leave out rarer words. Only --aligned finds words that occur once.",
)
@click.option(
    "--aligned",
    metavar="FILE",
    help="Take the words from these character-to-word alignments, in Pharaoh format. The text "
    "is then parallel: one file with ||| or a tab between the sides, or a file for each.",
)
@options.encoding
def command(
    files: tuple[str, ...],
    output: str | None,
    model: str | None,
    top: int | None,
    min_count: int,
    aligned: str | None,
    encoding: str | None,
) -> None:
    """List the new words of raw text, the best first, as a user dictionary.

    \b
    Examples:
      fstseg discover novel.txt -o names.txt --top 200
      fstseg segment novel.txt --user-dict names.txt
      fstseg discover corpus.zh corpus.en --aligned corpus.align
    """
    if aligned and model:
        raise click.UsageError("--aligned uses no model; leave out --model.")
    options.require_one_stdin(*files, aligned)
    with open_output(output) as file:
        if aligned:
            from fstseg.train.alignment import aligned_words, read_aligned

            words = aligned_words(read_aligned(files, aligned, encoding))
            kept = [w for w in words if len(w.word) > 1 and w.occurrences >= min_count]
            file.write(_table(["translation"], kept[:top]))
        else:
            from fstseg.train.discovery import discover
            from fstseg.train.raw.strategy import read_raw

            loaded = Model.load(model)
            file.write(
                _table(_MEASURES, discover(read_raw(files, encoding), loaded, min_count)[:top])
            )


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Rows of word, count and notes, the last of them text. A cell of `#` makes those a comment.

    The text is in 「」, so that no spreadsheet takes it for a formula, a number or a quotation.
    """
    lines = [["# word", "count", "#", *headings]]
    for word, count, *figures, text in rows:
        shown = (f"{n:.2f}" if isinstance(n, float) else str(n) for n in figures)
        lines.append([str(word), str(count), "#", *shown, f"「{text}」"])
    return "".join("\t".join(cells) + "\n" for cells in lines).encode()
