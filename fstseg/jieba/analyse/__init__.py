"""jieba's `analyse`: keywords, and an analyzer for Whoosh.

>>> from fstseg.jieba import analyse
>>> analyse.extract_tags("人工智能正在改变医疗，人工智能也在改变教育。", topK=1)
['人工智能']
"""

from fstseg.errors import StrPath
from fstseg.jieba.analyse.textrank import TextRank
from fstseg.jieba.analyse.tfidf import TFIDF

__all__ = [
    "TFIDF",
    "TextRank",
    "extract_tags",
    "set_idf_path",
    "set_stop_words",
    "textrank",
    "tfidf",
]

default_tfidf = TFIDF()
default_textrank = TextRank()

# As in jieba, two of these functions hide the modules of the same names.
extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
textrank = default_textrank.textrank


def set_stop_words(stop_words_path: StrPath) -> None:
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)


def __getattr__(name: str) -> object:
    if name == "ChineseAnalyzer":  # It needs Whoosh.
        from fstseg.jieba.analyse.analyzer import ChineseAnalyzer

        return ChineseAnalyzer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
