"""A build folder: the classes of `grammars/` compiled, and a model's export.

Only what has changed is made again.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path

from fstseg.errors import InputError
from fstseg.files.output import open_output
from fstseg.fst import export
from fstseg.fst.class_compiler import compile_class, grammar_files
from fstseg.fst.examples import check_examples
from fstseg.model.folding import decode as decode_folding
from fstseg.model.model import Model
from fstseg.model.parameters import CLASS_PARTS
from fstseg.progress import progress
from fstseg.standard import Standard
from fstseg.user import UserDictionary

_IMPORTED_FAMILY = re.compile(rb"^from \.\.(\w+)", re.MULTILINE)


class Build:
    """A build folder, which remembers a digest of what each product was made from."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._ledger = folder, folder / "digests.json"
        for path in () if self._ledger.exists() else map(folder.joinpath, export.NAMES):
            if path.exists():
                raise InputError(path, None, "would be replaced; give -o a folder of its own")
        folder.mkdir(parents=True, exist_ok=True)
        self._digests = json.loads(self._ledger.read_bytes()) if self._ledger.exists() else {}

    def classes(self, grammars: Path, folding_part: bytes) -> dict[str, bytes]:
        """The parts of every class under `grammars`. A wrong example is an error."""
        folding, parts = decode_folding(folding_part), {}
        files = grammar_files(grammars)
        sources = {
            family: _digest([folding_part, *_sources(family)])
            for family in {f.parent for f in files}
        }
        for path in progress(files, "compiling"):
            part = f"{CLASS_PARTS}{path.parent.name}/{path.stem}.npz"
            saved = self.folder / part
            if not self._is_fresh(part, sources[path.parent]):
                compiled = compile_class(path, folding)
                check_examples(path, compiled, folding)
                saved.parent.mkdir(parents=True, exist_ok=True)
                saved.write_bytes(compiled.encode())
                self._record(part, sources[path.parent])
            parts[part] = saved.read_bytes()
        return parts

    def export(
        self, model: Model, standard: Standard | None = None, user: UserDictionary | None = None
    ) -> None:
        """Write the export, unless it is there. One with rules or user words is always written."""
        code = [*Path(__file__).parent.glob("*.py"), *export.TEMPLATES.iterdir()]
        parts = (part for name, part in model.parts.items() if not name.startswith("standards/"))
        digest = _digest([*parts, *map(Path.read_bytes, sorted(code))])
        is_fresh = digest == self._digests.get("export") and export.is_whole(self.folder)
        if standard or user or not is_fresh:
            self._record("export", "")
            export.write(self.folder, model, standard, user)
            self._record("export", "" if standard or user else digest)

    def _is_fresh(self, name: str, digest: str) -> bool:
        return self._digests.get(name) == digest and (self.folder / name).exists()

    def _record(self, name: str, digest: str) -> None:
        self._digests[name] = digest
        with open_output(self._ledger) as file:
            file.write(json.dumps(self._digests, indent=0).encode())


def _sources(family: Path) -> list[bytes]:
    """The files of a family and of those that it imports from, and the compiler itself."""
    folders, texts = [family], []
    for folder in folders:  # The list grows as imports are met.
        for path in sorted(folder.rglob("*.*")):
            if path.suffix != ".pyc" and path.is_file():
                texts.append(path.read_bytes())
                imported = (family.parent / m.decode() for m in _IMPORTED_FAMILY.findall(texts[-1]))
                folders += sorted(set(imported) - set(folders))
    own = (
        "class_compiler",
        "class_transducer",
        "grammar",
        "conditions",
        "foreign",
        "dead_patterns",
        "examples",
    )
    compiler = [*(f"fst/{name}.py" for name in own), "model/classes.py"]
    return texts + [(Path(__file__).parents[1] / name).read_bytes() for name in compiler]


def _digest(texts: Iterable[bytes | memoryview]) -> str:
    return hashlib.sha256(b"\0".join(texts)).hexdigest()
