"""Which words of the outside lists a shipped model has."""

from collections import Counter
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

import numpy as np
import regex

from fstseg.model.model import Model
from fstseg.model.parameters import Lexicon, Parameters
from fstseg.segmenter import Segmenter
from fstseg.text.characters import Folding
from fstseg.train.crf.vocabulary import WordList, folded_list
from recipe import sources
from recipe.tidying import pieces
from recipe.wordhood import IDIOM_TAGS

LONGEST_FROM_JIEBA = 3  # Its longer entries are mostly phrases.
ESTABLISHED = 3  # Lists that make a term worth having for search, even if it never wins.


def mixed_words(data: Path) -> set[str]:
    """CC-CEDICT's folded headwords that have both letters and Chinese: T恤, 卡拉OK."""
    is_mixed = regex.compile(r"(?=.*[a-z])(?=.*\p{Han})[a-z\p{Han}]+").fullmatch
    return set(filter(is_mixed, map(sources.fold, sources.cedict(data))))


class Lists:
    """The lists, less most of the words that only one has: those are phrases, or mistakes.

    tried        the lists to train with
    established  the words that stay in a lexicon whatever training makes of them
    """

    def __init__(self, data: Path, folding: Folding) -> None:
        lists = {name: folded_list(read(data), folding) for name, read in sources.READERS.items()}
        votes = Counter(word for words in lists.values() for word in words)
        self.established = {*lists["cedict"], *(w for w, n in votes.items() if n >= ESTABLISHED)}
        kept = self.established | {word for word, count in votes.items() if count > 1}
        kept.update(
            word
            for word, (_, tag) in lists["jieba"].items()
            if len(word) <= LONGEST_FROM_JIEBA or tag in IDIOM_TAGS
        )
        kept = {w for w in kept if (len(w) > 1 or votes[w] >= ESTABLISHED) and len(pieces(w)) == 1}
        self.tried: list[WordList] = [
            {word: entry for word, entry in words.items() if word in kept}
            for words in lists.values()
        ]

    def pruned(self, model: Parameters, seen: Container[str]) -> Parameters:
        """Drop the words that were never `seen`, and that the model cuts up even on their own."""
        old = model.lexicon
        cuts = Segmenter(Model.unsaved(model), without="ngram").cut_batch(old.words)
        rows = [
            row
            for row, (word, cut) in enumerate(zip(old.words, cuts, strict=True))
            if len(cut) == 1 or word in seen or word in self.established
        ]
        words, kinds = ([column[row] for row in rows] for column in (old.words, old.kinds))
        numbers = np.array(rows)
        return replace(
            model, lexicon=Lexicon(words, kinds, old.costs[numbers], old.surprisals[numbers])
        )
