"""The models that ship with fstseg, and where their files are.

Each is built from its folder under `models/`, and from `grammars/`. The default's folder has the
parts that all share. A sibling is trained in the standard of its name, and so stands in for that
standard's rules: see `siblings.py`.
"""

import os

from fstseg.errors import FstsegError

DEFAULT = "default"
SIBLINGS = ("ud",)
NAMES = (DEFAULT, *SIBLINGS)

# The parts under this say what a model was built from. Training makes a model without them.
ORIGIN = "origin/"
ORIGIN_NAME = f"{ORIGIN}name.txt"  # That of a shipped model.
ORIGIN_EDITS = f"{ORIGIN}edits.json"  # The entries of `grammars/lexicon/` that were applied to it.

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_FOLDERS = _PACKAGE, os.path.join(os.path.dirname(_PACKAGE), "build")  # A wheel's, a checkout's.


def file_name(name: str) -> str:
    return f"{name}.fstseg"


def path_of(name: str) -> str:
    if name not in NAMES:
        raise FstsegError(f"this fstseg has no model {name!r}; upgrade it")
    for folder in _FOLDERS:
        if os.path.exists(path := os.path.join(folder, file_name(name))):
            return path
    raise FstsegError(f"the model {name!r} is not built; run `make` in the checkout")
