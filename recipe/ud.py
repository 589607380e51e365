"""Train the model `ud` on GSD and the teacher's text in UD's words: python -m recipe.ud DATA"""

import sys
from dataclasses import replace
from pathlib import Path

from fstseg.files.corpus import read_corpus
from fstseg.model import parts
from fstseg.train.crf.gold import Corpus
from fstseg.train.trainer import train
from recipe import labels, model
from recipe.lexicon import Lists
from recipe.tidying import Tidier

# Chosen on GSD's dev part. Its users are scored on F, which a margin lowers a little.
OPTIONS = replace(
    model.OPTIONS,
    passes=5,
    crossing_margin=0.0,
    gluing_margin=0.0,
    keep=0.2,
    fewest_in_lexicon=2,
    fewest_in_ngrams=10,
    with_crf=False,
)


def main(data: Path) -> None:
    grammar, options = model.grammar_and_options(OPTIONS)
    labelled = (s.ud_words.split() for genre in labels.UD_GENRES for s in labels.read(data, genre))
    gsd = read_corpus(data / "open" / "ud" / "gsd_train.txt")
    texts = [Corpus.of(Tidier(grammar)(labelled)), Corpus.of(gsd)]
    corpus, lists = Corpus.joined(texts).folded(grammar.folding), Lists(data, grammar.folding)
    trained = train(corpus, lists=lists.tried, grammar=grammar, options=options)
    model.store(lists.pruned(trained, set(corpus.words)), parts.MODELS / "ud")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
