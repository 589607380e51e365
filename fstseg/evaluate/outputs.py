"""Any tool's output, read and lined up with the gold text."""

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, zip_longest
from typing import Any, NamedTuple

from fstseg.errors import InputError, StrPath
from fstseg.evaluate.coverage import Arc, best_path
from fstseg.evaluate.words import describe_difference
from fstseg.files.corpus import Span, parse_corpus
from fstseg.files.lines import name_of, read_lines
from fstseg.text.kinds import NAME_KINDS

_DELIMITERS = (" / ", " | ", "/ ", "/", "|")  # Other than spaces; jieba's command uses the first.


class Sentence(NamedTuple):
    """The words at a line of a file. For a lattice they are those of its best path.

    The fields after `arcs` are those of `TaggedSentence`.
    """

    line: int
    words: list[str]
    arcs: list[Arc] | None = None
    tags: list[str | None] | None = None
    upos: list[str | None] | None = None
    names: tuple[Span, ...] | None = None
    has_words: bool = True


def read_sentences(
    path: StrPath, encoding: str | None = None, needs_words: bool = True
) -> Iterator[Sentence]:
    """The sentences of a corpus in any layout, or of the `jsonl` of `segment` or `lattice`."""
    lines = read_lines(path, encoding)
    opening = []
    for line in lines:
        opening.append(line)
        if line.strip():
            break
    if opening and _is_record(opening[-1]):
        return _read_records(path, chain(opening, lines))
    sentences = parse_corpus(path, chain(opening, lines), needs_words)
    return (Sentence(s.line, s.words, None, *s[2:]) for s in sentences)


def pair_up(
    gold: Iterable[Sentence],
    predicted: StrPath,
    encoding: str | None = None,
    needs_words: bool = True,
) -> Iterator[tuple[Sentence, Sentence]]:
    """Each gold sentence with its prediction. Blank lines do not count, as tools may drop them."""
    name = name_of(predicted)
    for truth, guess in zip_longest(gold, read_sentences(predicted, encoding, needs_words)):
        if guess is None:
            problem = f"ends before line {truth.line} of the gold text; segment all of that text"
            raise InputError(name, None, problem)
        if truth is None:
            raise InputError(name, guess.line, "goes on after the end of the gold text")
        text = "".join(truth.words)
        if difference := describe_difference(text, "".join(guess.words)):
            words = _without_delimiters(guess.words, text)
            if words is None or guess.arcs:
                problem = f"{difference} (its line {truth.line}); only spaces may differ"
                raise InputError(name, guess.line, problem)
            guess = Sentence(guess.line, words)
        yield truth, guess


def _without_delimiters(words: list[str], text: str) -> list[str] | None:
    readings = (" ".join(words).replace(delimiter, " ").split() for delimiter in _DELIMITERS)
    return next((reading for reading in readings if "".join(reading) == text), None)


def _is_record(line: str) -> bool:
    return line.lstrip().startswith('{"') and ('"tokens":' in line or '"arcs":' in line)


def _read_records(path: StrPath, lines: Iterable[str]) -> Iterator[Sentence]:
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            if "arcs" in record:
                sentence = Sentence(number, *_read_lattice(record))
            else:
                sentence = _read_tokens(number, record)
        except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError) as error:
            reason = f"it has no {error}" if isinstance(error, KeyError) else error
            problem = f"is not a record as --format jsonl writes it: {reason}"
            raise InputError(name_of(path), number, problem) from None
        if sentence.words:
            yield sentence


def _read_tokens(number: int, record: dict[str, Any]) -> Sentence:
    pieces = [(word, token) for token in record["tokens"] for word in str.split(token["text"])]
    tags, upos = ([token.get(key) for _, token in pieces] for key in ("xpos", "pos"))
    names = None
    if "entities" in record:
        offsets = _without_spaces(record["text"])
        named = (each for each in record["entities"] if each["kind"] in NAME_KINDS)
        names = tuple(Span(offsets[e["start"]], offsets[e["end"]], e["kind"]) for e in named)
    words = [word for word, _ in pieces]
    return Sentence(
        number, words, None, tags if any(tags) else None, upos if any(upos) else None, names
    )


def _without_spaces(line: str) -> list[int]:
    """What each offset of a line comes to when its whitespace is left out."""
    return list(accumulate((not character.isspace() for character in line), initial=0))


def _read_lattice(record: dict[str, Any]) -> tuple[list[str], list[Arc]]:
    line = record["text"]
    text = "".join(str.split(line))
    if not text:
        return [], []
    offsets = _without_spaces(line)
    arcs = [
        Arc(
            offsets[arc["start"]],
            offsets[arc["end"]],
            int(arc["source"]),
            int(arc["target"]),
            float(arc["forward"]),
        )
        for arc in record["arcs"]
    ]
    return [text[arc.start : arc.end] for arc in best_path(arcs, lambda arc: arc.forward)], arcs
