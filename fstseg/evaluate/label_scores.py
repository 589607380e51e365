"""Scores for what words are called: their tags, and the names among them."""

from collections.abc import Callable, Iterable, Sequence

from fstseg.annotate.tokens import Token
from fstseg.evaluate.outputs import Sentence
from fstseg.evaluate.words import Score, share, spans_of, total
from fstseg.files.corpus import NamedSentence, Span
from fstseg.text.kinds import NAME_KINDS

ANY_MARK = "PU"  # Our one tag for all punctuation, where GSD has a dozen.


def score_names(
    gold: Iterable[NamedSentence], entities: Callable[[str], list[Token]]
) -> dict[str, Score]:
    """For each kind of name, and for `names` as a whole."""
    return score_spans(
        (spans, [Span(e.start, e.end, e.kind) for e in entities(text)]) for text, spans in gold
    )


def score_spans(pairs: Iterable[tuple[Sequence[Span], Sequence[Span]]]) -> dict[str, Score]:
    """A name is right when its start, its end and its kind all are."""
    scores: dict[str, list[Score]] = {kind: [] for kind in NAME_KINDS}
    for gold, predicted in pairs:
        for kind in NAME_KINDS:
            marked, found = ({s for s in spans if s.kind == kind} for spans in (gold, predicted))
            scores[kind].append(Score(len(marked), len(found), len(marked & found)))
    totals = {kind: total(each) for kind, each in scores.items()}
    return {"names": total(totals.values())} | totals


def label_figures(pairs: Sequence[tuple[Sentence, Sentence]]) -> dict[str, float]:
    """The figures for whatever both texts mark, under the keys that docs/scoring.md lists."""
    figures = {}
    for key, column in ("tag", "tags"), ("upos", "upos"):
        if all(any(getattr(pair[side], column) for pair in pairs) for side in (0, 1)):
            agreeing, right = map(sum, zip(*(_compare(*p, column) for p in pairs), strict=True))
            words = sum(len(gold.words) + len(predicted.words) for gold, predicted in pairs)
            figures[f"{key}_f1"] = share(2 * right, words)
            figures[f"{key}_accuracy"] = share(right, agreeing)
    if all(any(pair[side].names is not None for pair in pairs) for side in (0, 1)):
        scores = score_spans((gold.names or (), found.names or ()) for gold, found in pairs)
        figures["names_precision"] = scores["names"].precision
        figures["names_recall"] = scores["names"].recall
        figures |= {f"{kind}_f1": score.f1 for kind, score in scores.items()}
    return figures


def _compare(gold: Sentence, predicted: Sentence, column: str) -> tuple[int, int]:
    """How many words have the gold cut, and how many of those have the gold tag too."""
    wanted, given = getattr(gold, column), getattr(predicted, column)
    if gold.tags == gold.upos:  # The gold text has only Universal tags.
        given = predicted.upos or given
    if not wanted or not given:
        return 0, 0
    tags = dict(zip(spans_of(predicted.words), given, strict=True))
    agreeing = right = 0
    for number, span in enumerate(spans_of(gold.words)):
        if span in tags:
            is_mark = bool(gold.upos) and gold.upos[number] == "PUNCT"  # type: ignore[index]
            agreeing += 1
            right += tags[span] == wanted[number] or (is_mark and tags[span] == ANY_MARK)
    return agreeing, right
