# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""What the taggers know of a string before they see its context: its usual tag, and the like.

The table holds only hashes, so three unknown strings in a thousand are taken for known ones. In
its part, it is six planes of bytes: two for the gaps between sorted hashes, four for the fields.
"""

import cython
from cython.cimports.fstseg.annotate.word_classes import HASH_BITS, Slot
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

from fstseg.model import taggers
from fstseg.model.container import table_memory

# Each field's lowest bit and width. A field of 0 says that nothing is known.
FIELDS = {
    "tag": (0, 5),  # The part of speech that the word most often has,
    "sureness": (5, 3),  # and how often.
    "other_tag": (8, 5),
    "count": (13, 3),  # How often the word was seen, in bands.
    "role": (16, 5),  # The label that it most often has in a name,
    "share": (21, 3),  # and how often it is in one.
    "name": (24, 2),  # The kind of name that the whole string has been.
    "domain": (26, 2),  # What the lists of terms and names call it.
    "flag": (28, 4),  # Its flag in jieba's dictionary: see `flag_class`.
}
_FLAGS = ("n", "v", "a", "d", "i", "m", "t", "j", "nz", "nr", "nrt", "ns", "nt", "nrfg")
_ALIKE = {"vn": "v", "l": "i", "b": "a", "z": "a", "q": "m"}
BITS = HASH_BITS


def flag_class(flag: str) -> int:
    """From 1 to 15. The last is that of function words, and of all else."""
    flag = _ALIKE.get(flag, flag)
    return 1 + (_FLAGS.index(flag) if flag in _FLAGS else len(_FLAGS))


@cython.final
@cython.cclass
class WordClasses:
    """Without a part, the table is empty."""

    def __init__(self, part: bytes | memoryview | None = None) -> None:
        data: bytes = b"" if part is None else taggers.unpack(part)[1]
        planes: cython.pointer[cython.const[uint8_t]] = data
        count: Index = len(data) // 6
        self.homes = count + count // 2
        # The first round only finds how far the slots reach.
        size = max(_fill(self, planes, count), self.homes) + 1
        self.store = table_memory(size * cython.sizeof(Slot))
        self.slots = cython.cast(cython.pointer[Slot], cython.address(self.store[0]))
        memset(self.slots, 0xFF, size * cython.sizeof(Slot))
        _fill(self, planes, count)


@cython.cfunc
def _fill(table: WordClasses, planes: cython.pointer[cython.const[uint8_t]], count: Index) -> Index:
    """Put the entries in their slots, if there are slots. Returns the number that they take."""
    total: uint64_t = 0
    free: uint64_t = 0
    for i in range(count):
        total += planes[i] | planes[count + i] << 8
        classes: uint32_t = 0
        for plane in range(4):
            classes |= cython.cast(uint32_t, planes[(2 + plane) * count + i]) << 8 * plane
        if total >> HASH_BITS:
            raise ValueError("the word classes are inconsistent")
        free = max(free, total * table.homes >> HASH_BITS) + 1
        if table.slots:
            table.slots[free - 1] = Slot(total, classes)
    return free
