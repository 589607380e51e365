"""The parts that hold a model's taggers. They stay compressed until a token asks for its kind or
its tag, and are read without NumPy. `annotate/tagger.py` says what the fields mean.
"""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

NAMES = "taggers/names.bin"
TAGS = "taggers/tags.bin"
WORD_CLASSES = "taggers/word_classes.bin"

STEPS = 16  # Of a weight, to the nat.
FORBIDDEN = -8000  # The weight of a transition that no path may take.
USUAL_TAGS = 32  # The values of the field `tag` in the word classes.
_LARGEST = 1 << 28  # Bytes of an unpacked part.


class TaggerWeights(NamedTuple):
    labels: Sequence[str]
    defaults: Sequence[int]  # A word's label if the filter settles it, by the word's usual tag.
    by_kind: Mapping[str, int]  # The labels that a word's kind settles.
    filter_templates: Sequence[str]
    templates: Sequence[str]
    transitions: Sequence[Sequence[int]]  # [from][to]. The last of each is the edge of the text.
    cleared: int  # Rows of `emissions` overlap: one begins at each offset that lacks these bits.
    filter: bytes  # Signed, as `emissions` are.
    emissions: bytes

    def encode(self, level: int = 9) -> bytes:
        header = self._asdict() | {"filter": len(self.filter), "emissions": len(self.emissions)}
        return pack(header, self.filter + self.emissions, level)

    @classmethod
    def decode(cls, part: bytes | memoryview) -> "TaggerWeights":
        header, data = unpack(part)
        size = header["filter"]
        return cls(**header)._replace(filter=data[:size], emissions=data[size:])


def pack(header: Mapping[str, Any], data: bytes, level: int = 9) -> bytes:
    """A zlib stream of a line of JSON and the data, in which only runs of one byte repeat."""
    packer = zlib.compressobj(level, strategy=zlib.Z_RLE)
    return packer.compress(json.dumps(header).encode() + b"\n" + data) + packer.flush()


def unpack(part: bytes | memoryview) -> tuple[dict[str, Any], bytes]:
    unpacker = zlib.decompressobj()
    header, _, data = unpacker.decompress(part, _LARGEST).partition(b"\n")
    if not unpacker.eof:
        raise ValueError("a tagger's part is cut short")
    return json.loads(header), data


def name_transitions(labels: Sequence[str]) -> list[list[int]]:
    """The automaton of names, unweighted: what B begins, I continues and E ends, in one kind."""
    states = [(label[0], label[2:].partition("[")[0]) for label in [*labels, "O"]]
    return [
        [
            0 if (role in "BI" and kind) == (next_role in "IE" and next_kind) else FORBIDDEN
            for next_role, next_kind in states
        ]
        for role, kind in states
    ]
