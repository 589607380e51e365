"""The repeated strings of a text, and measures of how much each behaves like a word.

A word holds together inside (mutual information, likelihood ratio) and is free outside (accessor
variety, branching entropy, C-value). Each measure is an array with an item for each string.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fstseg.model.parts import Array
from fstseg.model.scoring import BAND
from fstseg.text.characters import CODE_POINTS, Category, categories, code_points

_IN_WORDS = (Category.HAN, Category.DIGIT, Category.LETTER)
_NAME_DOT = ord("·")


class Neighbours(NamedTuple):
    """What stands on one side of each string."""

    variety: Array  # How many different characters.
    entropy: Array  # Of the character, in nats.


class Strings:
    """Every character of a text, and every repeated string of up to `longest`, numbered by length.

    No string holds a space or punctuation, but for the dot in foreign names.

    >>> strings = Strings("吃葡萄不吐葡萄皮")
    >>> [strings[n] for n in np.flatnonzero(strings.lengths > 1)]
    ['葡萄']
    """

    def __init__(self, text: str, longest: int = BAND) -> None:
        self.text = text
        codes = code_points(f"\n{text}\n")
        usable = np.isin(categories()[codes[1:]], _IN_WORDS) | (codes[1:] == _NAME_DOT)
        self.size = max(int(usable.sum()), 1)
        self._numbers = np.full((longest, len(text) + 1), -1, np.int32)  # [length - 1, start]

        # Each round extends the repeated strings by a character, so that rare ones drop out early.
        starts = np.flatnonzero(usable)
        keys, total, levels = codes[starts + 1].astype(np.int64), 0, []
        for length in range(1, longest + 1):
            _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
            kept = counts >= min(length, 2)
            starts, numbers = starts[kept[numbers]], (np.cumsum(kept) - 1)[numbers[kept[numbers]]]
            counts = counts[kept]
            self._numbers[length - 1, starts] = numbers + total
            total += len(counts)
            places = np.empty(len(counts), np.int64)
            places[numbers] = starts
            before = numbers * CODE_POINTS + codes[starts]
            after = numbers * CODE_POINTS + codes[starts + length + 1]
            sides = *_neighbours(before, counts), *_neighbours(after, counts)
            levels.append((places, np.full(len(counts), length, np.int8), counts, *sides))
            starts, keys = starts[usable[starts + length]], after[usable[starts + length]]

        self.places, self.lengths, self.counts, *columns = map(
            np.concatenate, zip(*levels, strict=True)
        )
        self.left, self.right = Neighbours(*columns[:2]), Neighbours(*columns[2:])

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, number: int) -> str:
        start = self.places[number]
        return self.text[start : start + self.lengths[number]]

    def __iter__(self) -> Iterator[str]:
        spans = map(slice, self.places.data, (self.places + self.lengths).data)
        return map(self.text.__getitem__, spans)

    def at(self, starts: Array, ends: Array) -> Array:
        """The number of the string on each span, or -1."""
        lengths, longest = ends - starts, len(self._numbers)
        numbers = self._numbers[np.clip(lengths, 1, longest) - 1, starts]
        return np.where((lengths > 0) & (lengths <= longest), numbers, -1)

    def totals(self, lattices: Iterable[tuple[Array, Array]]) -> Array:
        """For each string, the sum over its arcs. A lattice is its arcs, and a value for each."""
        sums = np.zeros(len(self) + 1)  # The last is for the spans that have no number.
        for arcs, values in lattices:
            np.add.at(sums, self.at(arcs["start"], arcs["end"]), values)
        return sums[:-1]

    def count_between(self, boundary: Array) -> Array:
        """How often each string both starts and ends at an offset that `boundary` marks."""
        counts = np.zeros(len(self) + 1, np.int64)
        for length, numbers in enumerate(self._numbers, start=1):
            np.add.at(counts, numbers[:-length][boundary[:-length] & boundary[length:]], 1)
        return counts[:-1]

    def trimmed(self, front: int, back: int) -> Array:
        """The number of each string without so many characters at its ends, or -1."""
        return self.at(self.places + front, self.places + self.lengths - back)

    def splits(self) -> Iterator[tuple[Array, Array, Array]]:
        """For each place to cut: the numbers of the longer strings, and of their two parts."""
        for cut in range(1, len(self._numbers)):
            rows = np.flatnonzero(self.lengths > cut)
            starts, ends = self.places[rows], self.places[rows] + self.lengths[rows]
            yield rows, self.at(starts, starts + cut), self.at(starts + cut, ends)

    @cached_property
    def _weakest_split(self) -> tuple[Array, Array]:
        """The counts of the two parts that would meet most often by chance."""
        best = np.array([self.counts, np.zeros(len(self))], float)
        for rows, first, second in self.splits():
            parts = self.counts[[first, second]]
            weaker = parts.prod(axis=0) > best[:, rows].prod(axis=0)
            best[:, rows[weaker]] = parts[:, weaker]
        best[1, self.lengths == 1] = self.size  # So a character measures 0.
        return best[0], best[1]

    def mutual_information(self) -> Array:
        """Pointwise, in nats, at the weakest split (Church and Hanks 1990)."""
        first, second = self._weakest_split
        return np.log(self.counts * float(self.size) / (first * second))

    def cohesion(self) -> Array:
        """Mutual information as a share of its maximum: 1 if the parts never occur apart."""
        return self.mutual_information() / np.log((self.size + 1) / self.counts)

    def likelihood_ratio(self) -> Array:
        """Dunning's G² at the weakest split; negative if its parts avoid each other."""
        (first, second), both, size = self._weakest_split, self.counts, self.size
        cells = both, first - both, second - both, size - first - second + both
        margins = first, size - first, second, size - second
        ratio = sum(map(_x_log_x, cells)) - sum(map(_x_log_x, margins)) + size * np.log(size)
        return 2 * ratio * np.sign(self.mutual_information())

    def accessor_variety(self) -> Array:
        """The different characters next to a string, on its poorer side."""
        return np.minimum(self.left.variety, self.right.variety)

    def c_value(self) -> Array:
        """log2 length x (count - the mean count of the repeated strings one longer that hold it).

        After Frantzi, Ananiadou and Mima (2000). A mere piece of a longer term measures 0.
        """
        longer = self.lengths > 1
        held = np.append(self.trimmed(1, 0)[longer], self.trimmed(0, 1)[longer])
        nested = np.bincount(held, np.tile(self.counts[longer], 2), len(self))
        holders = np.maximum(np.bincount(held, minlength=len(self)), 1)
        return np.log2(self.lengths, dtype=float) * (self.counts - nested / holders)

    def autonomy(self) -> Array:
        """How much the branching entropy rises at a string's two ends, against others as long."""
        rises = np.zeros(len(self))
        for side, shorter in (self.left, self.trimmed(1, 0)), (self.right, self.trimmed(0, 1)):
            rises += side.entropy - np.where(shorter >= 0, side.entropy[shorter], 0)
        means = np.bincount(self.lengths, rises) / np.maximum(np.bincount(self.lengths), 1)
        return rises - means[self.lengths]


def _neighbours(keys: Array, counts: Array) -> Neighbours:
    """`keys` has a string's number and a neighbour for each occurrence."""
    pairs, times = np.unique(keys, return_counts=True)
    numbers = pairs // CODE_POINTS
    entropy = np.log(counts) - np.bincount(numbers, _x_log_x(times), len(counts)) / counts
    variety = np.bincount(numbers, minlength=len(counts))
    return Neighbours(variety.astype(np.int32), entropy.astype(np.float32))


def _x_log_x(x: Array) -> Array:
    return x * np.log(np.maximum(x, 1))
