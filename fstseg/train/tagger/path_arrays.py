# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""What the kernels know of a path's words, as NumPy arrays."""

import numpy as np
from cython.cimports.fstseg.annotate.annotations import Annotations
from cython.cimports.fstseg.annotate.profiles import Profiler
from cython.cimports.fstseg.annotate.tagger import USUAL_TAGS
from cython.cimports.fstseg.annotate.word_classes import classes_of
from cython.cimports.fstseg.decode.path import Path
from cython.cimports.libc.stdint import int64_t, uint32_t

from fstseg.model.parts import Array


def edges_of(path: Path) -> Array:
    """Where each word begins, in code points, and where the last ends."""
    edges: int64_t[::1] = np.zeros(path.size + 1, np.int64)
    for i in range(path.size):
        edges[i + 1] = path.window.offsets[path.words[i].end]
    return np.asarray(edges)


def parts_of_speech(annotations: Annotations) -> Array:
    """The label that `Tags` gave each word, or -1 for whitespace."""
    labels = [annotations.of[i].part_of_speech for i in range(annotations.path.size)]
    return np.array(labels, np.int64)


def keys_of(profiler: Profiler, text: str, starts: int64_t[:], ends: int64_t[:]) -> Array:
    """The key in `WordClasses` of each span of a text."""
    keys: uint32_t[::1] = np.zeros(len(starts), np.uint32)
    for i in range(starts.shape[0]):
        keys[i] = profiler.key_of(text, starts[i], ends[i])
    return np.asarray(keys)


def usual_tags(profiler: Profiler, keys: uint32_t[:]) -> Array:
    """The field `tag` of each key's word classes."""
    tags = [classes_of(profiler.classes, keys[i]) % USUAL_TAGS for i in range(keys.shape[0])]
    return np.array(tags, np.int64)
