# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Tokens that need no search, as most of an English text does not.

A boundary falls on each side of whitespace, and no word's cost depends on what lies past it. So:

- A run of letters between two spaces is a *plain token*, whatever the model.
- Any other *stretch* of ASCII between two spaces, such as `don't` or `(e.g.`, is cut the same
  way wherever it stands. It is searched once, and a memo keeps the cuts.

Only the labels are in doubt, and `cut` does not ask for them.
"""

import cython
from cython.cimports.fstseg.decode.latin import KEY_CELLS, MEMO_BITS, MEMO_CELLS, Stretch
from cython.cimports.fstseg.decode.structs import Text, code_at, release, reserve
from cython.cimports.fstseg.model.layout import Index, lanes, scramble
from cython.cimports.libc.stdint import uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset


@cython.final
@cython.cclass
class Memo:
    """The cuts of recent stretches, under one model and one method."""

    def __dealloc__(self) -> None:
        release(cython.address(self.slots))
        release(cython.address(self.records))

    def cut(
        self,
        text: cython.pointer[cython.const[Text]],
        start: Index,
        ends: cython.pointer[Index],
        enough: Index,
    ) -> Index:
        """Write the ends of the known tokens that follow a wall at `start`, and count them.

        It stops once it has `enough`, and may write LONGEST_STRETCH more.
        """
        codes, stretch = text[0], cython.declare(Stretch)
        count: Index = 0
        while count < enough and start < codes.length:
            _read_stretch(cython.address(codes), start, cython.address(stretch))
            if stretch.size < 0:
                break
            if stretch.is_plain:
                ends[count] = start + stretch.size
                count += stretch.size > 0
            else:
                tokens = _recall(self, cython.address(stretch))
                if tokens == cython.NULL:
                    break
                for k in range(6):  # A fixed number serves most stretches, and needs no branch.
                    ends[count + k] = start + tokens[1 + k]
                for k in range(6, tokens[0]):
                    ends[count + k] = start + tokens[1 + k]
                count += tokens[0]
            ends[count] = start = start + stretch.size + 1  # The whitespace, if the text goes on.
            count += start <= codes.length
        return count

    def add(self, stretch: cython.pointer[cython.const[Stretch]]) -> cython.pointer[uint8_t]:
        """Make a record, and return the bytes for its tokens, which the caller fills in."""
        slots = reserve(cython.address(self.slots), 1 << MEMO_BITS, 2)
        records = reserve(cython.address(self.records), MEMO_CELLS + 2 * KEY_CELLS, 8)
        if not 0 < self.records.size < MEMO_CELLS:
            memset(slots, 0, 2 << MEMO_BITS)
            memset(records, 0, 8)  # Empty slots point at this cell, which no key begins with.
            self.records.size = 1
        cells: Index = stretch.size // 8 + 1
        record = cython.cast(cython.pointer[uint64_t], records) + self.records.size
        cython.cast(cython.pointer[uint16_t], slots)[stretch.slot] = self.records.size
        self.records.size += 2 * cells
        for k in range(cells):
            record[k] = stretch.key[k]
        return cython.cast(cython.pointer[uint8_t], record + cells)


def read_stretch(
    text: cython.pointer[cython.const[Text]], start: Index, stretch: cython.pointer[Stretch]
) -> cython.void:
    """Read the stretch that begins after a wall at `start`."""
    _read_stretch(text, start, stretch)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _recall(memo: Memo, stretch: cython.pointer[Stretch]) -> cython.pointer[uint8_t]:
    """The tokens of the stretch's record, or NULL. No key is the beginning of another."""
    if not memo.records.size:
        return cython.NULL
    at = cython.cast(cython.pointer[uint16_t], memo.slots.data)[stretch.slot]
    record = cython.cast(cython.pointer[uint64_t], memo.records.data) + at
    cells: Index = stretch.size // 8 + 1
    for k in range(cells):
        if record[k] != stretch.key[k]:
            return cython.NULL
    return cython.cast(cython.pointer[uint8_t], record + cells)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _read_stretch(
    text: cython.pointer[cython.const[Text]], start: Index, stretch: cython.pointer[Stretch]
) -> cython.void:
    """Read eight characters at a time, as the bytes of one integer, so that few loops are needed.

    Adding 0x80 - n to each byte sets its top bit if it is n or more.
    """
    each: uint64_t = 0x0101_0101_0101_0101
    tops: uint64_t = 0x80 * each
    non_letters: uint64_t = 0
    hashed: uint64_t = 0
    stretch.size = -1
    for k in range(KEY_CELLS):
        eight = _eight_at(text, start + 8 * k)
        stops: uint64_t = (eight | eight + each | ~(eight + (0x80 - ord("!")) * each)) & tops
        before: uint64_t = (stops & -stops) - 1  # The bits below the first stop's top bit.
        lower: uint64_t = eight | 0x20 * each
        letters: uint64_t = lower + (0x80 - ord("a")) * each & ~(lower + (0x7F - ord("z")) * each)
        non_letters |= ~letters & tops & before
        stretch.key[k] = eight & before
        hashed = scramble(hashed ^ eight & before)
        if stops:
            end: Index = start + 8 * k + ((before >> 7 & each) * each >> 56)
            if end == text.length or _is_lone_space(text, end):
                stretch.size, stretch.is_plain = end - start, not non_letters
                stretch.slot = hashed >> 64 - MEMO_BITS
            return


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _eight_at(text: cython.pointer[cython.const[Text]], at: Index) -> uint64_t:
    """Eight characters as bytes: 0 past the end of the text, and over 0x7F for any but ASCII."""
    eight: uint64_t = 0
    first: Index = min(at, text.length - 8)
    if at == text.length:
        return 0
    if first >= 0 and text.width == 1:
        memcpy(cython.address(eight), cython.cast(cython.pointer[uint8_t], text.data) + first, 8)
    elif first >= 0 and text.width == 2:
        units = cython.cast(cython.pointer[uint16_t], text.data) + first
        eight = _narrowed(units) | _narrowed(units + 4) << 32
    else:
        for i in range(min(text.length - at, 8)):
            eight |= cython.cast(uint64_t, min(code_at(text, at + i), 0xFF)) << 8 * i
        return eight
    return eight >> 8 * (at - first)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _narrowed(units: cython.pointer[uint16_t]) -> uint64_t:
    """Four characters of 16 bits as bytes. One that does not fit gets its byte's top bit set."""
    low_bytes: uint64_t = 0x00FF_00FF_00FF_00FF
    four = lanes(units)
    too_wide: uint64_t = (four >> 8 & low_bytes) + low_bytes & ~low_bytes
    four = four & low_bytes | too_wide >> 1
    four |= four >> 8
    return four & 0xFFFF | (four >> 32 & 0xFFFF) << 16


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_lone_space(text: cython.pointer[cython.const[Text]], at: Index) -> cython.bint:
    """Whether a character is whitespace that no combining mark can follow."""
    code = code_at(text, at)
    if code != ord(" "):
        return code in (ord("\n"), ord("\t"))
    following: uint32_t = code_at(text, at + 1) if at + 1 < text.length else 0
    return following < 0x300 or 0x4E00 <= following < 0xA000
