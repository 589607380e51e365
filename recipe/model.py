"""Train the default model on the rewritten and labelled text: python -m recipe.model DATA CORPUS"""

import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import regex

from fstseg.files.corpus import read_corpus
from fstseg.model import parts
from fstseg.model.model import read_parts
from fstseg.model.parameters import CLASS_PARTS, Parameters
from fstseg.text.characters import SENTENCE_MARKS
from fstseg.train.crf.vocabulary import WordList, folded_list
from fstseg.train.trainer import Options, train
from recipe import sources
from recipe.wordhood import IDIOM_TAGS

# Chosen on the PKU stand-in and the MSR sample. More pairs or n-grams gained nothing there.
OPTIONS = Options(keep=0.1, most_ngrams=40_000, fewest_in_ngrams=10, ngram_scale=0.2)

ASCII_MARKS = str.maketrans(SENTENCE_MARKS + "。", ",;:?!().")
ASCII_EVERY = 10

# Punctuation stays inside a word only between two parts of a name, a number or a code.
_PIECE = regex.compile(
    r"""(?: [^\p{P}\p{S}]
          | (?<=\p{L}) [·•‧・'’] (?=\p{L})
          | (?<=\p{Han}) ． (?=\p{Han})
          | (?<=\d) [.,:/·．] (?=\d)
          | (?<=\p{Latin}) [-&] (?=[\p{Latin}\d])
          | (?<=\d) [%％‰]
          | ○
        )+
        | (.) \1*""",
    regex.VERBOSE,
)


def tidied(sentence: list[str], number: int) -> list[str]:
    """Cut off the punctuation that the teacher left on words, and now and then type it in ASCII."""
    words = [piece[0] for word in sentence for piece in _PIECE.finditer(word)]
    return words if number % ASCII_EVERY else [word.translate(ASCII_MARKS) for word in words]


def useful(lists: Mapping[str, WordList]) -> list[WordList]:
    """Leave out most words that one list alone has: they are phrases, and slow the decoder."""
    votes = Counter(word for words in lists.values() for word in words)
    kept = {word for word, count in votes.items() if count > 1}
    kept.update(lists["cedict"])
    kept.update(w for w, (_, tag) in lists["jieba"].items() if len(w) <= 3 or tag in IDIOM_TAGS)
    kept = {w for w in kept if (len(w) > 1 or votes[w] > 2) and len(_PIECE.findall(w)) == 1}
    return [{w: entry for w, entry in words.items() if w in kept} for words in lists.values()]


def main(data: Path, corpus: Path) -> None:
    grammar = Parameters.decode(read_parts(parts.DEFAULT_PARTS))
    lists = {
        name: folded_list(read(data), grammar.folding) for name, read in sources.READERS.items()
    }
    files = [corpus / "gold.txt", *sorted(corpus.glob("labelled-*.txt"))]
    sentences = (sentence for path in files for sentence in read_corpus(path))
    model = train(
        [tidied(sentence, number) for number, sentence in enumerate(sentences)],
        lists=useful(lists),
        grammar=grammar,
        options=OPTIONS,
    )
    encoded = model.encode().items()
    parts.store({n: p for n, p in encoded if not n.startswith(CLASS_PARTS)}, parts.DEFAULT_PARTS)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
