"""Files named .gz, .bz2 or .xz are unpacked as they are read, and packed as they are written."""

import os
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import BinaryIO, Literal

from fstseg.errors import StrPath

_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def through_compressor(
    file: BinaryIO, path: StrPath, mode: Literal["rb", "wb"]
) -> AbstractContextManager[BinaryIO]:
    """An open file, behind the compressor that its name calls for, if any."""
    name = _MODULES.get(os.path.splitext(path)[1].lower())
    if name == "gzip":  # With no name and no time in its header, equal text gives equal bytes.
        return import_module(name).GzipFile("", mode, 6, file, mtime=0)
    return import_module(name).open(file, mode) if name else nullcontext(file)
