"""fstseg init"""

import shlex
import shutil
import sys
from pathlib import Path

import click

from fstseg.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_GRAMMARS = _PACKAGE / "grammars", _PACKAGE.parent / "grammars"  # A wheel's, a checkout's.
_MAKEFILE = """\
# make          compile grammars/ into build/default.fstseg, and export that as transducers
# make clean    remove build/
#
# Then: fstseg segment --model build/default.fstseg

PYTHON = {python}
# The model that the grammars go into: default, or a file from `fstseg train`.
MODEL = default
# Classes or families to remove from it, as in factoids/ip. Deleting a grammar removes nothing.
DROP =

.PHONY: all clean

all:
\t$(PYTHON) -B -m fstseg compile grammars --model $(MODEL) --output build $(DROP:%=--drop %)

clean:
\trm -rf build
"""


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Start a folder of your own grammars: a copy of the default model's, and a Makefile.

    \b
    Example:
      fstseg init mine && cd mine && make
      fstseg segment --model build/default.fstseg news.txt
    """
    grammars, makefile = folder / "grammars", folder / "Makefile"
    for path in (grammars, makefile):
        if path.exists():
            raise InputError(path, None, "is there already, and would be lost; name a new folder")
    source = next(filter(Path.is_dir, _GRAMMARS))
    shutil.copytree(source, grammars, ignore=shutil.ignore_patterns("__pycache__"))
    python = shlex.quote(sys.executable).replace("$", "$$").replace("#", "\\#")
    makefile.write_text(_MAKEFILE.format(python=python), "utf-8", newline="\n")
    click.echo(f"Edit {grammars}, and run make in {folder}.")
