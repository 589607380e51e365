"""A spaCy tokenizer. An entry point registers it, so `spacy.load` needs no import of fstseg."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from fstseg.adapters import archive
from fstseg.annotate.tokens import Token
from fstseg.errors import StrPath
from fstseg.files.output import open_output
from fstseg.segmenter import Segmenter

NAME = "fstseg.Tokenizer.v1"


class Tokenizer:
    """Its segmenter is made on first use.

    To load a pipeline, spaCy first builds it from its config, which may name files that are gone,
    and only then restores what was saved.
    """

    def __init__(
        self, vocab: Vocab, make_segmenter: Callable[[], Segmenter], nlp: Language | None = None
    ) -> None:
        self.vocab, self._make_segmenter, self._nlp = vocab, make_segmenter, nlp

    @functools.cached_property
    def segmenter(self) -> Segmenter:
        return self._make_segmenter()

    def __call__(self, text: str) -> Doc:
        """As in spaCy's own tokenizer, one space after a word is its `whitespace_`."""
        words: list[str] = []
        spaces: list[bool] = []
        tokens: list[Token] = []  # For each word, its token, or the first of its whitespace.
        runs = itertools.groupby(self.segmenter.tokenize(text), lambda token: token.text.isspace())
        for is_space, group in runs:
            run = list(group)
            texts = [token.text for token in run]
            if is_space:
                texts = ["".join(texts)]
                if words and texts[0].startswith(" "):
                    spaces[-1], texts[0] = True, texts[0][1:]
            words += filter(None, texts)
            tokens += run[: len(words) - len(tokens)]
            spaces += [False] * (len(words) - len(spaces))
        if self._has_rival():
            return Doc(self.vocab, words=words, spaces=spaces)
        pos, tags = [str(t.pos) for t in tokens], [str(t.xpos) for t in tokens]
        return Doc(self.vocab, words=words, spaces=spaces, pos=pos, tags=tags)

    def _has_rival(self) -> bool:
        """Whether a component gives parts of speech. By default, it would not overwrite ours."""
        metas = map(self._nlp.get_pipe_meta, self._nlp.component_names) if self._nlp else ()
        return any({"token.tag", "token.pos"} & {*meta.assigns} for meta in metas)

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        """A `Doc` for each text. As in spaCy's own tokenizer, `batch_size` has no effect."""
        return map(self, texts)

    def score(self, examples: Iterable[Example], **_: object) -> dict[str, Any]:
        """`token_f` and the rest, for `spacy evaluate`."""
        return Scorer.score_tokenization(examples)

    def to_bytes(self, **_: object) -> bytes:
        return archive.dumps(self.segmenter)

    def from_bytes(self, data: bytes, **_: object) -> Self:
        self.segmenter = archive.loads(data)
        return self

    def to_disk(self, path: StrPath, **_: object) -> None:
        with open_output(path, compress=False) as file:
            file.write(self.to_bytes())

    def from_disk(self, path: StrPath, **_: object) -> Self:
        return self.from_bytes(Path(path).read_bytes())

    def __reduce__(self) -> tuple[object, ...]:
        make_segmenter = functools.partial(archive.loads, self.to_bytes())
        return Tokenizer, (self.vocab, make_segmenter), {"_nlp": self._nlp}


@registry.tokenizers(NAME)
def create_tokenizer(
    model: str | None = None, standard: str = "words", user_dict: str | list[str] | None = None
) -> Callable[[Language], Tokenizer]:
    """The block `[nlp.tokenizer]` of a config. Its settings are those of `Segmenter`."""
    return lambda nlp: Tokenizer(nlp.vocab, lambda: Segmenter(model, standard, user_dict), nlp)


def set_tokenizer(nlp: Language, segmenter: Segmenter | None = None) -> None:
    """Replace a pipeline's tokenizer, in its config too, so that it is saved and loaded."""
    nlp.tokenizer = Tokenizer(nlp.vocab, lambda: segmenter or Segmenter(), nlp)
    nlp.config["nlp"]["tokenizer"] = {"@tokenizers": NAME}
