"""A tokenizer for scikit-learn's text vectorizers."""

from typing import Self

from fstseg.adapters import archive
from fstseg.segmenter import Segmenter
from fstseg.terms.selection import is_term


class Tokenizer:
    """Gives a text's words, without whitespace or punctuation.

    Its pickle holds the model, standard and user words themselves, and not the names of files.
    """

    def __init__(self, segmenter: Segmenter | None = None) -> None:
        self.segmenter = segmenter or Segmenter()

    def __call__(self, text: str) -> list[str]:
        return [token.text for token in self.segmenter.tokenize(text) if is_term(token)]

    def __sklearn_clone__(self) -> Self:
        """Fitting never changes it, so the estimators of a parameter search share it."""
        return self

    def __getstate__(self) -> bytes:
        return archive.dumps(self.segmenter)

    def __setstate__(self, state: bytes) -> None:
        self.segmenter = archive.loads(state)

    def __repr__(self) -> str:
        return f"{__name__}.Tokenizer()"
