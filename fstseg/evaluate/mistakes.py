"""Where an output parts from the gold text, and what kind of error each such stretch is."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from fstseg.annotate.tokens import Token
from fstseg.text.kinds import NAME_KINDS

KINDS = ("overlap", "combination", "new word", "factoid", "name")

FindEntities = Callable[[str], Iterable[Token]]  # As `Segmenter.entities`.


class Mistake(NamedTuple):
    """Two readings of a stretch of text, which share no boundary but its ends."""

    start: int
    gold: tuple[str, ...]
    predicted: tuple[str, ...]

    @property
    def text(self) -> str:
        return "".join(self.gold)

    def gold_words(self) -> Iterator[tuple[int, str]]:
        """Each with its offset in the sentence."""
        start = self.start
        for word in self.gold:
            yield start, word
            start += len(word)


def find_mistakes(gold: Sequence[str], predicted: Sequence[str]) -> Iterator[Mistake]:
    """The stretches in which two segmentations of one text differ."""
    guesses = iter(predicted)
    true: list[str] = []
    guessed: list[str] = []
    start = true_end = guessed_end = 0
    for word in gold:
        true.append(word)
        true_end += len(word)
        while guessed_end < true_end:
            guessed.append(next(guesses))
            guessed_end += len(guessed[-1])
        if guessed_end == true_end:
            if true != guessed:
                yield Mistake(start, tuple(true), tuple(guessed))
            start, true, guessed = true_end, [], []


def classify(
    text: str, mistakes: Sequence[Mistake], known: Container[str], entities: FindEntities
) -> Iterator[str]:
    """The kind of each mistake in a sentence. docs/scoring.md gives the order of the tests."""
    around: list[Token | None] = [None] * len(text)
    for entity in entities(text) if mistakes else ():
        around[entity.start : entity.end] = [entity] * (entity.end - entity.start)

    def entity_kind(start: int, word: str) -> str | None:
        """A finder can be misled by the sentence or be lost without it, so both are tried."""
        entity = around[start]
        if entity is None or entity.end < start + len(word):
            entity = next((alone for alone in entities(word) if alone.text == word), None)
        return None if entity is None else "name" if entity.kind in NAME_KINDS else "factoid"

    for mistake in mistakes:
        new = [(start, word) for start, word in mistake.gold_words() if word not in known]
        if not new and len(mistake.gold) > 1 and len(mistake.predicted) > 1:
            yield "overlap"
        else:
            kinds = (entity_kind(*span) for span in [(mistake.start, mistake.text), *new])
            yield next(filter(None, kinds), "new word" if new else "combination")
