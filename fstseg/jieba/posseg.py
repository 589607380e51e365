"""jieba's `posseg`: the words of `cut`, each with a flag for its part of speech.

>>> import fstseg.jieba.posseg as pseg
>>> pseg.lcut("我爱北京")
[pair('我', 'r'), pair('爱', 'v'), pair('北京', 'ns')]
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import fstseg.jieba
from fstseg.jieba.flags import HAS_PARTS, flagger_of
from fstseg.jieba.tokenizer import Tokenizer, strdecode


class pair:
    """It unpacks as (word, flag), and prints as word/flag."""

    __slots__ = ("flag", "word")

    def __init__(self, word: str, flag: str) -> None:
        self.word, self.flag = word, flag

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, pair) and self.word == other.word and self.flag == other.flag

    def __lt__(self, other: pair) -> bool:
        return self.word < other.word

    def __hash__(self) -> int:
        return hash(self.word)

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    __unicode__ = __str__

    def encode(self, arg: str) -> bytes:
        return str(self).encode(arg)


class POSTokenizer:
    """Tags the words of a `Tokenizer`, and has all its other attributes."""

    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"

    def __getattr__(self, name: str) -> Any:
        if name == "tokenizer" or name.startswith("__"):  # As while it is unpickled.
            raise AttributeError(name)
        return getattr(self.tokenizer, name)

    def cut(self, sentence: str | bytes, HMM: bool = True) -> Iterator[pair]:
        yield from self.lcut(sentence, HMM)

    def lcut(self, sentence: str | bytes, HMM: bool = True) -> list[pair]:
        """A user's tag is the flag of that word wherever it stands."""
        flag = flagger_of(self.tokenizer.segmenter.model).flag
        own = self.tokenizer.user_word_tag_tab.get
        pairs = []
        for token in self.tokenizer.pipeline(HMM).tokenize(strdecode(sentence)):
            word, kind = token.text, token.kind
            is_part = kind in HAS_PARTS and token.whole is not None
            tag = own(word) or token.tag or flag(word, kind, token.xpos, token.pos, is_part)
            pairs.append(pair(word, tag))
        return pairs


dt = POSTokenizer(fstseg.jieba.dt)
initialize = dt.initialize


def cut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
    return dt.cut(sentence, HMM)


def lcut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
    return dt.lcut(sentence, HMM)
