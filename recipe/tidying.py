"""Mend the teacher's words where it is poor: at punctuation, code, emoji and changes of script."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import regex

from fstseg.model.model import Model
from fstseg.model.parameters import Parameters
from fstseg.model.scoring import BAND, TICKS, Costs, Scoring
from fstseg.segmenter import Segmenter
from fstseg.text.characters import SENTENCE_MARKS
from fstseg.train.crf.gold import Sentence, text_of

CACHED = 1 << 16  # Words.
ASCII_MARKS = str.maketrans(SENTENCE_MARKS + "。", ",;:?!().")
ASCII_EVERY = 10  # One sentence in so many is typed with ASCII punctuation, as many users type.

# The open word never gains by joining two tokens, so it takes only runs and single characters.
SPELLED_APART = Costs(tuple(length * length * TICKS for length in range(1, BAND + 1)))

# Punctuation stays inside a word only between two parts of a name, a number or a code.
_PIECE = regex.compile(
    r"""  ^ 前 (?=[二两三四五六七八九十百]+$)  # The teacher joins one 前五 in five.
        | (?: [^\p{P}\p{S}]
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
_CHINESE = regex.compile(r"[\p{Han}，。、；！？…—·]")
# A mark that is typed in rows, cut up: . . . and = =
_REPEATED = regex.compile(r"(?<!\S)([-.=*_~])+(?: \1+)+(?!\S)")
_is_more_than_marks = regex.compile(r"[^\p{P}\p{Sm}]").search


@lru_cache(CACHED)
def pieces(word: str) -> list[str]:
    """The word, apart from the punctuation that clings to it, and a count apart from 前."""
    return [piece[0] for piece in _PIECE.finditer(word)]


@lru_cache(CACHED)
def _is_chinese(word: str) -> bool:
    return _CHINESE.search(word) is not None


class Tidier:
    """Text with no Chinese in it is cut as the factoid grammars cut it.

    The folded words in `mixed`, such as pH值, are joined again where the teacher cut them in two.
    """

    def __init__(self, grammar: Parameters, mixed: Container[str] = ()) -> None:
        self._folding, self._mixed = grammar.folding, mixed
        factoids = [compiled for compiled in grammar.classes if compiled.family == "factoids"]
        scorings = {"full": Scoring(True, False, SPELLED_APART, {}, 0, 0)}
        model = replace(Parameters.blank(grammar.folding, factoids), scorings=scorings)
        self._cut = Segmenter(Model.unsaved(model)).cut

    def __call__(self, sentences: Iterable[Sentence]) -> Iterator[list[str]]:
        for number, sentence in enumerate(sentences, 1):
            words: list[str] = []
            split = [piece for word in sentence for piece in pieces(word)]
            for is_chinese, group in groupby(split, _is_chinese):
                run = list(group)
                if not is_chinese:
                    run = self._recut(run)
                if words and (words[-1] + run[0]).translate(self._folding) in self._mixed:
                    run[0] = words.pop() + run[0]
                words += run
            yield words if number % ASCII_EVERY else " ".join(words).translate(ASCII_MARKS).split()

    def _recut(self, words: list[str]) -> list[str]:
        spaced = " ".join(words)
        if _is_more_than_marks(spaced):
            spaced = " ".join(self._cut(text_of(words)))
        return _REPEATED.sub(lambda row: row[0].replace(" ", ""), spaced).split()
