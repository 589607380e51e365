"""What the commands that segment text share: their options, and the way from files to output."""

import functools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import click

from fstseg import parallel
from fstseg.cli import options
from fstseg.decode import methods
from fstseg.errors import FstsegError, InputError
from fstseg.files.guard import note_input
from fstseg.files.lines import name_of, read_blocks
from fstseg.files.output import open_output
from fstseg.segmenter import Segmenter

T = TypeVar("T")
Command = Callable[..., None]

_LEAST_SHARE = 1 << 12  # Characters that are worth a thread.

_SEGMENTER_OPTIONS = (
    click.option("--model", metavar="FILE", help="A model from `fstseg train`."),
    click.option(
        "--standard",
        multiple=True,
        default=["words"],
        metavar="NAME|FILE",
        help="words, coarse, fine, ud, pku, msr, as, cityu, or a rule file. Several apply in "
        "order.  [default: words]",
    ),
    click.option("--user-dict", multiple=True, metavar="FILE", help="Your own words. Repeatable."),
    click.option("--method", type=click.Choice(methods.METHODS), default="full", show_default=True),
    click.option("--words", metavar="LIST", help="A word list, in place of a model."),
    click.option(
        "--without",
        multiple=True,
        metavar="A,B",
        help=f"Switch off any of: {', '.join(methods.FAMILIES)}.",
    ),
    options.encoding,
)

jobs = click.option(
    "--jobs",
    type=click.IntRange(0, 256),
    default=1,
    metavar="N",
    callback=lambda _context, _option, count: count or parallel.cores(),
    help="Threads to use; 0 for one on each core.  [default: 1]",
)


def segmenter_options(command: Command) -> Command:
    """Add the options that describe a `Segmenter`.

    The command is passed `encoding`, and `make_segmenter`, which takes any further arguments.
    """

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        names = ("model", "standard", "user_dict", "method", "words", "without")
        chosen = {name: given.pop(name) for name in names}
        chosen["without"] = ",".join(chosen["without"])
        options.require_one_stdin(*given.get("files", ()), *chosen["user_dict"], chosen["words"])
        command(make_segmenter=functools.partial(Segmenter, **chosen), **given)

    return functools.reduce(lambda f, option: option(f), reversed(_SEGMENTER_OPTIONS), wrapper)


class Batch(NamedTuple):
    """Whole lines of one file, each with its LF, and where the first of them is."""

    text: str
    path: str
    line: int  # In its file.
    number: int  # Through all the files.

    def each(self, function: Callable[[int, str], T]) -> list[T]:
        """The function of each line's number and text. If it refuses one, say which."""
        results: list[T] = []
        try:
            for number, line in enumerate(self.text.split("\n")[:-1], self.number):
                results.append(function(number, line))
        except InputError:
            raise
        except FstsegError as error:
            raise InputError(name_of(self.path), self.line + len(results), str(error)) from None
        return results

    def split(self, size: int) -> Iterator["Batch"]:
        """Batches of about `size` characters."""
        start = passed = 0
        while start < len(self.text):
            end = self.text.find("\n", start + size) + 1 or len(self.text)
            yield Batch(self.text[start:end], self.path, self.line + passed, self.number + passed)
            passed += self.text.count("\n", start, end)
            start = end


def converted(
    convert: Callable[[Batch], T], files: Sequence[str], encoding: str | None, jobs: int, size: int
) -> Iterator[T]:
    """Convert batches of about `size` characters on `jobs` threads, in order.

    Whoever writes to a pipe may be waiting for the answers, so there nothing is read ahead.
    """
    blocks = read_batches(files, encoding)
    if not any(map(_is_pipe, files)):
        batches = (batch for block in blocks for batch in block.split(size))
        yield from parallel.ordered_map(convert, batches, jobs)
        return
    for block in blocks:
        shares = list(block.split(min(size, max(len(block.text) // jobs, _LEAST_SHARE))))
        yield from parallel.ordered_map(convert, shares, min(jobs, len(shares)))


def read_batches(files: Sequence[str], encoding: str | None) -> Iterator[Batch]:
    """The files' text, in the blocks in which it arrives."""
    for path in files:  # All of them now, before any output is written.
        note_input(path)
    number = 1
    for path in files:
        first = number
        for block in read_blocks(path, encoding, eager=_is_pipe(path)):
            yield Batch(block, path, number - first + 1, number)
            number += block.count("\n")


def _is_pipe(path: str) -> bool:
    return not os.path.isfile(0 if path == "-" else path)


def write_all(records: Iterable[bytes], output: str | None) -> None:
    """Write each as soon as it is due."""
    with open_output(output) as file:
        for data in records:
            file.write(data)
            file.flush()
