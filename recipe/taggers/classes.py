"""Count the word classes of `fstseg/annotate/word_classes.py`.

A tagger that learned from a word's own occurrences would trust its classes too far. So the text of
each fold is read with the classes of the other folds, and only the finished model has those of all.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from fstseg.annotate.profiles import Profiler
from fstseg.annotate.word_classes import BITS, FIELDS, flag_class
from fstseg.model import taggers
from fstseg.model.parts import Array
from fstseg.train.tagger.path_arrays import keys_of
from recipe import sources
from recipe.taggers.batches import FOLDS, KINDS, Batch

SURENESS = (0.5, 0.7, 0.85, 0.95, 0.99)  # The edges of the bands of each field.
COUNTS = (1, 2, 4, 16, 128)
SHARES = (0.003, 0.03, 0.15, 0.4, 0.7, 0.93)
RAREST_OTHER_TAG = 0.03
LONGEST_NAME = 12
LABELS = 32

TERM, PROPER, PLACE = 1, 2, 3  # The domains.
THUOCL = {"lishimingren": PROPER} | dict.fromkeys(["medical", "food", "animal", "IT"], TERM)


class ClassCounts:
    def __init__(self, data: Path, batches: Iterable[Batch], profiler: Profiler) -> None:
        self._profiler = profiler
        words, names = [], []
        for batch in batches:
            keys = self._hashes(batch.text, batch.edges[:-1], batch.edges[1:])
            folds = np.full(len(keys), batch.fold)
            words.append(np.stack([keys, folds, batch.tags, batch.roles]).astype(np.int32))
            spans = [
                (a, b, KINDS.index(kind)) for a, b, kind in batch.names if 1 < b - a <= LONGEST_NAME
            ]
            starts, ends, kinds = np.array(spans, np.int64).reshape(-1, 3).T
            keys = self._hashes(batch.text, starts, ends)
            names.append(np.stack([keys, np.full(len(keys), batch.fold), kinds]))
        keys, folds, tags, roles = np.concatenate(words, axis=1)
        name_keys, name_folds, kinds = np.concatenate(names, axis=1)
        flags = {word: flag_class(str(tag)) for word, (_, tag) in sources.jieba(data).items()}
        listed = {"flag": self._keyed(flags), "domain": self._keyed(_domains(data))}

        listed_keys = [keys for keys, _ in listed.values()]
        self.keys = np.unique(np.concatenate([np.unique(keys), name_keys, *listed_keys]))
        self._tags = self._tally(keys, folds, tags)
        self._roles = self._tally(keys, folds, roles)
        self._names = self._tally(name_keys, name_folds, kinds)
        self._listed = {field: np.zeros(len(self.keys), np.int64) for field in listed}
        for field, (keys, values) in listed.items():
            self._listed[field][np.searchsorted(self.keys, keys)] = values

    def fields(self, without: int | None) -> dict[str, Array]:
        """The fields of each key, by the counts outside one fold."""
        tags, roles = (self._counts(each, without, LABELS) for each in (self._tags, self._roles))
        names = self._counts(self._names, without, len(KINDS))
        rows, total, seen = np.arange(len(tags)), tags.sum(1), roles.sum(1)
        tag = tags.argmax(1)
        sureness = tags[rows, tag] / np.maximum(total, 1)
        tags[rows, tag] = 0
        has_other = tags.max(1) > RAREST_OTHER_TAG * total
        share = roles[:, 1:].sum(1) / np.maximum(seen, 1)
        return {
            "tag": (total > 0) * (1 + tag),
            "sureness": (total > 0) * np.digitize(sureness, SURENESS),
            "other_tag": has_other * (1 + tags.argmax(1)),
            "count": np.digitize(seen, COUNTS),
            "role": (share >= SHARES[0]) * (1 + roles[:, 1:].argmax(1)),
            "share": np.digitize(share, SHARES),
            "name": names.any(1) * (1 + names.argmax(1)),
            **self._listed,
        }

    def part(self, without: int | None = None) -> bytes:
        fields = self.fields(without).items()
        values = np.sum([field << FIELDS[name][0] for name, field in fields], axis=0)
        keys, values = self.keys[values != 0], values[values != 0]
        gaps = np.diff(keys, prepend=0)
        if gaps.max() >> 16:
            raise ValueError("too few words to fill a table of word classes")
        planes = [*(gaps >> 8 * n for n in range(2)), *(values >> 8 * n for n in range(4))]
        return taggers.pack({}, np.array(planes).astype(np.uint8).tobytes())

    def _hashes(self, text: str, starts: Array, ends: Array) -> Array:
        return keys_of(self._profiler, text, starts, ends).astype(np.int64) >> 32 - BITS

    def _keyed(self, values: Mapping[str, int]) -> tuple[Array, Array]:
        edges = np.cumsum([0, *map(len, values)])
        return self._hashes("".join(values), edges[:-1], edges[1:]), np.array([*values.values()])

    def _tally(self, keys: Array, folds: Array, labels: Array) -> Sequence[Array]:
        """The distinct triples of a key's row, a fold and a label, and the count of each."""
        triples = (keys.astype(np.int64) * FOLDS + folds) * LABELS + labels
        triples, counts = np.unique(triples[labels >= 0], return_counts=True)
        rows = np.searchsorted(self.keys, triples // (FOLDS * LABELS))
        return rows, triples // LABELS % FOLDS, triples % LABELS, counts

    def _counts(self, tally: Sequence[Array], without: int | None, width: int) -> Array:
        rows, folds, labels, counts = tally
        cells = np.bincount(
            rows * width + labels, counts * (folds != without), len(self.keys) * width
        )
        return cells.reshape(-1, width)


def _domains(data: Path) -> dict[str, int]:
    """Of the lists that have a word, the last counts."""
    towns = sources.lines(data / "open/lexicon/names/geonames_places.tsv.xz")
    domains = dict.fromkeys((line.split("\t")[0] for line in towns), PLACE)
    for word, (_, tag) in sources.thuocl(data).items():
        if tag in THUOCL:
            domains[word] = THUOCL[tag]
    for word, (_, is_proper) in sources.cedict(data).items():
        if not is_proper:
            domains[word] = TERM
        elif domains.get(word) != PLACE:
            domains[word] = PROPER
    return domains
