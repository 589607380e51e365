"""A segmenter as bytes that name no file, for a saved pipeline or another machine.

They are a ZIP archive of plain data, so loading one runs no code:

    segmenter.json  the format's version, the options, and the text of the standard
    user.jsonl      [pieces, count, tag, forced] for each user word; several pieces are a split
    model/...       the model's portable parts, unless it is a shipped one
"""

import functools
import io
import json
import zipfile

from fstseg.errors import FstsegError
from fstseg.model.model import Model
from fstseg.segmenter import Options, Segmenter
from fstseg.standard import Standard

VERSION = 2

_MODEL = "model/"


def dumps(segmenter: Segmenter) -> bytes:
    """Equal segmenters give equal bytes."""
    model, standard, user = segmenter.given_model, segmenter.standard, segmenter.user
    settings = {
        "version": VERSION,
        "model": model.shipped_as,
        "options": segmenter.options._asdict(),
        "standard": standard
        and {"text": standard.text, "name": standard.name, "before": standard.before},
    }
    members = {"segmenter.json": json.dumps(settings).encode()}
    members["user.jsonl"] = (
        b"".join(json.dumps(row).encode() + b"\n" for row in user.rows()) if user else b""
    )
    if not model.shipped_as:
        members |= {_MODEL + name: bytes(part) for name, part in sorted(model.parts.items())}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def loads(data: bytes) -> Segmenter:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _restored(archive)
    except (FstsegError, ImportError, MemoryError):
        raise
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        raise FstsegError(f"the saved segmenter is damaged ({problem}); save it again") from error


def _restored(archive: zipfile.ZipFile) -> Segmenter:
    settings = json.loads(archive.read("segmenter.json"))
    if settings["version"] > VERSION:
        raise FstsegError("the segmenter was saved by a newer fstseg; upgrade fstseg")
    names = [name for name in archive.namelist() if name.startswith(_MODEL)]
    parts = tuple((name.removeprefix(_MODEL), archive.read(name)) for name in names)
    model = _packed(parts) if parts else Model.shipped(settings.get("model", "default"))
    standard = settings["standard"] and Standard(**settings["standard"], model=model)
    options = {name: settings["options"][name] for name in Options._fields}
    segmenter = Segmenter(model, standard or "words", **options)
    if archive.getinfo("user.jsonl").file_size:
        with archive.open("user.jsonl") as rows, segmenter._editing() as user:
            user.extend(map(json.loads, rows))
    return segmenter


@functools.lru_cache(maxsize=2)
def _packed(parts: tuple[tuple[str, bytes], ...]) -> Model:
    """Packing takes seconds, and a model never changes, so copies of a segmenter share one."""
    return Model.from_parts(dict(parts))
