"""jieba's `Tokenizer`, with its names, signatures and return types."""

from __future__ import annotations

import functools
import io
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain

from fstseg import parallel
from fstseg.decode import methods
from fstseg.decode.decoder import Decoder
from fstseg.errors import InputError, StrPath
from fstseg.jieba.frequencies import TOTAL, Frequencies
from fstseg.model.model import Model
from fstseg.model.scoring import TICKS
from fstseg.pipeline import Pipeline
from fstseg.segmenter import Segmenter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from fstseg.files.dictionary import Entry
    from fstseg.jieba.flags import UsualFlags

STANDARD = "coarse"
_NO_GUESSING = 100 * TICKS  # On an unlisted word, so that it wins only where nothing else can.


class Tokenizer:
    """A segmenter with user words of its own. A `dictionary` is read as the first of them."""

    jobs = 1  # Threads for a long text: see `enable_parallel`.
    total = TOTAL  # What the counts of `FREQ` are out of.

    def __init__(self, dictionary: StrPath | None = None) -> None:
        self.dictionary = dictionary and os.path.abspath(dictionary)

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    @functools.cached_property
    def segmenter(self) -> Segmenter:
        """What does the work. Of two threads that make one at once, both get the first."""
        return vars(self).setdefault("segmenter", self._start_from(self.dictionary))

    @functools.cached_property
    def FREQ(self) -> Frequencies:
        return Frequencies(self)

    @functools.cached_property
    def user_word_tag_tab(self) -> dict[str, str]:
        return {}

    @property
    def initialized(self) -> bool:
        return "segmenter" in vars(self)

    def initialize(self, dictionary: StrPath | None = None) -> None:
        if dictionary and os.path.abspath(dictionary) != self.dictionary:
            self.set_dictionary(dictionary)
        self.segmenter.cut("")

    def check_initialized(self) -> None:
        self.initialize()

    def set_dictionary(self, dictionary_path: StrPath) -> None:
        """Start again from this dictionary. As in jieba, the words added so far are forgotten."""
        self.segmenter = self._start_from(dictionary_path)
        self.dictionary = os.path.abspath(dictionary_path)

    @property
    def word_tag_tab(self) -> UsualFlags:
        from fstseg.jieba.flags import UsualFlags

        return UsualFlags(self.segmenter.model, self.FREQ, self.user_word_tag_tab)

    def get_dict_file(self) -> io.BytesIO:
        """The words of `FREQ`, in the layout of jieba's `dict.txt`."""
        flags = self.word_tag_tab
        rows = (f"{w} {n} {flags[w]}\n" for w, n in self.FREQ.items() if n and " " not in w)
        return io.BytesIO("".join(rows).encode())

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
            return list(self._every_word(strdecode(sentence)))
        if self.jobs == 1 and HMM and type(sentence) is str:  # The usual call, in few steps.
            return self.segmenter.cut(sentence)
        return self._spread(self.pipeline(HMM).cut, strdecode(sentence))

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        yield from self.lcut_for_search(sentence, HMM)

    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        return self._spread(self.pipeline(HMM).cut_for_search, strdecode(sentence))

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
            for token in self.pipeline(HMM).tokenize_for_search(unicode_sentence):
                yield token.text, token.start, token.end

    def load_userdict(self, f: StrPath | Iterable[str] | Iterable[bytes]) -> None:
        """From a path, an open file or any other source of lines."""
        if isinstance(f, str | os.PathLike):
            self._load(_read(f), self.segmenter)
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
                self._load(_read(path), self.segmenter)
            except InputError as error:
                raise InputError(getattr(f, "name", "<lines>"), error.line, error.problem) from None

    def add_word(
        self, word: str | bytes, freq: float | str | None = None, tag: str | None = None
    ) -> None:
        if word := strdecode(word).strip():  # Programs add every line of a file, even a blank one.
            count = None if freq is None else float(freq)
            self.segmenter.add_word(word, count, tag)
            self._note(word, count, tag)

    def del_word(self, word: str | bytes) -> None:
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str | bytes], tune: bool = False) -> int:
        """A `freq` for `add_word`: any count keeps a word whole, and 0 parts a tuple's pieces."""
        pieces = [segment] if isinstance(segment, str) else list(map(strdecode, segment))
        if tune and len(pieces) > 1:
            self.segmenter.add_split(*pieces)
            self._note("".join(pieces), 0, None)
        elif tune:
            self.add_word("".join(pieces))
        return int(len(pieces) < 2)

    def _start_from(self, dictionary: StrPath | None) -> Segmenter:
        segmenter, entries = Segmenter(standard=STANDARD), _read(dictionary) if dictionary else []
        if self.initialized:
            self.FREQ.own.clear()
            self.user_word_tag_tab.clear()
        self._load(entries, segmenter)
        return segmenter

    def _load(self, entries: list[Entry], segmenter: Segmenter) -> None:
        if entries:
            with segmenter._editing() as user:
                user.add_entries(entries)
        for word, count, tag, _, pieces in entries:
            self._note(word, 0 if pieces else count, tag)

    def _note(self, word: str, count: float | None, tag: str | None) -> None:
        """The segmenter keeps only a count's size, but programs read back what they wrote."""
        self.FREQ.own[word] = count
        if tag:
            self.user_word_tag_tab[word] = tag

    def _spread(self, cut: Callable[[str], list[str]], text: str) -> list[str]:
        """With several `jobs`, a long text is cut on as many threads, whole lines at a time."""
        if self.jobs == 1 or len(text) <= parallel.BATCH:
            return cut(text)
        return list(chain.from_iterable(parallel.ordered_map(cut, _blocks(text), self.jobs)))

    def pipeline(self, guessing: bool) -> Pipeline:
        usual = self.segmenter.pipeline
        if guessing:
            return usual
        made_from, listed_only = vars(self).get("_listed_only", (None, None))
        if made_from is not usual:
            decoder = _listed_only(self.segmenter.model).with_overlay(usual.decoder.overlay)
            listed_only = Pipeline(decoder, usual.rewriter, usual.annotator, usual.established)
            vars(self)["_listed_only"] = usual, listed_only
        return listed_only

    def _every_word(self, text: str) -> Iterator[str]:
        """By start and then by length. One character stands alone only if no word holds it."""
        tokens = self.pipeline(guessing=False).tokenize_for_search(text, every_word=True)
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


def _read(path: StrPath) -> list[Entry]:
    from fstseg.files.dictionary import read_dictionary
    from fstseg.user.matching import LONGEST_WORD

    return list(read_dictionary(path, longest=LONGEST_WORD))


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + parallel.BATCH) + 1 or len(text)
        yield text[start:end]
        start = end


def strdecode(sentence: str | bytes) -> str:
    return sentence.decode() if isinstance(sentence, bytes) else sentence
