"""The parts that list words beside the lexicon, each word with a number.

Words are folded, sorted and front-coded. A part is packed as a tagger's is, and holds planes of
bytes, which compress better apart:

    for each word       how many characters it shares with the word before; how many it adds;
                        the three bytes of its number, the lowest first
    for each character  the two bytes of its place in the header's `alphabet`
"""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from fstseg.model import taggers

TERMS = "lists/terms.bin"  # Established terms and names of several words.
USAGE = "lists/usage.bin"  # How common words are used: see `terms/usage.py`.

SHORTEST_TERM = 3
TERM_KINDS = ("word", "place", "organization")  # A term has the number of one, from 1.
VALUE_BYTES = 3


def encode(words: Mapping[str, int], **header: Any) -> bytes:
    """No number is 0, which stands for a word that is not listed."""
    ordered = sorted(words)
    shared = [_shared(before, word) for before, word in pairwise(["", *ordered])]
    added = [word[count:] for word, count in zip(ordered, shared, strict=True)]
    ranks = {c: rank for rank, (c, _) in enumerate(Counter("".join(added)).most_common())}
    values = b"".join(words[word].to_bytes(VALUE_BYTES, "little") for word in ordered)
    places = b"".join(ranks[c].to_bytes(2, "little") for c in "".join(added))
    planes = [
        bytes(shared),
        bytes(map(len, added)),
        *(values[byte::VALUE_BYTES] for byte in range(VALUE_BYTES)),
        *(places[byte::2] for byte in range(2)),
    ]
    header |= {"words": len(ordered), "alphabet": "".join(ranks)}
    return taggers.pack(header, b"".join(planes))


def _shared(before: str, word: str) -> int:
    return next(size for size in range(len(word), -1, -1) if before.startswith(word[:size]))
