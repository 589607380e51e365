"""Label the open raw text with a teacher: python -m recipe.teacher DATA [BERT]

The teacher is the mean of three fine-tuned copies of BERT. It labels each genre of DATA/open/raw
that DATA/open/labelled lacks. That takes minutes on a GPU, and most of a day on two cores.
"""

import random
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import regex
from tqdm import trange

from fstseg.files.output import open_output
from fstseg.model.parts import Array
from recipe import labels, layers, sources
from recipe.labels import Labelled
from recipe.layers import NAMES, PLACES, TAGS, Example
from recipe.wordhood import Wordhood

PRETRAINED = "google-bert/bert-base-chinese"
NETWORKS = 3
EPOCHS = 6
SHARES = 3  # An epoch has all of GSD and GCDT, and one of so many shares of the larger corpora.
SWAPPED = 0.3  # The share of the names that change places in each epoch.
SEED = 0
LONGEST = 160  # Characters. GSD has few longer sentences to learn from.
LAW_CHARACTERS = 600_000  # The laws repeat themselves, and would drown the smaller genres.
BLOCK = 20_000  # Sentences labelled at a time.
UNSURE = 0.3  # How near to a half the chance of an unsure boundary is.

SENTENCE = regex.compile(r"[^。！？]+[。！？]*[”’」』）》]*")
CLAUSES = regex.compile(rf".{{1,{LONGEST}}}(?:$|(?<=[，；、：]))|.{{1,{LONGEST}}}")
HAN = regex.compile(r"\p{Han}")

# 0 where one name label may follow another, and minus infinity where I-X lacks its X.
FOLLOWS = np.array(
    [[-np.inf if b[0] == "I" and a[1:] != b[1:] else 0 for b in NAMES] for a in NAMES]
)

Probabilities = Mapping[str, Array]  # For each layer, of [character, label].
Teacher = Callable[[Sequence[str]], Sequence[Probabilities]]


def split_sentences(line: str) -> list[str]:
    """The Chinese sentences of a line. One that is too long breaks after a clause."""
    pieces = (piece for sentence in SENTENCE.findall(line) for piece in CLAUSES.findall(sentence))
    return [piece.strip() for piece in pieces if HAN.search(piece)]


def varied(texts: Iterable[str], characters: int) -> Iterator[str]:
    """Texts whose character 4-grams are mostly new, up to a total length."""
    seen: set[str] = set()
    for text in texts:
        grams = {text[at : at + 4] for at in range(len(text) - 3)}
        if len(grams - seen) > len(grams) / 2:
            characters -= len(text)
            if characters < 0:
                return
            seen |= grams
            yield text


def raw_text(data: Path, genre: str) -> list[str]:
    """The distinct sentences of a genre, shuffled."""
    lines = sources.lines(data / "open" / "raw" / f"{genre}.txt.xz")
    texts = sorted({text for line in lines for text in split_sentences(line)})
    random.Random(SEED).shuffle(texts)
    return list(varied(texts, LAW_CHARACTERS)) if genre == "law" else texts


def train(data: Path, pretrained: str) -> Teacher:
    from recipe.network import Network, probabilities

    wordhood, generator = Wordhood.load(data), random.Random(SEED)
    gsd, gcdt = list(layers.gsd(data, wordhood)), list(layers.gcdt(data, wordhood))
    news, speech = list(layers.aishell(data)), list(layers.hkcancor(data))

    def epoch(number: int) -> list[Example]:
        share = slice(number % SHARES, None, SHARES)
        named = (layers.with_swapped_names(each, SWAPPED, generator) for each in (gsd, news[share]))
        return [*(each for corpus in named for each in corpus), *gcdt, *speech[share]]

    networks = [Network(pretrained, seed) for seed in range(NETWORKS)]
    for network in networks:
        network.fit([epoch(number) for number in range(EPOCHS)])
    return partial(probabilities, networks)


def label(teacher: Teacher, texts: Sequence[str], with_ud: bool) -> Iterator[Labelled]:
    """The teacher sees no whitespace, but a word ends wherever there was some."""
    chunks = [text.split() for text in texts]
    for spaced, found in zip(chunks, teacher(list(map("".join, chunks))), strict=True):
        chances = boundary_chances(found["place"])
        unsure = 1 + np.flatnonzero(np.abs(chances - 0.5) < UNSURE)
        in_ud = _tagged(spaced, boundary_chances(found["ud_place"]), found["ud_tag"])
        yield Labelled(
            *_tagged(spaced, chances, found["tag"]),
            " ".join(f"{start}-{end}-{kind}" for start, end, kind in best_names(found["name"])),
            " ".join(map(str, unsure)),
            *(in_ud if with_ud else ("", "")),
        )


def boundary_chances(places: Array) -> Array:
    """For each gap, the mean of what the characters on its two sides say."""
    begin, _, end, single = (places[:, PLACES.index(place)] for place in "BMES")
    return ((end + single)[:-1] + (begin + single)[1:]) / 2


def _tagged(chunks: list[str], chances: Array, tags: Array) -> tuple[str, str]:
    """The words, and for each the tag that its characters favour together."""
    cuts = (1 + np.flatnonzero(chances > 0.5)).tolist()
    text, edges = "".join(chunks), sorted({0, *cuts, *accumulate(map(len, chunks))})
    best = np.add.reduceat(tags, edges[:-1]).argmax(axis=1)
    words = (text[start:end] for start, end in pairwise(edges))
    return " ".join(words), " ".join(TAGS[tag] for tag in best)


def best_names(probabilities: Array) -> list[tuple[int, int, str]]:
    """The start, end and kind of each name on the likeliest path of labels, by Viterbi."""
    best, backs = np.where(np.array(NAMES) == "O", 0, -np.inf), []
    for scores in np.log(np.maximum(probabilities, 1e-9)):
        paths = best[:, None] + FOLLOWS
        backs.append(paths.argmax(axis=0))
        best = paths.max(axis=0) + scores
    path = [best.argmax()]
    for back in reversed(backs[1:]):
        path.append(back[path[-1]])
    found = [NAMES[number] for number in reversed(path)]
    names = regex.finditer("BI*", "".join(name[0] for name in found))
    return [(*name.span(), found[name.start()][2:]) for name in names]


def write_labels(teacher: Teacher, data: Path, genre: str) -> None:
    texts, path = raw_text(data, genre), labels.path_of(data, genre)
    path.parent.mkdir(exist_ok=True)
    with open_output(path) as file:
        for start in trange(0, len(texts), BLOCK, desc=genre):
            for sentence in label(teacher, texts[start : start + BLOCK], genre in labels.UD_GENRES):
                file.write(("\t".join(sentence) + "\n").encode())


def main(data: Path, pretrained: str = PRETRAINED) -> None:
    if missing := [genre for genre in labels.GENRES if not labels.path_of(data, genre).exists()]:
        teacher = train(data, pretrained)
        for genre in missing:
            write_labels(teacher, data, genre)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:3])
