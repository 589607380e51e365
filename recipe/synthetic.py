"""Made-up training text, for what the labelled text has too little of.

Titles and queries string bare content words together, and a model that has seen only sentences
glues them into new words. Names are too few for their contexts, so they change places.
"""

import random
from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise

from recipe.labels import Labelled
from recipe.sources import fold
from recipe.wordhood import is_han

CONTENT_TAGS = {"NN": 1.0, "JJ": 1.0, "VV": 0.5, "NNP": 0.4}  # And how readily each is drawn.
FEWEST_DRAWN = 3  # Occurrences. Rarer words are too often the teacher's mistakes.
LONGEST_DRAWN = 4
SINGLES = 0.2  # The share of the drawn words that are one character.
STRING_LENGTHS = (2, 2, 3, 4, 8, 12)  # Queries are short, and shop titles long.
WITH_NAME, WITH_AMOUNT, WITH_MIXED_WORD = 0.25, 0.1, 0.005  # Shares of the strings.
BEFORE, AFTER = 1, 2  # Words of context that a name keeps.
PERSON_WEIGHT = 2  # Against other names, which the word lists know more of.
CHINESE_NAMES, DOTTED_NAMES = 0.6, 0.05  # Shares of the persons that get a new name of that kind.
TRIES = 4  # For a new name that holds a word, as 田聪明 does. Those are the ones that get cut.
TITLED = 0.02  # The share of the persons that are a surname and a title, as two words.
AFFILIATED = 0.1  # The share of the persons that follow a bare noun, as in a headline.
LONGEST_CHINESE_NAME = 3


class Usage:
    """What the teacher made of each word: its tags, the kinds of name it was, and where."""

    def __init__(self) -> None:
        self._tagged: Counter[tuple[str, str]] = Counter()
        self._named: Counter[tuple[str, str]] = Counter()
        self.contexts: list[tuple[str, str, str]] = []  # Of names: before, kind, after.
        self.titles: Counter[str] = Counter()  # What follows a bare surname: 先生, 书记.
        self.name_parts: set[str] = set()  # Of foreign names that have dots.

    def add(self, sentence: Labelled) -> None:
        words = sentence.words.split()
        self._tagged.update(zip(words, sentence.tags.split(), strict=True))
        if names := sentence.named():
            for n, span in enumerate(pairwise(accumulate(map(len, words), initial=0))):
                kind = names.get(span)
                if kind == "PER" and "·" in words[n]:
                    self.name_parts.update(p for p in words[n].split("·") if p and is_han(p))
                elif kind == "PER" and len(words[n]) == 1:
                    self.titles.update(map(fold, words[n + 1 : n + 2]))
                elif kind and len(words[n]) > 1 and is_han(words[n]):
                    self._named[words[n], kind] += 1
                    before, after = words[max(n - BEFORE, 0) : n], words[n + 1 : n + 1 + AFTER]
                    if before or after:
                        self.contexts.append((" ".join(before), kind, " ".join(after)))

    def counts(self) -> Counter[str]:
        """Of the folded words."""
        counts: Counter[str] = Counter()
        for (word, _), count in self._tagged.items():
            counts[fold(word)] += count
        return counts

    def usual_tags(self) -> dict[str, str]:
        return self._usual(self._tagged)

    def usual_name_kinds(self) -> dict[str, str]:
        return self._usual(self._named)

    def _usual(self, labelled: Counter[tuple[str, str]]) -> dict[str, str]:
        """For each folded word, the label that most of its occurrences have, if there is one."""
        counts, folded = self.counts(), Counter[tuple[str, str]]()
        for (word, label), count in labelled.items():
            folded[fold(word), label] += count
        return {word: label for (word, label), n in folded.items() if 2 * n > counts[word]}

    def names(self, kind: str) -> list[str]:
        return [word for word, its_kind in self._named if its_kind == kind]


