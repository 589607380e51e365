"""The teacher's training text: a label for each character, in each of five layers.

No corpus has all the layers. Where one has no label, or no rule is sure of it, the label is None.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import regex

from recipe import sentences
from recipe.standard import rewrite
from recipe.wordhood import Wordhood

PLACES = ("B", "M", "E", "S")  # A word's beginning, middle or end; a single character.
TAGS = (
    "NN", "NNP", "NNB", "VV", "VC", "MD", "AS", "BB", "JJ", "RB", "CD", "DT", "PRP", "PRD", "WP",
    "IN", "CC", "DEC", "DEV", "UH", "FW", "PFA", "SFN", "SFV", "SFA", "PU",
)  # fmt: skip
NAMES = ("O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG")
LAYERS = {"place": PLACES, "tag": TAGS, "ud_place": PLACES, "ud_tag": TAGS, "name": NAMES}


def _tag_of(**listed: str) -> dict[str, str]:
    return {item: tag for tag, items in listed.items() for item in items.split()}


# GSD's tags for punctuation, and its strays.
RENAMED = _tag_of(PU=", . EC ) ( '' `` / : HYPH ... \"", FW="ADD", VV="VERB", PFA="PFN")
TAG_BY_SUFFIX = {"SFN": "NN", "SFV": "VV", "SFA": "JJ"}
PLACE_SUFFIXES = "省市县区镇乡村州郡町湖河江山岛湾港峰礁寺宫街路国"
USUALLY = 0.7  # The share of a word's occurrences that makes a tag its usual one.
HKCANCOR_TAGS = _tag_of(
    PU="w", VV="v v1 vk Vg", RB="d d1", UH="y y1 e", NN="n Ng vn an t s", JJ="a b z", NNB="q",
    CD="m", MD="vu", IN="p f", NNP="nr ns nt nz",
)  # fmt: skip
# Model-labelled: the function words that HKCanCor's tags, or GSD's pieces, leave open.
CANTONESE_WORDS = _tag_of(
    VC="係", DEC="嘅", AS="咗 過 緊", PRP="我 你 佢 我哋 你哋 佢哋", DT="嗰個 呢個 嗰啲 呢啲 嗰 呢",
    PRD="噉樣 嗰度 呢度 自己", WP="乜 乜嘢 邊個 咩 邊度", CC="同埋 或者 同",
    RB="但係 而且 因為 所以 如果 不過 跟住 即係 噉",
)  # fmt: skip
JOINED_WORDS = _tag_of(
    DT="这个 那个 这种 那种 这些 大多数 同一 每个", NN="之一 公元前", NNB="美元", CC="及其",
    MD="只能", IN="随着 除了 而言 来说", VV="共有 还有 有着 用来 为主 只有",
    RB="因此 进一步 实际上 基本上 不再 正在 只是",
)  # fmt: skip


class Character(NamedTuple):
    text: str
    place: str | None = None  # In the `words` standard.
    tag: str | None = None
    ud_place: str | None = None
    ud_tag: str | None = None
    name: str | None = None


Example = list[Character]


def example(text: str, **layers: Sequence[str | None]) -> Example:
    return [
        Character(character, **{name: labels[i] for name, labels in layers.items()})
        for i, character in enumerate(text)
    ]


def places(words: Iterable[str]) -> list[str]:
    return [p for w in words for p in ("S" if len(w) == 1 else f"B{'M' * (len(w) - 2)}E")]


def spread(words: Iterable[str], tags: Iterable[str | None]) -> list[str | None]:
    return [tag for word, tag in zip(words, tags, strict=True) for _ in word]


def joined_tag(pieces: Sequence[str], tags: Sequence[str | None]) -> str | None:
    """The tag of a word that GSD writes as these pieces."""
    first, last = tags[0], tags[-1]
    if len(tags) == 1:
        return first
    if set(tags) <= {"NNP", "PU"}:
        return "NNP" if "NNP" in tags else "PU"
    if last in TAG_BY_SUFFIX:
        is_place = first == "NNP" and last == "SFN" and pieces[-1] in PLACE_SUFFIXES
        return "NNP" if is_place else TAG_BY_SUFFIX[last]
    if first == "CD":
        return "NN" if last in ("NNB", "NN") else "CD" if set(tags) <= {"CD", "PU"} else None
    if first == "VV" and last in ("VV", "VC", "IN", "JJ"):
        return "VV"
    return last if last in ("NN", "NNP") or first == "PFA" else None


def gsd(data: Path, wordhood: Wordhood) -> Iterator[Example]:
    """GSDSimp's training part, which has every layer."""
    rows = sentences.blocks(data / "open" / "ud" / "gsdsimp_train.conllu.xz")
    tagged = [[_known(RENAMED.get(row[4], row[4])) for row in sentence] for sentence in rows]
    named = list(sentences.gsd(data, "train"))
    usual = _usual_tags([sentence.words for sentence in named], tagged) | JOINED_WORDS
    for sentence, ud_tags in zip(named, tagged, strict=True):
        words = rewrite(sentence, wordhood).words
        yield example(
            sentence.text,
            place=places(words),
            tag=spread(words, retagged(words, sentence.words, ud_tags, usual)),
            ud_place=places(sentence.words),
            ud_tag=spread(sentence.words, ud_tags),
            name=sentence.tags,
        )


