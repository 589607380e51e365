"""The figures of `fstseg analyze`, under the keys that docs/scoring.md lists."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from fstseg import __version__
from fstseg.errors import InputError, StrPath
from fstseg.evaluate.exposure import ABSENCES, Evidence, zipf
from fstseg.evaluate.mistakes import KINDS, FindEntities, classify, find_mistakes
from fstseg.evaluate.outputs import Sentence, pair_up, read_sentences
from fstseg.evaluate.report import Figures
from fstseg.evaluate.words import score_sentence, share, spans_of, total
from fstseg.files.corpus import require_segmented
from fstseg.files.lines import name_of
from fstseg.progress import progress

EXAMPLES = 15  # Of each kind of error.
CONTEXT = 10  # Characters on each side of an example.
_SHARES = ("precision", "recall", "f1", "oov_rate", "oov_recall", "iv_recall", "crossing")

Pair = tuple[Sentence, Sentence]  # The gold sentence, and the predicted one.


def analyze_files(
    training: StrPath,
    gold: StrPath,
    predicted: StrPath,
    entities: FindEntities,
    encoding: str | None = None,
) -> Figures:
    """`entities` finds the names and factoids of a text, as `Segmenter().entities` does."""
    pairs = list(pair_up(read_sentences(gold, encoding), predicted, encoding))
    if not pairs:
        raise InputError(name_of(gold), None, "is empty, so there is nothing to analyze")
    seen = Evidence(progress(_read_training(training, encoding), "counting"))
    whole = total(score_sentence(truth.words, guess.words, seen.words) for truth, guess in pairs)
    files = {"training": training, "gold": gold, "predicted": predicted}
    return {
        "fstseg": __version__,
        "files": {role: os.path.basename(name_of(path)) for role, path in files.items()},
        "score": {key: getattr(whole, key) for key in _SHARES}
        | {"gold_words": whole.gold, "predicted_words": whole.predicted},
        "errors": errors_by_kind(pairs, seen, entities),
        "feature_absence": feature_absence(pairs, seen),
        "zipf": {"words": zipf(seen.words), "bigrams": zipf(seen.bigrams)},
        "coverage": seen.coverage(Evidence(truth.words for truth, _ in pairs)),
    }


def errors_by_kind(pairs: Iterable[Pair], seen: Evidence, entities: FindEntities) -> list[Figures]:
    """Kinds, and the examples of each, commonest first. An example is shown where it first fell."""
    found: dict[str, dict[object, Figures]] = {kind: {} for kind in KINDS}
    for truth, guess in progress(pairs, "sorting errors"):
        text, mistakes = "".join(truth.words), list(find_mistakes(truth.words, guess.words))
        kinds = classify(text, mistakes, seen.words, entities)
        for mistake, kind in zip(mistakes, kinds, strict=True):
            end = mistake.start + len(mistake.text)
            example = {
                "gold": list(mistake.gold),
                "predicted": list(mistake.predicted),
                "count": 0,
                "line": truth.line,
                "before": text[max(mistake.start - CONTEXT, 0) : mistake.start],
                "after": text[end : end + CONTEXT],
            }
            found[kind].setdefault((mistake.gold, mistake.predicted), example)["count"] += 1
    counts = Counter({kind: sum(e["count"] for e in found[kind].values()) for kind in KINDS})
    return [
        {
            "kind": kind,
            "count": count,
            "share": share(count, counts.total()),
            "distinct": len(found[kind]),
            "examples": sorted(found[kind].values(), key=lambda e: -e["count"])[:EXAMPLES],
        }
        for kind, count in counts.most_common()
    ]


def feature_absence(pairs: Iterable[Pair], seen: Evidence) -> Figures:
    """The types among the characters of new words: those missed and, to compare, those found."""
    words: Counter[str] = Counter()
    types: dict[str, Counter[str]] = {"missed": Counter(), "found": Counter()}
    for truth, guess in pairs:
        text, predicted = "".join(truth.words), set(spans_of(guess.words))
        for word, span in zip(truth.words, spans_of(truth.words), strict=True):
            if word not in seen.words:
                fate = "found" if span in predicted else "missed"
                words[fate] += 1
                types[fate].update(seen.absence(text, at) for at in range(*span))
    return {
        fate: {"words": words[fate], "characters": counts.total()}
        | {absence: share(counts[absence], counts.total()) for absence in ABSENCES}
        for fate, counts in types.items()
    }


def _read_training(path: StrPath, encoding: str | None) -> Iterator[Sequence[str]]:
    """The corpus as a stream, once its opening has been checked."""
    sentences = (sentence.words for sentence in read_sentences(path, encoding))
    opening = list(islice(sentences, 2000))
    require_segmented(path, opening)
    return chain(opening, sentences)
