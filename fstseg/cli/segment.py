"""fstseg segment"""

from collections.abc import Callable, Iterable
from itertools import chain

import click

from fstseg.cli import options, streaming
from fstseg.cli.sampling import Sampling, sampling_options
from fstseg.files import guard
from fstseg.segmenter import ENGINES, Segmenter


@click.command("segment")
@options.files
@options.output
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "tagged", "jsonl", "conllu"]),
    default="text",
    show_default=True,
)
@click.option(
    "--search", is_flag=True, help="Also give parts and likely alternatives, for an index."
)
@click.option("--nbest", type=click.IntRange(1), metavar="N", help="The N best segmentations.")
@click.option("--confidence", is_flag=True, help="Give each token's posterior (jsonl, conllu).")
@sampling_options
@streaming.segmenter_options
@click.option(
    "--beam", type=float, metavar="B|inf", help="G weighs the paths within B nats of the best."
)
@click.option("--engine", type=click.Choice(ENGINES), default="decoder", show_default=True)
@streaming.jobs
def command(
    files: tuple[str, ...],
    output: str | None,
    format_: str,
    search: bool,
    nbest: int | None,
    confidence: bool,
    sampling: Sampling | None,
    make_segmenter: Callable[..., Segmenter],
    encoding: str | None,
    beam: float | None,
    engine: str,
    jobs: int,
) -> None:
    """Cut text into words: one line or record out for each line in.

    \b
    Examples:
      echo 他说的确实在理 | fstseg segment
      fstseg segment news.txt -o news.seg --standard pku --jobs 2
      fstseg segment news.txt --format jsonl --user-dict terms.txt
    """
    segmenter = make_segmenter(beam=beam, engine=engine)
    if sampling:
        draw = sampling.converter(segmenter, format_)
        pieces = streaming.converted(draw, files, encoding, jobs, 1 << 13)
    elif format_ == "text" and engine == "decoder" and not (search or nbest or confidence):
        pieces = streaming.converted(
            lambda batch: segmenter.cut_lines(batch.text), files, encoding, jobs, 1 << 18
        )
    else:
        from fstseg.records import record_writer

        write = record_writer(segmenter, format_, search=search, nbest=nbest, confidence=confidence)
        list(write(0, "\n"))  # A bad setting shows here, and is not blamed on the first line.
        may_refuse = nbest or confidence or engine != "decoder"
        size = 1 << 13 if may_refuse else 1 << 15

        def convert(batch: streaming.Batch) -> Iterable[bytes]:
            if may_refuse:  # Then it must say which line.
                return [b"".join(batch.each(lambda n, line: b"".join(write(n, line + "\n"))))]
            records = write(batch.number, batch.text)  # That of a long line is made as it goes out.
            return records if len(batch.text) > 4 * size else [b"".join(records)]

        pieces = chain.from_iterable(streaming.converted(convert, files, encoding, jobs, size))
    with guard.replaceable():  # A text may be segmented onto itself.
        streaming.write_all(pieces, output)
