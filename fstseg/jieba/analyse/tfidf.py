"""Keywords by TF-IDF."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, ClassVar

import fstseg.jieba
from fstseg.errors import StrPath
from fstseg.jieba import posseg
from fstseg.jieba.posseg import pair
from fstseg.jieba.tokenizer import strdecode
from fstseg.terms.keywords import Ranker, read_idf, read_stop_words
from fstseg.terms.usage import usage_of


class KeywordExtractor:
    """`stop_words` are the user's. The model has its own, in Chinese and in English."""

    STOP_WORDS: ClassVar[set[str]] = set()

    def __init__(self) -> None:
        self.postokenizer = posseg.dt
        self.stop_words = set(self.STOP_WORDS)

    def set_stop_words(self, stop_words_path: StrPath) -> None:
        """Add those of a file."""
        self.stop_words.update(read_stop_words(stop_words_path, self.postokenizer.segmenter.model))

    def candidates(self, sentence: str | bytes, flags: Collection[str]) -> list[pair | None]:
        """The words, with None for each that is too short, has another flag or is a stop word.

        Whoever asks for times or pronouns wants the common ones too, so those are kept.
        """
        model = self.postokenizer.segmenter.model
        is_users, usage = Ranker(model, None, self.stop_words).is_stop_word, usage_of(model)

        def is_kept(word: str, flag: str) -> bool:
            if flag not in flags or len(word.strip()) < 2 or is_users(word):
                return False
            return not (flag.startswith(("n", "v", "a", "eng")) and usage.is_stop_word(word))

        return [each if is_kept(*each) else None for each in self.postokenizer.cut(sentence)]


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: StrPath | None = None) -> None:
        super().__init__()
        self.tokenizer = fstseg.jieba.dt
        if idf_path:
            self.set_idf_path(idf_path)

    @functools.cached_property
    def idf_freq(self) -> dict[str, float]:
        """Until it is asked for, the model's table is used as it is."""
        return dict(usage_of(self.tokenizer.segmenter.model))

    @functools.cached_property
    def median_idf(self) -> float:
        return usage_of(self.tokenizer.segmenter.model).median

    def set_idf_path(self, idf_path: StrPath) -> None:
        self.idf_freq, self.median_idf = read_idf(idf_path, self.tokenizer.segmenter.model)

    def extract_tags(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """Those of `Segmenter.keywords` or, with `allowPOS`, the words that have such a flag."""
        segmenter, idf = self.tokenizer.segmenter, vars(self).get("idf_freq")
        ranker = Ranker(segmenter.model, idf, self.stop_words, self.median_idf)
        if not allowPOS:
            pipeline, count = segmenter.entity_pipeline, topK if topK and topK > 0 else None
            tagged = pipeline.tag(strdecode(sentence))
            found = ranker.keywords(tagged, count, pipeline.decoder.overlay)[: topK or None]
            return found if withWeight else [word for word, _ in found]
        words = [each for each in self.candidates(sentence, frozenset(allowPOS)) if each]
        counts = Counter(each if withFlag else each.word for each in words)
        weights = (
            (key, count * ranker.idf_of(key.word if isinstance(key, pair) else key) / len(words))
            for key, count in counts.items()
        )
        return best(weights, topK, withWeight)


def best(weights: Iterable[tuple[Any, float]], count: int | None, with_weight: bool) -> list[Any]:
    """Of two that tie, the earlier comes first."""
    ranked = sorted(weights, key=lambda each: -each[1])[: count or None]
    return ranked if with_weight else [key for key, _ in ranked]
