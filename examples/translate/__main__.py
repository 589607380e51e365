"""Train, tune and test every system, and print the results: python -m examples.translate DATA"""

import gc
from collections import defaultdict
from pathlib import Path

import click
import jieba
from tqdm import tqdm

from examples.translate.aligner import align
from examples.translate.corpus import Words, read_pairs, split
from examples.translate.exports import CHARACTERS, Plf, chain, lattices, segmented
from examples.translate.phrases import extract, phrase_table
from examples.translate.scoring import Result, bleu, markdown, tune
from examples.translate.translator import Translator
from fstseg import Segmenter

CORPUS = Path("open", "parallel", "tatoeba_en_zh.tsv.xz")
DEV, TEST = 2000, 3000
MIX = "--mix", f"ud,{CHARACTERS}"

# Each phrase table, with the segmentations that it is learned from and the inputs that it is given.
SYSTEMS = {
    "Words": (["Best path"], ["Best path"]),
    "jieba": (["jieba"], ["jieba"]),
    "Characters": (["Characters"], ["Characters"]),
    "Pooled": (
        ["Best path", "ud", "Characters"],
        ["Best path", "Lattice", "Mixed lattice, unweighted", "Mixed lattice"],
    ),
}


def segmentations(texts: list[str]) -> dict[str, list[Words]]:
    return {
        "Best path": segmented(texts),
        "ud": segmented(texts, "--standard", "ud"),
        "Characters": segmented(texts, "--standard", CHARACTERS),
        "jieba": [tuple(" ".join(jieba.cut(text)).split()) for text in texts],
    }


def inputs(texts: list[str]) -> dict[str, list[Plf]]:
    return {name: list(map(chain, lines)) for name, lines in segmentations(texts).items()} | {
        "Lattice": lattices(texts),
        "Mixed lattice, unweighted": lattices(texts, *MIX, "--unweighted"),
        "Mixed lattice": lattices(texts, *MIX),
    }


@click.command(help=__doc__)
@click.argument("data", type=click.Path(path_type=Path))
@click.option("--runs", type=click.IntRange(1), default=5, show_default=True, help="Of alignment.")
def main(data: Path, runs: int) -> None:
    if not (data / CORPUS).is_file():
        raise click.UsageError(f"{data} has no {CORPUS}; name the data folder.")
    gc.disable()  # There are millions of small tuples, and collecting would rescan them.
    training, dev, test = split(read_pairs(data / CORPUS, Segmenter().model.folding), DEV, TEST)
    english = [pair.english for pair in training]
    chinese = segmentations([pair.chinese for pair in training])
    held_out = [pair.chinese for pair in dev + test]
    sources, on_dev, on_test = inputs(held_out), bleu(dev), bleu(test)

    results = defaultdict(list)
    for _ in tqdm(range(runs), disable=None):
        pairs = {name: extract(align(lines, english)) for name, lines in chinese.items()}
        for name, (learned_from, given) in SYSTEMS.items():
            table = phrase_table([pair for cut in learned_from for pair in pairs[cut]], held_out)
            for source in given:
                weights = tune(Translator(table, english, sources[source][:DEV]), on_dev)
                output = list(Translator(table, english, sources[source][DEV:]).translate(weights))
                results[name, source].append(Result.of(output, on_test, weights))
    print(*markdown(results), f"\nsacreBLEU: `{on_test.get_signature()}`", sep="\n")


if __name__ == "__main__":
    main()
