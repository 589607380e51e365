"""Train, tune and test every system, and print the results: python -m examples.translate DATA"""

import gc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import jieba
from tqdm import tqdm

from examples.translate.aligner import align
from examples.translate.corpus import Words, read_pairs, split
from examples.translate.phrases import Aligned, Occurrence, extract, phrase_table
from examples.translate.scoring import BEST_PATH, Result, bleu, markdown, tune
from examples.translate.segmentations import grouping_segmenter, words_by
from examples.translate.translator import Source, Translator
from fstseg import Segmenter

CORPUS = Path("open", "parallel", "tatoeba_en_zh.tsv.xz")
DEV, TEST = 1000, 3000

Reader = Callable[[str], Source]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(path_type=Path))
def main(data: Path) -> None:
    if not (data / CORPUS).is_file():
        raise click.UsageError(f"{data} has no {CORPUS}; name the data folder.")
    gc.disable()  # Millions of small tuples live to the end, and collecting would rescan them.
    segmenter = Segmenter()
    training, dev, test = split(read_pairs(data / CORPUS, segmenter.model.folding), DEV, TEST)
    english = [pair.english for pair in training]
    held_out = [pair.chinese for pair in dev + test]

    # What a system reads: one row of words, or a lattice.
    characters, jieba_words, best_path = map(words_by, (list, jieba.cut, segmenter.cut))
    weighted = partial(segmenter.lattice, characters=True)
    ours: dict[str, Reader] = {
        BEST_PATH: best_path,
        "Best path + characters": partial(segmenter.lattice, density=1, characters=True),
        "Unweighted lattice": lambda text: weighted(text).unweighted(),
        "Weighted lattice": weighted,
    }

    # What it learns from: the training text, cut in one way or in several.
    def aligned(cut: Callable[[str], Words]) -> list[Aligned]:
        return align([cut(pair.chinese) for pair in training], english)

    by_character = aligned(characters)
    grouped = words_by(grouping_segmenter(by_character).cut)
    of_characters = extract(by_character)
    of_jieba, of_groups, of_ours = (extract(aligned(c)) for c in (jieba_words, grouped, best_path))
    experiments: dict[str, tuple[list[Occurrence], dict[str, Reader]]] = {
        "Characters": (of_characters, {"Characters": characters}),
        "jieba": (of_jieba, {"jieba": jieba_words}),
        "Grouped": (of_groups, {"Words grouped from alignments": grouped}),
        "fstseg": (of_ours, ours),
        "Pooled": (of_ours + of_characters + of_groups, ours),
    }

    results = []
    for name, (occurrences, readers) in tqdm(experiments.items(), disable=None):
        table = phrase_table(occurrences, held_out)
        for source, read in readers.items():
            on_dev = Translator(table, english, (read(pair.chinese) for pair in dev))
            on_test = Translator(table, english, (read(pair.chinese) for pair in test))
            results.append(Result(name, source, list(on_test.translate(tune(on_dev, bleu(dev))))))
    print(*markdown(results, bleu(test)), sep="\n")


if __name__ == "__main__":
    main()
