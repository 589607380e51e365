# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The stages in a row:

    text → search → standard → annotate → tokens, terms
              └→ lattice → standard → Lattice

A long text goes through the first two a window at a time, so that their memory stays flat.
"""

import functools
from collections.abc import Callable

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations
from cython.cimports.fstseg.annotate.tokens import tokens_of
from cython.cimports.fstseg.decode.arcs import Arc
from cython.cimports.fstseg.decode.decoder import BOUNDARIES, LABELS, RIVALS, Decoder
from cython.cimports.fstseg.decode.path import Path
from cython.cimports.fstseg.decode.strings import word_of, words_of, write_spaced
from cython.cimports.fstseg.decode.structs import Text, Vector, release, reserve, text_of
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import USER_KIND, USER_LABEL, Index
from cython.cimports.fstseg.standard.lattice_rewriter import LatticeRewriter
from cython.cimports.fstseg.standard.rewriter import Rewriter
from cython.cimports.fstseg.standard.word_table import WordTable
from cython.cimports.fstseg.terms.rivals import Term, append_terms
from cython.cimports.libc.stdint import int64_t, uint8_t

from fstseg.annotate.annotator import Annotator
from fstseg.annotate.tokens import lone_token
from fstseg.decode.settings import beam_ticks
from fstseg.errors import FstsegError

# A job whose output grew past this many items is dropped, and its memory with it.
LONGEST_KEPT = cython.declare(Index, 1 << 21)
# Below this many characters, giving up the GIL costs more than it gains.
SHORTEST_UNLOCKED = cython.declare(Index, 1 << 11)

# What a job keeps of each window, as bits.
ENDS = cython.declare(cython.int, 1)
PATH = cython.declare(cython.int, 2)
SPACED = cython.declare(cython.int, 4)
TERMS = cython.declare(cython.int, 8)
EVERY_WORD = cython.declare(cython.int, 16)
ARCS = cython.declare(cython.int, 32)


@cython.final
@cython.cclass
class _Job:
    """One call's worker, and what it has made so far. Calls use a job again."""

    worker: Worker
    lattice_rewriter: LatticeRewriter  # Made when first needed.
    text: Text
    constraints: cython.pointer[cython.const[uint8_t]]
    ends: Vector  # Of each word, in code points.
    path: Path  # Through the whole text.
    spaced: Vector  # Of bytes.
    terms: Vector
    established: WordTable  # For `terms`, or None if those are to be every listed word.
    arcs: Vector

    def __dealloc__(self) -> None:
        release(cython.address(self.ends))
        release(cython.address(self.spaced))
        release(cython.address(self.terms))
        release(cython.address(self.arcs))


