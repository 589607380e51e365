"""fstseg keywords"""

import json

import click

from fstseg import parallel
from fstseg.cli import options, streaming
from fstseg.files.guard import note_input
from fstseg.files.lines import name_of, read_blocks
from fstseg.segmenter import Segmenter
from fstseg.terms.keywords import Ranker

Keywords = list[tuple[str, float]]


@click.command("keywords")
@options.files
@options.output
@click.option(
    "--top",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    metavar="N",
    help="How many to give for each text.",
)
@click.option("--lines", is_flag=True, help="Each line is a text.  [default: each file is]")
@click.option(
    "--format", "format_", type=click.Choice(["text", "jsonl"]), default="text", show_default=True
)
@click.option("--idf", metavar="FILE", help="Words and their IDF, in place of the model's.")
@click.option("--stop-words", metavar="FILE", help="Further words that are never keywords.")
@click.option("--model", metavar="FILE", help="A model from `fstseg train`.")
@click.option("--user-dict", multiple=True, metavar="FILE", help="Your own words. Repeatable.")
@options.encoding
@streaming.jobs
def command(
    files: tuple[str, ...],
    output: str | None,
    top: int,
    lines: bool,
    format_: str,
    idf: str | None,
    stop_words: str | None,
    model: str | None,
    user_dict: tuple[str, ...],
    encoding: str | None,
    jobs: int,
) -> None:
    """List the keywords of each file, the best first, with their weights.

    \b
    Examples:
      fstseg keywords article.txt --top 5
      fstseg keywords abstracts.txt --lines -o keywords.txt
    """
    options.require_one_stdin(*files, *user_dict, idf, stop_words)
    segmenter = Segmenter(model, user_dict=user_dict)
    ranker, pipeline = Ranker(segmenter.model, idf, stop_words), segmenter.pipeline

    def keywords(text: str) -> Keywords:
        return ranker.keywords(pipeline.tag(text), top, pipeline.decoder.overlay)

    def of_line(number: int, line: str) -> bytes:
        if format_ == "jsonl":
            return _record(keywords(line), line=number)
        return ("\t".join(term for term, _ in keywords(line)) + "\n").encode()

    def of_file(path: str) -> bytes:
        found, name = keywords("".join(read_blocks(path, encoding))), str(name_of(path))
        if format_ == "jsonl":
            return _record(found, file=name)
        prefix = f"{name}\t" if len(files) > 1 else ""
        rows = "".join(f"{prefix}{term}\t{weight:.4g}\n" for term, weight in found)
        return rows.encode(errors="surrogateescape")

    for path in files:  # All of them now, before any output is written.
        note_input(path)
    if lines:
        records = streaming.converted(
            lambda batch: b"".join(batch.each(of_line)), files, encoding, jobs, 1 << 15
        )
    else:
        records = parallel.ordered_map(of_file, files, jobs)
    streaming.write_all(records, output)


def _record(keywords: Keywords, **source: object) -> bytes:
    fields = source | {"keywords": [[term, float(f"{weight:.4g}")] for term, weight in keywords]}
    return (json.dumps(fields, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
