"""The portable form of a model: what training learns, free of any table layout."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fstseg.model import folding as folding_part
from fstseg.model import parts, registry
from fstseg.model.classes import CompiledClass, Machine, machines_of
from fstseg.model.dtypes import SHAPES
from fstseg.model.ngrams import NgramModel
from fstseg.model.parts import Array
from fstseg.model.scoring import BAND, TICKS, Costs, Scoring
from fstseg.text.characters import Folding

CLASS_PARTS = "classes/"
RARE = 14  # The surprisal, in nats, of a word seen about once in a million.

# What a class costs until training has seen it: as little as a very common word of its length.
# The first character earns less than the others, so that one long match beats two short ones.
UNTRAINED = Costs(tuple(-(2 + 4 * n) * TICKS for n in range(BAND)), -4 * TICKS, TICKS // 2)
UNTRAINED_UNIGRAM = Costs((9 * TICKS,) * BAND, 0, TICKS)


@dataclass(frozen=True)
class CharacterWeights:
    """The weights of I. A cost is for the beginning, middle or end of a word, against standing
    alone. Characters are labels, with one wildcard for all digits and one for all letters.
    """

    characters: Array  # Commonest first.
    context: Array  # [character, as previous / current / next, place]
    spelling: Array  # [character, place or alone]: paid by the open word only.
    pairs: Array  # [pair, 2]: indexes into `characters`, ascending.
    pair_costs: Array  # [pair, for its first / second character, place], in PAIR_TICKS.
    shapes: Array  # [shape context, place]

    @classmethod
    def blank(cls, characters: Array) -> "CharacterWeights":
        return cls(
            characters,
            np.zeros((len(characters), 3, 3), np.int16),
            np.zeros((len(characters), 4), np.int16),
            np.zeros((0, 2), np.uint16),
            np.zeros((0, 2, 3), np.int8),
            np.zeros((SHAPES, 3), np.int16),
        )

    def encode(self) -> bytes:
        return parts.encode({}, **vars(self))

    @classmethod
    def decode(cls, part: bytes) -> "CharacterWeights":
        return cls(**parts.decode(part)[1])


@dataclass(frozen=True)
class Lexicon:
    words: list[str]  # Folded and distinct; the common ones first.
    kinds: list[str]
    costs: Array  # Learned, in ticks.
    surprisals: Array  # Under the unigram model.

    def lengths(self) -> Array:
        return parts.lengths_of(self.words)

    def common_first(self) -> "Lexicon":
        """The others keep their order, since words in order compress well."""
        order = np.argsort(np.minimum(self.surprisals // TICKS, RARE), kind="stable")
        words, kinds = (
            [column[row] for row in order.tolist()] for column in (self.words, self.kinds)
        )
        return Lexicon(words, kinds, self.costs[order], self.surprisals[order])

    def encode(self) -> bytes:
        names, kinds = np.unique(self.kinds, return_inverse=True)
        return parts.encode(
            {"kinds": names.tolist()},
            words=parts.encode_words(self.words),
            kinds=kinds.astype(np.uint16),
            costs=self.costs,
            surprisals=self.surprisals,
        )

    @classmethod
    def decode(cls, part: bytes) -> "Lexicon":
        header, arrays = parts.decode(part)
        kinds = [header["kinds"][kind] for kind in arrays["kinds"].tolist()]
        return cls(
            parts.decode_words(arrays["words"]), kinds, arrays["costs"], arrays["surprisals"]
        )


@dataclass(frozen=True)
class Parameters:
    folding: Folding
    classes: list[CompiledClass]
    characters: CharacterWeights
    lexicon: Lexicon
    ngrams: NgramModel
    scorings: Mapping[str, Scoring]  # By method, for the classes that training had.
    training: Mapping[str, Any]  # Its settings and inputs, for `fstseg info`.
    tagger: CharacterWeights | None = None  # Trained alone, for the method `crf`.
    others: Mapping[str, bytes] = field(default_factory=dict)  # Parts that no table is packed from.
    origin: Mapping[str, bytes] = field(default_factory=dict)  # See `registry.ORIGIN`.

    @classmethod
    def blank(cls, folding: Folding, classes: list[CompiledClass]) -> "Parameters":
        none = np.zeros(0, np.int16)
        characters = CharacterWeights.blank(np.zeros(0, np.int32))
        return cls(
            folding, classes, characters, Lexicon([], [], none, none), NgramModel.empty(), {}, {}
        )

    def tagging_alone(self) -> "Parameters":
        """The tagger as a model of its own."""
        blank = Parameters.blank(self.folding, [])
        return replace(blank, characters=self.tagger or blank.characters)

    @property
    def machines(self) -> list[Machine]:
        return machines_of(self.classes)

    def scoring(self, method: str) -> Scoring:
        """The method's weights for today's classes, the ones added since training among them."""
        scoring = self.scorings[method]
        untrained = UNTRAINED if scoring.learned else UNTRAINED_UNIGRAM
        machines = {
            machine.name: scoring.machines.get(machine.name, untrained)
            for machine in self.machines
            if machine.name in scoring.machines or machine.name == machine.owner.name
            if machine.name not in scoring.left_out
        }
        return scoring._replace(machines=machines)

    def encode(self) -> dict[str, bytes]:
        scorings = {method: scoring._asdict() for method, scoring in self.scorings.items()}
        return {
            folding_part.PART: folding_part.encode(self.folding),
            "characters.npz": self.characters.encode(),
            "lexicon.npz": self.lexicon.encode(),
            "ngrams.npz": self.ngrams.encode(),
            "weights.json": json.dumps({"scorings": scorings, "training": self.training}).encode(),
            **{class_part(compiled): compiled.encode() for compiled in self.classes},
            **({"tagger.npz": self.tagger.encode()} if self.tagger else {}),
            **self.others,
            **self.origin,
        }

    @classmethod
    def decode(cls, encoded: Mapping[str, bytes]) -> "Parameters":
        left = dict(encoded)
        weights = json.loads(left.pop("weights.json"))
        origin = {n: left.pop(n) for n in encoded if n.startswith(registry.ORIGIN)}
        return cls(
            folding_part.decode(left.pop(folding_part.PART)),
            [
                CompiledClass.decode(left.pop(name))
                for name in sorted(left)
                if name.startswith(CLASS_PARTS)
            ],
            CharacterWeights.decode(left.pop("characters.npz")),
            Lexicon.decode(left.pop("lexicon.npz")),
            NgramModel.decode(left.pop("ngrams.npz")),
            {method: Scoring.from_json(fields) for method, fields in weights["scorings"].items()},
            weights["training"],
            CharacterWeights.decode(left.pop("tagger.npz")) if "tagger.npz" in left else None,
            left,
            origin,
        )


def class_part(compiled: CompiledClass) -> str:
    return f"{CLASS_PARTS}{compiled.name}.npz"
