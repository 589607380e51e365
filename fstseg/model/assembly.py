"""Bring a model's parts up to date with `grammars/`. Nothing here needs a compiler."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import regex

from fstseg.errors import FstsegError, InputError
from fstseg.files.dictionary import Entry, read_dictionary
from fstseg.model import registry, taggers
from fstseg.model.character_costs import CharacterCosts
from fstseg.model.classes import LONGEST_MATCH
from fstseg.model.model import Model, read_parts
from fstseg.model.parameters import CLASS_PARTS, Lexicon, Parameters
from fstseg.model.parts import content
from fstseg.model.scoring import BAND, NEVER, TICKS
from fstseg.text.kinds import KIND_OF_TAG

STANDARD_PARTS = "standards/"
LEARNED_PARTS = ("weights.json", "characters.npz", "lexicon.npz", "ngrams.npz")  # A sibling's own.
MARGIN = 7 * TICKS  # By which an added word, on its own, beats every other way to cut it.
ADDED_SURPRISAL = 11 * TICKS  # That of a word seen 17 times in a million.

Parts = Mapping[str, bytes]


def assemble(parts: Parts, grammars: Path) -> dict[str, bytes]:
    """The parts, with the edits of `lexicon/*.tsv` and the rule files of `standards/`."""
    assembled = dict(parts)
    for path in sorted(grammars.glob("standards/*.rules")):
        assembled[STANDARD_PARTS + path.name] = path.read_bytes()
    entries = [entry for path in sorted(grammars.glob("lexicon/*.tsv")) for entry in _read(path)]
    if entries:
        assembled["lexicon.npz"] = edited(Parameters.decode(parts), entries).encode()
        assembled[registry.ORIGIN_EDITS] = json.dumps([*_edits(parts), *entries]).encode()
    return assembled


def with_classes(
    parts: Parts, classes: Parts, drop: Collection[str] = (), drop_missing: bool = False
) -> dict[str, bytes]:
    """The parts, with `classes` added by name, and without the classes or families in `drop`.

    A class that holds what it held keeps its bytes, so that the same sources give the same model.
    """
    merged = {n: p for n, p in parts.items() if not (drop_missing and n.startswith(CLASS_PARTS))}
    for name, part in classes.items():
        merged[name] = parts[name] if content(parts.get(name, b"")) == content(part) else part
    names = _class_names(merged)
    for wanted in drop:
        dropped = [part for name, part in names.items() if wanted in (name, name.split("/")[0])]
        if not dropped:
            raise FstsegError(
                f"cannot drop {wanted!r}; name a family, or one of {', '.join(names)}"
            )
        merged = {name: part for name, part in merged.items() if name not in dropped}
    return merged


def class_changes(before: Parts, after: Parts) -> str:
    """What `with_classes` did, in words."""
    old, new = ({n: parts[p] for n, p in _class_names(parts).items()} for parts in (before, after))
    changes = {
        "added": [name for name in new if name not in old],
        "replaced": [name for name in new if old.get(name, new[name]) != new[name]],
        "dropped": [name for name in old if name not in new],
    }
    kept = len(new) - len(changes["added"]) - len(changes["replaced"])
    said = [f"{verb} {', '.join(names)}" for verb, names in changes.items() if names]
    return "; ".join([*said, f"kept {kept} {'class' if kept == 1 else 'classes'}"])


def _class_names(parts: Parts) -> dict[str, str]:
    """The name of each class's part, by the class's own."""
    names = sorted(name for name in parts if name.startswith(CLASS_PARTS))
    return {name.removeprefix(CLASS_PARTS).removesuffix(".npz"): name for name in names}


def with_siblings(parts: Parts, models: Path | None = None) -> dict[str, Parts]:
    """The models that a build writes, by name: this one and, if it is the default, its siblings."""
    names = registry.SIBLINGS if parts.get(registry.ORIGIN_NAME) == b"default" else ()
    return {registry.DEFAULT: parts} | {name: sibling(parts, name, models) for name in names}


def sibling(parts: Parts, name: str, models: Path | None = None) -> dict[str, bytes]:
    """The parts of a build of the default, but with a sibling's learned weights.

    Those are the ones that the model carries, as in format 1; else those in the folder
    `models/NAME`; else the shipped ones.
    """
    carried = f"{registry.ORIGIN}{name}/"
    source: Mapping[str, bytes | memoryview]
    source = {n.removeprefix(carried): part for n, part in parts.items() if n.startswith(carried)}
    if not source:
        folder = models / name if models and (models / name).is_dir() else None
        source = read_parts(folder) if folder else Model.shipped(name).parts
    own = {n: part for n, part in parts.items() if not n.startswith((carried, "tagger.npz"))}
    own |= {n: bytes(source[n]) for n in LEARNED_PARTS} | {registry.ORIGIN_NAME: name.encode()}
    if taggers.TAGS in source:  # Its words have parts of speech of their own, such as suffixes.
        own[taggers.TAGS] = bytes(source[taggers.TAGS])
    if entries := _edits(parts):
        own["lexicon.npz"] = edited(Parameters.decode(own), entries).encode()
    return own


def _edits(parts: Parts) -> list[Entry]:
    return [Entry(*row) for row in json.loads(parts.get(registry.ORIGIN_EDITS, b"[]"))]


def _read(path: Path) -> Iterable[Entry]:
    for entry in read_dictionary(path):
        plain = entry.word.split() == [entry.word] and not entry.forced and not entry.pieces
        if not plain or len(entry.word) > LONGEST_MATCH:
            problem = f"has a space, a mark or over {LONGEST_MATCH} characters"
            raise InputError(path, None, f"{entry.word!r} {problem}; put it in a user dictionary")
        yield entry


def edited(model: Parameters, entries: Iterable[Entry]) -> Lexicon:
    """Add words, or with a count of 0 remove them.

    A removed word stays listed, at the highest cost, so that the open word cannot spell it either.
    """
    old, characters = model.lexicon, CharacterCosts(model)
    rows = zip(old.kinds, old.costs.tolist(), old.surprisals.tolist(), strict=True)
    table = dict(zip(old.words, rows, strict=True))
    open_word = model.scorings["full"].open_word

    def winning_cost(clusters: list[str]) -> int:
        line, size = characters.read(clusters, weighted=True), len(clusters)
        best = [0]
        for end in range(1, size + 1):
            ways = []
            for start in range(1 if end == size else 0, end):
                if row := table.get("".join(clusters[start:end])):
                    ways.append(best[start] + line.context(start, end) + row[1])
                elif end - start <= BAND:
                    spelled = line.spelling(start, end) + open_word.of(end - start)
                    ways.append(best[start] + line.context(start, end) + spelled)
            best.append(min(ways, default=0))
        return 0 if size == 1 else best[size] - line.context(0, size) - MARGIN

    for entry in sorted(entries, key=lambda entry: len(entry.word)):  # So that the longer wins.
        clusters = regex.findall(r"\X", entry.word.translate(model.folding))
        word = "".join(cluster[0] for cluster in clusters)
        kind, cost, surprisal = table.get(word, ("word", NEVER - 1, NEVER - 1))
        if entry.count == 0:
            table[word] = kind, NEVER - 1, NEVER - 1
        else:
            cost = max(min(cost, winning_cost(clusters)), 1 - NEVER)
            table[word] = (
                KIND_OF_TAG.get(entry.tag or "", kind),
                cost,
                min(surprisal, ADDED_SURPRISAL),
            )
    kinds, costs, surprisals = zip(*table.values(), strict=True)
    return replace(
        old,
        words=list(table),
        kinds=list(kinds),
        costs=np.array(costs, np.int16),
        surprisals=np.array(surprisals, np.int16),
    )
