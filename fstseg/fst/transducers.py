"""A model's lexicon and G as OpenFst transducers. Costs are in ticks, times `scale`."""

import numpy as np
import pynini

from fstseg.fst import arrays
from fstseg.model.ngrams import END, SPECIAL_TOKENS, START, NgramModel
from fstseg.model.parameters import Lexicon
from fstseg.model.parts import Array
from fstseg.model.word_trie import Trie
from fstseg.text.characters import code_points


def lexicon_transducer(lexicon: Lexicon, costs: Array, scale: float = 1.0) -> pynini.Fst:
    """Sproat's lexicon: a trie reads a word's characters, then one arc writes it, at its cost.

    Input labels are code points. The output label of a word is its row in the lexicon plus 1.
    """
    trie = Trie.of(code_points("".join(lexicon.words)), lexicon.lengths())
    edges, words = len(trie.sources), len(trie.ends)
    return arrays.build(
        sources=np.append(trie.sources, trie.ends),
        targets=np.append(np.arange(1, edges + 1), np.full(words, edges + 1)),
        inputs=np.append(trie.symbols, np.zeros(words)),
        outputs=np.append(np.zeros(edges), np.arange(1, words + 1)),
        costs=np.append(np.zeros(edges), costs * scale),
        finals=np.append(np.full(edges + 1, np.inf), 0),
    )


def failure_label(ngrams: NgramModel) -> int:
    return len(ngrams.vocabulary) + 1


def ngram_acceptor(ngrams: NgramModel, scale: float = 1.0) -> pynini.Fst:
    """G. A label is a token plus 1, and `</s>` is a final cost.

    A back-off arc has the failure label, and may be taken only for a token that its state has no
    arc for. As an epsilon it would let a path back off to dodge a costly n-gram.
    """
    arcs, shorter, backoffs = ngrams.automaton()
    start = arcs["target"][SPECIAL_TOKENS.index(START)]
    ending = arcs["label"] == SPECIAL_TOKENS.index(END)
    finals = np.full(len(shorter), np.inf)
    finals[arcs["source"][ending]] = arcs["cost"][ending] * scale
    arcs = arcs[~ending & (arcs["label"] != SPECIAL_TOKENS.index(START))]
    labels = np.append(arcs["label"] + 1, np.full(len(shorter) - 1, failure_label(ngrams)))
    return arrays.build(
        sources=np.append(arcs["source"], np.arange(1, len(shorter))),
        targets=np.append(arcs["target"], shorter[1:]),
        inputs=labels,
        outputs=labels,
        costs=np.append(arcs["cost"], backoffs[1:]) * scale,
        finals=finals,
    ).set_start(start)
