"""Retrain the default model's names: python -m recipe.kinds DATA CORPUS

It learns from GSDSimp's training part, nine tenths of AISHELL-NER's dev part, and the
model-labelled CORPUS/names.bio that `recipe.teacher` writes. Run it after the words are retrained.
"""

import sys
from dataclasses import replace
from pathlib import Path

from fstseg.annotate.names import PART
from fstseg.evaluate.name_scores import score_names
from fstseg.files.corpus import read_names
from fstseg.model.model import Model
from fstseg.model.parts import DEFAULT_PARTS
from fstseg.segmenter import Segmenter
from fstseg.train.tagger.name_learner import learn_names

GOLD_COPIES = 3  # A sentence that people labelled counts as this many of the teacher's.


def main(data: Path, corpus: Path) -> None:
    folder = data / "open" / "ner"
    news = list(read_names(folder / "aishell_dev.bio.xz"))
    held_back = len(news) * 9 // 10
    gold = [*read_names(folder / "gsdsimp_train.iob2.xz"), *news[:held_back]]
    model = Model.load(DEFAULT_PARTS).parameters
    afresh = replace(model, others={n: part for n, part in model.others.items() if n != PART})
    learned = learn_names(afresh, [*gold * GOLD_COPIES, *read_names(corpus / "names.bio")])
    (DEFAULT_PARTS / PART).write_bytes(learned.others[PART])

    segmenter = Segmenter(Model.from_parameters(learned))
    dev = {"GSDSimp": read_names(folder / "gsdsimp_dev.iob2.xz"), "AISHELL": news[held_back:]}
    for title, sentences in dev.items():
        for kind, score in score_names(sentences, segmenter.entities).items():
            print(f"{title}, {kind}: F {score.f1:.3f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
