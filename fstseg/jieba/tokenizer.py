"""jieba's `Tokenizer`, with its names, signatures and return types."""

from __future__ import annotations

import functools
import io
import os
from collections.abc import Iterable, Iterator
from itertools import accumulate

from fstseg.decode import methods
from fstseg.decode.decoder import Decoder
from fstseg.errors import InputError, StrPath
from fstseg.model.model import Model
from fstseg.model.scoring import TICKS
from fstseg.pipeline import Pipeline
from fstseg.segmenter import Segmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NO_GUESSING = 100 * TICKS  # On an unlisted word, so that it wins only where nothing else can.


class Tokenizer:
    """A segmenter with user words of its own. A `dictionary` is read as the first of them."""

    def __init__(self, dictionary: StrPath | None = None) -> None:
        self.dictionary = dictionary and os.path.abspath(dictionary)

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    @functools.cached_property
    def segmenter(self) -> Segmenter:
        """What does the work. Of two threads that make one at once, both get the first."""
        return vars(self).setdefault("segmenter", Segmenter(user_dict=self.dictionary))

    @property
    def initialized(self) -> bool:
        return "segmenter" in vars(self)

    def initialize(self, dictionary: StrPath | None = None) -> None:
        if dictionary and os.path.abspath(dictionary) != self.dictionary:
            self.set_dictionary(dictionary)
        self.segmenter.cut("")

    def set_dictionary(self, dictionary_path: StrPath) -> None:
        """Start again from this dictionary. As in jieba, the words added so far are forgotten."""
        self.segmenter = Segmenter(user_dict=dictionary_path)
        self.dictionary = os.path.abspath(dictionary_path)

    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Iterator[str]:
        """`cut_all` gives every listed word. Without `HMM`, no word or name is guessed."""
        yield from self.lcut(sentence, cut_all, HMM)

    def lcut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> list[str]:
        if cut_all:
            return list(self._every_word(_text(sentence)))
        return self._pipeline(HMM).cut(_text(sentence))

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        yield from self.lcut_for_search(sentence, HMM)

    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        return self._pipeline(HMM).cut_for_search(_text(sentence))

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        """Word, start and end. Any other `mode` than "default" is search mode."""
        if not isinstance(unicode_sentence, str):
            raise ValueError(f"the text must be a str, not {type(unicode_sentence).__name__}")
        if mode == "default":
            words = self.lcut(unicode_sentence, HMM=HMM)
            for word, end in zip(words, accumulate(map(len, words)), strict=True):
                yield word, end - len(word), end
        else:
            for token in self._pipeline(HMM).tokenize_for_search(unicode_sentence):
                yield token.text, token.start, token.end

    def load_userdict(self, f: StrPath | Iterable[str] | Iterable[bytes]) -> None:
        """From a path, an open file or any other source of lines."""
        if isinstance(f, str | os.PathLike):
            self.segmenter.load_user_dict(f)
            return
        import tempfile

        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "words")
            with open(path, "wb") as copy:
                if isinstance(f, io.BufferedIOBase):  # Whose "lines" need not be: it may be UTF-16.
                    copy.write(f.read())
                for line in f:
                    data = line.encode() if isinstance(line, str) else line
                    copy.write(data if data.endswith(b"\n") else data + b"\n")
            try:
                self.segmenter.load_user_dict(path)
            except InputError as error:
                raise InputError(getattr(f, "name", "<lines>"), error.line, error.problem) from None

    def add_word(
        self, word: str | bytes, freq: float | str | None = None, tag: str | None = None
    ) -> None:
        if _text(word).strip():  # Programs add every line of a file, and jieba lets blank ones by.
            self.segmenter.add_word(_text(word), None if freq is None else float(freq), tag)

    def del_word(self, word: str | bytes) -> None:
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str | bytes], tune: bool = False) -> int:
        """A `freq` for `add_word`: any count keeps a word whole, and 0 parts a tuple's pieces."""
        pieces = [segment] if isinstance(segment, str) else list(map(_text, segment))
        if tune and len(pieces) > 1:
            self.segmenter.add_split(*pieces)
        elif tune:
            self.add_word("".join(pieces))
        return int(len(pieces) < 2)

    def _pipeline(self, guessing: bool) -> Pipeline:
        usual = self.segmenter.pipeline
        if guessing:
            return usual
        made_from, listed_only = vars(self).get("_listed_only", (None, None))
        if made_from is not usual:
            decoder = _listed_only(self.segmenter.model).with_overlay(usual.decoder.overlay)
            listed_only = Pipeline(decoder, usual.rewriter, usual.annotator)
            vars(self)["_listed_only"] = usual, listed_only
        return listed_only

    def _every_word(self, text: str) -> Iterator[str]:
        """By start and then by length. One character stands alone only if no word holds it."""
        tokens = self._pipeline(guessing=False).tokenize_for_search(text, every_word=True)
        spans = sorted((token.start, token.end) for token in tokens)
        held = {at for start, end in spans if end - start > 1 for at in range(start, end)}
        return (text[start:end] for start, end in spans if end - start > 1 or start not in held)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_listed_only"}


@functools.cache
def _listed_only(model: Model) -> Decoder:
    """A decoder that guesses no word or name."""
    scoring = methods.scoring_for(model, "full", ["names", "morphology"], None)
    one, *longer = scoring.open_word.lengths
    lengths = (one, *(cost + _NO_GUESSING * n for n, cost in enumerate(longer, 2)))
    open_word = scoring.open_word._replace(lengths=lengths)
    return methods.decoder_for(model, "full", scoring._replace(open_word=open_word))


def _text(value: str | bytes) -> str:
    return value.decode() if isinstance(value, bytes) else value
