"""Print the papers' tables, each of our figures beside the published one.

    python -m benchmarks.reproduce DATA [FOLDER]

Models are made by the commands that a user would run, and kept in FOLDER if one is named.
Test texts are only scored.
"""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import common
from benchmarks.common import BAKEOFF, MSR_SAMPLE, STAND_IN, Corpus
from fstseg import Segmenter, cli
from fstseg.decode.methods import DICTIONARY_METHODS
from fstseg.evaluate.analysis import feature_absence
from fstseg.evaluate.exposure import ABSENCES, Evidence
from fstseg.evaluate.outputs import Sentence
from fstseg.model.model import Model

Row = Sequence[str]

OUTSIDE_WORDS = "open/lexicon/jieba.txt.xz"
ADAPTED_ON = 50_000  # Words at most, taken evenly from the training text.

# Published: Table 1 of the FTRD paper, and section 4.1 of Ma and Gerdemann (2013).
FTRD_FMM = {"PKU": 87.2, "MSR": 93.6, "AS": 88.7, "CityU": 87.2}
FTRD = {  # In the order of TRACKS.
    "FMM": (87.2, 89.1, 93.6, 94.5),
    "Trigram baseline": (89.0, 90.5, 94.7, 95.2),
    "+ factoids": (93.4, 94.8, 95.6, 96.1),
    "+ morphology": (93.4, 94.8, 95.6, 96.1),
    "+ names": (93.4, 95.4, 95.6, 96.5),
    "+ adaptation": (93.4, 96.2, 95.7, 96.6),
}
ABSENT = (0.016, 0.292, 0.362, 0.330)  # They print 23% for the last, but the rest sum to 67%.

PRUNINGS = {  # With the share of a tagger's accuracy that Zhao and Kit (2009) had left.
    "--prune 0.35": "100%",
    "--prune 0.1": "",
    "--prune 0.05": "",
    "--prune 0.02": "over 97%",
    "--prune 0.1 --ngrams 20000": "",
}


class Track(NamedTuple):
    title: str
    corpus: str
    training: str
    lists: tuple[str, ...]


_MSR_WORDS = f"{BAKEOFF}/msr_training_words.utf8"  # Of the whole text, not only of our sample.
TRACKS = PKU, _, MSR, _ = (
    Track("PKU stand-in", "PKU", STAND_IN, ()),
    Track("PKU stand-in, open", "PKU", STAND_IN, (OUTSIDE_WORDS,)),
    Track("MSR sample", "MSR", MSR_SAMPLE, (_MSR_WORDS,)),
    Track("MSR sample, open", "MSR", MSR_SAMPLE, (_MSR_WORDS, OUTSIDE_WORDS)),
)


