"""Word F under each named standard, the learning curve of rules and of fine-tuning, and speed."""

import time
from collections.abc import Iterator
from statistics import mean

import fstseg
from benchmarks import common
from benchmarks.common import Corpus, percent, print_table, scored
from fstseg.model.model import Model
from fstseg.standard import Standard
from fstseg.train.rules.learner import adapt
from fstseg.train.trainer import train

BAKEOFF_STANDARDS = {"pku": "PKU", "msr": "MSR", "as": "AS", "cityu": "CityU"}
GSD_TEST = "open/ud/gsd_test.txt"
SAMPLE_LINES = (100, 500, 2000)
TIMED_RULES = 2000
TIMINGS = 15


def f_score(gold: Corpus, segmenter: fstseg.Segmenter) -> float:
    return scored(segmenter.cut, gold).f1


def named(sets: dict[str, Corpus], gsd: Corpus) -> Iterator[list[str]]:
    def both(name: str, gold: Corpus) -> list[float]:
        return [f_score(gold, fstseg.Segmenter(standard=s)) for s in ("words", name)]

    scores = {name: both(name, sets[title]) for name, title in BAKEOFF_STANDARDS.items()}
    for name, pair in scores.items():
        yield [f"`{name}` on the {BAKEOFF_STANDARDS[name]} test", *map(percent, pair)]
    yield ["Mean of the four", *map(percent, map(mean, zip(*scores.values(), strict=True)))]
    yield ["`ud` on the GSD test", *map(percent, both("ud", gsd))]


def curve(stand_in: Corpus, test: Corpus, learned: list[Standard]) -> Iterator[list[object]]:
    """Each sample is the first lines of the stand-in. Its rules are added to `learned`."""
    default = Model.load()
    for lines in SAMPLE_LINES:
        sample, started = stand_in[:lines], time.process_time()
        learned.append(Standard(adapt(sample, Standard.load("words", default)), "rules", default))
        adapted = time.process_time()
        tuned = Model.from_parameters(train(sample, base=default.parameters))
        finished = time.process_time()
        yield [
            f"{lines:,}",
            f"{sum(map(len, sample)):,}",
            f"{len(learned[-1].rules):,}",
            percent(f_score(test, fstseg.Segmenter(standard=learned[-1]))),
            round(adapted - started),
            percent(f_score(test, fstseg.Segmenter(tuned))),
            round(finished - adapted),
        ]


def speeds(lines: list[str], standards: dict[str, Standard | str]) -> Iterator[list[str]]:
    """The quickest of several passes, taken in turn so that noise falls on all alike."""
    cutters = {name: fstseg.Segmenter(standard=s).cut for name, s in standards.items()}
    cutters["none"] = fstseg.Segmenter().cut
    quickest = dict.fromkeys(cutters, float("inf"))
    for _ in range(TIMINGS):
        for name, cut in cutters.items():
            started = time.process_time()
            for line in lines:
                cut(line)
            quickest[name] = min(quickest[name], time.process_time() - started)
    for name in standards:
        yield [name, percent(quickest["none"] / quickest[name], 0)]


def main() -> None:
    data = common.data_folder()
    sets = common.five_sets(data)
    print_table(["F", "`words`", "Its standard"], named(sets, common.corpus(data / GSD_TEST)))

    learned: list[Standard] = []
    print_table(
        ["Lines", "Words", "Rules", "F, rules", "CPU s", "F, fine-tuned", "CPU s"],
        curve(common.corpus(data / common.STAND_IN), sets["PKU"], learned),
    )

    first = [rule.source for rule in learned[-1].rules[:TIMED_RULES]]
    standards: dict[str, Standard | str] = {f"`{name}`": name for name in BAKEOFF_STANDARDS}
    standards[f"{len(first):,} learned rules"] = Standard("\n".join(first), "rules", Model.load())
    lines = common.unspaced(sets["PKU"] + sets["MSR"])
    print_table(["Standard", "Speed of `cut`, % of `words`"], speeds(lines, standards))


if __name__ == "__main__":
    main()
