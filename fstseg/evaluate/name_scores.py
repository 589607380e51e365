"""Exact-match scores for names."""

from collections.abc import Callable, Iterable

from fstseg.annotate.tokens import Token
from fstseg.evaluate.words import Score
from fstseg.files.corpus import NamedSentence
from fstseg.text.kinds import NAME_KINDS


def score_names(
    gold: Iterable[NamedSentence], entities: Callable[[str], list[Token]]
) -> dict[str, Score]:
    """For each kind of name. A name is right when its start, its end and its kind all are."""
    marked: set[tuple[int, int, int, str]] = set()
    found: set[tuple[int, int, int, str]] = set()
    for number, (text, spans) in enumerate(gold):
        marked |= {(number, *span) for span in spans}
        found |= {(number, each.start, each.end, each.kind) for each in entities(text)}

    def count(names: set[tuple[int, int, int, str]], kind: str) -> int:
        return sum(name[-1] == kind for name in names)

    return {
        kind: Score(
            gold=count(marked, kind),
            predicted=count(found, kind),
            correct=count(marked & found, kind),
        )
        for kind in NAME_KINDS
    }
