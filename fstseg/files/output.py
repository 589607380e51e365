"""Output that is written whole or not at all."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from fstseg.errors import StrPath
from fstseg.files.compression import through_compressor
from fstseg.files.guard import noting_output

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


@contextmanager
def open_output(path: StrPath | None, compress: bool = True) -> Iterator[BinaryIO]:
    """A binary file to write to: standard output for None or "-".

    A regular file is replaced only when the block ends without an error. It keeps its permissions,
    and a link to it stays a link. Devices and pipes cannot be replaced, and are written directly.
    A name such as `x.gz` is compressed, unless `compress` is false.
    """
    if path is None or path == "-":
        with noting_output("-", in_place=True):
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    name = os.fspath(path)
    in_place = not is_replaceable(name)
    try:
        with (
            noting_output(name, in_place),
            open(name, "ab") if in_place else _replacement(name) as raw,
            through_compressor(raw, name if compress else "", "wb") as file,
        ):
            yield file
    except OSError as error:
        if error.errno in _NO_ROOM and error.filename is None:
            error.filename = name
        raise


def is_replaceable(name: str) -> bool:
    if name.startswith(_DESCRIPTORS) or not os.path.basename(name):
        return False
    try:
        return stat.S_ISREG(os.stat(name).st_mode)
    except FileNotFoundError:
        return True


@contextmanager
def _replacement(name: str) -> Iterator[BinaryIO]:
    """A hidden file beside the target that takes its place once it is safely on disk."""
    target = os.path.realpath(name)
    old = os.stat(target) if os.path.exists(target) else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)
    draft = os.path.join(os.path.dirname(target), f".fstseg-{os.urandom(6).hex()}.partial")
    mode = 0o600 if old else 0o666  # A private file's new text is never open to others.
    try:
        with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old:
            _inherit(draft, old)
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.filename == draft:
            raise OSError(error.errno, error.strerror, name) from None
        raise


def _inherit(path: str, old: os.stat_result) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # Anyone may keep a group of theirs, but only root an owner.
            os.chown(path, -1, old.st_gid)
            os.chown(path, old.st_uid, -1)
    os.chmod(path, stat.S_IMODE(old.st_mode))
