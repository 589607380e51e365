"""jieba's analyzer for Whoosh."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from typing import Any

from whoosh import analysis
from whoosh.lang.porter import stem

import fstseg.jieba
from fstseg.annotate.tokens import Token
from fstseg.terms.selection import is_term

STOP_WORDS = analysis.STOP_WORDS | {"的", "了", "和"}


class ChineseTokenizer(analysis.Tokenizer):
    """A document gives its search terms, and a query its words.

    A term has the position of the word that it starts in, so that phrases can be sought. Stop
    words take up no position.
    """

    def __init__(self, stoplist: Collection[str] | None = ()) -> None:
        self.stoplist = stoplist or ()

    def __call__(
        self,
        text: str,
        start_pos: int = 0,
        start_char: int = 0,
        tokenize: bool = True,
        **options: Any,
    ) -> Iterator[analysis.Token]:
        token, segmenter = analysis.Token(**options), fstseg.jieba.dt.segmenter
        if not tokenize:  # As for an end of a range.
            terms = words = [Token(text, 0, len(text), "word")]
        else:
            terms = words = segmenter.tokenize(text)
            if token.mode != "query":
                terms = sorted(segmenter.tokenize_for_search(text), key=lambda t: (t.start, -t.end))
        ends = [w.end for w in words if is_term(w) and w.text.lower() not in self.stoplist]
        for term in filter(is_term, terms):
            token.original = token.text = term.text
            token.pos, token.stopped = start_pos + bisect_right(ends, term.start), False
            token.startchar, token.endchar = start_char + term.start, start_char + term.end
            yield token


def ChineseAnalyzer(
    stoplist: Collection[str] | None = STOP_WORDS,
    minsize: int = 1,
    stemfn: Callable[[str], str] = stem,
    cachesize: int = 50000,
) -> analysis.Analyzer:
    return (
        ChineseTokenizer(stoplist)
        | analysis.LowercaseFilter()
        | analysis.StopFilter(stoplist, minsize, renumber=False)
        | analysis.StemFilter(stemfn, cachesize=cachesize)
    )
