"""A model as the decoder uses it, and its way to and from a file.

The portable parts are the truth. The packed tables are derived from them when the model is made,
and again on loading if their layout is not this version's. Only that needs NumPy.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
from collections.abc import Iterator, Mapping

from fstseg.errors import FstsegError, ModelError, StrPath
from fstseg.files.guard import note_input
from fstseg.model import container, folding, migration, registry
from fstseg.model.lookup import machine_facts
from fstseg.model.scoring import Scoring
from fstseg.model.tables import LAYOUT, Tables
from fstseg.text.kinds import FIXED_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fstseg.model.parameters import Parameters

_PARTS = "parts/"
_PACKED = f"packed-{LAYOUT}/"


class Model:
    """Immutable, so threads and segmenters share it. Once loaded, it needs no file.

    path, checksum  of the file or folder that it came from, if any
    shipped_as      its name in the registry, if it is one of the shipped models
    """

    def __init__(
        self,
        sections: Mapping[str, bytes | memoryview],
        path: StrPath | None = None,
        checksum: int | None = None,
        shipped_as: str | None = None,
    ) -> None:
        self.path = None if path is None else os.path.abspath(path)
        self.checksum, self.shipped_as = checksum, shipped_as
        with self.reading():
            self.parts = migration.model_parts(_under(_PARTS, sections))
            self.packed = _under(_PACKED, sections) or _packed_sections(self.parameters)
            self.summary = json.loads(bytes(self.packed["summary"]))
            self.kinds: tuple[str, ...] = tuple(map(str, self.summary["kinds"]))
            self.machines: list[str] = list(map(str, self.summary["machines"]))
            self.scorings = {
                method: Scoring.from_json(fields)
                for method, fields in self.summary["scorings"].items()
            }
            self.tables = Tables(self.packed, len(self.kinds))
            if self.kinds[: len(FIXED_KINDS)] != FIXED_KINDS or len(self.machines) != len(
                machine_facts(self.tables)
            ):
                raise ValueError("its summary does not fit its tables")

    @classmethod
    def load(cls, source: Model | StrPath | None = None) -> Model:
        """A model file, a folder of portable parts, or a shipped model's name, or None."""
        if isinstance(source, Model):
            return source
        if source is None or source == registry.DEFAULT:
            return cls.shipped(registry.DEFAULT)
        if source in registry.SIBLINGS and not os.path.isfile(source):
            return cls.shipped(str(source))
        if os.path.isdir(source):
            return cls.from_parts(read_parts(source), source)
        sections, checksum = container.read(source)
        return cls(sections, source, checksum)

    @classmethod
    def shipped(cls, name: str) -> Model:
        """A model of the registry. It is loaded once."""
        return _shipped(name)

    @classmethod
    def load_unchanged(cls, path: StrPath, checksum: int) -> Model:
        """The model of a pickle, which must be the very one that was pickled."""
        model = cls.load(path)
        if model.checksum != checksum:
            problem = "this is no longer the model that was pickled; put that one back"
            raise ModelError(path, f"{problem}, or use an archive, which holds its model")
        return model

    @classmethod
    def from_parts(cls, parts: Mapping[str, bytes], path: StrPath | None = None) -> Model:
        return cls({_PARTS + name: data for name, data in parts.items()}, path)

    @classmethod
    def from_parameters(cls, parameters: Parameters) -> Model:
        return cls.from_parts(parameters.encode())

    @classmethod
    def unsaved(cls, parameters: Parameters) -> Model:
        """A model to decode with and throw away. It is quicker to make, and has no parts."""
        model = cls({_PACKED + name: data for name, data in _packed_sections(parameters).items()})
        model.parameters = parameters
        return model

    @functools.cached_property
    def parameters(self) -> Parameters:
        from fstseg.model.parameters import Parameters

        with self.reading():
            parameters = Parameters.decode({n: bytes(data) for n, data in self.parts.items()})
            return migration.with_values(parameters)

    @functools.cached_property
    def folding(self) -> Mapping[int, int]:
        """A table for `str.translate`."""
        with self.reading():
            return (
                folding.decode(self.parts[folding.PART]) if self.parts else self.parameters.folding
            )

    @functools.cached_property
    def character_tagger(self) -> Tables:
        """The tables of the method `crf`. It is a baseline, so they are packed only on demand."""
        with self.reading():
            return Tables(_packed_sections(self.parameters.tagging_alone()), len(self.kinds))

    def to_bytes(self) -> bytes:
        sections = {_PACKED + name: bytes(data) for name, data in self.packed.items()}
        sections |= {_PARTS + name: bytes(data) for name, data in sorted(self.parts.items())}
        return container.serialize(sections)

    def save(self, path: StrPath) -> None:
        from fstseg.files.output import open_output

        with open_output(path, compress=False) as file:
            file.write(self.to_bytes())

    def __reduce__(self) -> tuple[object, ...]:
        """A shipped model pickles as its name, and one that is still in its file as the path."""
        if self.shipped_as:
            return Model.shipped, (self.shipped_as,)
        if (
            self.path
            and self.checksum is not None
            and container.checksum_of(self.path) == self.checksum
        ):
            return Model.load_unchanged, (self.path, self.checksum)
        return Model.from_parts, ({name: bytes(data) for name, data in self.parts.items()},)

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """A file can have a right checksum and any content: whatever that breaks is its fault."""
        try:
            yield
        except FstsegError:
            raise
        except Exception as error:
            if self.path is None:
                raise
            raise container.damaged(self.path, error) from error


def read_parts(folder: StrPath) -> dict[str, bytes]:
    """The portable parts in a folder such as `models/default`: every file but its documents."""
    from pathlib import Path

    if not Path(folder, "weights.json").exists():
        raise FstsegError(f"{folder}: this folder holds no model; name a model file")
    files = [path for path in sorted(Path(folder).rglob("*.*")) if path.suffix != ".md"]
    for path in files:
        note_input(path)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@functools.cache
def _shipped(name: str) -> Model:
    path = registry.path_of(name)
    sections, checksum = container.read(path)
    return Model(sections, path, checksum, shipped_as=name)


def _under(
    prefix: str, sections: Mapping[str, bytes | memoryview]
) -> dict[str, bytes | memoryview]:
    return {name[len(prefix) :]: data for name, data in sections.items() if name.startswith(prefix)}


def _packed_sections(parameters: Parameters) -> dict[str, bytes | memoryview]:
    from fstseg.model.pack import pack

    tables, summary = pack(parameters)
    return {"summary": json.dumps(summary).encode(), **{n: t.tobytes() for n, t in tables.items()}}
