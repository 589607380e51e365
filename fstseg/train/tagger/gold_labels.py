"""A corpus's names and tags as labels for the words that the segmenter finds in its text.

`edges` are the offsets between those words, from 0 to the text's end.
"""

import functools
from collections.abc import Iterable, Sequence

import numpy as np

from fstseg.annotate.names import NameLabel
from fstseg.files.corpus import Span
from fstseg.model.parts import Array

UNKNOWN = -1  # In place of a label: the word teaches nothing.


def tag_labels(edges: Array, starts: Array, ends: Array, labels: Array) -> Array:
    """A word has the label of the gold word with the same start and end, if there is one."""
    gold = np.full(len(edges) - 1, UNKNOWN, np.int16)
    words = np.searchsorted(edges[1:], ends)
    same = (edges[words] == starts) & (edges[words + 1] == ends)
    gold[words[same]] = labels[same]
    return gold


def name_labels(text: str, edges: Array, names: Sequence[Span], labels: tuple[str, ...]) -> Array:
    """A name that no labels can spell is none if it is inside one word, and unknown otherwise."""
    gold = np.zeros(len(edges) - 1, np.int16)
    pieces = np.array([span[:2] for name in names for span in _unspaced(text, name)]).reshape(-1, 2)
    kinds = [name.kind for name in names for _ in _unspaced(text, name)]
    firsts = np.searchsorted(edges, pieces[:, 0], "right") - 1
    lasts = np.searchsorted(edges, pieces[:, 1]) - 1
    offsets, covered = edges.tolist(), dict[tuple[int, str], int]()
    for (start, end), kind, first, last in zip(
        pieces.tolist(), kinds, firsts.tolist(), lasts.tolist(), strict=True
    ):
        roles = "B" + "I" * (last - first - 1) + "E" if first < last else "S"
        found = []
        for word, role in enumerate(roles, first):
            left, size = offsets[word], offsets[word + 1] - offsets[word]
            found.append(
                _label(labels, role, kind, max(start - left, 0), min(end - left, size), size)
            )
        if end - start == 1:
            covered[first, kind] = covered.get((first, kind), 0) + 1
            if covered[first, kind] == size > 1:
                found, gold[first] = [_label(labels, "S", kind, 0, 0, 0)], 0
        if not gold[first]:
            gold[first : last + 1] = found if all(found) or first == last else UNKNOWN
    return gold


def _unspaced(text: str, name: Span) -> Iterable[tuple[int, int]]:
    start = name.start
    for piece in text[name.start : name.end].split(" "):
        if piece:
            yield start, start + len(piece)
        start += len(piece) + 1


@functools.cache
def _label(labels: tuple[str, ...], role: str, kind: str, start: int, end: int, size: int) -> int:
    """The first label that takes these characters of a word, or 0. A size of 0 asks for `[*]`."""
    for number, label in enumerate(map(NameLabel.parse, labels[1:]), 1):
        stop = label.stop if label.stop > 0 else size + label.stop
        if (*label[:3], stop, label.each) == (role, kind, start, end, size == 0):
            return number
    return 0
