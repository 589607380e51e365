"""Keeps a command from writing over a file that it reads, or writing one file twice at once.

Commands need do nothing for this. While one runs, the readers report each file that they open
and `open_output` each that it writes, and whichever comes second is refused. An output takes its
file's place only at the end, so nothing is lost by then. Files are compared by device and inode,
which sees through links and redirections.
"""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Hashable, Iterator

from fstseg.errors import FstsegError, StrPath

_STDIN, _STDOUT = 0, 1


class _Ledger:
    """The files of the running command, each by its identity."""

    def __init__(self) -> None:
        self.inputs: set[Hashable] = set()
        self.outputs: dict[Hashable, StrPath] = {}  # Those that are open, with their names.
        self.growing: set[Hashable] = {_identity(_STDOUT)}  # Outputs that are written in place.
        self.may_replace = False


_ledger: _Ledger | None = None


@contextlib.contextmanager
def watching() -> Iterator[None]:
    """Guard the files of one command. Outside this, as in a user's program, nothing is refused."""
    global _ledger
    _ledger = _Ledger()
    try:
        yield
    finally:
        _ledger = None


@contextlib.contextmanager
def replaceable() -> Iterator[None]:
    """What is read in this block lives on in the output, which may therefore take its place."""
    ledger = _ledger or _Ledger()
    before, ledger.may_replace = ledger.may_replace, True
    try:
        yield
    finally:
        ledger.may_replace = before


def note_input(path: StrPath) -> None:
    """Report a file that is about to be read; "-" is standard input."""
    if _ledger is None or (file := _identity(_STDIN if path == "-" else path)) is None:
        return
    if file in _ledger.growing:
        name = "standard input" if path == "-" else path
        raise FstsegError(f"{name} is also where the output goes; send the output to another file")
    if not _ledger.may_replace:
        if file in _ledger.outputs:
            raise _would_be_lost(_ledger.outputs[file])
        _ledger.inputs.add(file)


@contextlib.contextmanager
def noting_output(path: StrPath, in_place: bool) -> Iterator[None]:
    """Report a file that is open for writing in this block; "-" is standard output."""
    ledger = _ledger
    if ledger is None or path == os.devnull:
        yield
        return
    file = _identity(_STDOUT if path == "-" else path) or os.path.realpath(path)
    if file in ledger.inputs:
        raise _would_be_lost(path)
    if file in ledger.outputs:
        raise FstsegError(f"{path} is named for two outputs, which need a file each")
    if in_place:
        ledger.growing.add(file)
    ledger.outputs[file] = path
    try:
        yield
    finally:
        del ledger.outputs[file]


def _identity(file: StrPath | int) -> tuple[int, int] | None:
    """None for a pipe, a device, or a file that is not there."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _would_be_lost(output: StrPath) -> FstsegError:
    return FstsegError(f"{output}: is an input, and would be lost; give the output another name")
