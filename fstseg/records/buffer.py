# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""A growing string of UTF-8. The smallest steps that add to it are inlined, in `buffer.pxd`."""

from collections.abc import Mapping

import cython
from cython.cimports.fstseg.decode.strings import write_utf8
from cython.cimports.fstseg.decode.structs import Text, code_at, release, text_of
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.records.buffer import ESCAPABLE, add_bytes, extend
from cython.cimports.libc.stdint import uint8_t

WHITESPACE = "".join(filter(str.isspace, map(chr, range(ESCAPABLE))))


@cython.final
@cython.cclass
class Escapes:
    """What a format writes in place of the characters that it cannot hold."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        self.replacements = {ord(old): new.encode() for old, new in replacements.items()}
        for code in range(ESCAPABLE):
            self.applies[code] = code in self.replacements


@cython.final
@cython.cclass
class Buffer:
    def __dealloc__(self) -> None:
        release(cython.address(self.store))

    def add_text(
        self, text: cython.pointer[cython.const[Text]], start: Index, end: Index, escapes: Escapes
    ) -> cython.int:
        for offset in range(start, end):
            code = code_at(text, offset)
            if code < ESCAPABLE and escapes.applies[code]:
                add_bytes(self, escapes.replacements[code])
            else:
                room = cython.cast(cython.pointer[uint8_t], extend(self, 4))
                self.store.size -= room + 4 - write_utf8(room, code)
        return 0

    def add_string(self, text: str, escapes: Escapes) -> cython.int:
        codes = text_of(text)
        return self.add_text(cython.address(codes), 0, codes.length, escapes)

    def take(self) -> bytes:
        """The bytes so far. The buffer is then empty."""
        size, self.store.size = self.store.size, 0
        return cython.cast(cython.p_char, self.store.data)[:size] if size else b""
