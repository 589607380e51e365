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
from fstseg.fst import arrays, conditions, foreign
from fstseg.fst.class_transducer import transducer_of
from fstseg.fst.dead_patterns import problems_in
from fstseg.fst.grammar import FORCED, Class, any_text, costing, relabelled
from fstseg.model.classes import (
    CUT_LABEL,
    MARKS,
    NO_TRANSDUCER,
    RESERVED,
    Automaton,
    CompiledClass,
    wildcard,
)
from fstseg.model.parameters import UNTRAINED
from fstseg.model.scoring import NEVER, TICKS
from fstseg.text.characters import Folding, category

_PACKAGE = "_fstseg_grammars"


def grammar_files(root: Path) -> list[Path]:
    """One file for each class: Python, or else an FST or FAR.

    A file whose name opens with `_` only holds shared pieces.
    """
    suffixes = *foreign.SUFFIXES, ".py"
    found = {p.with_suffix(""): p for suffix in suffixes for p in root.glob(f"*/[!_]*{suffix}")}
    return sorted(found.values())


def compile_class(path: Path, folding: Folding) -> CompiledClass:
    """Compile `ROOT/FAMILY/NAME.py`. Whatever goes wrong is reported at a line of the grammar."""
    root = path.resolve().parents[1]
    try:
        with _importing_from(root), pynini.default_token_type("utf8"):
            return _compiled(path, _grammar_in(path), folding)
    except FstsegError:
        raise
    except SyntaxError as error:
        raise InputError(error.filename or path, error.lineno, error.msg) from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [(f.filename, f.lineno) for f in frames if Path(f.filename).is_relative_to(root)]
        file, line = ours[-1] if ours else (str(path), None)
        raise InputError(file, line, f"{type(error).__name__}: {error}") from error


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


def _grammar_in(path: Path) -> Class:
    if path.suffix in foreign.SUFFIXES:
        return Class(foreign.compiled(path))
    grammar = importlib.import_module(f"{_PACKAGE}.{path.parent.name}.{path.stem}").grammar()
    if not isinstance(grammar, Class):
        raise TypeError("grammar() must return a Class")
    return grammar


def _compiled(path: Path, grammar: Class, folding: Folding) -> CompiledClass:
    written = pynini.union(grammar.pattern)
    writes = written.properties(pywrapfst.ACCEPTOR, True) != pywrapfst.ACCEPTOR
    pattern = _in_ticks(relabelled(written, inputs=folding))
    tests = conditions.labels_in(pattern)
    parse = _spelled_out(_erased(pynini.project(pattern, "input"), tests))
    if parse.start() == pywrapfst.NO_STATE_ID:
        raise InputError(path, None, "the pattern matches nothing")
    source = path.read_text("utf-8") if path.suffix == ".py" else ""
    for problem in problems_in(written, arrays.to_automaton(parse), source):
        raise InputError(path, None, f"a piece of the pattern can never match: {problem}")

    uncut = any_text(arrays.labels_of(parse) - {CUT_LABEL})
    searched = parse if grammar.strength is FORCED else parse @ uncut
    # The search scales the costs of a class's automaton, so the weight is scaled up to meet that.
    single = _unmarked(costing(searched, -round(grammar.weight * TICKS * TICKS / UNTRAINED.scale)))
    if single.finals[0] != NEVER:
        raise InputError(path, None, "the pattern matches empty text; make a piece of it required")
    return CompiledClass(
        f"{path.parent.name}/{path.stem}",
        grammar.kind or path.stem,
        grammar.strength,
        grammar.priority,
        grammar.entity,
        single,
        _unmarked(parse - uncut),
        arrays.to_automaton(parse),
        _checked(transducer_of(pattern, writes, folding)) if writes or tests else NO_TRANSDUCER,
    )


def _in_ticks(fst: pynini.Fst) -> pynini.Fst:
    scaled = pynini.arcmap(fst, map_type="power", power=TICKS)
    return pynini.arcmap(scaled, map_type="quantize", delta=1)


def _erased(fst: pynini.Fst, labels: list[int]) -> pynini.Fst:
    return relabelled(fst, dict.fromkeys(labels, 0), dict.fromkeys(labels, 0))


def _spelled_out(fst: pynini.Fst) -> pynini.Fst:
    """Let each wildcard of an acceptor also take the characters that are named elsewhere in it.

    After this a wildcard means "any other", so the acceptor can be made deterministic.
    """
    labels = sorted(arrays.labels_of(fst))
    named: dict[int, list[int]] = {}
    for label in labels:
        if label < RESERVED and (own := wildcard(category(chr(label)))) in labels:
            named.setdefault(own, []).append(label)
    for state in fst.states() if named else ():
        for arc in list(fst.arcs(state)):
            for label in named.get(arc.ilabel, ()):
                fst.add_arc(state, pywrapfst.Arc(label, label, arc.weight, arc.nextstate))
    return _minimal(fst)


def _unmarked(parse: pynini.Fst) -> Automaton:
    return _checked(arrays.to_automaton(_minimal(_erased(parse, [*MARKS]))))


def _minimal(fst: pynini.Fst) -> pynini.Fst:
    return pynini.determinize(fst.rmepsilon()).minimize().arcsort()


def _checked(automaton: Automaton) -> Automaton:
    if np.abs(np.append(automaton.arcs["cost"], automaton.finals.min())).max() > NEVER:
        raise ValueError(
            f"a cost or the weight is too large; keep them within {NEVER // 1024} nats"
        )
    return automaton
