# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Tokens that need no search, as most of an English text does not.

A boundary falls on each side of whitespace, and no word's cost depends on what lies past it. So:

- A run of letters between two spaces is a *plain token*, whatever the model.
- Any other short *stretch* of ASCII between two spaces, such as `don't` or `(e.g.`, is cut the same
  way wherever it stands. It is searched once, and a memo keeps the cuts.

Only the labels are in doubt, and `cut` does not ask for them.
"""

import cython
from cython.cimports.fstseg.decode.latin import MEMO_BITS, Slot, Stretch
from cython.cimports.fstseg.decode.structs import Text, code_at
from cython.cimports.fstseg.model.layout import Index, scramble
from cython.cimports.libc.stdint import uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memcmp, memcpy


@cython.final
@cython.cclass
class Memo:
    """The cuts of recent stretches, under one model and one method."""

    def __dealloc__(self) -> None:
        free(self.slots)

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
                slot = _recall(self, cython.address(stretch))
                if slot == cython.NULL:
                    break
                for k in range(8):  # A fixed number serves most stretches, and needs no branch.
                    ends[count + k] = start + slot.ends[k]
                for k in range(8, slot.count):
                    ends[count + k] = start + slot.ends[k]
                count += slot.count
            ends[count] = start = start + stretch.size + 1  # The whitespace, if the text goes on.
            count += start <= codes.length
        return count

    def slot_for(self, stretch: cython.pointer[cython.const[Stretch]]) -> cython.pointer[Slot]:
        """Give a stretch its slot, with no tokens yet."""
        if self.slots == cython.NULL:
            self.slots = cython.cast(
                cython.pointer[Slot], calloc(1 << MEMO_BITS, cython.sizeof(Slot))
            )
        if self.slots == cython.NULL:
            with cython.gil:
                raise MemoryError
        slot = self.slots + _slot_number(stretch)
        memcpy(slot.key, stretch.key, cython.sizeof(slot.key))
        slot.count = 0
        return slot


def stretch_at(text: cython.pointer[cython.const[Text]], start: Index) -> Stretch:
    """The stretch that begins after a wall at `start`."""
    stretch = cython.declare(Stretch)
    _read_stretch(text, start, cython.address(stretch))
    return stretch


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _slot_number(stretch: cython.pointer[cython.const[Stretch]]) -> Index:
    key = stretch.key
    return scramble(scramble(key[0] + 3 * key[2]) ^ (key[1] + 3 * key[3])) >> 64 - MEMO_BITS


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _recall(memo: Memo, stretch: cython.pointer[Stretch]) -> cython.pointer[Slot]:
    if memo.slots == cython.NULL:
        return cython.NULL
    slot = memo.slots + _slot_number(stretch)
    return cython.NULL if memcmp(slot.key, stretch.key, cython.sizeof(slot.key)) else slot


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
    stretch.key[1] = stretch.key[2] = stretch.key[3] = 0
    stretch.size = -1
    for k in range(4):
        eight = _eight_at(text, start + 8 * k)
        stops: uint64_t = (eight | eight + each | ~(eight + (0x80 - ord("!")) * each)) & tops
        before: uint64_t = (stops & -stops) - 1  # The bits below the first stop's top bit.
        lower: uint64_t = eight | 0x20 * each
        letters: uint64_t = lower + (0x80 - ord("a")) * each & ~(lower + (0x7F - ord("z")) * each)
        non_letters |= ~letters & tops & before
        stretch.key[k] = eight & before
        if stops:
            end: Index = start + 8 * k + ((before >> 7 & each) * each >> 56)
            if end == text.length or _is_lone_space(text, end):
                stretch.size, stretch.is_plain = end - start, not non_letters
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
        narrow = cython.declare(uint8_t[8])
        for i in range(8):  # It is vectorized.
            narrow[i] = 0xFF if units[i] > 0xFF else units[i]
        memcpy(cython.address(eight), narrow, 8)
    else:
        for i in range(min(text.length - at, 8)):
            eight |= cython.cast(uint64_t, min(code_at(text, at + i), 0xFF)) << 8 * i
        return eight
    return eight >> 8 * (at - first)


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
