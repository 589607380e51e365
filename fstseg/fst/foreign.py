"""Take an FST or FAR that another tool compiled, such as Thrax, as a pattern over code points."""

from pathlib import Path
from typing import Literal

import pynini
import pywrapfst

from fstseg.errors import InputError, StrPath
from fstseg.fst import arrays

SUFFIXES = (".fst", ".far")
MOST_CHARACTERS = 1 << 16  # That an FST over bytes may spell.

_CONTINUATIONS = range(0x80, 0xC0)
_LEADS = range(0xC2, 0xF5)

Side = Literal["input", "output"]


def compiled(path: StrPath, key: str | None = None) -> pynini.Fst:
    """The FST in a file, whose labels are UTF-8 bytes, code points or symbols for characters.

    `key` names an entry of a FAR: by default its only one, or the one named as the file is.
    """
    fst = _read(Path(path), key)
    if fst.arc_type() != "standard":
        fst = pynini.arcmap(fst, map_type="to_std")
    tables = fst.input_symbols(), fst.output_symbols()
    fst.relabel_pairs(*map(_code_points, tables)).set_input_symbols(None).set_output_symbols(None)
    if spells_bytes(fst, "input"):
        fst = _encoder(path, fst, "input") @ fst
    if spells_bytes(fst, "output"):
        fst = fst @ _encoder(path, fst, "output").invert()
    return fst.optimize()


def spells_bytes(fst: pynini.Fst, side: Side) -> bool:
    """Whether a side has a lead byte of UTF-8 with a continuation byte after it."""
    acceptor = pynini.project(fst, side)
    labels = arrays.labels_of(acceptor)
    if labels.isdisjoint(_LEADS) or labels.isdisjoint(_CONTINUATIONS):
        return False
    acceptor.rmepsilon()
    arcs = [(s, arc.ilabel, arc.nextstate) for s in acceptor.states() for arc in acceptor.arcs(s)]
    after_leads = {target for _, label, target in arcs if label in _LEADS}
    return any(source in after_leads and label in _CONTINUATIONS for source, label, _ in arcs)


def _read(path: Path, key: str | None) -> pynini.Fst:
    try:
        far = pynini.Far(str(path))  # A plain FST reads as an archive of one.
        entries = dict(iter(far))
    except (pywrapfst.FstIOError, pywrapfst.FstOpError) as error:
        raise InputError(path, None, "OpenFst cannot read this as an FST or a FAR") from error
    if key is None and len(entries) == 1:
        return entries.popitem()[1]
    for name, fst in entries.items():
        if name == key or (key is None and name.lower() == path.stem.lower()):
            return fst
    remedy = f"choose one of {', '.join(entries)} with compiled(path, key) in {path.stem}.py"
    raise InputError(path, None, f"it has no entry {key or path.stem}; {remedy}")


def _code_points(table: pywrapfst.SymbolTableView | None) -> list[tuple[int, int]]:
    """New labels for the symbols that are characters. Thrax's tables of bytes need none."""
    if table is None or table.name().startswith("**"):
        return [(0, 0)]
    return [(0, 0), *((label, ord(text)) for label, text in table if label and len(text) == 1)]


def _encoder(path: StrPath, fst: pynini.Fst, side: Side) -> pynini.Fst:
    """From code points to bytes, for each character that a side of the FST spells."""
    acceptor = pynini.arcmap(pynini.project(fst, side), map_type="rmweight").optimize()
    characters: set[str] = set()
    pending = [(state, b"") for state in acceptor.states()]
    while pending:
        state, begun = pending.pop()
        for arc in acceptor.arcs(state):
            if arc.ilabel <= 0xFF and (arc.ilabel in _CONTINUATIONS) == bool(begun):
                spelled = begun + bytes([arc.ilabel])
                if character := spelled.decode(errors="ignore"):
                    characters.add(character)
                elif len(spelled) < 4:
                    pending.append((arc.nextstate, spelled))
        if len(characters) > MOST_CHARACTERS:
            raise InputError(path, None, "it takes any text; limit it to the matches of the class")
    pairs = [(pynini.escape(character),) * 2 for character in sorted(characters)]
    return pynini.string_map(pairs, input_token_type="utf8", output_token_type="byte").star
