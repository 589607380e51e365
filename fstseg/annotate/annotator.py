"""The annotator: the stages of annotation for one model, in order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fstseg.annotate import names
from fstseg.annotate.annotations import Annotations, Stage
from fstseg.annotate.matches import ClassMatches, DroppedKinds
from fstseg.annotate.structure import Structures
from fstseg.annotate.user_names import UserNames
from fstseg.decode.path import Path
from fstseg.model.lookup import machine_facts
from fstseg.model.model import Model
from fstseg.model.scoring import Scoring
from fstseg.model.tables import Tables
from fstseg.text.kinds import NAME_KINDS

# Matches of these kinds are features of a name. Other guesses count only if they won their token:
# walking them again costs much and gains little.
EVIDENT_KINDS = ("person",)


def _no_tag(word: str) -> None:
    return None


class Annotator(NamedTuple):
    """It never changes, so threads may share one."""

    kinds: tuple[str, ...]  # By number.
    entity_kinds: frozenset[str]
    stages: Sequence[Stage]
    structures: Structures
    tables: Tables  # Whose symbols and labels a path must have.
    tag_of: Callable[[str], str | None] = _no_tag  # The tag of a user's word.

    @classmethod
    def of(cls, model: Model, scoring: Scoring) -> Annotator:
        """Only the families of classes that `scoring` has switched on take part."""
        families = set(map(_family, scoring.machines))
        enabled = {n for n, name in enumerate(model.machines) if _family(name) in families}
        with model.reading():
            facts = machine_facts(model.tables)
            dropped = {each.kind for each in facts} - {facts[n].kind for n in enabled}
            stages: list[Stage] = [DroppedKinds(model.tables, dropped)] if dropped else []

            guessers = guessers_of(model, NAME_KINDS)
            tags_names = names.PART in model.parts and (not guessers or enabled & guessers.keys())
            if tags_names:
                evidence = guessers_of(model, EVIDENT_KINDS)
                stages.append(names.Names(model.tables, model.parts[names.PART], evidence))

            ranks = {
                n: rank for n, rank in _ranks(model.machines) if n in enabled - guessers.keys()
            }
            joined = {n for n, name in enumerate(model.machines) if name.endswith("+")}
            stages += [ClassMatches(model.tables, ranks, joined, bool(tags_names)), UserNames()]
            factoids = {model.kinds[each.kind] for each in facts if each.finds_entities}
            structures = Structures(model, enabled)
        return cls(
            model.kinds, frozenset([*factoids, *NAME_KINDS]), stages, structures, model.tables
        )

    def annotate(self, text: str, path: Path) -> Annotations:
        return Annotations(path, self.stages, self.tag_of, text)


def guessers_of(model: Model, kinds: tuple[str, ...]) -> dict[int, str]:
    """The names of the machines that guess at these kinds, by number."""
    return {
        number: model.machines[number]
        for number, each in enumerate(machine_facts(model.tables))
        if each.guesses and model.kinds[each.kind] in kinds
    }


def _family(machine: str) -> str:
    return machine.partition("/")[0]


def _ranks(machines: list[str]) -> list[tuple[int, int]]:
    """Each machine's number, and its rank in the order of the classes.

    Machines for matches of several tokens are numbered last. Each ranks with its class's other
    machine or, if there is none, with the machine before it.
    """
    numbers = {name: number for number, name in enumerate(machines)}
    ranks, rank = [], 0
    for number, name in enumerate(machines):
        if name.endswith("+"):
            rank = numbers.get(name[:-1], rank)
        ranks.append((number, rank if name.endswith("+") else number))
    return ranks
