"""Train the default model on the gold and the model-labelled text: python -m recipe.model DATA"""

import random
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path

from fstseg.model import parts
from fstseg.model.assembly import LEARNED_PARTS
from fstseg.model.classes import Strength
from fstseg.model.model import read_parts
from fstseg.model.parameters import Parameters
from fstseg.text.kinds import KIND_OF_TAG, NAME_KINDS
from fstseg.train.crf.gold import Corpus, Sentence
from fstseg.train.trainer import Options, train
from recipe import labels, sentences
from recipe.lexicon import Lists, mixed_words
from recipe.standard import rewrite
from recipe.synthetic import Synthesizer, Usage
from recipe.tidying import Tidier
from recipe.wordhood import Wordhood

# Chosen on dev text. Giving the genres unequal weights gained nothing.
OPTIONS = Options(
    passes=4,
    crossing_margin=4.0,
    gluing_margin=2.0,
    keep=0.08,
    fewest_in_lexicon=3,
    never_list=r"\d|(^|·)\p{Latin}+$",  # The grammars and the open word spell these as well.
    most_ngrams=40_000,
    fewest_in_ngrams=40,
    ngram_scale=0.2,
    with_crf=True,
)
# The guessing classes that repay their time in the search. The others serve annotation alone.
SEARCHED = ("names/chinese", "names/transliterated")
STRINGS, SWAPPED_NAMES = 450_000, 480_000
FEWEST_FOR_KIND = 5  # Occurrences that let the teacher overrule a list's tag.


def grammar_and_options(options: Options) -> tuple[Parameters, Options]:
    """The default's folding and classes, and `options` with the classes to leave out."""
    grammar = Parameters.decode(read_parts(parts.DEFAULT_PARTS))
    guesses = (c.name for c in grammar.classes if c.strength is Strength.GUESS)
    left_out = [name for name in guesses if name not in SEARCHED and "factoids/" not in name]
    return grammar, replace(options, left_out=tuple(left_out))


def gold(data: Path) -> Iterator[Sentence]:
    wordhood = Wordhood.load(data)
    for sentence in chain(sentences.gsd(data, "train"), sentences.gcdt(data, "train")):
        yield rewrite(sentence, wordhood).words
    for tagged in sentences.hkcancor(data):
        yield [word for word, _ in tagged]


def labelled(data: Path, usage: Usage) -> Iterator[Sentence]:
    for genre in labels.GENRES:
        for sentence in labels.read(data, genre):
            usage.add(sentence)
            yield sentence.words.split()


def with_name_kinds(model: Parameters, usual: dict[str, str]) -> Parameters:
    """A listed word is the kind of name that it usually was, if the text had it often enough."""
    kinds = [
        usual.get(word, kind) if kind in ("word", *NAME_KINDS) else kind
        for word, kind in zip(model.lexicon.words, model.lexicon.kinds, strict=True)
    ]
    return replace(model, lexicon=replace(model.lexicon, kinds=kinds))


def read_texts(data: Path, grammar: Parameters) -> tuple[Corpus, Corpus, dict[str, str]]:
    """The corpus, the synthetic text, and the usual kinds of the corpus's words."""
    usage, mixed = Usage(), mixed_words(data)
    tidy = Tidier(grammar, mixed)
    corpus = Corpus.of(tidy(chain(labelled(data, usage), gold(data)))).folded(grammar.folding)
    surnames = set((data / "open/lexicon/names/surnames.txt").read_text("utf-8").split())
    synthesizer = Synthesizer(usage, surnames, sorted(mixed), random.Random(0))
    made = chain(synthesizer.strings(STRINGS), synthesizer.swapped_names(SWAPPED_NAMES))
    kinds = {word: "word" for word, count in usage.counts().items() if count >= FEWEST_FOR_KIND}
    kinds |= {word: KIND_OF_TAG[kind] for word, kind in usage.usual_name_kinds().items()}
    return corpus, Corpus.of(tidy(made)), kinds


def store(model: Parameters, folder: Path) -> None:
    learned = (*LEARNED_PARTS, "tagger.npz")
    parts.store({name: part for name, part in model.encode().items() if name in learned}, folder)


def main(data: Path) -> None:
    grammar, options = grammar_and_options(OPTIONS)
    with ProcessPoolExecutor(2) as processes:  # Which give their memory back when they end.
        texts = processes.submit(read_texts, data, grammar)
        lists = processes.submit(Lists, data, grammar.folding).result()
    corpus, synthetic, kinds = texts.result()
    model = train(corpus, lists=lists.tried, grammar=grammar, synthetic=synthetic, options=options)
    store(with_name_kinds(lists.pruned(model, set(corpus.words)), kinds), parts.DEFAULT_PARTS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
