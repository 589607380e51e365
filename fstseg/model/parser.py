# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Find where a class puts its marks in a string, by depth-first search of its parse automaton."""

import cython
from cython.cimports.fstseg.model.layout import (
    AFFIX_MARK,
    LONGEST_MATCH,
    NEVER,
    Index,
    Step,
    Symbol,
    follow,
)
from cython.cimports.fstseg.model.parser import Marks
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.libc.stdint import uint16_t, uint32_t

MOST_STEPS = cython.declare(Index, 4096)  # Of one parse. Real grammars need a few dozen.
NO_PARSE = cython.declare(Index, 1 << 30)

Parse = cython.struct(
    steps=cython.pointer[cython.const[Step]],
    columns=cython.pointer[cython.const[uint16_t]],
    symbols=cython.pointer[cython.const[Symbol]],
    size=Index,
    steps_left=Index,
    marks=Marks,  # Of the path that is being tried.
    best_marks=cython.pointer[Marks],
    best_cost=Index,
)


def parse(
    tables: Tables,
    machine: Index,
    symbols: cython.pointer[cython.const[Symbol]],
    size: Index,
    marks: cython.pointer[Marks],
) -> cython.bint:
    """Put in `marks` the cheapest parse of up to LONGEST_MATCH symbols, if there is one.

    One AFFIX_MARK opens an affix, and the next closes it.
    """
    if size > LONGEST_MATCH:
        return False
    p = cython.declare(Parse)
    p.steps, p.columns = tables.steps, tables.columns + tables.machines[machine].columns
    p.symbols, p.size, p.steps_left = symbols, size, MOST_STEPS
    p.marks.before[0], p.best_marks, p.best_cost = 0, marks, NO_PARSE
    _descend(cython.address(p), 0, tables.machines[machine].parse, 0, NEVER)
    return p.best_cost < NO_PARSE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _descend(
    p: cython.pointer[Parse], at: Index, state: uint32_t, cost: Index, final: Index
) -> cython.void:
    p.steps_left -= 1
    if p.steps_left < 0:
        return
    if at == p.size and final != NEVER and cost + final < p.best_cost:
        p.best_cost, p.best_marks[0] = cost + final, p.marks
    if at < p.size:
        step = follow(p.steps, state, p.columns[p.symbols[at]])
        if step != cython.NULL:
            p.marks.before[at + 1] = 0
            _descend(p, at + 1, step.state, cost + step.cost, step.final)
    before = p.marks.before[at]
    for column in range(1, 4):  # The marks' columns, in the order of their bits.
        step = follow(p.steps, state, column)
        if step != cython.NULL:
            mark = 1 << column - 1
            p.marks.before[at] = before ^ mark if mark == AFFIX_MARK else before | mark
            _descend(p, at, step.state, cost + step.cost, step.final)
    p.marks.before[at] = before
