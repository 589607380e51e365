"""Why a text is cut as it is: the best path and its rivals, with each cost taken apart."""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count, pairwise
from typing import NamedTuple

import regex

from fstseg.decode.decoder import Decoder
from fstseg.decode.settings import Settings
from fstseg.errors import FstsegError
from fstseg.evaluate.label_reasons import name_rows, tag_rows
from fstseg.lattice import Lattice, weights
from fstseg.lattice.lattice import Arc
from fstseg.model.character_costs import CharacterCosts
from fstseg.model.scoring import TICKS
from fstseg.pipeline import Pipeline
from fstseg.segmenter import Segmenter
from fstseg.standard.rewriter import Trace

LONGEST = 1000  # Characters.
BEAM = 30.0  # Nats.
_HEADINGS = ("word", "source", "characters", "word/class", "G", "total")


class Costed(NamedTuple):
    """A word of a path, with its costs in nats."""

    word: str
    source: str
    characters: float
    own: float
    ngram: float
    total: float


class Explanation:
    """The paths are the model's own. A standard's rules come after them."""

    def __init__(self, segmenter: Segmenter, text: str) -> None:
        if not text.strip():
            raise FstsegError("there is no text to explain")
        if len(text) > LONGEST:
            raise FstsegError(f"explain takes up to {LONGEST:,} characters; give it one sentence")
        self._segmenter, self._text = segmenter, text
        if segmenter.options.engine != "decoder":
            raise FstsegError("explain reads the decoder's chart; use the decoder")
        self._decoder = segmenter.pipeline.decoder
        self._lattice = self._search(segmenter.scoring.ngram_scale)
        self._without_g = {(arc.start, arc.end): arc.cost for arc in self._search(0).arcs}
        self._arcs = {(arc.source, arc.word): arc for arc in self._lattice.arcs}

        model = segmenter.model.parameters
        if segmenter.options.method == "crf":
            model = model.tagging_alone()
        clusters = regex.findall(r"\X", text)
        self._line = CharacterCosts(model).read(clusters, segmenter.scoring.characters)
        self._cluster_at = dict(zip(accumulate(map(len, clusters), initial=0), count()))
        self._folding = model.folding
        self._listed = set(zip(model.lexicon.words, model.lexicon.kinds, strict=True))

    def _search(self, ngram_scale: int) -> Lattice:
        segmenter, own = self._segmenter, self._decoder
        settings = Settings(
            segmenter.scoring._replace(ngram_scale=ngram_scale), segmenter.model.machines
        )
        decoder = Decoder(own.tables, settings, own.maxmatch, own.overlay)
        arcs, best = Pipeline(decoder).arcs(self._text, BEAM)
        return Lattice.from_search(self._text, arcs, best, segmenter.model.kinds)

    def paths(self, rivals: int) -> Iterator[tuple[float, list[Arc]]]:
        """The best path and then its rivals, each after its probability."""
        for words, probability in self._lattice.nbest(1 + rivals):
            path: list[Arc] = []
            for word in words:
                path.append(self._arcs[path[-1].target if path else 0, word])
            yield probability, path

    def costed(self, arc: Arc) -> Costed:
        if arc.kind != "user" and (arc.word.translate(self._folding), arc.kind) in self._listed:
            source = "lexicon"
        else:
            sources = {"user": "user", "word": "lexicon", "unknown": "open word"}
            source = sources.get(arc.kind, f"class {arc.kind}")
        own = self._without_g.get((arc.start, arc.end), arc.cost)
        characters = self._line.context(self._cluster_at[arc.start], self._cluster_at[arc.end])
        if own == 0:  # A forced word has its span for nothing.
            characters = 0
        nats = characters / TICKS
        return Costed(arc.word, source, nats, own - nats, arc.cost - own, arc.cost)

    def report(self, rivals: int) -> Iterator[str]:
        """Lines for a terminal. Of a rival, only the words that set it apart are listed."""
        (probability, best), *others = self.paths(rivals)
        yield f"best: {_spaced(best)}  (cost {_cost(best):.2f}, probability {probability:.3f})"
        yield from _costs(map(self.costed, best))
        shared = {(arc.start, arc.end, arc.cost) for arc in best}
        for rank, (probability, path) in enumerate(others, 1):
            behind = f"{_cost(path) - _cost(best):.2f} nats behind, probability {probability:.3f}"
            yield from ("", f"rival {rank}: {_spaced(path)}  ({behind})")
            own = [arc for arc in path if (arc.start, arc.end, arc.cost) not in shared]
            yield from _costs(map(self.costed, own))
        segmenter, text = self._segmenter, self._text
        if segmenter.standard is not None:
            fired = list(rules_fired(segmenter, text))
            yield from ("", "rules that fired:", *(f"  {line}" for line in fired or ["none"]))
        if lost := list(self._losses(best)):
            yield from ("", "user words that lost:", *lost)
        yield from ("", "parts of speech:", *_table([*tag_rows(segmenter, text)], 3))
        if rows := [*name_rows(segmenter, text)]:
            yield from ("", "names:", *_table(rows, 3))
        tokens = (token for token in segmenter.tokenize(text) if token.kind != "space")
        yield from ("", "result: " + " ".join(f"{token.text}/{token.kind}" for token in tokens))

    def _losses(self, best: list[Arc]) -> Iterator[str]:
        user, won = self._decoder.overlay, {(arc.start, arc.end) for arc in best}
        behinds = weights.margins(self._lattice.graph) if user is not None else {}
        for start, end, reason in user.occurrences(self._decoder, self._text) if user else ():
            if (start, end) not in won:
                winners = _spaced([arc for arc in best if arc.start < end and start < arc.end])
                behind = behinds.get((start, end), math.inf)
                margin = f"{behind:.2f}" if math.isfinite(behind) else f"over {BEAM:.0f}"
                reason = reason or f"beaten by {winners}, by {margin} nats"
                yield f"  {self._text[start:end]} at {start}: {reason}"


def rules_fired(segmenter: Segmenter, text: str) -> Iterator[str]:
    """A line for each change that a rule of the segmenter's standard makes, in order."""
    pipeline = segmenter.pipeline
    if segmenter.standard is not None and pipeline.rewriter is not None:
        trace = Trace(pipeline.rewriter.book)
        Pipeline(pipeline.decoder, trace).cut(text)
        for number, *edges in trace.changes:
            rule = segmenter.standard.rules[number]
            old, new = (" ".join(text[a:b] for a, b in pairwise(each)) for each in edges)
            yield f"{rule.file}:{rule.line}: {rule.source}  [{old}] -> [{new}]"


def _cost(path: list[Arc]) -> float:
    return math.fsum(arc.cost for arc in path)


def _spaced(path: list[Arc]) -> str:
    return " ".join(arc.word for arc in path)


def _costs(words: Iterable[Costed]) -> Iterator[str]:
    rows = ((w.word, w.source, *(f"{n:z.2f}" for n in w[2:])) for w in words)
    return _table([_HEADINGS, *rows], 2)


def _table(rows: Sequence[tuple[str, ...]], flush_left: int) -> Iterator[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (
            cell + gap if column < flush_left else gap + cell
            for column, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        )
        yield "  " + "  ".join(cells).rstrip()


def _width(text: str) -> int:
    """Columns in a terminal."""
    visible = (c for c in text if not unicodedata.combining(c))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible)
