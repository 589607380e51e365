"""The annotator: the stages of annotation for one model, in order."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import NamedTuple

from fstseg.annotate.annotations import WEIGHED, Annotations, Stage
from fstseg.annotate.matches import ClassMatches, DroppedKinds
from fstseg.annotate.structure import Structures
from fstseg.annotate.user_names import UserNames
from fstseg.decode.path import Path
from fstseg.model import taggers
from fstseg.model.lookup import machine_facts
from fstseg.model.model import Model
from fstseg.model.scoring import Scoring
from fstseg.model.tables import Tables
from fstseg.model.unpacking import once_a_model, part_of
from fstseg.text.kinds import NAME_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fstseg.annotate.profiles import Profiler
    from fstseg.annotate.tags import Tags

# Matches of these kinds are features of a name. Other guesses count only if they won their token:
# walking them again costs much and gains little.
EVIDENT_KINDS = ("person",)
# Nobody has checked each entry of a larger dictionary, so `user_flags` has a say in its tags.
LARGEST_TRUSTED = 20_000


def _no_tag(word: str) -> None:
    return None


class Annotator(NamedTuple):
    """It never changes, so threads may share one. Its taggers are unpacked when first used."""

    kinds: tuple[str, ...]  # By number.
    entity_kinds: tuple[str | None, ...]  # The same, with None for a kind that is no entity's.
    stages: Callable[[], list[Stage]]  # Those that find kinds.
    tags: Callable[[], Tags]
    is_weighed: Callable[[str, str | None], bool]  # Of a user's word and its tag.
    structures: Structures
    tables: Tables  # Whose symbols and labels a path must have.
    tag_of: Callable[[str], str | None] = _no_tag  # The tag of a user's word.
    heeded_tag_of: Callable[[str], str | None] = _no_tag  # The same, or `WEIGHED`.

    @classmethod
    def of(cls, model: Model, scoring: Scoring) -> Annotator:
        """Only the families of classes that `scoring` has switched on take part."""
        families = set(map(_family, scoring.machines))
        enabled = {n for n, name in enumerate(model.machines) if _family(name) in families}
        with model.reading():
            facts = machine_facts(model.tables)
            dropped = {each.kind for each in facts} - {facts[n].kind for n in enabled}
            before: list[Stage] = [DroppedKinds(model.tables, dropped)] if dropped else []

            guessers = guessers_of(model, NAME_KINDS)
            tags_names = taggers.NAMES in model.parts and (
                not guessers or enabled & guessers.keys()
            )

            ranks = {
                n: rank for n, rank in _ranks(model.machines) if n in enabled - guessers.keys()
            }
            joined = {n for n, name in enumerate(model.machines) if name.endswith("+")}
            after: list[Stage] = [
                ClassMatches(model.tables, ranks, joined, bool(tags_names)),
                UserNames(),
            ]
            factoids = {model.kinds[each.kind] for each in facts if each.finds_entities}
            structures = Structures(model, enabled)

        @functools.cache
        def stages() -> list[Stage]:
            return [*before, *([names_of(model)] if tags_names else []), *after]

        def is_weighed(word: str, tag: str | None) -> bool:
            from fstseg.annotate import user_flags

            return user_flags.is_weighed(profiler_of(model), word, tag)

        entity_kinds = tuple(k if k in {*factoids, *NAME_KINDS} else None for k in model.kinds)
        tags = functools.cache(functools.partial(tags_of, model))
        return cls(model.kinds, entity_kinds, stages, tags, is_weighed, structures, model.tables)

    def with_user_words(self, tag_of: Callable[[str], str | None], size: int) -> Annotator:
        def doubted(word: str) -> str | None:
            tag = tag_of(word)
            return WEIGHED if self.is_weighed(word, tag) else tag

        heeded = tag_of if size <= LARGEST_TRUSTED else functools.lru_cache(1 << 16)(doubted)
        return self._replace(tag_of=tag_of, heeded_tag_of=heeded)

    def blank(self, text: str, path: Path, by_line: bool = False) -> Annotations:
        """What the search and the user's tags say, before any stage."""
        return Annotations(text, path, self.heeded_tag_of, by_line)

    def annotate(self, text: str, path: Path, by_line: bool = False) -> Annotations:
        """The kinds of a path's words."""
        annotations = self.blank(text, path, by_line)
        for stage in self.stages():
            stage(annotations)
        return annotations

    def tag(self, text: str, path: Path) -> Annotations:
        """Their parts of speech. Neither this nor `annotate` pays for the other."""
        annotations = self.blank(text, path)
        self.tags()(annotations)
        return annotations


@once_a_model
def profiler_of(model: Model) -> Profiler:
    from fstseg.annotate.profiles import Profiler
    from fstseg.annotate.word_classes import WordClasses

    return Profiler(model.tables, WordClasses(part_of(model.parts, taggers.WORD_CLASSES)))


@once_a_model
def names_of(model: Model) -> Stage:
    from fstseg.annotate.names import Names

    weights = taggers.TaggerWeights.decode(model.parts[taggers.NAMES])
    return Names(weights, profiler_of(model), guessers_of(model, EVIDENT_KINDS))


@once_a_model
def tags_of(model: Model) -> Tags:
    from fstseg.annotate.tags import Tags

    weights = taggers.TaggerWeights.decode(part_of(model.parts, taggers.TAGS))
    return Tags(weights, profiler_of(model), model.kinds)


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
