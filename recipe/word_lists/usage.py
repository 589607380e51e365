"""Count how common words are used: each one's IDF, its usual flag, and whether it is a stop word.

The labelled text is sentences and not documents, so a word's IDF is estimated from its frequency,
as the mean over the genres. Its flag is that of jieba's dictionary, unless the text disagrees.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Container
from pathlib import Path
from statistics import median

from fstseg.model import word_lists
from fstseg.terms.usage import IDF_STEPS, Use
from fstseg.text.kinds import PROPER_NOUN_TAGS
from recipe import sources
from recipe.word_lists.witnesses import LONGEST, Evidence, Witnesses

DOCUMENT = 300  # Words.
UNSEEN = 3e-7  # The frequency of a word that the text lacks.
FEWEST = 4  # Uses, for a word to have an IDF of its own.

# The share of its uses as a verb from which a word is one, by its flag in the dictionary.
VERBAL = {"vn": 0.02, "v": 0.1} | dict.fromkeys(["n", "a", "d", "zg", ""], 0.4)
ADJECTIVAL = 0.4
PLAIN_FLAGS = {"", "n", "v", "a", "m", "x", "zg", "g", "nr", "nrt", "nrfg"}  # A tagger finds them.

# Words of time, place and quantity, and function words, are no keywords if they are this common.
LIGHT_FLAGS = {"t", "f", "s", "r", "m", "q", "c", "d", "p", "u"}
LIGHT_IDF = 4.5
LIGHT_WORDS = """进行 具有 表示 认为 指出 提出 成为 需要 没有 知道 觉得 看到 得到 出现 包括 属于
采用 东西 事情 方面 情况 部分 一下 本文 记者 编辑 来源"""
ENGLISH = """about above after again all also although am among an and another any are as at be
because been before being below between both but by can cannot could did do does doing done down
during each either else etc even ever every few for from further get gets got had has have having
he her here hers him his how however if in into is it its itself just let like many may me might
more most much must my neither no nor not now of off on once one only onto or other our ours out
over own per same shall she should since so some such than that the their theirs them then there
these they this those though through thus to too under until up upon us use used using very via vs
was we were what when where whether which while who whom whose why will with within without would
yes yet you your yours don't doesn't didn't isn't aren't it's i'm can't won't"""


def count(data: Path, lists: Witnesses, text: Evidence, whole: Container[str]) -> bytes:
    """The part. Of the words that the text lacks, it has those that can be tokens: `whole`."""
    frequencies: dict[str, float] = defaultdict(float)
    for counts in text.counts.values():
        share = 1 / counts.total() / len(text.counts)
        for word, times in counts.items():
            frequencies[word] += times * share
    listed = sources.lines(data / "open" / "lexicon" / "stopwords_zh.txt.xz")
    stop_words = {*map(sources.fold, listed), *LIGHT_WORDS.split(), *ENGLISH.split()}
    common = {word for word, tags in text.tags.items() if tags.total() >= FEWEST}
    flagged = {
        word
        for word, (_, flag) in lists.lists["jieba"].items()
        if flag not in PLAIN_FLAGS and word in whole
    }
    uses = {}
    for word in sorted(stop_words | common | flagged):
        if len(word) <= LONGEST and word[0].isalpha():
            idf = _idf(frequencies[word] if word in common else 0)
            flag = _flag(lists.entry("jieba", word)[1], text.tags.get(word, Counter()))
            uses[word] = idf, flag, word in stop_words or (flag in LIGHT_FLAGS and idf < LIGHT_IDF)
    flags = sorted({"", *(flag for _, flag, _ in uses.values())})
    return word_lists.encode(
        {
            word: Use(round(idf * IDF_STEPS) or 1, flags.index(flag), is_stop_word).number
            for word, (idf, flag, is_stop_word) in uses.items()
        },
        flags=flags,
        rarest=_idf(0),
        median=median(idf for idf, _, _ in uses.values()),
    )


def _idf(frequency: float) -> float:
    return math.log(1 + 1 / (DOCUMENT * (frequency + UNSEEN)))


def _flag(listed: str, tags: Counter[str]) -> str:
    """The dictionary calls many verbs nouns, and many plain words names."""
    total = tags.total() + 1
    if total <= FEWEST:
        return listed
    if listed in PROPER_NOUN_TAGS and listed != "nt" and 2 * tags["NNP"] < total:
        listed = ""
    if listed in ("n", "") and tags["JJ"] >= ADJECTIVAL * total:
        return "a"
    if tags["VV"] >= VERBAL.get(listed, math.inf) * total:
        return "v"
    return "" if listed in ("n", "v", "vn") else listed
