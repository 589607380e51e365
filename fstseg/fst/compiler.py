"""Compile `grammars/` into a build folder, redoing only what has changed.

    FAMILY/NAME.far   a class's acceptors: `joined`, `parse` and `single`
    lexicon.fst       characters to words, with lexicon.syms
    G.fst             the n-gram model, with G.syms

Costs are in nats, and a character's label is its code point.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pynini

from fstseg.files.output import open_output
from fstseg.fst import arrays, transducers
from fstseg.fst.class_compiler import compile_class, grammar_files
from fstseg.fst.examples import check_examples
from fstseg.model.classes import CompiledClass
from fstseg.model.folding import decode as decode_folding
from fstseg.model.ngrams import NgramModel
from fstseg.model.parameters import CLASS_PARTS, Lexicon
from fstseg.model.scoring import TICKS
from fstseg.progress import progress

_IMPORTED_FAMILY = re.compile(rb"^from \.\.(\w+)", re.MULTILINE)


class Build:
    """A build folder, which remembers a digest of what each product was made from."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._ledger = folder, folder / "digests.json"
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
            far = f"{path.parent.name}/{path.stem}.far"
            saved = (self.folder / far).with_suffix(".npz")
            if not (self._is_fresh(far, sources[path.parent]) and saved.exists()):
                compiled = compile_class(path, folding)
                check_examples(path, compiled, folding)
                saved.parent.mkdir(exist_ok=True)
                saved.write_bytes(compiled.encode())
                _write_far(self.folder / far, compiled)
                self._record(far, sources[path.parent])
            parts[f"{CLASS_PARTS}{path.parent.name}/{path.stem}.npz"] = saved.read_bytes()
        return parts

    def transducers(self, parts: Mapping[str, bytes]) -> None:
        if not self._is_fresh("lexicon.fst", digest := _digest([parts["lexicon.npz"]])):
            lexicon = Lexicon.decode(parts["lexicon.npz"])
            fst = transducers.lexicon_transducer(lexicon, lexicon.costs, 1 / TICKS)
            self._write_fst("lexicon.fst", fst, lexicon.words, digest)
        if not self._is_fresh("G.fst", digest := _digest([parts["ngrams.npz"]])):
            ngrams = NgramModel.decode(parts["ngrams.npz"])
            fst = transducers.ngram_acceptor(ngrams, 1 / TICKS)
            self._write_fst("G.fst", fst, [*ngrams.vocabulary, "<phi>"], digest)

    def _write_fst(self, name: str, fst: pynini.Fst, symbols: list[str], digest: str) -> None:
        with open_output(self.folder / name) as file:
            file.write(fst.write_to_string())
        with open_output((self.folder / name).with_suffix(".syms")) as file:
            file.write("".join(f"{s}\t{n}\n" for n, s in enumerate(["<eps>", *symbols])).encode())
        self._record(name, digest)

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


def _digest(texts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(texts)).hexdigest()


def _write_far(path: Path, compiled: CompiledClass) -> None:
    with pynini.Far(str(path), "w") as far:
        for role in ("joined", "parse", "single"):  # A FAR takes its keys in byte order only.
            far[role] = arrays.from_automaton(getattr(compiled, role), 1 / TICKS)
