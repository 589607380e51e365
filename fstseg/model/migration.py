"""What was saved in an earlier format, converted as it is loaded. All such code is here.

Format 1 is that of version 0.1.
"""

import pickle
import re
import zlib
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import TypeVar

from fstseg.model import registry

Data = TypeVar("Data", bytes, memoryview, bytes | memoryview)

_WEIGHTS = re.compile(r"(?m)^[^\S\n]*weights[^\S\n]+([^\s#]+)[^\S\n]*(?:#.*)?$")


def model_parts(parts: Mapping[str, Data]) -> dict[str, Data | bytes]:
    """In format 1, a build of the default held the parts of `ud` among its standards."""
    old, new = "standards/ud/", f"{registry.ORIGIN}ud/"
    converted: dict[str, Data | bytes] = {n.replace(old, new, 1): p for n, p in parts.items()}
    if converted.keys() != parts.keys():
        converted[registry.ORIGIN_NAME] = registry.DEFAULT.encode()
    return converted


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
