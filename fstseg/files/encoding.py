"""Which encoding a file has. chardet names it, and a guess that is not sure is refused."""

import codecs
import re
from itertools import islice

from fstseg.errors import FstsegError

EXAMPLES = "gb18030, cp950, big5hkscs or utf-16-le"

# Windows writes most Big5 files, and Python's Big5-HKSCS reads ten of its signs as look-alikes.
WINDOWS_SIGNS = dict(zip("•､‾∼♁☉¥¢£￭", "‧﹑¯～⊕⊙￥￠￡▓", strict=True))

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
_LEAST_LEAD = 0.02  # Of the best guess's confidence over `_RIVAL_WEIGHT` times the next one's.
_RIVAL_WEIGHT = 5  # Nearly all Big5 is also valid GB18030, so the next guess is never far.
_SAMPLE_LINES = 1000
_WIDE_LINE_END = re.compile(rb"\0[\r\n]|[\r\n]\0")


def check_encoding(encoding: str) -> None:
    """Refuse a name that is not that of a text encoding."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise FstsegError(f"unknown encoding {encoding!r}; try utf-8, {EXAMPLES}") from None


def is_utf8(data: bytes, whole: bool = False) -> bool:
    """Whether bytes are UTF-8, or unless `whole` the start of it, and need no guess."""
    if len(data) % 2 == 0 and b"\0" in data[-2:] and data.isascii():  # Perhaps UTF-16.
        return False
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(data, final=whole)
    except UnicodeDecodeError:
        return False
    return whole or not text.isascii()  # Half a character tells nothing.


def identify(data: bytes) -> str | None:
    """The encoding of a file that starts with these bytes, or None if it is in doubt."""
    if is_utf8(data) or is_utf8(data, whole=True):
        return "utf-8"

    import chardet

    best, *others = chardet.detect_all(
        _sample(data),
        ignore_threshold=True,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    rival = max((guess["confidence"] for guess in others), default=0.0)
    is_sure = best["confidence"] - _RIVAL_WEIGHT * rival >= _LEAST_LEAD
    return best["encoding"] if is_sure else None


def _sample(data: bytes) -> bytes:
    """The bytes that say most about the encoding.

    chardet knows UTF-16 by its NULs, which Chinese has too few of except near line ends; even
    offsets keep it in step. Plain ASCII makes it unsure, and one damaged line rules out the truth.
    """
    if data.isascii() or data.startswith((codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE)):
        return data
    if ends := [match.end() // 2 * 2 for match in islice(_WIDE_LINE_END.finditer(data), 100)]:
        return b"".join(data[max(0, end - 32) : end] for end in ends)
    telling = [*islice((line for line in data.splitlines() if not line.isascii()), _SAMPLE_LINES)]
    sound = [line for line in telling if is_utf8(line, whole=True) or _is_double_byte(line)]
    return b"\n".join(sound if len(sound) * 2 >= len(telling) else telling)


def _is_double_byte(line: bytes) -> bool:
    return "\ufffd" not in line.decode("gb18030", "replace")
