"""Compile the grammar files under a folder into classes."""

import contextlib
import importlib
import sys
import traceback
import types
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pynini
import pywrapfst

from fstseg.errors import FstsegError, InputError
from fstseg.fst import arrays
from fstseg.fst.grammar import Class, Pattern
from fstseg.model.classes import CUT_LABEL, MARKS, RESERVED, Automaton, CompiledClass, wildcard
from fstseg.model.scoring import NEVER, TICKS
from fstseg.text.characters import Folding, category

_PACKAGE = "_fstseg_grammars"


def grammar_files(root: Path) -> list[Path]:
    """One file for each class. A file whose name opens with `_` only holds shared pieces."""
    return sorted(root.glob("*/[!_]*.py"))


def compile_class(path: Path, folding: Folding) -> CompiledClass:
    """Compile `ROOT/FAMILY/NAME.py`. Whatever goes wrong is reported at a line of the grammar."""
    family, root = path.parent.name, path.resolve().parents[1]
    try:
        with _importing_from(root), pynini.default_token_type("utf8"):
            grammar = importlib.import_module(f"{_PACKAGE}.{family}.{path.stem}").grammar()
            if not isinstance(grammar, Class):
                raise TypeError("grammar() must return a Class")
            single, joined, parse = _automata(grammar.pattern, folding)
    except FstsegError:
        raise
    except SyntaxError as error:
        raise InputError(error.filename or path, error.lineno, error.msg) from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [(f.filename, f.lineno) for f in frames if Path(f.filename).is_relative_to(root)]
        file, line = ours[-1] if ours else (str(path), None)
        raise InputError(file, line, f"{type(error).__name__}: {error}") from error
    return CompiledClass(
        f"{family}/{path.stem}",
        grammar.kind or path.stem,
        grammar.strength,
        grammar.priority,
        grammar.entity,
        single,
        joined,
        parse,
    )


@contextlib.contextmanager
def _importing_from(root: Path) -> Iterator[None]:
    """Make `root` a package for a while, so that grammars share pieces by relative imports."""
    package = sys.modules[_PACKAGE] = types.ModuleType(_PACKAGE)
    package.__path__ = [str(root)]
    importlib.invalidate_caches()
    try:
        yield
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == _PACKAGE]:
            del sys.modules[name]


def _automata(pattern: Pattern, folding: Folding) -> tuple[Automaton, Automaton, Automaton]:
    parse = _spell_out(pynini.union(pattern), folding)
    if parse.start() == pywrapfst.NO_STATE_ID:
        raise ValueError("the pattern matches nothing")
    labels = set(arrays.to_automaton(parse).arcs["label"].tolist())
    uncut = (
        pynini.string_map(pynini.escape(chr(c)) for c in labels - {CUT_LABEL})
        .optimize()
        .star.optimize()
    )
    single, joined = _unmarked(parse @ uncut), _unmarked(parse - uncut)
    if single.finals[0] != NEVER:
        raise ValueError("the pattern matches empty text; make one of its pieces required")
    return single, joined, arrays.to_automaton(parse)


def _spell_out(pattern: pynini.Fst, folding: Folding) -> pynini.Fst:
    """Fold, count costs in ticks, and let each wildcard also take the characters named elsewhere.

    After this a wildcard means "any other", so the acceptor can be made deterministic.
    """
    if pattern.properties(pywrapfst.ACCEPTOR, True) != pywrapfst.ACCEPTOR:
        raise ValueError("the pattern rewrites text; it must be an acceptor")
    folds = list(folding.items())
    fst = pynini.arcmap(pattern.relabel_pairs(folds, folds), map_type="power", power=TICKS)
    fst = pynini.arcmap(fst, map_type="quantize", delta=1)
    arcs = [(state, arc) for state in fst.states() for arc in fst.arcs(state)]
    named: dict[int, list[int]] = {}
    for label in sorted({arc.ilabel for _, arc in arcs}):
        if 0 < label < RESERVED:
            named.setdefault(wildcard(category(chr(label))), []).append(label)
    for state, arc in arcs:
        for label in named.get(arc.ilabel, ()):
            fst.add_arc(state, pywrapfst.Arc(label, label, arc.weight, arc.nextstate))
    return _minimal(fst)


def _unmarked(parse: pynini.Fst) -> Automaton:
    erased = [(mark, 0) for mark in MARKS]
    automaton = arrays.to_automaton(_minimal(parse.relabel_pairs(erased, erased)))
    if np.abs(automaton.arcs["cost"]).max(initial=0) >= NEVER:
        raise ValueError(f"a cost is over {NEVER // TICKS} nats")
    return automaton


def _minimal(fst: pynini.Fst) -> pynini.Fst:
    return pynini.determinize(fst.rmepsilon()).minimize().arcsort()
