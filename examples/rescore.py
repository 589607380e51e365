"""Rescore a line's lattice with an n-gram model of any order, such as a 5-gram from KenLM.

    python -m examples.rescore examples/five_gram.arpa 研究生命的起源

The segmenter has already weighed how common each word is. So, as with its own G, a word gains or
loses only what its history changes: cost(word | history) - cost(word).
"""

import sys

import pynini
import pywrapfst

import fstseg
from fstseg.files.arpa import read_arpa
from fstseg.fst import from_lattice

History = tuple[str, ...]


def read_g(path: str, scale: float = 1.0) -> pynini.Fst:
    """An acceptor with a state for each history. An epsilon arc backs off to a shorter one.

    That is the usual approximation: a path may also back off where the model has the n-gram.
    """
    ngrams = {tuple(ngram.words): ngram for ngram in read_arpa(path)}
    order, g, symbols = max(map(len, ngrams)), pynini.Fst(), pywrapfst.SymbolTable()
    symbols.add_symbol("<eps>")
    states = {words: g.add_state() for words in [(), *ngrams] if len(words) < order}

    def state_after(words: History) -> int:
        return states[words] if words in states else state_after(words[1:])

    for words, ngram in ngrams.items():
        history, word = words[:-1], words[-1]
        cost = scale * (ngram.cost - ngrams[word,].cost)
        if word == "</s>":
            g.set_final(states[history], cost)
        elif word != "<s>":
            label = symbols.add_symbol(word)
            g.add_arc(states[history], pywrapfst.Arc(label, label, cost, state_after(words)))
        if words in states:
            backoff = scale * ngram.backoff
            g.add_arc(states[words], pywrapfst.Arc(0, 0, backoff, state_after(words[1:])))
    g.set_start(state_after(("<s>",))).arcsort()
    return g.set_input_symbols(symbols).set_output_symbols(symbols)


def rescored(segmenter: fstseg.Segmenter, text: str, g: pynini.Fst) -> pynini.Fst:
    """The best path. It reads the words, and writes them as `g` knows them, or as <unk>."""
    lattice = segmenter.lattice(text, beam=20)
    return pynini.shortestpath(from_lattice(lattice, g.input_symbols()) @ g)


def main(arpa: str, *texts: str) -> None:
    segmenter, g = fstseg.Segmenter(without="ngram"), read_g(arpa)
    for text in texts:
        best = rescored(segmenter, text, g).project("input")
        print("before:", *segmenter.cut(text))
        print("after: ", best.string(best.input_symbols()))


if __name__ == "__main__":
    main(*sys.argv[1:])
