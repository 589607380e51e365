"""The model file: a header, a directory, and named sections aligned to be read in place.

magic      16 bytes
version    uint32, little-endian like the rest
checksum   CRC-32 of all that follows it
length     uint64, of the whole file
directory  uint64 size, then JSON: {name: [offset, size]}, offsets counted from the first section
sections   each at a multiple of 64 bytes
"""

import contextlib
import json
import mmap
import os
import struct
import zlib
from collections.abc import Mapping

from fstseg.errors import ModelError
from fstseg.files.guard import note_input

MAGIC = b"fstseg model\r\n\x1a\n"  # Its tail shows a transfer that rewrote line ends.
VERSION = 2

_FRONT = struct.Struct("<16sII")
_SIZES = struct.Struct("<QQ")
_ALIGNMENT = 64
_REMEDY = "copy, build or train it again"


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT


def serialize(sections: Mapping[str, bytes]) -> bytes:
    directory, offset = {}, 0
    for name, data in sections.items():
        directory[name] = offset, len(data)
        offset += _aligned(len(data))
    listing = json.dumps(directory).encode()
    first = _aligned(_FRONT.size + _SIZES.size + len(listing))
    head = (_SIZES.pack(first + offset, len(listing)) + listing).ljust(first - _FRONT.size, b"\0")
    body = b"".join([head, *(data.ljust(_aligned(len(data)), b"\0") for data in sections.values())])
    return _FRONT.pack(MAGIC, VERSION, zlib.crc32(body)) + body


def checksum_of(path: str | os.PathLike[str]) -> int | None:
    """The checksum in a file's header, or None if there is no such file."""
    try:
        with open(path, "rb") as file:
            return _FRONT.unpack(file.read(_FRONT.size))[2]
    except (OSError, struct.error):
        return None


def table_memory(size: int) -> mmap.mmap:
    """Memory for a table that is read at random, in huge pages where the system has them."""
    memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with contextlib.suppress(AttributeError, OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)
    return memory


def _contents(path: str | os.PathLike[str]) -> memoryview:
    """A copy of the file in memory. A map of the file would change, or crash, when the file did."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise ModelError(path, "a model cannot be read from a pipe or a device; save it to a file")
    note_input(path)
    with open(path, "rb") as file:
        if file.read(len(MAGIC)) != MAGIC:
            raise ModelError(path, "this is not an fstseg model; `fstseg train` writes one")
        memory = table_memory(file.seek(0, os.SEEK_END))
        file.seek(0)
        return memoryview(memory)[: file.readinto(memory)].toreadonly()


def read(path: str | os.PathLike[str]) -> tuple[dict[str, memoryview], int]:
    """The sections of a file, checked, and its checksum."""
    data = _contents(path)
    if len(data) < _FRONT.size + _SIZES.size:
        raise ModelError(path, f"the model is truncated; {_REMEDY}")
    _, version, checksum = _FRONT.unpack_from(data)
    length, listing_size = _SIZES.unpack_from(data, _FRONT.size)
    if version > VERSION:
        raise ModelError(path, f"the model has format {version}, which is too new; upgrade fstseg")
    if len(data) < length:
        raise ModelError(path, f"the model is truncated at {len(data):,} bytes; {_REMEDY}")
    if not version or zlib.crc32(data[_FRONT.size :]) != checksum:
        raise ModelError(path, f"the model is damaged (wrong checksum); {_REMEDY}")
    start = _FRONT.size + _SIZES.size
    body = data[_aligned(start + listing_size) :]
    try:
        directory = json.loads(bytes(data[start : start + listing_size]))
        sections = {name: body[_aligned(at) :][:size] for name, (at, size) in directory.items()}
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(path, error) from error
    return sections, checksum


def damaged(path: str | os.PathLike[str], error: Exception) -> ModelError:
    return ModelError(path, f"the model is damaged ({type(error).__name__}: {error}); {_REMEDY}")