@cython.cclass
class Pipeline:
    """A pipeline never changes, so threads share one.

    Tokens need an `annotator`, and search terms a function that gives the `established` ones.

    Where a method takes `constraints`, they are the gates of `decode.constraints`, or None.
    """

    decoder = cython.declare(Decoder, visibility="readonly")
    rewriter = cython.declare(Rewriter, visibility="readonly")
    annotator = cython.declare(object, visibility="readonly")
    established = cython.declare(object, visibility="readonly")
    idle: _Job  # The one that was used last; the others wait in `spare`.
    spare: list
    path_tables = cython.declare(object, visibility="readonly")  # Those that annotation reads.

    def __init__(
        self,
        decoder: Decoder,
        rewriter: Rewriter | None = None,
        annotator: Annotator | None = None,
        established: Callable[[], WordTable] | None = None,
    ) -> None:
        self.decoder, self.rewriter, self.annotator, self.spare = decoder, rewriter, annotator, []
        self.established = established
        self.path_tables = decoder.tables if annotator is None else annotator.tables

    def cut(self, text: object, constraints: bytes | None = None) -> list:
        job = self._run(text, constraints, ENDS)
        words = words_of(cython.cast(str, text), _ends(job), job.ends.size)
        self._finish(job)
        return words

    def cut_many(self, texts: tuple) -> list:
        """`cut` for each text, with the GIL given up for the whole search."""
        job, count = self._start("", None), len(texts)
        store = bytearray(count * (cython.sizeof(Text) + cython.sizeof(Index)))
        codes = cython.cast(cython.pointer[Text], cython.cast(cython.p_char, store))
        lasts = cython.cast(cython.pointer[Index], codes + count)  # Where each text's words end.
        for i in range(count):
            codes[i] = _checked(texts[i])
        with cython.nogil:
            for i in range(count):
                job.text = codes[i]
                _run_windows(self, job, ENDS)
                lasts[i] = job.ends.size
        results = []
        for i in range(count):
            first: Index = lasts[i - 1] if i else 0
            results.append(
                words_of(cython.cast(str, texts[i]), _ends(job) + first, lasts[i] - first)
            )
        self._finish(job)
        return results

    def cut_lines(self, text: object) -> bytes:
        """The lines of a text in UTF-8, with one space between words."""
        job = self._run(text, None, SPACED)
        spaced = _bytes_of(job.spaced, 1)
        self._finish(job)
        return spaced

    def path(self, text: object) -> Path:
        job = self._run(text, None, PATH)
        path = job.path
        self._finish(job)
        return path

    def annotate(self, text: object, by_line: bool = False) -> Annotations:
        """The kinds of the text's words. With `by_line`, no line's depend on another's."""
        path = self.path(text)
        return self.annotator.annotate(_plain(text), path, by_line)

    def tag(self, text: object) -> Annotations:
        """The parts of speech of the text's words."""
        path = self.path(text)
        return self.annotator.tag(_plain(text), path)

    def tokenize(self, text: object, constraints: bytes | None = None) -> list:
        job = self._run(text, constraints, ENDS | PATH)
        words = words_of(cython.cast(str, text), _ends(job), job.ends.size)
        tokens = tokens_of(_plain(text), job.path, words, self.annotator)
        self._finish(job)
        return tokens

    def cut_for_search(self, text: object) -> list:
        job = self._run(text, None, ENDS | TERMS)
        words = words_of(cython.cast(str, text), _ends(job), job.ends.size)
        words = _merged(words, _term_words(cython.cast(str, text), job), _terms(job))
        self._finish(job)
        return words

    def tokenize_for_search(self, text: object, every_word: cython.bint = False) -> list:
        """With `every_word`, the tokens and all listed words instead, however unlikely."""
        job = self._run(text, None, ENDS | PATH | TERMS | EVERY_WORD * every_word)
        words = words_of(cython.cast(str, text), _ends(job), job.ends.size)
        tokens, terms = tokens_of(_plain(text), job.path, words, self.annotator), _terms(job)
        others = _term_words(cython.cast(str, text), job)
        for i in range(job.terms.size):
            others[i] = lone_token(others[i], terms[i].start, terms[i].kind, self.annotator)
        tokens = _merged(tokens, others, terms)
        self._finish(job)
        return tokens

    def arcs(self, text: object, beam: float, constraints: bytes | None = None) -> tuple:
        """The packed arcs within `beam` nats of the best path, and where `cut`'s tokens end."""
        return self.arcs_with_kinds(text, beam, constraints)[:2]

    def arcs_with_kinds(self, text: object, beam: float, constraints: bytes | None = None) -> tuple:
        """The same, and a function that annotates those tokens, to give their ends and kinds."""
        if self.decoder.maxmatch is not None:
            raise FstsegError("maximum matching weighs no paths, so it has no lattice; use unigram")
        job = self._start(text, constraints)
        job.path = Path(Window(self.path_tables))
        if self.rewriter is not None and job.lattice_rewriter is None:
            job.lattice_rewriter = LatticeRewriter(self.rewriter.book, job.worker.window)
        ticks: int64_t = max(beam_ticks(beam), self.decoder.settings.beam)
        start: Index = 0
        with cython.nogil:
            while start < job.text.length:
                start, first = _run_window(self, job, start, ENDS | PATH | ARCS), job.arcs.size
                job.worker.search.append_lattice(cython.address(job.arcs), ticks)
                if job.lattice_rewriter is not None:
                    job.lattice_rewriter.rewrite(cython.address(job.arcs), first)
        packed = _bytes_of(job.arcs, cython.sizeof(Arc))
        ends = [_ends(job)[i] for i in range(job.ends.size)]
        kinds = functools.partial(_kinds_along, text, job.path, self.annotator)
        self._finish(job)
        return packed, ends, kinds

    def window_ends(self, text: object) -> list:
        """The offsets at which a text can be parted, so that the parts are searched as before."""
        window: Window = Window(self.decoder.tables)
        codes, ends = _checked(text), []
        start: Index = 0
        while start < codes.length:
            start = window.read(cython.address(codes), start, cython.NULL)
            ends.append(start)
        return ends

    @cython.final
    @cython.cfunc
    def _run(self, text: object, constraints: bytes | None, wanted: cython.int) -> _Job:
        if wanted & TERMS and self.decoder.maxmatch is not None:
            raise FstsegError("maximum matching weighs no paths, so it cannot search; use unigram")
        job = self._start(text, constraints)
        if wanted & TERMS:
            job.established = None if wanted & EVERY_WORD else self.established()
        if wanted & PATH:
            job.path = Path(Window(self.path_tables))
        if job.text.length < SHORTEST_UNLOCKED:
            _run_windows(self, job, wanted)
        else:
            with cython.nogil:
                _run_windows(self, job, wanted)
        return job

    @cython.final
    @cython.cfunc
    def _start(self, text: object, constraints: bytes | None) -> _Job:
        codes = _checked(text)
        if constraints is not None and self.decoder.maxmatch is not None:
            raise FstsegError("maximum matching takes no spans or boundaries; use unigram")
        if constraints is not None and len(constraints) != codes.length + 1:
            raise ValueError("the constraints are those of another text")
        job: _Job = self.idle
        self.idle = None  # type: ignore[assignment]
        if job is None and self.spare:
            job = self.spare.pop()
        elif job is None:
            job = _Job()
            job.worker = Worker(self.decoder.tables, self.decoder.settings)
        job.text, job.constraints = codes, cython.NULL
        if constraints is not None:
            job.constraints = constraints
        job.ends.size = job.spaced.size = job.terms.size = job.arcs.size = 0
        return job

    @cython.final
    @cython.cfunc
    def _finish(self, job: _Job) -> None:
        job.path = None
        if job.ends.size + job.spaced.size // 8 + job.arcs.size * 16 < LONGEST_KEPT:
            job, self.idle = self.idle, job
            if job is not None:
                self.spare.append(job)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _run_windows(pipeline: Pipeline, job: _Job, wanted: cython.int) -> cython.int:
    start: Index = 0
    while start < job.text.length:
        start = _run_window(pipeline, job, start, wanted)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _run_window(pipeline: Pipeline, job: _Job, start: Index, wanted: cython.int) -> Index:
    """Take the window at `start` through the search and the standard, and return its end."""
    detail: cython.int = BOUNDARIES
    if wanted & (TERMS | ARCS):
        detail = RIVALS
    elif wanted & PATH or pipeline.rewriter is not None:
        detail = LABELS
    end = pipeline.decoder.search(
        job.worker, cython.address(job.text), start, job.constraints, detail
    )
    if pipeline.rewriter is not None:
        pipeline.rewriter.rewrite(job.worker.path, cython.address(job.worker.scratch))
    if wanted & TERMS:
        append_terms(job.worker, job.established, job.ends.size, cython.address(job.terms))
    if wanted & SPACED:
        write_spaced(job.worker.path, cython.address(job.spaced))
    if wanted & PATH:
        job.path.append(job.worker.path)
    if wanted & ENDS:
        words, count, offsets = (
            job.worker.path.words,
            job.worker.path.size,
            job.worker.window.offsets,
        )
        reserve(cython.address(job.ends), job.ends.size + count, cython.sizeof(Index))
        ends = _ends(job) + job.ends.size
        for i in range(count):
            ends[i] = offsets[words[i].end]
        job.ends.size += count
    return end


