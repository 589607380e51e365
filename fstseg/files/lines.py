"""Text files as lines: the one place where bytes become text.

`read_blocks` gives many lines at a time and `read_lines` one. Decoding is strict, and only LF,
CRLF and CR end a line.
"""

import codecs
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from io import BufferedIOBase
from itertools import chain
from lzma import LZMAError
from typing import BinaryIO, cast

from fstseg.errors import InputError, StrPath
from fstseg.files.compression import through_compressor
from fstseg.files.encoding import EXAMPLES, WINDOWS_SIGNS, check_encoding, identify, is_utf8
from fstseg.files.guard import note_input

BLOCK_BYTES = 1 << 20
LONGEST_LINE = 100_000_000  # Characters. A line is held whole, several times over.
BOM = "\ufeff"

_OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, without their ends. See `read_blocks`."""
    for block in read_blocks(path, encoding):
        yield from block.split("\n")[:-1]


def read_blocks(path: StrPath, encoding: str | None = None, eager: bool = False) -> Iterator[str]:
    """A file, or standard input for "-", in blocks of whole lines that each end in one LF.

    A block holds about `BLOCK_BYTES`, or one longer line. If `eager`, it holds whatever lines
    have arrived, once their encoding is known. A leading byte order mark is dropped.
    """
    lines = held = 0
    unfinished: list[str] = []
    overlap = BOM  # What the next piece may open with that is no new text.
    try:
        for piece in filter(None, _decode(path, encoding, eager or _is_typed(path))):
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
        problem = f"{error}; save the file as UTF-8, or give --encoding, such as {EXAMPLES}"
        raise InputError(name_of(path), lines + 1, problem) from None
    if unfinished:
        block = "".join([*unfinished, "\n"])
        unfinished.clear()
        yield block


def name_of(path: StrPath) -> StrPath:
    """What messages call a file."""
    return "<stdin>" if path == "-" else path


def _decode(path: StrPath, encoding: str | None, eager: bool) -> Iterator[str]:
    """The text in pieces, up to the first bad byte, where it raises `UnicodeError`."""
    chunks = _read_chunks(path, eager)
    signs, doubt = {}, ""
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
        chunk = chunk if _is_typed(path) else _enough_to_tell(chunk, chunks)
        guess = identify(chunk)
        encoding, doubt = guess or "utf-8", "" if guess else ", and no other encoding is sure"
        signs = WINDOWS_SIGNS if encoding == "big5hkscs" else {}
        chunks = chain([chunk], chunks)
    check_encoding(encoding)
    decoder = codecs.getincrementaldecoder(encoding)()
    for chunk in chain(chunks, [b""]):
        _, byte_order = decoder.getstate()
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            decoder.setstate((b"", byte_order))
            yield decoder.decode(error.object[: error.start])
            byte = error.object[error.start]
            raise UnicodeError(f"byte 0x{byte:02X} is not {encoding}{doubt}") from None
        for sign, meant in signs.items():
            text = text.replace(sign, meant)
        yield text


def _enough_to_tell(chunk: bytes, later: Iterator[bytes]) -> bytes:
    """A chunk with the first bytes that are not ASCII, and a block more unless it is UTF-8."""
    opening = bytearray(chunk)
    whole_character = len(chunk) + 3
    while not is_utf8(bytes(opening[:whole_character])):
        if len(opening) > whole_character + BLOCK_BYTES or not (more := next(later, b"")):
            break
        opening += more
    return bytes(opening)


def _is_typed(path: StrPath) -> bool:
    return path == "-" and sys.stdin.buffer.isatty()


def _read_chunks(path: StrPath, eager: bool) -> Iterator[bytes]:
    note_input(path)
    try:
        with _open(path) as raw, through_compressor(raw, path, "rb") as file:
            read = cast(BufferedIOBase, file).read1 if eager else file.read
            yield from iter(partial(read, BLOCK_BYTES), b"")
    except IsADirectoryError:
        raise InputError(path, None, "is a folder; name the files in it") from None
    except (OSError, EOFError, LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(name_of(path), None, f"cannot be read: {reason}") from error


def _open(path: StrPath) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb")
