"""What was saved in an earlier format, converted as it is loaded. All such code is here.

Format 1 is that of version 0.1.
"""

import pickle
import re
import zlib
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import TypeVar

from fstseg.model import container, registry, taggers
from fstseg.text.kinds import NAME_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fstseg.model.classes import Automaton, CompiledClass
    from fstseg.model.parameters import Parameters

Data = TypeVar("Data", bytes, memoryview, bytes | memoryview)

_WEIGHTS = re.compile(r"(?m)^[^\S\n]*weights[^\S\n]+([^\s#]+)[^\S\n]*(?:#.*)?$")

_NAMES = "names.bin"
_NAME_FILTER = (
    "word[0]",
    "first[0] brevity[0]",
    "last[0] brevity[0]",
    "length+shape+kind+rarity[-1] length+kind[0]",
    "word[-1] brevity[0]",
    "last[1] length[1]",
    "length+shape+kind+rarity[1] brevity[0]",
    "length+shape+kind+rarity[0]",
)
_NAME_TEMPLATES = (
    "length+shape+kind+rarity[0]",
    "word[0]",
    "first[0] length[0]",
    "last[0] length[0]",
    "word[-1]",
    "word[1]",
    "last[-1] single[-1]",
    "first[1] single[1]",
    "last[1] single[0]",
    "length+shape+kind+rarity[-1] length+kind[0]",
    "length+shape+kind+rarity[1] length+kind[0]",
    "last[-2]",
    "last[2]",
    "place in run",
    "shape+kind[-2] shape+kind[-1]",
    "shape+kind[2] shape+kind[1]",
    "characters",
    "first pair",
    "last pair",
    "grammar matches",
)


def model_parts(parts: Mapping[str, Data]) -> dict[str, Data | bytes]:
    """In format 1, a build of the default held the parts of `ud` among its standards."""
    old, new = "standards/ud/", f"{registry.ORIGIN}ud/"
    converted: dict[str, Data | bytes] = {n.replace(old, new, 1): p for n, p in parts.items()}
    if converted.keys() != parts.keys():
        converted[registry.ORIGIN_NAME] = registry.DEFAULT.encode()
    if _NAMES in converted:
        converted[taggers.NAMES] = _tagger_of_names(bytes(converted.pop(_NAMES)))
    return converted


def _tagger_of_names(part: bytes) -> bytes:
    """In format 1, rows of 12 weights began at every fourth byte, and `O` had no weight."""
    magic, filter_size, size = b"fstseg names 2\n\0", 1 << 16, 1 << 21
    if not part.startswith(magic) or len(part) != len(magic) + size:
        raise ValueError(f"{_NAMES} is cut short")
    filter_, old = part[len(magic) :][:filter_size], part[len(magic) + filter_size :]
    labels = ["O", *(f"{role}-{kind}" for kind in NAME_KINDS for role in "SBIE")]
    rows = (len(old) - 16) // 4
    new = bytearray(16 * (rows + 1))
    for label in range(1, len(labels)):
        new[label : 16 * rows : 16] = old[label - 1 :: 4][:rows]
    transitions = taggers.name_transitions(labels)
    return taggers.TaggerWeights(
        labels, [0] * 32, {}, _NAME_FILTER, _NAME_TEMPLATES, transitions, 15, filter_, bytes(new)
    ).encode(level=0)


def with_values(parameters: "Parameters") -> "Parameters":
    """In format 1, classes were acceptors, and values came from code that knew our own.

    So each of those gets the transducer of the default model's class of that name. A match that
    this would refuse still holds, but has no value.
    """
    if all(compiled.transducer for compiled in parameters.classes):
        return parameters

    from dataclasses import replace

    shipped, _ = container.read(registry.path_of(registry.DEFAULT))
    classes = [
        each if each.transducer else replace(each, transducer=_transducer_for(each, shipped))
        for each in parameters.classes
    ]
    return replace(parameters, classes=classes)


def _transducer_for(old: "CompiledClass", shipped: Mapping[str, memoryview]) -> "Automaton":
    import numpy as np

    from fstseg.model import classes
    from fstseg.model.parameters import class_part
    from fstseg.model.scoring import NEVER
    from fstseg.text.characters import Category

    part = shipped.get(f"parts/{class_part(old)}")
    today = classes.CompiledClass.decode(bytes(part)) if part else old
    if today.kind != old.kind or today.transducer is None or not len(today.transducer.arcs):
        return classes.NO_TRANSDUCER
    # One more state takes any text at a high cost, and writes nothing.
    last = len(today.transducer.finals)
    rows = [
        (0, 0, last, NEVER - 1, 0),
        *((last, classes.wildcard(c), last, 0, 0) for c in Category),
    ]
    arcs = np.sort(np.append(today.transducer.arcs, np.array(rows, classes.WRITING_ARC)))
    return classes.Automaton(arcs, np.append(today.transducer.finals, np.int32(0)))


def token_structure(structure: tuple[object, ...]) -> tuple[object, ...]:
    """In format 1, a pickled token had parts, a lemma and a value, but no unit."""
    return (*structure, None)[:4]


def rule_file(text: str) -> tuple[str, str | None, int]:
    """In format 1, a line `weights ud` asked for that sibling in place of the rules above it.

    Returns the text with such lines left empty, the sibling's name or None, and the line's number.
    """
    if not (lines := list(_WEIGHTS.finditer(text))):
        return text, None, 0
    return _WEIGHTS.sub("", text), lines[-1][1], text.count("\n", 0, lines[-1].start()) + 1


def pickled_user_words(
    batches: list[bytes], tags: list[str | None]
) -> Iterator[tuple[list[str], float | None, str | None, bool]]:
    """In format 1, a pickle held a trie's own entries. These are `UserDictionary.rows`."""
    removed, marked = 1, 4
    for batch in batches:
        for word, role, count, tag, cuts in pickle.loads(zlib.decompress(batch)):
            pieces = [word[start:end] for start, end in pairwise((0, *cuts, len(word)))]
            yield pieces, 0 if role == removed else count or None, tags[tag], role == marked
