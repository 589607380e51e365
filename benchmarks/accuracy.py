"""Word F: out of the box beside jieba and rjieba, without each family, and after training."""

import logging
import math
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby
from pathlib import Path
from statistics import mean

import jieba
import regex
import rjieba

import fstseg
from benchmarks import common
from benchmarks.common import Corpus, percent, print_table, scored
from fstseg.decode.methods import FAMILIES
from fstseg.evaluate import Score
from fstseg.files.lines import read_lines
from fstseg.model.model import Model
from fstseg.train.trainer import Options, train
from recipe.wordhood import is_han

CANTONESE = "open/cantonese/ud_test.txt"
SHOP_TITLES = "research/titles/products_dev.bio.xz"
# The FTRD paper switches its parts on in this order.
STEPS = {
    "Lexicon, characters and G": "factoids,morphology,names",
    "+ factoids": "morphology,names",
    "+ morphology": "names",
    "+ names": "",
}


def across(cut: Callable[[str], list[str]], sets: dict[str, Corpus]) -> list[str]:
    scores = [scored(cut, gold).f1 for gold in sets.values()]
    return [*map(percent, scores), percent(mean(scores), 2)]


def unbroken(cut: Callable[[str], list[str]], titles: Path) -> float:
    """The share of the marked Chinese spans, of two characters or more, whose edges are cuts."""
    verdicts = []
    for rows in (list(rows) for is_title, rows in groupby(read_lines(titles), bool) if is_title):
        text, roles = "".join(row[0] for row in rows), "".join(row.split()[-1][0] for row in rows)
        edges = set(accumulate(map(len, cut(text)), initial=0))
        spans = (found.span() for found in regex.finditer("BI+", roles))
        verdicts += [{a, b} <= edges for a, b in spans if is_han(text[a:b])]
    return mean(verdicts)


def harder(cut: Callable[[str], list[str]], sets: dict[str, Corpus], data: Path) -> list[str]:
    return [
        percent(mean(scored(cut, gold).crossing for gold in sets.values()), 3),
        percent(scored(cut, common.corpus(data / CANTONESE)).f1),
        percent(unbroken(cut, data / SHOP_TITLES)),
    ]


def details(result: Score) -> list[str]:
    return [percent(result.f1, 2), percent(result.oov_recall), percent(result.crossing, 3)]


def engines_agree(lines: list[str]) -> Iterator[list[object]]:
    from fstseg.fst.engine import Engine

    for method in ("full", "ngram"):
        decoder = fstseg.Segmenter(method=method, beam=math.inf)
        engine = Engine(decoder.model.parameters, decoder.scoring)
        same = sum(engine.search(line).cost == decoder.lattice(line, beam=0).cost for line in lines)
        yield [method, len(lines), same]


def main() -> None:
    data = common.data_folder()
    jieba.setLogLevel(logging.ERROR)
    sets = common.five_sets(data)
    systems = {"fstseg": fstseg.cut, "jieba": jieba.lcut, "rjieba": rjieba.cut}
    print_table(
        ["Out of the box", *sets, "Mean", "Crossing, %", "Cantonese", "Shop titles"],
        ([name, *across(cut, sets), *harder(cut, sets, data)] for name, cut in systems.items()),
    )

    dev = {
        "PKU stand-in": common.corpus(data / common.STAND_IN)[::5],
        "MSR sample": common.corpus(data / common.MSR_SAMPLE),
    }
    print_table(
        ["Default model, on dev text", *dev, "Mean"],
        (
            [f"without {family}" if family else "everything", *across(cut, dev)]
            for family in ("", *FAMILIES)
            for cut in [fstseg.Segmenter(without=family).cut]
        ),
    )

    stand_in = common.corpus(data / common.STAND_IN)
    model = Model.from_parameters(train(stand_in, options=Options(with_crf=True)))
    known = common.word_set(data / common.PKU_WORDS)
    variants = {name: fstseg.Segmenter(model, without=off) for name, off in STEPS.items()}
    variants |= {f"`--method {m}`": fstseg.Segmenter(model, method=m) for m in ("crf", "ngram")}
    tuned = train(stand_in, base=Model.load().parameters)
    variants["`--from default`"] = fstseg.Segmenter(Model.from_parameters(tuned))
    print_table(
        ["Trained on the PKU stand-in; PKU test", "F", "OOV recall", "Crossing, %"],
        ([name, *details(scored(s.cut, sets["PKU"], known))] for name, s in variants.items()),
    )

    lines = [line for gold in sets.values() for line in common.unspaced(gold)[:40]]
    print_table(["Engines, with `--beam inf`", "Lines", "Equal cost"], engines_agree(lines))


if __name__ == "__main__":
    main()
