"""The arguments and options that commands share, as decorators.

`files` passes a tuple of names, ("-",) if none was given. `output` and `encoding` pass a string
or None. All are ready for `read_blocks` and `open_output`.
"""

import click

from fstseg.files.encoding import check_encoding


def _known_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> object:
    if name is not None:
        check_encoding(name)
    return name


def require_one_stdin(*paths: str | None) -> None:
    if paths.count("-") > 1:
        raise click.UsageError("Only one file can be standard input.")


files = click.argument(
    "files",
    nargs=-1,
    metavar="[FILE]...",
    type=click.Path(allow_dash=True),
    callback=lambda _context, _argument, names: names or ("-",),
)

output = click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(allow_dash=True, readable=False),
    help="Write to this file, whole or not at all.  [default: standard output]",
)

encoding = click.option(
    "--encoding",
    metavar="NAME",
    callback=_known_encoding,
    help="The input's encoding, such as utf-8, gb18030 or big5hkscs.  [default: detected]",
)