def retagged(
    words: list[str], pieces: list[str], tags: list[str | None], usual: Mapping[str, str]
) -> Iterator[str | None]:
    """The tags of `words`, from those of other `pieces` of the same text."""
    piece_at = {offset: n for n, offset in enumerate(accumulate(map(len, pieces), initial=0))}
    spans = pairwise(accumulate(map(len, words), initial=0))
    for word, (start, end) in zip(words, spans, strict=True):
        tag = None
        if start in piece_at and end in piece_at:
            inside = slice(piece_at[start], piece_at[end])
            tag = joined_tag(pieces[inside], tags[inside])
        yield tag or usual.get(word)


def _known(tag: str) -> str | None:
    return tag if tag in TAGS else None


def _usual_tags(words: list[list[str]], tags: list[list[str | None]]) -> dict[str, str]:
    seen: dict[str, Counter[str | None]] = defaultdict(Counter)
    for sentence, its_tags in zip(words, tags, strict=True):
        for word, tag in zip(sentence, its_tags, strict=True):
            seen[word][tag] += 1
    return {
        word: tag
        for word, counts in seen.items()
        for tag, count in counts.items()
        if tag and count >= USUALLY * counts.total()
    }


def gcdt(data: Path, wordhood: Wordhood) -> Iterator[Example]:
    for sentence in sentences.gcdt(data, "train"):
        yield example(sentence.text, place=places(rewrite(sentence, wordhood).words))


def hkcancor(data: Path) -> Iterator[Example]:
    for tagged in sentences.hkcancor(data):
        words = [word for word, _ in tagged]
        tags = spread(words, (_cantonese_tag(word, tag) for word, tag in tagged))
        yield example("".join(words), place=places(words), tag=tags)


def _cantonese_tag(word: str, tag: str) -> str | None:
    if word in CANTONESE_WORDS and tag in ("v", "u", "r", "c"):
        return CANTONESE_WORDS[word]
    return "FW" if tag.startswith("x") else HKCANCOR_TAGS.get(tag)


def aishell(data: Path) -> Iterator[Example]:
    for part in ("dev", "test"):
        yield from (example(s.text, name=s.tags) for s in sentences.aishell(data, part))


def with_swapped_names(
    examples: Sequence[Example], share: float, generator: random.Random
) -> Iterator[Example]:
    """A share of the names give way to others of their kind, with all their labels."""
    spans = [list(_whole_names(each)) for each in examples]
    names = defaultdict(list)
    for each, its_spans in zip(examples, spans, strict=True):
        for start, end in its_spans:
            names[each[start].name].append(each[start:end])
    for each, its_spans in zip(examples, spans, strict=True):
        swapped = list(each)
        for start, end in reversed(its_spans):
            if generator.random() < share:
                swapped[start:end] = generator.choice(names[each[start].name])
        yield swapped


def _whole_names(characters: Example) -> Iterator[tuple[int, int]]:
    """The names that begin and end with a word, in both standards."""
    for name in regex.finditer("BI*", "".join((c.name or "O")[0] for c in characters)):
        first, last = characters[name.start()], characters[name.end() - 1]
        opens = {first.place, first.ud_place}.isdisjoint("ME")
        if opens and {last.place, last.ud_place}.isdisjoint("BM"):
            yield name.span()
