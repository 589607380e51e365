"""What raw text is worth: adapting a model to it, finding its words, and learning from it alone."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean

from benchmarks import common
from benchmarks.common import Corpus, percent, print_table, scored, unspaced
from fstseg import Segmenter
from fstseg.model.model import Model
from fstseg.model.parameters import Parameters
from fstseg.train.crf.gold import Sentence
from fstseg.train.discovery import discover
from fstseg.train.raw.adaptation import TextStatistics, adapted
from fstseg.train.raw.strategy import train_with_raw
from fstseg.train.raw.transduction import learned_shifts
from fstseg.train.trainer import Options, train
from recipe import labels, sources
from recipe.teacher import split_sentences

OPTIONS = Options(ngram_scale=0.2, most_ngrams=50_000)
HERO = "宝玉"  # Of the novel that is held back, the Dream of the Red Chamber.
STRAY = 100  # Lines past which another mention of him is in another book.

Fit = Callable[[Sequence[Sentence]], Parameters]


def character_tagger(sentences: Sequence[Sentence]) -> Parameters:
    """A model whose method `full` is the baseline `crf`."""
    model = train(sentences, options=replace(OPTIONS, with_crf=True))
    return replace(model.tagging_alone(), scorings={"full": model.scorings["crf"]})


def novels(data: Path) -> tuple[Corpus, Corpus]:
    """The other model-labelled old novels, in order; and the one that is held back."""
    words_of = {s.words.replace(" ", ""): s.words.split() for s in labels.read(data, "old_novels")}
    lines = list(sources.lines(data / "open/raw/old_novels.txt.xz"))
    mentions = [n for n, line in enumerate(lines) if HERO in line]
    first = mentions[0]
    last = next(n for n, later in pairwise(mentions) if later - n > STRAY)

    def labelled(part: list[str]) -> Corpus:
        texts = ("".join(text.split()) for line in part for text in split_sentences(line))
        return [words_of.pop(text) for text in texts if text in words_of]

    held_back = labelled(lines[first : last + 1])
    return labelled(lines), held_back


def transduction(fit: Fit, corpus: Corpus, gold: Corpus) -> Iterator[str]:
    """F and OOV recall with no raw text, with the fixed rule, and with Tsai's method."""
    model, known = fit(corpus), {word for words in corpus for word in words}
    statistics = TextStatistics(Model.unsaved(model), "\n".join(unspaced(gold)))
    shifts = statistics.shifts(), learned_shifts(statistics, corpus, fit)
    for each in (model, *(adapted(statistics, shift)[0] for shift in shifts)):
        result = scored(Segmenter(Model.unsaved(each)).cut, gold, known)
        yield f"{percent(result.f1, 2)} ({percent(result.oov_recall)})"


def f_with_raw(raw: Corpus, gold: Corpus, base: Parameters | None = None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "raw.txt")
        path.write_text("\n".join(unspaced(raw)), encoding="utf-8")
        model = Model.unsaved(train_with_raw([], [path], base=base))
    return scored(Segmenter(model).cut, gold).f1


def main() -> None:
    data = common.data_folder()
    sets, stand_in = common.five_sets(data), common.corpus(data / common.STAND_IN)
    full, pku = partial(train, options=OPTIONS), sets["PKU"]
    trials: dict[str, tuple[Fit, Corpus, Corpus]] = {
        "`crf`, PKU": (character_tagger, stand_in, pku),
        "`full`, PKU": (full, stand_in, pku),
        "`full`, a novel": (full, *novels(data)),
    }
    print_table(
        ["F (OOV recall)", "No raw text", "The fixed rule", "Tsai's method"],
        ([name, *transduction(*trial)] for name, trial in trials.items()),
    )

    default, truth = Model.load().parameters, {word for words in pku for word in words}
    found = discover("\n".join(unspaced(pku)), Model.unsaved(full(stand_in)))[:100]
    shares = {
        "Five-set F, the default adapted to each": mean(
            f_with_raw(gold, gold, default) for gold in sets.values()
        ),
        "PKU test F, from the stand-in without its spaces": f_with_raw(stand_in, pku),
        "Gold words among the best 100 of `discover`": mean(each.word in truth for each in found),
    }
    print_table(["", "%"], ([name, percent(share, 2)] for name, share in shares.items()))


if __name__ == "__main__":
    main()
