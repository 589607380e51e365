"""jieba's `FREQ`: a count for each listed word."""

from __future__ import annotations

import math
from collections.abc import Iterator, MutableMapping
from typing import Protocol

from fstseg.model.model import Model
from fstseg.model.scoring import NEVER, TICKS
from fstseg.model.unpacking import once_a_model
from fstseg.segmenter import Segmenter
from fstseg.standard.word_table import terms_of

TOTAL = 60_000_000  # About that of jieba's dictionary, so that a program's thresholds still hold.
TERM_COUNT = 3  # What jieba gives to most of its long terms.


class Owner(Protocol):
    """What `Frequencies` needs of a `Tokenizer`."""

    @property
    def segmenter(self) -> Segmenter: ...

    def add_word(self, word: str, freq: int) -> None: ...


class Frequencies(MutableMapping[str, int]):
    """The user's counts, over the model's. To set one is to add the word."""

    def __init__(self, tokenizer: Owner) -> None:
        self._tokenizer = tokenizer
        self.own: dict[str, float | None] = {}

    def __getitem__(self, word: str) -> int:
        model = self._tokenizer.segmenter.model
        if (count := self.own.get(word)) is not None:
            return math.ceil(count)
        if count := _counts(model).get(str(word).translate(model.folding)) or word in self.own:
            return int(count)
        raise KeyError(word)

    def __setitem__(self, word: str, count: int) -> None:
        self._tokenizer.add_word(word, count)

    def __delitem__(self, word: str) -> None:
        self[word] = 0

    def __iter__(self) -> Iterator[str]:
        return iter({**_counts(self._tokenizer.segmenter.model), **self.own})

    def __len__(self) -> int:
        listed = _counts(self._tokenizer.segmenter.model)
        return len(listed) + sum(word not in listed for word in self.own)


@once_a_model
def _counts(model: Model) -> dict[str, int]:
    """The lexicon's unigram probabilities, as counts, and the established terms."""
    lexicon = model.parameters.lexicon
    rows = zip(lexicon.words, lexicon.surprisals.tolist(), strict=True)
    counts = {w: math.ceil(TOTAL * math.exp(-cost / TICKS)) for w, cost in rows if cost < NEVER - 1}
    return dict.fromkeys(terms_of(model).words(), TERM_COUNT) | counts