@cython.cfunc
@cython.inline
def _checked(text: object) -> Text:
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    return text_of(cython.cast(str, text))


@cython.cfunc
@cython.inline
def _plain(text: object) -> str:
    """The text as a `str` itself, and not as a subclass such as NumPy's."""
    return cython.cast(str, text) if type(text) is str else str.__str__(text)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _ends(job: _Job) -> cython.pointer[Index]:
    return cython.cast(cython.pointer[Index], job.ends.data)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _terms(job: _Job) -> cython.pointer[Term]:
    return cython.cast(cython.pointer[Term], job.terms.data)


@cython.cfunc
def _bytes_of(vector: Vector, item_size: Index) -> bytes:
    return (
        cython.cast(cython.p_char, vector.data)[: vector.size * item_size] if vector.size else b""
    )


@cython.cfunc
def _term_words(text: str, job: _Job) -> list:
    terms, codes = _terms(job), cython.address(job.text)
    return [word_of(text, codes, terms[i].start, terms[i].end) for i in range(job.terms.size)]


@cython.cfunc
def _merged(tokens: list, others: list, terms: cython.pointer[Term]) -> list:
    """The tokens, with each of the `others` where its term says."""
    if not others:
        return tokens
    merged = tokens + others
    placed: Index = 0
    for i in range(len(merged)):
        if placed < len(others) and terms[placed].before == i - placed:
            merged[i] = others[placed]
            placed += 1
        else:
            merged[i] = tokens[i - placed]
    return merged


def _kinds_along(text: object, path: Path, annotator: Annotator) -> tuple:
    """The end of each word of a path, and the number of the kind that its token has."""
    annotations: Annotations = annotator.annotate(_plain(text), path)
    ends, kinds = [], []
    for i in range(path.size):
        ends.append(path.window.offsets[path.words[i].end])
        kinds.append(USER_KIND if path.words[i].label == USER_LABEL else annotations.of[i].kind)
    return ends, kinds
