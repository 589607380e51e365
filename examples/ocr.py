"""Read and segment a recogniser's lattice of characters at once, by composing it with an export.

    python -m examples.ocr build 我们 己:0.6/已:0.4 经到了

An argument is text that the recogniser is sure of, or its guesses at one character, each with its
probability. W ∘ G is a language model of characters, so it can overrule a close call.
"""

import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import pynini
import pywrapfst

Guesses = dict[str, float]  # The probability of each character that may stand at one place.


def read_guesses(arguments: Sequence[str]) -> Iterator[Guesses]:
    for argument in arguments:
        if ":" in argument:
            pairs = (guess.split(":") for guess in argument.split("/"))
            yield {character: float(probability) for character, probability in pairs}
        else:
            yield from ({character: 1.0} for character in argument)


def character_lattice(places: Sequence[Guesses], fold: pynini.Fst) -> pynini.Fst:
    """From code points to the labels that `fold` reads. Any acyclic lattice would do as well."""
    lattice, symbols = pynini.Fst(), fold.input_symbols()
    assert symbols is not None
    lattice.add_states(len(places) + 1)
    for at, guesses in enumerate(places):
        for character, probability in guesses.items():
            code = ord(character)
            label = code if symbols.member(code) else symbols.find("<ANY_HAN>")
            lattice.add_arc(at, pywrapfst.Arc(code, label, -math.log(probability), at + 1))
    return lattice.set_start(0).set_final(len(places))


def best_words(places: Sequence[Guesses], export: Path) -> list[str]:
    fold, w, g = (pynini.Fst.read(export / f"{name}.fst") for name in ("fold", "W", "G"))
    folded = character_lattice(places, fold) @ fold
    best = pynini.shortestpath(pynini.project(folded, "output") @ w @ g).project("input")

    # That path has folded characters. Find the recogniser's own that give them.
    path = pynini.shortestpath(folded @ best.rmepsilon()).paths()
    return "".join(
        chr(code) if code else " "  # Where a word ends, `fold` reads nothing.
        for code, label in zip(path.ilabels(), path.olabels(), strict=True)
        if label
    ).split()


if __name__ == "__main__":
    print(*best_words(list(read_guesses(sys.argv[2:])), Path(sys.argv[1])))
