"""fstseg lattice"""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

import click

from fstseg import parallel
from fstseg.cli import options, streaming
from fstseg.cli.streaming import Batch
from fstseg.files.output import is_replaceable, open_output
from fstseg.lattice import Lattice, formats
from fstseg.segmenter import LATTICE_BEAM, Segmenter, beam_for

GROUP = 1 << 15  # Characters in the lines that go to one thread, and share their density.


@click.command("lattice")
@options.files
@options.output
@click.option("--format", "format_", type=click.Choice(formats.NAMES), required=True)
@click.option(
    "--beam",
    type=click.FloatRange(0),
    metavar="B",
    help=f"Keep the paths within B nats of the best.  [default: {LATTICE_BEAM:g}, or as D needs]",
)
@click.option(
    "--density",
    type=click.FloatRange(1),
    metavar="D",
    help="Keep at most D arcs for each word of the best path, on average.",
)
@click.option("--compact", is_flag=True, help="One arc for each span. PLF and SVG always are.")
@click.option("--characters", is_flag=True, help="Add each character as a word. Implies --compact.")
@click.option("--unweighted", is_flag=True, help="Give every arc the probability 1.")
@click.option(
    "--symbols",
    metavar="FILE",
    type=click.Path(readable=False),
    help="Where the symbol table of fst or kaldi goes.  [default: the -o file, plus .syms]",
)
@streaming.segmenter_options
@streaming.jobs
def command(
    files: tuple[str, ...],
    output: str | None,
    format_: str,
    beam: float | None,
    density: float | None,
    compact: bool,
    characters: bool,
    unweighted: bool,
    symbols: str | None,
    make_segmenter: Callable[..., Segmenter],
    encoding: str | None,
    jobs: int,
) -> None:
    """Write the likely segmentations of each line as a weighted lattice.

    \b
    Examples:
      fstseg lattice news.txt --format moses --density 2 --characters -o news.plf
      fstseg lattice news.txt --format kaldi --symbols words.txt -o news.ark
      echo 他说的确实在理 | fstseg lattice --format svg -o picture.svg
    """
    symbols = _symbols_path(format_, output, symbols)
    segmenter = make_segmenter()
    compact = compact or characters or format_ in formats.ALWAYS_COMPACT
    if beam is None and density is not None:
        beam = beam_for(density)

    def search(_number: int, line: str) -> Lattice:
        return segmenter.lattice(line, beam=beam, compact=compact)

    def build(*group: Batch) -> list[Lattice]:
        lattices = [lattice for batch in group for lattice in batch.each(search)]
        if density is not None:
            lattices = Lattice.pruned_together(lattices, density)
        if characters:
            lattices = [lattice.with_characters() for lattice in lattices]
        return [lattice.unweighted() for lattice in lattices] if unweighted else lattices

    search(0, "")  # A bad setting shows here, and is not blamed on the first line.
    if density is None:
        batches = streaming.converted(build, files, encoding, jobs, GROUP)
    else:
        groups = _steady_groups(streaming.read_batches(files, encoding))
        batches = parallel.ordered_map(lambda group: build(*group), groups, jobs)
    if format_ == "far":
        from fstseg.fst import write_far

        write_far(itertools.chain.from_iterable(map(_drained, batches)), output)
    else:
        _write_text(batches, format_, output, symbols)


def _steady_groups(blocks: Iterable[Batch]) -> Iterator[list[Batch]]:
    """Groups of lines that depend on the text alone, and not on how it arrives."""
    group: list[Batch] = []
    size = 0
    for block in blocks:
        for line in block.split(0):
            group.append(line)
            size += len(line.text)
            if size >= GROUP:
                yield group
                group, size = [], 0
    yield group


def _symbols_path(name: str, output: str | None, given: str | None) -> str:
    if name not in formats.WITH_SYMBOLS:
        if given:
            raise click.UsageError("--symbols goes with --format fst or kaldi.")
        return os.devnull
    if given:
        if os.path.realpath(given) == os.path.realpath(output or "-"):
            raise click.UsageError("The symbols and the lattices need a file each.")
        return given
    if output and output != "-" and is_replaceable(output):
        return f"{output}.syms"
    click.echo("fstseg: writing no symbol table; name a file for it with --symbols", err=True)
    return os.devnull


def _write_text(
    batches: Iterable[list[Lattice]], name: str, output: str | None, symbols: str
) -> None:
    """On one thread, so that words get the same numbers however many threads search."""
    from fstseg.lattice.symbols import Symbols

    numbers = itertools.count(1)
    with closing(Symbols()) as table, open_output(symbols) as listing, open_output(output) as file:
        for batch in batches:
            for lattice in _drained(batch):
                file.write(lattice.record(name, next(numbers), table.label))
            file.flush()
        listing.writelines(table.lines())
        listing.flush()  # A full disk must show before the lattices replace older ones.


def _drained(batch: list[Lattice]) -> Iterator[Lattice]:
    """Let go of each lattice in turn, since a writer leaves it holding an object for each arc."""
    batch.reverse()
    while batch:
        yield batch.pop()
