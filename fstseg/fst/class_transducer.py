"""The transducer of a class, in the form that `CompiledClass` describes."""

import numpy as np
import pynini
import pywrapfst

from fstseg.fst import arrays, conditions
from fstseg.fst.grammar import any_text, optimized, relabelled
from fstseg.model.classes import COPY, MARKS, RESERVED, Automaton, wildcard
from fstseg.text.characters import Category, Folding

_COPIED = [wildcard(each) for each in Category if each is not Category.SPACE]
_FIRST_TEST = 0xF0000  # For a while, conditions are labels of a private plane.


def transducer_of(pattern: pynini.Fst, writes: bool, folding: Folding) -> Automaton:
    """The folded pattern without marks, and after it the acceptors that its conditions look for."""
    # Conditions get their labels in the order of compiling, and the result must not depend on that.
    labels = sorted(conditions.labels_in(pattern), key=conditions.look_up)
    tests = [conditions.look_up(label) for label in labels]
    texts = sorted({each.text for each in tests})

    inputs = dict.fromkeys(MARKS, 0) | {label: n for n, label in enumerate(labels, _FIRST_TEST)}
    outputs = arrays.labels_of(pynini.project(pattern, "output"))
    unwritten = (n for n in outputs if not writes or (n >= RESERVED and n not in _COPIED))
    own = _with_silent_tests(relabelled(pattern, inputs, dict.fromkeys(unwritten, 0)), len(tests))
    sought = (relabelled(pynini.Fst.read_from_string(text), inputs=folding) for text in texts)
    pieces = [own, *(fst.project("input").optimize() for fst in sought)]
    automata = list(map(arrays.to_transducer, pieces))
    _check(automata[0])

    firsts = np.cumsum([0, *(len(each.finals) for each in automata[:-1])])
    arcs = np.concatenate([each.arcs for each in automata])
    shifts = np.repeat(firsts, [len(each.arcs) for each in automata])
    arcs["source"], arcs["target"] = arcs["source"] + shifts, arcs["target"] + shifts
    arcs["output"] = np.where(shifts, 0, np.minimum(arcs["output"], COPY))
    for label, (test, text) in enumerate(tests, _FIRST_TEST):
        has_it = arcs["label"] == label
        arcs["label"][has_it], arcs["output"][has_it] = test, firsts[1 + texts.index(text)]
    return Automaton(np.sort(arcs), np.concatenate([each.finals for each in automata]))


def _with_silent_tests(fst: pynini.Fst, count: int) -> pynini.Fst:
    """What the arc of a condition would write moves to an arc of its own."""
    tests = range(_FIRST_TEST, _FIRST_TEST + count)
    splitter = any_text(arrays.labels_of(fst).difference(tests))
    for label in tests:
        between = splitter.add_state()
        splitter.add_arc(splitter.start(), pywrapfst.Arc(label, 0, 0, between))
        splitter.add_arc(between, pywrapfst.Arc(0, label, 0, splitter.start()))
    return optimized(splitter @ fst.rmepsilon())


def _check(transducer: Automaton) -> None:
    arcs = transducer.arcs
    if (np.isin(arcs["output"], _COPIED) & (arcs["output"] != arcs["label"])).any():
        raise ValueError("a wildcard can only be written where it is read; leave out optimize()")
    unread = arrays.from_automaton(Automaton(arcs[arcs["label"] == 0], transducer.finals))
    if unread.properties(pywrapfst.CYCLIC, True) == pywrapfst.CYCLIC:
        raise ValueError("the pattern can write without end, and read nothing")
