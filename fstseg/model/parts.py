"""The encoding of a model's portable parts: named arrays and a JSON header, never a pickle.

A part is an `.npz` archive. The same bytes are a file in `models/default/` and a section of a
model file.
"""

import io
import json
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fstseg.files.output import open_output
from fstseg.model.scoring import NEVER, TICKS

Array = NDArray[Any]

MODELS = Path(__file__).parents[2] / "models"  # In a checkout only.
DEFAULT_PARTS = MODELS / "default"


def encode(header: Mapping[str, Any], **arrays: Array) -> bytes:
    buffer = io.BytesIO()
    text = np.frombuffer(json.dumps(header, sort_keys=True).encode(), np.uint8)
    members: dict[str, Any] = {"header": text, **arrays}
    np.savez_compressed(buffer, **members)
    return buffer.getvalue()


def decode(part: bytes) -> tuple[dict[str, Any], dict[str, Array]]:
    with np.load(io.BytesIO(part), allow_pickle=False) as archive:
        arrays = dict(archive)
    return json.loads(arrays.pop("header").tobytes()), arrays


def encode_words(words: Iterable[str]) -> Array:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def decode_words(array: Array) -> list[str]:
    return array.tobytes().decode().split("\n") if array.size else []


def lengths_of(words: Sequence[str]) -> Array:
    return np.fromiter(map(len, words), np.int64, len(words))


def to_ticks(nats: Array | float) -> NDArray[np.int16]:
    return np.clip(np.rint(np.multiply(nats, TICKS)), 1 - NEVER, NEVER - 1).astype(np.int16)


def store(parts: Mapping[str, bytes], folder: Path, prefix: str | None = None) -> None:
    """Write the parts that have changed. Other archives under `folder/prefix` are deleted.

    Two builds of zlib compress differently, and that is no reason to change a tracked file.
    """
    for path in (folder / prefix).rglob("*.npz") if prefix else ():
        if path.relative_to(folder).as_posix() not in parts:
            path.unlink()
    for name, part in parts.items():
        path = folder / name
        if not (path.exists() and content(path.read_bytes()) == content(part)):
            path.parent.mkdir(parents=True, exist_ok=True)
            with open_output(path) as file:
                file.write(_tightened(part))


def _tightened(part: bytes) -> bytes:
    """The same archive under LZMA: a quarter smaller, and too slow to write at every training."""
    if not zipfile.is_zipfile(io.BytesIO(part)):
        return part
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(part)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(zipfile.ZipInfo(name), old.read(name), zipfile.ZIP_LZMA)
    return min(buffer.getvalue(), part, key=len)


def content(part: bytes) -> object:
    """Equal for two parts that hold the same."""
    if not zipfile.is_zipfile(io.BytesIO(part)):
        return part
    header, arrays = decode(part)
    return header, {name: array.tobytes() for name, array in arrays.items()}
