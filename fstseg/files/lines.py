"""Text files as lines: the one place where bytes become text.

`read_blocks` gives many lines at a time and `read_lines` one. Decoding is strict, and only LF,
CRLF and CR end a line.
"""

import codecs
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import import_module
from io import BufferedIOBase
from itertools import chain, islice
from lzma import LZMAError
from typing import cast

from fstseg.errors import FstsegError, InputError, StrPath

BLOCK_BYTES = 1 << 20
LONGEST_LINE = 100_000_000  # Characters. A line is held whole, several times over.
BOM = "\ufeff"

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
_EXAMPLES = "gb18030, big5hkscs, cp950 or utf-16-le"
_LEAST_CONFIDENCE = 0.02  # CP950 with a euro sign passes for GB18030 below this.
_COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PLAIN_LINES = re.compile(rb"[\x01-\x7f]*[\r\n]")
_WIDE_LINE_END = re.compile(rb"\0[\r\n]|[\r\n]\0")


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, without their ends. See `read_blocks`."""
    for block in read_blocks(path, encoding):
        yield from block.split("\n")[:-1]


def read_blocks(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """A file, or standard input for "-", in blocks of whole lines that each end in one LF.

    A block holds about `BLOCK_BYTES`, or one longer line. At a terminal, or when `encoding` is
    given, it holds whatever lines have arrived. A leading byte order mark is dropped.
    """
    lines = held = 0
    unfinished: list[str] = []
    overlap = BOM  # What the next piece may open with that is no new text.
    try:
        for piece in filter(None, _decode(path, encoding)):
            text = piece.removeprefix(overlap)
            overlap = "\n" if piece.endswith("\r") else ""
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            if end := text.rfind("\n") + 1:
                block = "".join([*unfinished, text[:end]])
                unfinished.clear()
                lines, held = lines + text.count("\n"), 0
                yield block
            if rest := text[end:]:
                unfinished.append(rest)
                held += len(rest)
                if held > LONGEST_LINE:
                    problem = f"the line has over {LONGEST_LINE:,} characters; break it up"
                    raise InputError(name_of(path), lines + 1, problem)
    except UnicodeError as error:
        problem = f"{error}; save the file as UTF-8, or give --encoding, such as {_EXAMPLES}"
        raise InputError(name_of(path), lines + 1, problem) from None
    if unfinished:
        block = "".join([*unfinished, "\n"])
        unfinished.clear()
        yield block


def name_of(path: StrPath) -> StrPath:
    """What messages call a file."""
    return "<stdin>" if path == "-" else path


def check_encoding(encoding: str) -> None:
    """Refuse a name that is not that of a text encoding."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise FstsegError(f"unknown encoding {encoding!r}; try utf-8, {_EXAMPLES}") from None


def _decode(path: StrPath, encoding: str | None) -> Iterator[str]:
    """The text in pieces, up to the first bad byte, where it raises `UnicodeError`."""
    chunks = _read_chunks(path, eager=encoding is not None)
    if encoding is None:
        for chunk in chunks:
            if not chunk.isascii() or b"\0" in chunk:
                break
            yield chunk.decode("ascii")  # Reads the same whatever the encoding turns out to be.
        else:
            return
        if chunk.startswith(_OFFICE_FILES):
            problem = "is a spreadsheet, document or archive; save it as CSV or plain text"
            raise InputError(name_of(path), None, problem)
        if len(chunk) == BLOCK_BYTES:  # Its telling part may be only the last few bytes.
            chunk += next(chunks, b"")
        encoding = _identify(chunk)
        chunks = chain([chunk], chunks)
    check_encoding(encoding)
    decoder = codecs.getincrementaldecoder(encoding)()
    for chunk in chain(chunks, [b""]):
        _, byte_order = decoder.getstate()
        try:
            yield decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            decoder.setstate((b"", byte_order))
            yield decoder.decode(error.object[: error.start])
            raise UnicodeError(
                f"byte 0x{error.object[error.start]:02X} is not {encoding}"
            ) from None


def _identify(data: bytes) -> str:
    """The encoding of a file's first telling bytes. Without a good guess, it is UTF-8."""
    # UTF-16 whose bytes all happen to be ASCII is valid UTF-8 too, but has a NUL at its end.
    maybe_wide = len(data) % 2 == 0 and b"\0" in data[-2:] and data.isascii()
    if _is_utf8(data) and not maybe_wide:
        return "utf-8"

    import chardet

    guess = chardet.detect(
        data if maybe_wide else _sample(data),
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return (guess["confidence"] >= _LEAST_CONFIDENCE and guess["encoding"]) or "utf-8"


def _sample(data: bytes) -> bytes:
    """The bytes that say most about the encoding.

    chardet is unsure of plain ASCII, so leading lines of it are left out. It knows UTF-16 by its
    NULs, which Chinese has too few of except near line ends. Even offsets keep UTF-16 in step.
    """
    ends = [match.end() // 2 * 2 for match in islice(_WIDE_LINE_END.finditer(data), 100)]
    if ends and not data.startswith((codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE)):
        return b"".join(data[max(0, end - 32) : end] for end in ends)
    plain = _PLAIN_LINES.match(data)
    return data[plain.end() // 2 * 2 :] if plain else data


def _is_utf8(data: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data, final=len(data) < BLOCK_BYTES)
    except UnicodeDecodeError:
        return False
    return True


def _read_chunks(path: StrPath, eager: bool) -> Iterator[bytes]:
    try:
        with _open(path) as file:
            read = file.read1 if eager or file.isatty() else file.read
            yield from iter(partial(read, BLOCK_BYTES), b"")
    except IsADirectoryError:
        raise InputError(path, None, "is a folder; name the files in it") from None
    except (OSError, EOFError, LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(name_of(path), None, f"cannot be read: {reason}") from error


def _open(path: StrPath) -> AbstractContextManager[BufferedIOBase]:
    if path == "-":
        return nullcontext(cast(BufferedIOBase, sys.stdin.buffer))
    if compressor := _COMPRESSORS.get(os.path.splitext(path)[1]):
        return cast(BufferedIOBase, import_module(compressor).open(path))
    return open(path, "rb")
