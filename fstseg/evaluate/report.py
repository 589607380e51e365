"""The figures of `fstseg score`, as a dictionary and as text."""

from collections.abc import Container, Iterable, Iterator
from typing import Any
from zlib import crc32

from fstseg import __version__
from fstseg.errors import FstsegError, InputError, StrPath
from fstseg.evaluate.coverage import Oracle, score_lattice
from fstseg.evaluate.label_scores import label_figures
from fstseg.evaluate.outputs import Sentence, pair_up, read_sentences
from fstseg.evaluate.significance import RESAMPLES, SEED, bootstrap_interval, paired_test
from fstseg.evaluate.words import Score, score_sentence, total
from fstseg.files.dictionary import read_dictionary
from fstseg.files.lines import name_of
from fstseg.progress import progress
from fstseg.text.kinds import NAME_KINDS

Figures = dict[str, Any]

_SHARES = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F",
    "oov_rate": "OOV rate",
    "oov_recall": "OOV recall",
    "iv_recall": "IV recall",
    "crossing": "crossing",
    "oracle_recall": "oracle recall",
    "oracle_f1": "oracle F",
    "tag_f1": "word and tag F",
    "tag_accuracy": "tag accuracy",
    "upos_f1": "word and UPOS F",
    "upos_accuracy": "UPOS accuracy",
    "names_precision": "names precision",
    "names_recall": "names recall",
    **{f"{kind}_f1": f"{kind} F" for kind in ("names", *NAME_KINDS)},
}


def score_files(
    gold: StrPath,
    predicted: StrPath,
    words: StrPath | None = None,
    against: StrPath | None = None,
    encoding: str | None = None,
) -> Figures:
    """Every figure for an output, under the keys that docs/scoring.md lists."""
    vocabulary = None if words is None else read_vocabulary(words, encoding)
    truth = list(read_sentences(gold, encoding, needs_words=False))
    if not truth:
        raise InputError(name_of(gold), None, "is empty, so there is nothing to score")
    labelled: list[tuple[Sentence, Sentence]] = []

    def pairs() -> Iterator[tuple[Sentence, Sentence]]:
        for true, guess in pair_up(truth, predicted, encoding, truth[0].names is None):
            labelled.append((true, guess._replace(arcs=None)))  # Arcs are too many to keep.
            yield true, guess

    scores, oracles = _score_pairs(pairs(), vocabulary)
    labels, signature = label_figures(labelled), {"signature": _signature(truth, vocabulary)}
    if not all(sentence.has_words for sentence in labelled[0]):
        if not labels:
            problem = "marks no names, and the gold text has no words; give --format jsonl or IOB2"
            raise InputError(name_of(predicted), None, problem)
        if words or against:
            raise FstsegError("--words and --against need words, and names by character have none")
        return labels | {"sentences": len(scores)} | signature
    whole = total(scores)
    figures: Figures = {
        "precision": whole.precision,
        "recall": whole.recall,
        "f1": whole.f1,
        "f1_interval": bootstrap_interval(scores),
        "oov_rate": None if words is None else whole.oov_rate,
        "oov_recall": None if words is None else whole.oov_recall,
        "iv_recall": None if words is None else whole.iv_recall,
        "crossing": whole.crossing,
        "sentences": len(scores),
        "gold_words": whole.gold,
        "predicted_words": whole.predicted,
    }
    if oracles:
        oracle = Oracle(*map(sum, zip(*oracles, strict=True)))
        figures.update(oracle_recall=oracle.recall, oracle_f1=oracle.f1, density=oracle.density)
    if against is not None:
        others, _ = _score_pairs(pair_up(truth, against, encoding), None)
        figures.update(against_f1=total(others).f1, p_value=paired_test(scores, others))
    return figures | labels | signature


def read_vocabulary(path: StrPath, encoding: str | None = None) -> set[str]:
    """The words that a list makes known: not its removals or splits."""
    entries = read_dictionary(path, encoding)
    return {entry.word for entry in entries if entry.count != 0 and not entry.pieces}


def format_figures(figures: Figures) -> str:
    """A table for people, with shares as percentages."""
    rows = {
        label: f"{100 * figures[key]:6.2f}"
        for key, label in _SHARES.items()
        if figures.get(key) is not None
    }
    if "f1" in figures:
        low, high = figures["f1_interval"]
        rows["F"] += f"  (95% interval {100 * low:.2f} to {100 * high:.2f})"
    if "density" in figures:
        rows["density"] = f"{figures['density']:6.2f}"
    if "p_value" in figures:
        rows["F of the other"] = (
            f"{100 * figures['against_f1']:6.2f}  (p = {figures['p_value']:.3f})"
        )
    if "f1" in figures:
        rows["words"] = f"{figures['gold_words']:,} gold, {figures['predicted_words']:,} predicted"
    rows["signature"] = figures["signature"]
    return "".join(f"{label:<15} {value}\n" for label, value in rows.items())


def _score_pairs(
    pairs: Iterable[tuple[Sentence, Sentence]], vocabulary: Container[str] | None
) -> tuple[list[Score], list[Oracle]]:
    scores, oracles = [], []
    for truth, guess in progress(pairs, "scoring"):
        scores.append(score_sentence(truth.words, guess.words, vocabulary))
        if guess.arcs:
            oracles.append(score_lattice(truth.words, guess.arcs))
    return scores, oracles


def _signature(gold: list[Sentence], vocabulary: set[str] | None) -> str:
    """Equal for scores that can be compared. Checksums are of words, however a file was saved."""
    text = 0
    for sentence in gold:
        text = crc32(f"{' '.join(sentence.words)}\n".encode(errors="surrogatepass"), text)
    words = "none"
    if vocabulary is not None:
        words = f"{sum(crc32(word.encode()) for word in vocabulary) % 2**32:08x}"
    return f"gold:{text:08x}|words:{words}|resamples:{RESAMPLES}|seed:{SEED}|fstseg:{__version__}"
