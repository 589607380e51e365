"""A segmented corpus. Its words are kept as numbers, four bytes to a token."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise

import numpy as np

from fstseg.model.classes import wildcard
from fstseg.model.parts import Array, lengths_of
from fstseg.text.characters import Category, Folding, categories, code_points

Sentence = Sequence[str]

FEWEST_HELD_BACK = 2_000  # Words. Fewer would choose a setting by chance.

RUNNING = (Category.DIGIT, Category.LETTER)  # No boundary falls between two of either.


def text_of(sentence: Sentence) -> str:
    """The words run together, but for a space where two would make one run: Mac OS."""
    return run_together(" ".join(sentence))


def run_together(spaced: str) -> str:
    """`text_of` for any number of lines, each with one space between its words."""
    codes = code_points(spaced)
    spaces = np.flatnonzero(codes == ord(" "))
    left, right = categories()[codes[spaces - 1]], categories()[codes[spaces + 1]]
    needed = (left == right) & ((left == Category.DIGIT) | (left == Category.LETTER))
    return np.delete(codes, spaces[~needed]).tobytes().decode("utf-32-le", "surrogatepass")


def word_offsets(spaced: str, text: str) -> Array:
    """Where the words of `spaced` start in `text`, which differs from it only in whitespace."""
    in_word, written = (categories()[code_points(t)] != Category.SPACE for t in (spaced, text))
    opens_word = in_word & ~np.append(False, in_word[:-1])
    return np.flatnonzero(written)[opens_word[in_word]]


def spans_of(words: Iterable[str], text: str) -> tuple[Array, Array]:
    """The start and end of each word, in a text that is those words and whitespace."""
    lengths = np.fromiter(map(len, words), np.int64)
    written = np.flatnonzero(categories()[code_points(text)] != Category.SPACE)
    starts = written[np.cumsum(lengths) - lengths]
    return starts, starts + lengths


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentences, none of them empty, of words that hold no whitespace."""

    words: Array  # Of distinct strings.
    tokens: Array  # The sentences end to end, as indexes into `words`.
    edges: Array  # Where each sentence starts in `tokens`, and where the last one ends.

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Corpus":
        if isinstance(sentences, Corpus):
            return sentences
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens, edges = array("i"), array("q", [0])
        for sentence in sentences:
            if words := " ".join(sentence).split():
                tokens.extend(map(numbers.__getitem__, words))
                edges.append(len(tokens))
        return cls(np.array(list(numbers), object), np.asarray(tokens), np.asarray(edges))

    @classmethod
    def joined(cls, corpora: Sequence["Corpus"]) -> "Corpus":
        """The sentences of each in turn."""
        corpora = [cls.of([]), *corpora]
        firsts = np.cumsum([0, *(len(corpus.words) for corpus in corpora)], dtype=np.int32)
        tokens = [corpus.tokens + first for corpus, first in zip(corpora, firsts, strict=False)]
        lengths = np.concatenate([np.diff(corpus.edges) for corpus in corpora])
        words = chain.from_iterable(corpus.words for corpus in corpora)
        return cls._merging(words, np.concatenate(tokens), np.append(0, np.cumsum(lengths)))

    @classmethod
    def _merging(cls, words: Iterable[str], tokens: Array, edges: Array) -> "Corpus":
        """From `words` of which some may be equal."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        renumbered = np.fromiter(map(numbers.__getitem__, words), np.int32)
        return cls(np.array(list(numbers), object), renumbered[tokens], edges)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __iter__(self) -> Iterator[list[str]]:
        for start, end in pairwise(self.edges.tolist()):
            yield self.words[self.tokens[start:end]].tolist()

    def __getitem__(self, sentences: slice | Array) -> "Corpus":
        """Some of the sentences. They share `words`, of which they may not use all."""
        starts = self.edges[:-1][sentences]
        lengths = self.edges[1:][sentences] - starts
        edges = np.append(0, np.cumsum(lengths))
        places = np.repeat(starts - edges[:-1], lengths) + np.arange(edges[-1])
        return Corpus(self.words, self.tokens[places], edges)

    def folded(self, folding: Folding) -> "Corpus":
        words = (word.translate(folding) for word in self.words)
        return self._merging(words, self.tokens, self.edges)

    def counts(self) -> Array:
        """How often each of `words` occurs."""
        return np.bincount(self.tokens, minlength=len(self.words))

    def characters(self) -> Array:
        """The labels that will have weights: the wildcards, then the commonest characters first."""
        words = self.words.tolist()
        weights = np.repeat(self.counts(), lengths_of(words))
        counts = np.bincount(code_points("".join(words)), weights)
        seen = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        own = ~np.isin(categories()[seen], RUNNING) & (seen < wildcard(Category.SPACE))
        return np.append([wildcard(category) for category in Category], seen[own]).astype(np.int32)
