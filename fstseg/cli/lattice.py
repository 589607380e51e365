"""fstseg lattice"""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import TypeGuard, cast

import click

from fstseg import parallel
from fstseg.cli import options, streaming
from fstseg.cli.streaming import Batch
from fstseg.errors import FstsegError
from fstseg.files.output import is_replaceable, open_output
from fstseg.lattice import Lattice, formats
from fstseg.segmenter import LATTICE_BEAM, Segmenter, beam_for
from fstseg.standard import Standard

GROUP = 1 << 15  # Characters in the lines that go to one thread, and share their density.

Record = Iterable[bytes]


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
@click.option(
    "--mix",
    multiple=True,
    metavar="STANDARD,...",
    help="Add the words of these standards, each with a share of the weight. Implies --compact.",
)
@click.option(
    "--max-span",
    type=click.IntRange(1),
    metavar="N",
    help="No arc runs over N nodes: Moses's max-phrase-length.  [default: 20 for moses]",
)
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
    mix: tuple[str, ...],
    max_span: int | None,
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
      fstseg lattice news.txt --format cdec --mix fine,msr,ud -o news.plf
      fstseg lattice news.txt --format slf -o lattices/    (a file for each line)
      fstseg lattice news.txt --format kaldi --symbols words.txt -o news.ark
      echo 他说的确实在理 | fstseg lattice --format svg -o picture.svg
    """
    symbols = _symbols_path(format_, output, symbols)
    segmenter = make_segmenter()
    names = (name.strip() for listed in mix for name in listed.split(","))
    standards = [Standard.load(name, segmenter.given_model, encoding) for name in names if name]
    compact = compact or characters or max_span is not None or format_ in formats.ALWAYS_COMPACT
    if beam is None and density is not None:
        beam = beam_for(density)

    def search(text: str) -> Lattice:
        return segmenter.lattice(text, beam=beam, compact=compact, mix=standards)

    def shaped(lattices: list[Lattice]) -> list[Lattice]:
        if density is not None:
            lattices = Lattice.pruned_together(lattices, density)
        if characters:
            lattices = [lattice.with_characters() for lattice in lattices]
        if max_span is not None:
            lattices = [lattice.with_max_span(max_span) for lattice in lattices]
        return [lattice.unweighted() for lattice in lattices] if unweighted else lattices

    def long_record(number: int, line: str) -> Record:
        """Made window by window as it is written, so that its lattice is never all in memory."""
        edges = itertools.pairwise([0, *segmenter.pipeline.window_ends(line)])
        try:
            yield from formats.json_record(line, (shaped([search(line[a:b])])[0] for a, b in edges))
        except FstsegError as error:
            raise FstsegError(f"line {number}: {error}") from None

    def begin(number: int, line: str) -> Lattice | Record:
        """The line's record, or its lattice if the record depends on other lines."""
        if format_ == "jsonl" and len(line) > GROUP:
            return long_record(number, line)
        if density is None and format_ not in (*formats.WITH_SYMBOLS, "far"):
            return [shaped([search(line)])[0].record(format_, number)]
        return search(line)

    def build(*group: Batch) -> list[Lattice | Record]:
        lines = [line for batch in group for line in batch.each(begin)]
        whole = iter(shaped([line for line in lines if isinstance(line, Lattice)]))
        return [next(whole) if isinstance(line, Lattice) else line for line in lines]

    search("")  # A bad setting shows here, and is not blamed on the first line.
    if density is None:
        batches = streaming.converted(build, files, encoding, jobs, GROUP)
    else:
        groups = _steady_groups(streaming.read_batches(files, encoding))
        batches = parallel.ordered_map(lambda group: build(*group), groups, jobs)
    if format_ == "far":
        from fstseg.fst import write_far

        write_far(cast(Iterable[Lattice], itertools.chain.from_iterable(batches)), output)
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
    if _is_folder(output):
        return os.path.join(output, "words.syms")
    if output and output != "-" and is_replaceable(output):
        return f"{output}.syms"
    click.echo("fstseg: writing no symbol table; name a file for it with --symbols", err=True)
    return os.devnull


def _is_folder(output: str | None) -> TypeGuard[str]:
    return output is not None and (output.endswith(("/", os.sep)) or os.path.isdir(output))


def _write_text(
    batches: Iterable[list[Lattice | Record]], name: str, output: str | None, symbols: str
) -> None:
    """On one thread, so that words get the same numbers however many threads search."""
    from fstseg.lattice.symbols import Symbols

    numbers = itertools.count(1)
    with (
        _new_files(output) if _is_folder(output) else nullcontext() as create,
        closing(Symbols()) as table,
        open_output(symbols) as listing,
        open_output(os.devnull if create else output) as file,
    ):
        for batch in batches:
            for line, number in zip(batch, numbers, strict=False):
                if isinstance(line, Lattice):
                    line = [line.record(name, number, table.label)]
                if create:
                    create(f"{formats.key(number)}.{name}", line)
                else:
                    file.writelines(line)
            file.flush()
        listing.writelines(table.lines())
        listing.flush()  # A full disk must show before the lattices replace older ones.


@contextmanager
def _new_files(folder: str) -> Iterator[Callable[[str, Record], None]]:
    """A function that writes a file in an empty folder. After an error, none of them is left."""
    os.makedirs(folder, exist_ok=True)
    if os.listdir(folder):
        raise FstsegError(f"{folder} has files in it; name a new or empty folder, or a file")
    paths = []

    def create(name: str, record: Record) -> None:
        with open(path := os.path.join(folder, name), "xb") as file:
            paths.append(path)
            file.writelines(record)

    try:
        yield create
    except BaseException:
        for path in paths:
            os.unlink(path)
        raise
