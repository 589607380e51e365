"""A model's folding as a part. It is read without NumPy, which is slow to import."""

import io
import struct
import sys
import zipfile
from collections.abc import Mapping

PART = "folding.npz"


def encode(folding: Mapping[int, int]) -> bytes:
    import numpy as np

    from fstseg.model import parts

    return parts.encode({}, pairs=np.array(sorted(folding.items()), np.int32).reshape(-1, 2))


def decode(part: bytes | memoryview) -> dict[int, int]:
    """A table for `str.translate`."""
    array = zipfile.ZipFile(io.BytesIO(part)).read("pairs.npy")
    after_header = array.index(b"\n", 10) + 1
    folding = dict(struct.iter_unpack("<II", array[after_header:]))
    if max([0, *folding, *folding.values()]) > sys.maxunicode:
        raise ValueError("the folding is not of characters")
    return folding
