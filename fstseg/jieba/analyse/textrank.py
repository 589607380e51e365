"""Keywords by TextRank (Mihalcea and Tarau, 2004): PageRank over neighbouring words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from fstseg.jieba.analyse.tfidf import KeywordExtractor, best

DAMPING = 0.85
ROUNDS = 10


class TextRank(KeywordExtractor):
    span = 5  # Words, within which two are neighbours.

    @property
    def tokenizer(self) -> Any:
        return self.postokenizer

    @tokenizer.setter
    def tokenizer(self, postokenizer: Any) -> None:
        self.postokenizer = postokenizer

    def textrank(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = ("ns", "n", "vn", "v"),
        withFlag: bool = False,
    ) -> list[Any]:
        """The best has the weight 1."""
        found = self.candidates(sentence, frozenset(allowPOS))
        words = [each if withFlag or not each else each.word for each in found]
        neighbours: dict[Hashable, Counter[Hashable]] = {w: Counter() for w in words if w}
        for distance in range(1, self.span):
            for one, other in zip(words, words[distance:], strict=False):
                if one and other:
                    neighbours[one][other] += 1
                    neighbours[other][one] += 1
        return best(_page_rank(neighbours).items(), topK, withWeight)

    extract_tags = textrank


def _page_rank(neighbours: Mapping[Hashable, Counter[Hashable]]) -> dict[Hashable, float]:
    totals = {word: edges.total() for word, edges in neighbours.items()}
    ranks = dict.fromkeys(neighbours, 1.0)
    for _ in range(ROUNDS):
        for word, edges in neighbours.items():
            votes = sum(ranks[other] * count / totals[other] for other, count in edges.items())
            ranks[word] = 1 - DAMPING + DAMPING * votes
    highest = max(ranks.values(), default=1)
    return {word: rank / highest for word, rank in ranks.items()}
