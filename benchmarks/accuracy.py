"""Word F: out of the box beside jieba and rjieba, without each family, and after training."""

import logging
import math
from collections.abc import Callable, Iterator
from statistics import mean

import jieba
import rjieba

import fstseg
from benchmarks import common
from benchmarks.common import Corpus, percent, print_table, scored
from fstseg.decode.methods import FAMILIES
from fstseg.evaluate import Score
from fstseg.model.model import Model
from fstseg.train.trainer import Options, train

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
        ["Out of the box", *sets, "Mean"],
        ([name, *across(cut, sets)] for name, cut in systems.items()),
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
    print_table(
        ["Trained on the PKU stand-in; PKU test", "F", "OOV recall", "Crossing, %"],
        ([name, *details(scored(s.cut, sets["PKU"], known))] for name, s in variants.items()),
    )

    lines = [line for gold in sets.values() for line in common.unspaced(gold)[:40]]
    print_table(["Engines, with `--beam inf`", "Lines", "Equal cost"], engines_agree(lines))


if __name__ == "__main__":
    main()