class Synthesizer:
    def __init__(
        self, usage: Usage, surnames: Container[str], mixed: Sequence[str], generator: random.Random
    ) -> None:
        self._contexts, self._mixed, self._generator = usage.contexts, mixed, generator
        self._counts, self._tags = usage.counts(), usage.usual_tags()
        titles = {
            w: n for w, n in usage.titles.items() if len(w) == 2 and self._tags.get(w) == "NN"
        }
        self._titles = self._choosing(titles)
        self._names = {kind: usage.names(kind) for kind in ("PER", "LOC", "ORG")}
        self._names["PER"] = [name for name in self._names["PER"] if fold(name[1:]) not in titles]
        self._chinese = [
            name
            for name in self._names["PER"]
            if len(name) <= LONGEST_CHINESE_NAME and fold(name[0]) in surnames
        ]
        parts = sorted(usage.name_parts)
        self._name_parts = self._choosing({p: (1 + self._counts[fold(p)]) ** 0.5 for p in parts})

    def name(self, kind: str) -> str:
        """Any name that the text has, however rare; or a new one, from the parts of others."""
        chance = self._generator.random()
        if kind == "PER" and chance < CHINESE_NAMES:
            for _ in range(TRIES):
                one, other = self._generator.choices(self._chinese, k=2)
                name = one[0] + other[1:]
                if len(name) > 2 and any(map(self._is_common, (name[:2], name[1:]))):
                    break
            return name
        if kind == "PER" and chance < CHINESE_NAMES + DOTTED_NAMES:
            return "·".join(self._name_parts(k=self._generator.choice((2, 3))))
        return self._generator.choice(self._names[kind])

    def _is_common(self, word: str) -> bool:
        return self._counts[fold(word)] >= FEWEST_DRAWN

    def swapped_names(self, count: int) -> Iterator[list[str]]:
        """Names in the contexts of others of their kind."""
        weights = [PERSON_WEIGHT if kind == "PER" else 1 for _, kind, _ in self._contexts]
        noun = self._drawing({"NN": 1, "NNP": 1})
        for before, kind, after in self._generator.choices(self._contexts, weights, k=count):
            name, chance = [self.name(kind)], self._generator.random()
            if kind == "PER" and chance < AFFILIATED:
                [before] = noun()
            elif kind == "PER" and chance < AFFILIATED + TITLED:
                name = [self._generator.choice(self._chinese)[0], *self._titles()]
            yield [*before.split(), *name, *after.split()]

    def strings(self, count: int) -> Iterator[list[str]]:
        """Rows of content words, names and amounts, of which no two neighbours could be one."""
        generator = self._generator
        content = self._drawing(CONTENT_TAGS, singles=SINGLES)
        numbers, measures = self._drawing({"CD": 1}), self._drawing({"NNB": 1})
        for _ in range(count):
            drawn = content(k=generator.choice(STRING_LENGTHS))
            at, chance = generator.randrange(len(drawn)), generator.random()
            if chance < WITH_NAME:
                drawn[at] = self.name("PER")
            elif chance < WITH_NAME + WITH_AMOUNT:
                drawn[at : at + 2] = numbers() + measures()
            elif chance < WITH_NAME + WITH_AMOUNT + WITH_MIXED_WORD:
                drawn[at] = generator.choice(self._mixed)
            if not any(a + b in self._counts or len(a + b) == 2 for a, b in pairwise(drawn)):
                yield drawn

    def _drawing(self, tags: Mapping[str, float], singles: float = 0) -> Callable[..., list[str]]:
        """`random.choices` over the words with these tags. The root of a count favours rare ones.

        `singles`, unless 0, is the share of the draws that are one character.
        """
        weights = {
            word: tags[tag] * self._counts[word] ** 0.5
            for word, tag in self._tags.items()
            if tag in tags and self._counts[word] >= FEWEST_DRAWN
            if len(word) <= LONGEST_DRAWN and is_han(word)
        }
        if singles:
            short = {word: weight for word, weight in weights.items() if len(word) == 1}
            boost = singles / (1 - singles) * (sum(weights.values()) / sum(short.values()) - 1)
            weights |= {word: weight * boost for word, weight in short.items()}
        return self._choosing(weights)

    def _choosing(self, weights: Mapping[str, float]) -> Callable[..., list[str]]:
        totals = list(accumulate(weights.values()))
        return partial(self._generator.choices, list(weights), cum_weights=totals)
