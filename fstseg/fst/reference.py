"""The pipeline with OpenFst for its search and its standard: `Segmenter(engine="openfst")`."""

from collections.abc import Iterable
from typing import NoReturn

from fstseg.annotate.annotator import Annotator
from fstseg.annotate.tokens import Token, tokens_along
from fstseg.decode.methods import MAXIMUM_MATCHING, METHODS, decoder_for
from fstseg.decode.path import Path, path_through
from fstseg.errors import FstsegError
from fstseg.fst.engine import Engine, Word
from fstseg.fst.rule_transducers import rewrite
from fstseg.model.model import Model
from fstseg.model.scoring import Scoring
from fstseg.pipeline import Pipeline
from fstseg.standard import Standard


class ReferencePipeline(Pipeline):
    """It finds best paths only. What needs the decoder's chart is refused."""

    def __init__(
        self,
        model: Model,
        method: str,
        scoring: Scoring,
        standard: Standard | None,
        annotator: Annotator,
    ) -> None:
        if method in MAXIMUM_MATCHING:
            others = ", ".join(name for name in METHODS if name not in MAXIMUM_MATCHING)
            raise FstsegError(f"{method} is no shortest path; use the decoder, or one of {others}")
        super().__init__(decoder_for(model, method, scoring), None, annotator)
        parameters = model.parameters.tagging_alone() if method == "crf" else model.parameters
        self._engine, self._standard = Engine(parameters, scoring), standard

    def cut(self, text: str, constraints: bytes | None = None) -> list[str]:  # type: ignore[override]
        return [text[word.start : word.end] for word in self._words(text, constraints)]

    def cut_many(self, texts: Iterable[str]) -> list[list[str]]:
        return [self.cut(text) for text in texts]

    def cut_lines(self, text: str) -> bytes:  # type: ignore[override]
        lines = (
            " ".join(
                "".join("\xa0" if c.isspace() else c for c in w) for w in words if not w.isspace()
            )
            for words in self.cut_many(text.split("\n"))
        )
        return "\n".join(lines).encode()

    def path(self, text: str, constraints: bytes | None = None) -> Path:  # type: ignore[override]
        words = [(word.end, word.label) for word in self._words(text, constraints)]
        return path_through(self.path_tables, text, words)

    def tokenize(self, text: str, constraints: bytes | None = None) -> list[Token]:  # type: ignore[override]
        text = str.__str__(text) if isinstance(text, str) else text
        return tokens_along(text, self.path(text, constraints), self.annotator)

    def _refuse(self, *_arguments: object, **_options: object) -> NoReturn:
        raise FstsegError(
            "the OpenFst engine gives no search terms or lattices, and takes no spans or "
            "boundaries; use the decoder"
        )

    cut_for_search = tokenize_for_search = arcs_with_kinds = _refuse

    def _words(self, text: str, constraints: bytes | None) -> list[Word]:
        if constraints is not None:
            self._refuse()
        words = self._engine.search(text).words
        return words if self._standard is None else rewrite(self._standard, text, words)
