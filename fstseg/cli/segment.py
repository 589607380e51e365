"""fstseg segment"""

from collections.abc import Callable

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
    type=click.Choice(["text", "jsonl", "conllu"]),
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
        streaming.write_all(streaming.converted(draw, files, encoding, jobs, 1 << 13), output)
        return

    if format_ == "text" and engine == "decoder" and not (search or nbest or confidence):
        size = 1 << 18

        def convert(batch: streaming.Batch) -> bytes:
            return segmenter.cut_lines(batch.text)
    else:
        from fstseg.cli.writers import record_writer

        size = 1 << 13
        write = record_writer(segmenter, format_, search=search, nbest=nbest, confidence=confidence)
        write(0, "")  # A bad setting shows here, and is not blamed on the first line.

        def convert(batch: streaming.Batch) -> bytes:
            return "".join(batch.each(write)).encode()

    with guard.replaceable():  # A text may be segmented onto itself.
        streaming.write_all(streaming.converted(convert, files, encoding, jobs, size), output)
