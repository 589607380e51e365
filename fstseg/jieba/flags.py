"""jieba's flags for tokens. They are Peking University's parts of speech, with a few changes.

The tagger reads the context, but its tags are coarser than the flags. So it chooses the class, and
the word's usual flag chooses within that class: 发展 is `v` as a verb, and `vn` as a noun.
"""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterator, MutableMapping

from fstseg.model.model import Model
from fstseg.model.unpacking import once_a_model
from fstseg.model.word_lists import TERM_KINDS
from fstseg.standard.word_table import terms_of
from fstseg.terms.usage import usage_of


def _by_word(**words_by_flag: str) -> dict[str, str]:
    return {word: flag for flag, words in words_by_flag.items() for word in words.split()}


def _choice(default: str, kept: str = "", **changed: str) -> tuple[str, dict[str, str]]:
    return default, {flag: flag for flag in kept.split()} | changed


# By the tagger's fine tag: the default, and what becomes of each usual flag that may hold.
BY_TAG = {
    "NN": _choice(
        "n", "b c f i j l m ng nt nz o r s t tg u z", v="vn", vn="vn", a="an", an="an", ad="an"
    ),
    "NNP": _choice("nz", "j nt t"),
    "NNB": _choice("q"),
    "SFN": _choice("n", "f k q"),
    "VV": _choice("v", "c i j l p z"),
    "SFV": _choice("v"),
    "VC": _choice("v"),
    "MD": _choice("v", "d"),
    "JJ": _choice("a", "b f i j l m r s t z", v="a", vn="vn"),
    "SFA": _choice("k"),
    "PFA": _choice("a", "b d f h r"),
    "RB": _choice("d", "c f i l r z p", a="ad", ad="ad", an="ad", vd="vd"),
    "IN": _choice("p", "c f", s="f", t="f"),
    "BB": _choice("p"),
    "CC": _choice("c"),
    "CD": _choice("m", "i l t"),
    "AS": _choice("u"),
    "DEC": _choice("u"),
    "DEV": _choice("u"),
    "UH": _choice("y", "e o"),
    "FW": _choice("n"),
    **dict.fromkeys(["DT", "PRP", "PRD", "WP"], _choice("r")),
    **dict.fromkeys(["PU", "SPACE"], _choice("x")),
}
# Function words, by the fine tag and then by the word.
BY_WORD = {
    "AS": _by_word(ul="了", uz="着", ug="过"),
    "DEC": _by_word(uj="的", ud="得", uv="地"),
    "DEV": _by_word(uj="的", ud="得", uv="地"),
    "UH": _by_word(uj="的", ul="了"),
    "RB": _by_word(u="所", c="以"),
    "IN": _by_word(n="时", f="来 起 内 底 初"),
    "SFN": _by_word(k="们 者 式 型 性 界"),
}
# For a tagger that a user has trained, with fine tags of its own.
BY_UNIVERSAL_TAG = _by_word(
    n="NOUN X", nz="PROPN", v="VERB AUX", a="ADJ", d="ADV", m="NUM", r="PRON DET", p="ADP",
    c="CCONJ SCONJ", u="PART", e="INTJ",
)  # fmt: skip
# For a token that is a whole name or match.
BY_KIND = _by_word(
    nr="person", ns="place", nt="organization", t="date time", eng="alphabetic code url email",
    m="integer decimal fraction percent ordinal phone ip score",
    x="punctuation space emoji emoticon mention",
)  # fmt: skip
HAS_PARTS = {kind for kind, flag in BY_KIND.items() if flag != "x"}


class Flagger:
    """`flag` remembers its answers, since a few thousand words make up most of a text."""

    def __init__(self, model: Model) -> None:
        self._usage, self._terms, self._folding = usage_of(model), terms_of(model), model.folding
        self.flag = functools.lru_cache(maxsize=1 << 16)(self._flag)

    def _flag(self, word: str, kind: str, xpos: str, pos: str, is_part: bool) -> str:
        """`is_part` is for a word of a longer name or match, which has that one's kind."""
        word = word.translate(self._folding)
        usual, flag = self._usage.flag(word), BY_KIND.get(kind)
        if term := self._terms.get(word):
            return BY_KIND.get(TERM_KINDS[term - 1]) or usual or "n"
        if flag in ("ns", "nt") and (not is_part or xpos == "NNP"):
            is_place = flag == "ns" or (is_part and usual == "ns")  # As 吉林 is, in a firm's name.
            return "nt" if not is_place else "ns" if len(word) > 1 else "j"
        is_dated = flag == "t" and xpos == "NN" and word[0].isnumeric()  # The 3月 of 3月5日.
        if flag and (not is_part or flag == "nr" or is_dated):
            return flag
        if word.isascii():
            return "eng" if any(map(str.isalpha, word)) else "m" if word[0].isdigit() else "x"
        if flag := BY_WORD.get(xpos, {}).get(word):
            return flag
        default, choices = BY_TAG.get(xpos) or _choice(BY_UNIVERSAL_TAG.get(pos, "x"))
        return choices.get(usual, default)


flagger_of = once_a_model(Flagger)


class UsualFlags(MutableMapping[str, str]):
    """jieba's `word_tag_tab`: for each word of `FREQ`, the user's tag or else its usual flag."""

    def __init__(self, model: Model, words: Collection[str], own: dict[str, str]) -> None:
        self._usage, self._words, self._own = usage_of(model), words, own

    def __getitem__(self, word: str) -> str:
        if flag := self._own.get(word) or self._usage.flag(word):
            return flag
        if word not in self._words:
            raise KeyError(word)
        return "n"

    def __setitem__(self, word: str, flag: str) -> None:
        self._own[word] = flag

    def __delitem__(self, word: str) -> None:
        del self._own[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)
