# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Why a tagger gives each word its label: its steps again, with the weights kept apart."""

from operator import add
from typing import NamedTuple

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations
from cython.cimports.fstseg.annotate.profiles import NO_WORD, REACH, Passage
from cython.cimports.fstseg.annotate.tagger import OPEN, Tagger, state_at
from cython.cimports.fstseg.annotate.templates import Run
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.libc.stdint import int16_t

from fstseg.model.taggers import STEPS

NEIGHBOURS = "neighbours' labels"


class Reason(NamedTuple):
    """Of a word that was weighed: its best rival, and the nats that each template adds to its lead.

    The rival is its label on the best path that gives it another. What the transitions and the
    other words add to the lead stands under `NEIGHBOURS`.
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
        weighed: dict = {}
        run.first, run.size = REACH, 0
        while tagger.find_run(
            annotations, cython.address(passage), run.first + run.size, cython.address(run)
        ):
            tagger.decode(cython.address(passage), cython.address(run))
            leads = _weigh(tagger, cython.address(passage), cython.address(run))
            weighed.update(enumerate(leads, run.first))
        for i in range(REACH, passage.end):
            if passage.profiles[i].number != NO_WORD:
                word = annotations.path.words[passage.profiles[i].number]
                span, label = (offsets[word.start], offsets[word.end]), labels[passage.labels[i]]
                found.append(Reason(*span, label, given[i], *weighed.get(i, ())))
    return found


@cython.cfunc
def _weigh(tagger: Tagger, passage: cython.pointer[Passage], run: cython.pointer[Run]) -> list:
    """The rival and the leads of each word of a run that has been decoded."""
    features = [_features(tagger, run, i) for i in range(run.size)]
    emissions = [list(map(sum, zip(*each.values(), strict=True))) for each in features]
    before = state_at(tagger, passage, run.first - 1)
    after = state_at(tagger, passage, run.first + run.size)
    leaving, entering = _table(tagger, tagger.leaving), _table(tagger, tagger.entering)
    into = list(zip(*leaving[: tagger.edge], strict=True))
    forward = _best_approaches(leaving[before], emissions, into)
    backward = _best_approaches(entering[after], emissions[::-1], leaving[: tagger.edge])[::-1]
    found: list = []
    for i in range(run.size):
        chosen = passage.labels[run.first + i]
        totals = list(map(sum, zip(forward[i], emissions[i], backward[i], strict=True)))
        others = [(total, label) for label, total in enumerate(totals) if label != chosen]
        if not others:
            found.append(())
            continue
        total, rival = max(others)
        leads = {name: row[chosen] - row[rival] for name, row in features[i].items()}
        leads[NEIGHBOURS] = totals[chosen] - total - sum(leads.values())
        nats = tuple([(name, lead / STEPS) for name, lead in leads.items()])
        found.append((tagger.weights.labels[rival], nats))
    return found


@cython.cfunc
def _features(tagger: Tagger, run: cython.pointer[Run], i: Index) -> dict:
    """By template, the weight that a word's features give each label."""
    templates = tagger.templates
    rows: dict = {}
    for k in range(run.counts[i]):
        number: Index = templates.plain[k].number if k < templates.count else run.templates[i][k]
        row = rows.setdefault(templates.names[number], [0] * tagger.edge)
        for label in range(tagger.edge):
            row[label] += tagger.emissions[run.rows[i][k] + label]
    return rows


@cython.cfunc
def _table(tagger: Tagger, transitions: int16_t[::1]) -> list:
    starts = range(0, len(transitions), tagger.width)
    return [[transitions[start + label] for label in range(tagger.edge)] for start in starts]


def _best_approaches(first: list, emissions: list, steps: list) -> list:
    """For each word and label, the weight of the best path up to it from one end of the run."""
    best = [first]
    for row in emissions[: len(emissions) - 1]:
        scores = list(map(add, best[len(best) - 1], row))
        best.append([max(map(add, scores, step)) for step in steps])
    return best