class Bench(NamedTuple):
    data: Path
    folder: Path  # For the models and rules. Those already there are used as they are.

    def gold(self, corpus: str) -> Corpus:
        return common.corpus(self.data / common.TEST_SETS[corpus])

    def f(self, corpus: str, segmenter: Segmenter) -> float:
        return 100 * common.scored(segmenter.cut, self.gold(corpus)).f1

    def model(self, track: Track, options: str = "") -> Path:
        flags = ["--with-crf", *(f"--lexicon={self.data / path}" for path in track.lists)]
        name = f"{track.title} {options}".strip() + ".fstseg"
        return self._made(name, "train", self.data / track.training, *flags, *options.split())

    def rules(self, track: Track) -> Path:
        """`adapt` mends the errors of `full`, so it gets a model whose `full` is `ngram`."""
        trained = Model.load(self.model(track)).parameters
        scorings = {"full": trained.scorings["ngram"]}
        model, sample = self.folder / "ngram.fstseg", self.folder / "sample.txt"
        Model.from_parameters(replace(trained, scorings=scorings, tagger=None)).save(model)
        corpus = common.corpus(self.data / track.training)
        spread = corpus[:: sum(map(len, corpus)) // ADAPTED_ON + 1]
        sample.write_text("\n".join(map(" ".join, spread)), encoding="utf-8")
        return self._made(f"{track.title}.rules", "adapt", sample, "--model", model)

    def _made(self, name: str, *command: object) -> Path:
        path = self.folder / name
        if not path.exists():
            print(f"making {name}", file=sys.stderr)
            cli.group.main([*map(str, command), "-o", str(path)], standalone_mode=False)
        return path


def dictionary_methods(bench: Bench) -> Iterator[Row]:
    """The dictionary methods on the bakeoff's word lists"""
    lists = {c: bench.data / BAKEOFF / f"{c.lower()}_training_words.utf8" for c in FTRD_FMM}
    models = {corpus: Segmenter(method="fmm", words=path).model for corpus, path in lists.items()}
    yield ["", *FTRD_FMM]
    yield ["FMM, published", *map(str, FTRD_FMM.values())]
    for method in DICTIONARY_METHODS:
        scores = (bench.f(corpus, Segmenter(models[corpus], method=method)) for corpus in FTRD_FMM)
        yield [f"`{method}`", *(f"{f:.1f}" for f in scores)]


def ftrd(bench: Bench) -> Iterator[Row]:
    """The FTRD table, with the published F in brackets"""

    def systems(track: Track) -> Iterator[Segmenter]:
        model = Model.load(bench.model(track))
        yield Segmenter(model, method="fmm")
        for without in ("factoids,morphology,names", "morphology,names", "names", ""):
            yield Segmenter(model, method="ngram", without=without)
        yield Segmenter(model, bench.rules(track), method="ngram")
        yield Segmenter(model, method="crf")
        yield Segmenter(model, method="full")

    columns = [[bench.f(track.corpus, system) for system in systems(track)] for track in TRACKS]
    yield ["", *(track.title for track in TRACKS)]
    for title, scores in zip([*FTRD, "`crf`", "`full`"], zip(*columns, strict=True), strict=True):
        published = [f" ({f:.1f})" for f in FTRD[title]] if title in FTRD else [""] * len(TRACKS)
        yield [title, *(f"{f:.1f}{theirs}" for f, theirs in zip(scores, published, strict=True))]


def absence(bench: Bench) -> Iterator[Row]:
    """Feature absence among the characters of new words"""
    yield ["", "Words", "Type I", "Type II", "Type III", "All seen"]
    yield ["Missed, published", "", *(f"{share:.1%}" for share in ABSENT)]
    for track in (PKU, MSR):
        tagger = Segmenter(bench.model(track), method="crf")
        folding = tagger.model.parameters.folding  # The tagger's features are of folded text.
        training, gold = (
            [[word.translate(folding) for word in words] for words in corpus]
            for corpus in (common.corpus(bench.data / track.training), bench.gold(track.corpus))
        )
        pairs = [(Sentence(0, words), Sentence(0, tagger.cut("".join(words)))) for words in gold]
        for fate, group in feature_absence(pairs, Evidence(training)).items():
            shares = (f"{group[key]:.1%}" for key in ABSENCES)
            yield [f"{fate.capitalize()}, {track.title}", f"{group['words']:,}", *shares]


def pruning(bench: Bench) -> Iterator[Row]:
    """Pruning, on the PKU stand-in"""
    yield ["`train` options", "Pairs", "CRF weights", "With G", "File", "`full`", "`crf`", "Left"]
    whole = Model.load(bench.model(PKU))
    unpruned = bench.f(PKU.corpus, Segmenter(whole, method="crf"))
    for options, published in {"": "", **PRUNINGS}.items():
        path = bench.model(PKU, options)
        model = Model.load(path)
        full, crf = (bench.f(PKU.corpus, Segmenter(model, method=m)) for m in ("full", "crf"))
        yield [
            f"`{options}`" if options else "None",
            f"{len(model.parameters.characters.pairs):,}",
            *(
                f"{part / all_:.0%}"
                for part, all_ in zip(weights(model), weights(whole), strict=True)
            ),
            f"{path.stat().st_size / 1e6:.1f} MB",
            f"{full:.2f}",
            f"{crf:.2f}",
            f"{crf / unpruned:.1%}" + (published and f" ({published})"),
        ]


def weights(model: Model) -> tuple[int, int]:
    """How many of the weights that `full` reads are not zero: without G's, and with them."""
    characters, lexicon = model.parameters.characters, model.parameters.lexicon
    tables = characters.context, characters.spelling, characters.pair_costs, characters.shapes
    crf = sum(map(np.count_nonzero, (*tables, lexicon.costs)))
    orders = model.parameters.ngrams.orders
    return crf, crf + sum(int(np.count_nonzero([order.costs, order.backoffs])) for order in orders)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(common.data_folder(), Path(sys.argv[2] if sys.argv[2:] else scratch))
        bench.folder.mkdir(parents=True, exist_ok=True)
        for table in (dictionary_methods, ftrd, absence, pruning):
            header, *rows = table(bench)
            print(f"\n## {table.__doc__}")
            common.print_table(header, rows)


if __name__ == "__main__":
    main()
