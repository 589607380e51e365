# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Why a tagger gives each word its label: its steps again, with the weights kept apart."""

from typing import NamedTuple

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations
from cython.cimports.fstseg.annotate.profiles import NO_WORD, REACH, Passage
from cython.cimports.fstseg.annotate.tagger import OPEN, Tagger, state_at
from cython.cimports.fstseg.annotate.templates import Run
from cython.cimports.fstseg.model.layout import Index

from fstseg.model.taggers import FORBIDDEN, STEPS

TRANSITIONS = "neighbours' labels"


class Reason(NamedTuple):
    """Of a word that was weighed: its best rival, and the nats that each template adds to its lead.

    The transitions count too, if the rival could stand between the same neighbours.
    """

    start: int
    end: int
    label: str
    is_given: bool  # By the word's kind or its user's tag.
    rival: str | None = None  # None if the label is given, or is a default that was not in doubt.
    leads: tuple[tuple[str, float], ...] = ()


def reasons(tagger: Tagger, annotations: Annotations) -> list[Reason]:
    """For each word but whitespace. `annotations` must be as the tagger would get them."""
    passage, run, found = cython.declare(Passage), cython.declare(Run), []
    offsets, labels = annotations.path.window.offsets, tagger.weights.labels
    tagger.prepare(annotations)
    passage.next_word = 0
    while tagger.read(annotations, cython.address(passage)):
        given = [passage.labels[i] != OPEN for i in range(passage.end)]
        tagger.settle(cython.address(passage))
        weighed = {}
        run.first, run.size = REACH, 0
        while tagger.find_run(
            annotations, cython.address(passage), run.first + run.size, cython.address(run)
        ):
            tagger.decode(cython.address(passage), cython.address(run))
            for i in range(run.size):
                weighed[run.first + i] = _leads(
                    tagger, cython.address(passage), cython.address(run), i
                )
        for i in range(REACH, passage.end):
            if passage.profiles[i].number != NO_WORD:
                word = annotations.path.words[passage.profiles[i].number]
                span, label = (offsets[word.start], offsets[word.end]), labels[passage.labels[i]]
                found.append(Reason(*span, label, given[i], *weighed.get(i, ())))
    return found


@cython.cfunc
def _leads(
    tagger: Tagger, passage: cython.pointer[Passage], run: cython.pointer[Run], i: Index
) -> tuple:
    templates, rows = tagger.templates, []
    for k in range(run.counts[i]):
        number: Index = templates.plain[k].number if k < templates.count else run.templates[i][k]
        weights = [tagger.emissions[run.rows[i][k] + label] for label in range(tagger.edge)]
        rows.append((templates.names[number], weights))
    totals = [sum(column) for column in zip(*[weights for _, weights in rows], strict=True)]
    chosen = passage.labels[run.first + i]
    others = [(totals[label], label) for label in range(tagger.edge) if label != chosen]
    if not others:
        return ()
    rival = max(others)[1]
    leads: dict = {}
    for name, weights in rows:
        leads[name] = leads.get(name, 0) + (weights[chosen] - weights[rival]) / STEPS
    table = tagger.weights.transitions
    before = table[state_at(tagger, passage, run.first + i - 1)]
    after = state_at(tagger, passage, run.first + i + 1)
    if FORBIDDEN not in (before[rival], table[rival][after]):
        lead = before[chosen] + table[chosen][after] - before[rival] - table[rival][after]
        leads[TRANSITIONS] = lead / STEPS
    return tagger.weights.labels[rival], tuple(leads.items())
