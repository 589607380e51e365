"""Train the weights of the standard `ud`: python -m recipe.ud DATA CORPUS

GSD alone is small, and the teacher's text in CORPUS is in the standard `words`. So a pilot model,
trained on GSD, cuts that text again, paying wherever it departs from the teacher: the pilot knows
the conventions, and the teacher knows the words. The weights are trained on both texts.
"""

import sys
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from fstseg.decode.arcs import ARC
from fstseg.files.corpus import read_corpus
from fstseg.model import parts
from fstseg.model.assembly import LEARNED_PARTS
from fstseg.model.model import Model, read_parts
from fstseg.model.parameters import Parameters
from fstseg.segmenter import Segmenter
from fstseg.train.crf.gold import Sentence, text_of
from fstseg.train.crf.vocabulary import WordList, folded_list
from fstseg.train.trainer import Options, train
from recipe import sources

SOURCES = ("law", "wikipedia")  # Of the teacher's text: the nearest to GSD's, the nearest last.
PILOT = Options(passes=8, ngram_scale=0.2)
OPTIONS = Options(passes=6, keep=0.25, most_ngrams=30_000, fewest_in_ngrams=5, ngram_scale=0.2)
BEAM = 10.0

# What the pilot pays, in nats, chosen on GSD's dev part.
CROSSING = 4.0  # For each of the teacher's boundaries inside a word.
PAIRING = 2.0  # The same for two single characters, which GSD often joins: 都是.
CUTTING_PAIR = 2.0  # For cutting a teacher's word of two characters that GSD has no view on.
CUTTING = 1.0  # The same for a longer word.


def recut(pilot: Segmenter, words: Sentence, settled: Container[str]) -> list[str]:
    """The pilot's best path, given the teacher's words. It cuts those in `settled` for free."""
    text, at = text_of(words), 0
    is_edge, cutting = [False] * (len(text) + 1), [0.0] * (len(text) + 1)
    for word in words:
        start = text.index(word, at)
        at = start + len(word)
        is_edge[start] = is_edge[at] = True
        if sources.fold(word) not in settled:
            cutting[start + 1 : at] = [CUTTING_PAIR if len(word) == 2 else CUTTING] * (
                len(word) - 1
            )
    edges_before = [0, *accumulate(is_edge)]

    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, (0,))}
    arcs, _ = pilot.pipeline.arcs(text, BEAM)
    for source, target, start, end, _, _, cost in ARC.iter_unpack(arcs):
        crossed = edges_before[end] - edges_before[start + 1]
        is_pair = end - start == 2 and is_edge[start] and is_edge[end]
        cost += best[source][0] + cutting[end] + crossed * (PAIRING if is_pair else CROSSING)
        if target not in best or cost < best[target][0]:
            best[target] = cost, (*best[source][1], end)
    return " ".join(text[start:end] for start, end in pairwise(best[max(best)][1])).split()


def shared_words(lists: Sequence[WordList]) -> list[WordList]:
    """Only the words that two lists have, which keeps the weights small."""
    return [
        {w: entry for w, entry in words.items() if sum(w in other for other in lists) > 1}
        for words in lists
    ]


def main(data: Path, corpus: Path) -> None:
    grammar = Parameters.decode(read_parts(parts.DEFAULT_PARTS))
    lists = shared_words([folded_list(r(data), grammar.folding) for r in sources.READERS.values()])
    gsd = list(read_corpus(data / "open" / "ud" / "gsd_train.txt"))
    pilot = Segmenter(Model.unsaved(train(gsd, lists=lists, grammar=grammar, options=PILOT)))
    settled = {sources.fold(word) for words in read_corpus(corpus / "gold.txt") for word in words}
    labelled = [
        recut(pilot, words, settled)
        for source in SOURCES
        for words in read_corpus(corpus / f"labelled-{source}.txt")
    ]
    model = train(labelled + gsd, lists=lists, grammar=grammar, options=OPTIONS)
    scorings = {method: scoring for method, scoring in model.scorings.items() if method != "crf"}
    model = replace(model, tagger=None, scorings=scorings)  # The budget has no room for it.
    own = {name: part for name, part in model.encode().items() if name in LEARNED_PARTS}
    parts.store(own, parts.MODELS / "ud")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
