"""Retrain the taggers of the shipped models: python -m recipe.taggers DATA

They read the text as the built models cut it, so run this after the words are retrained.
"""

import random
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from fstseg.annotate.annotations import Annotations
from fstseg.annotate.annotator import EVIDENT_KINDS, guessers_of
from fstseg.annotate.names import Names
from fstseg.annotate.profiles import Profiler
from fstseg.annotate.tags import Tags
from fstseg.annotate.word_classes import WordClasses
from fstseg.model import taggers
from fstseg.model.parts import DEFAULT_PARTS, MODELS, Array, store
from fstseg.model.tables import Tables
from fstseg.model.taggers import TaggerWeights
from fstseg.segmenter import Segmenter
from fstseg.train.tagger.fitting import Example, fit
from recipe.taggers import settings
from recipe.taggers.batches import FOLDS, Batch, batches
from recipe.taggers.classes import ClassCounts
from recipe.taggers.corpora import AS_IN_GSD


def main(data: Path) -> None:
    words, ud = Segmenter(), Segmenter("ud")
    text = list(batches(data, words, ud))
    distinct = [batch for batch in text if not batch.source.endswith("+")]
    counts = ClassCounts(data, distinct, Profiler(words.model.tables, WordClasses()))
    classes = [WordClasses(counts.part(fold)) for fold in range(FOLDS)]
    models = {each.model.tables: each.model for each in (words, ud)}
    profilers = {tables: [Profiler(tables, each) for each in classes] for tables in models}

    def names_with(weights: TaggerWeights, profiler: Profiler) -> Names:
        return Names(weights, profiler, guessers_of(models[profiler.tables], EVIDENT_KINDS))

    def tags_with(weights: TaggerWeights, profiler: Profiler) -> Tags:
        return Tags(weights, profiler, models[profiler.tables].kinds)

    names = fit(
        settings.UNTRAINED_NAMES,
        names_with,
        examples(text, profilers, lambda batch: batch.roles, settings.NAME_SHARES),
        settings.NAME_SCHEDULE,
    )
    store({taggers.WORD_CLASSES: counts.part(), taggers.NAMES: names.encode()}, DEFAULT_PARTS)

    tags = settings.UNTRAINED_TAGS
    for name, shares in settings.TAG_SHARES.items():  # Each goes on from the one before.
        chosen = examples(text, profilers, lambda batch: batch.tags, shares)
        tags = fit(tags, tags_with, chosen, settings.TAG_SCHEDULE)
        if name == "ud":
            tags = tags._replace(labels=[AS_IN_GSD.get(label, label) for label in tags.labels])
        store({taggers.TAGS: tags.encode()}, MODELS / name)


def examples(
    text: Sequence[Batch],
    profilers: Mapping[Tables, Sequence[Profiler]],
    labels_of: Callable[[Batch], Array],
    shares: Mapping[str, float],
) -> list[Example]:
    """Each batch as often as its source's share says. The source `*` stands for all others."""
    chance, chosen = random.Random(0).random, []
    for batch in text:
        share = shares.get(batch.source, shares["*"])
        if copies := int(share) + (chance() < share % 1):
            annotations = Annotations(batch.text, batch.path, lambda word: None)
            chosen += [
                Example(profilers[batch.tables][batch.fold], annotations, labels_of(batch))
            ] * copies
    return chosen


if __name__ == "__main__":
    main(Path(sys.argv[1]))
