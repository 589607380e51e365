"""The Python interface: a model, a standard and a user's words, ready to segment."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from fstseg import parallel
from fstseg.annotate.annotator import Annotator
from fstseg.annotate.entities import entities_in
from fstseg.annotate.tokens import Token, entity_token
from fstseg.decode import methods
from fstseg.decode.constraints import Boundaries, Spans, gates_for
from fstseg.errors import FstsegError, StrPath
from fstseg.model.model import Model
from fstseg.pipeline import Pipeline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fstseg.lattice import Lattice
    from fstseg.standard import Standard
    from fstseg.standard.word_table import WordTable
    from fstseg.user import UserDictionary

ENGINES = ("decoder", "openfst")
LATTICE_BEAM = 8.0  # Nats: a word outside it has a posterior of about 0.0003 or less.
WIDEST_FOR_DENSITY = 14.0
LONGEST_FOR_LATTICE = 1_000_000  # Characters.


def beam_for(density: float | None) -> float:
    """A beam wide enough that the density decides what is kept."""
    return min(LATTICE_BEAM + 2 * max(0, (density or 0) - 2), WIDEST_FOR_DENSITY)


def _lattice_of(pipeline: Pipeline, text: str, beam: float, gates: bytes | None) -> Lattice:
    from fstseg.lattice import Lattice

    arcs, best, annotate = pipeline.arcs_with_kinds(text, beam, gates)
    kinds = pipeline.annotator.kinds
    return Lattice.from_search(str.__str__(text), arcs, best, kinds, gates, annotate)


def _terms_on_demand(model: Model) -> Callable[[], WordTable]:
    @functools.cache
    def terms() -> WordTable:
        from fstseg.standard.word_table import terms_of

        return terms_of(model)

    return terms


class Options(NamedTuple):
    """With its model, standard and user words, these are all that a segmenter is made of."""

    method: str
    without: tuple[str, ...]
    beam: float | None
    engine: str


class Segmenter:
    """Cuts text into words. Threads may share one, and it pickles small.

    model      a model file, or the name of a model that comes with the package
    standard   a named standard, such as "pku" or "ud", or a rule file; or several, in order
    user_dict  a dictionary file, or several
    method     one of `fstseg.decode.methods.METHODS`
    words      a plain word list for a dictionary method, in place of a model
    without    families to switch off: factoids, morphology, names, characters, ngram
    beam       how many nats behind the best a path may be and still be weighed by G
    engine     "decoder", or "openfst" for the slow specification
    encoding   of the files named here, if it is not to be detected
    """

    def __init__(
        self,
        model: Model | StrPath | None = None,
        standard: Standard | StrPath | Sequence[StrPath] = "words",
        user_dict: StrPath | Iterable[StrPath] | None = None,
        *,
        method: str = "full",
        words: StrPath | None = None,
        without: str | Collection[str] = (),
        beam: float | None = None,
        engine: str = "decoder",
        encoding: str | None = None,
    ) -> None:
        if engine not in ENGINES:
            raise FstsegError(f"there is no engine {engine!r}; choose from {', '.join(ENGINES)}")
        if words is not None and model is not None:
            raise FstsegError("a word list takes the place of a model; give one or the other")
        without = without.replace(",", " ").split() if isinstance(without, str) else without
        self.options = Options(method, tuple(without), beam, engine)
        self.given_model = (
            Model.load(model) if words is None else methods.model_of_words(words, method, encoding)
        )
        self.standard: Standard | None = None
        if standard not in ("words", ("words",)):
            from fstseg.standard import Standard

            self.standard = Standard.load(standard, self.given_model, encoding)
        self.model = self.given_model if self.standard is None else self.standard.model
        self.scoring = methods.scoring_for(self.model, method, without, beam)
        self.user: UserDictionary | None = None

        # Each pipeline is made again, with the user's words, on its first use after they change.
        self._without_user = self._assemble(self.model, self.standard)
        self._pipeline: Pipeline | None = self._without_user
        self._entity_pipeline: Pipeline | None = None
        self._mixed: dict[tuple[Standard | StrPath, ...], list[Pipeline]] = {}
        for path in [user_dict] if isinstance(user_dict, str | os.PathLike) else user_dict or ():
            self.load_user_dict(path, encoding)

    def cut(self, text: str, spans: Spans = None, boundaries: Boundaries = None) -> list[str]:
        """The words of a text. They join to the text itself, whitespace and all.

        Each of `spans`, a start and an end, is one word, and a word ends at each of `boundaries`.
        """
        if spans is None and boundaries is None:
            return (self._pipeline or self.pipeline).cut(text)
        return self.pipeline.cut(text, gates_for(text, spans, boundaries))

    def cut_batch(self, texts: Iterable[str], jobs: int | None = None) -> list[list[str]]:
        """`cut` for each text, in order, on `jobs` threads: by default, one for each core."""
        if isinstance(texts, str):
            raise TypeError("cut_batch takes several texts; for one, use cut")
        batches = list(parallel.batches(tuple(texts)))
        jobs = max(min(jobs or parallel.cores(), len(batches)), 1)
        done = parallel.ordered_map(self.pipeline.cut_many, batches, jobs)
        return [words for batch in done for words in batch]

    def cut_lines(self, text: str) -> bytes:
        """Lines of text as `fstseg segment` writes them: UTF-8, with one space between words."""
        return self.pipeline.cut_lines(text)

    def tokenize(
        self, text: str, spans: Spans = None, boundaries: Boundaries = None
    ) -> list[Token]:
        """The words of `cut`, with their offsets, kinds and, on request, structure."""
        if spans is None and boundaries is None:
            return (self._pipeline or self.pipeline).tokenize(text)
        return self.pipeline.tokenize(text, gates_for(text, spans, boundaries))

    def entities(self, text: str) -> list[Token]:
        """Whole names and factoids, however the standard cuts them."""
        pipeline = self.entity_pipeline
        found = entities_in(pipeline.annotate(text), self.plain_pipeline)
        return [entity_token(text, entity, pipeline.annotator) for entity in found]

    def cut_for_search(self, text: str) -> list[str]:
        """Terms to index: the words, their parts, and likely words of other segmentations."""
        return (self._pipeline or self.pipeline).cut_for_search(text)

    def tokenize_for_search(self, text: str) -> list[Token]:
        """The terms of `cut_for_search`, with their offsets."""
        return self.pipeline.tokenize_for_search(text)

    def keywords(
        self,
        text: str,
        top: int | None = 10,
        *,
        idf: StrPath | Mapping[str, float] | None = None,
        stop_words: StrPath | Iterable[str] | None = None,
    ) -> list[tuple[str, float]]:
        """The `top` terms and noun phrases that best sum up a text, with their weights.

        `idf` takes the place of the model's, and `stop_words` add to its own. Either may be a file.
        """
        from fstseg.terms.keywords import Ranker

        ranker, pipeline = Ranker(self.given_model, idf, stop_words), self.entity_pipeline
        return ranker.keywords(pipeline.tag(text), top, pipeline.decoder.overlay)

    def lattice(
        self,
        text: str,
        *,
        beam: float | None = None,
        density: float | None = None,
        compact: bool = False,
        characters: bool = False,
        mix: StrPath | Iterable[Standard | StrPath] = (),
        max_span: int | None = None,
        spans: Spans = None,
        boundaries: Boundaries = None,
    ) -> Lattice:
        """The segmentations within `beam` nats of the best, or the likeliest `density` arcs a word.

        `compact` leaves one arc for each span, and `characters` adds each character as a word.
        `mix` adds the words of other standards. No arc runs more than `max_span` nodes on.
        """
        if len(text) > LONGEST_FOR_LATTICE:
            limit = f"a lattice takes at most {LONGEST_FOR_LATTICE:,} characters"
            raise FstsegError(f"{limit}, and this line has {len(text):,}; break it into sentences")
        gates = gates_for(text, spans, boundaries)
        search = text, beam_for(density) if beam is None else beam, gates
        lattice = _lattice_of(self.pipeline, *search)
        if mix:
            others = self._pipelines_of(mix)
            lattice = lattice.mixed_with([_lattice_of(other, *search) for other in others])
        if compact or characters or max_span is not None:
            lattice = lattice.compact()
        if beam is not None or density is not None:
            lattice = lattice.pruned(beam, density)
        if characters:
            lattice = lattice.with_characters()
        return lattice if max_span is None else lattice.with_max_span(max_span)

    def load_user_dict(self, path: StrPath, encoding: str | None = None) -> None:
        with self._editing() as user:
            user.load(path, encoding)

    def add_word(
        self, word: str, count: float | None = None, tag: str | None = None, *, forced: bool = False
    ) -> None:
        """The word wins unless it takes a piece of a listed word or amount; if `forced`, always."""
        with self._editing() as user:
            user.add(word, count, tag, forced)

    def remove_word(self, word: str) -> None:
        """The word is no longer a token, whether it was the user's or the model's."""
        self.add_word(word, 0)

    def add_split(self, *pieces: str) -> None:
        """Where these pieces stand together, they are cut apart: `add_split("中", "将")`."""
        with self._editing() as user:
            user.split(pieces)

    @property
    def pipeline(self) -> Pipeline:
        """The stages that do the work, with the user's words as they are now."""
        if (pipeline := self._pipeline) is None:
            with self._lock():
                pipeline = self._pipeline = self._with_user(self._without_user, self.standard)
        return pipeline

    @property
    def entity_pipeline(self) -> Pipeline:
        """The same without the standard, whose rules may cut a name or an amount apart."""
        if self.standard is None:
            return self.pipeline
        if (pipeline := self._entity_pipeline) is None:
            with self._lock():
                pipeline = self._entity_pipeline = self._with_user(self.plain_pipeline, None)
        return pipeline

    @functools.cached_property
    def plain_pipeline(self) -> Pipeline:
        """The model's own, without the standard or the user's words."""
        return self._assemble(self.given_model, None) if self.standard else self._without_user

    def _pipelines_of(self, mix: StrPath | Iterable[Standard | StrPath]) -> list[Pipeline]:
        """One for each different standard among these, other than the segmenter's own."""
        if isinstance(mix, str):
            mix = map(str.strip, mix.split(","))
        key = (mix,) if isinstance(mix, os.PathLike) else tuple(mix)
        if (pipelines := self._mixed.get(key)) is None:
            from fstseg.standard import Standard

            loaded = [Standard.load(each, self.given_model) for each in key]
            others = {standard.files: standard for standard in loaded}
            others.pop((self.standard or Standard.load("words", self.given_model)).files, None)
            with self._lock():
                pipelines = self._mixed[key] = [
                    self._with_user(self._assemble(other.model, other), other)
                    for other in others.values()
                ]
        return pipelines

    def _assemble(self, model: Model, standard: Standard | None) -> Pipeline:
        method, without, beam, engine = self.options
        scoring = methods.scoring_for(model, method, without, beam)
        annotator = Annotator.of(model, scoring)
        if engine == "openfst":
            from fstseg.fst.reference import ReferencePipeline

            return ReferencePipeline(model, method, scoring, standard, annotator)
        decoder = methods.decoder_for(model, method, scoring)
        return Pipeline(
            decoder, standard and standard.rewriter(), annotator, _terms_on_demand(model)
        )

    def _with_user(self, plain: Pipeline, standard: Standard | None) -> Pipeline:
        if self.user is None:
            return plain
        words = self.user.snapshot()
        return Pipeline(
            plain.decoder.with_overlay(words),
            standard and standard.rewriter(words.removals),
            plain.annotator.with_user_words(words.tag_of, len(words.trie)),
            plain.established,
        )

    def _lock(self) -> contextlib.AbstractContextManager[object]:
        from fstseg.user import writing

        return writing

    @contextlib.contextmanager
    def _editing(self) -> Iterator[UserDictionary]:
        """The user's dictionary, for one thread at a time. It is made when first needed."""
        from fstseg.user import UserDictionary, writing

        if self.options.method in methods.MAXIMUM_MATCHING:
            raise FstsegError("maximum matching takes no user words; add them to its word list")
        if self.options.engine == "openfst":
            raise FstsegError("the OpenFst engine takes no user words; use the decoder")
        with writing:
            user = self.user or UserDictionary(self.given_model)
            yield user
            self.user, self._pipeline, self._entity_pipeline = user, None, None
            self._mixed = {}

    def __reduce__(self) -> tuple[Callable[[], Segmenter], tuple[()], dict[str, Any]]:
        """Its parts, and not the tables made of them. A copy gets user words of its own."""
        parts = self.given_model, self.standard or "words"
        return (
            functools.partial(Segmenter, *parts, **self.options._asdict()),
            (),
            {"user": self.user},
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["user"] is not None:
            self.user, self._pipeline = state["user"].copy(), None
