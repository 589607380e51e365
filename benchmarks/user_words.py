"""What users' dictionaries do to the PKU test: python -m benchmarks.user_words DATA"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from benchmarks import common
from fstseg.segmenter import Segmenter

Span = tuple[int, int]


def spans_of(words: Iterable[str]) -> set[Span]:
    return set(pairwise(accumulate(map(len, words), initial=0)))


def cut_up(plain: Segmenter, knowing: Segmenter, gold: common.Corpus) -> Iterator[str]:
    """The words that were right, and now have a boundary inside them."""
    for words, text in zip(gold, common.unspaced(gold), strict=True):
        edges = set(accumulate(map(len, knowing.cut(text))))
        for start, end in spans_of(words) & spans_of(plain.cut(text)):
            if not edges.isdisjoint(range(start + 1, end)):
                yield text[start:end]


def share_whole(plain: Segmenter, gold: common.Corpus) -> float:
    """Add the words of three characters or more that the model gets wrong. How many come out?"""
    texts = common.unspaced(gold)
    wrong = {
        text[start:end]
        for words, text in zip(gold, texts, strict=True)
        for start, end in spans_of(words) - spans_of(plain.cut(text))
        if end - start > 2
    }
    knowing = Segmenter()
    for word in wrong:
        knowing.add_word(word)
    whole = total = 0
    for words, text in zip(gold, texts, strict=True):
        wanted = {(start, end) for start, end in spans_of(words) if text[start:end] in wrong}
        whole, total = whole + len(wanted & spans_of(knowing.cut(text))), total + len(wanted)
    return whole / total


def value_losses(plain: Segmenter, knowing: Segmenter, gold: common.Corpus) -> tuple[int, int, int]:
    """How many values there were, and how many of them have changed or vanished."""
    total = changed = vanished = 0
    for text in common.unspaced(gold):
        after = [each for each in knowing.entities(text) if each.value is not None]
        for old in (each for each in plain.entities(text) if each.value is not None):
            values = [new.value for new in after if new.start < old.end and old.start < new.end]
            total += 1
            changed += bool(values) and values != [old.value]
            vanished += not values
    return total, changed, vanished


def main(data: Path) -> None:
    gold, plain = common.corpus(data / common.TEST_SETS["PKU"]), Segmenter()
    thuocl = Segmenter(user_dict=sorted((data / "open/lexicon/thuocl").iterdir()))
    jieba = Segmenter(user_dict=data / "open/lexicon/jieba.txt.xz")
    total, changed, vanished = value_losses(plain, jieba, gold)
    rows = [
        ["Right words cut up, with THUOCL", len(list(cut_up(plain, thuocl, gold)))],
        ["Added words that come out whole, %", common.percent(share_whole(plain, gold))],
        [f"Of {total:,} values, changed by jieba's dictionary", changed],
        ["Vanished", vanished],
    ]
    common.print_table(["PKU test", ""], rows)


if __name__ == "__main__":
    main(common.data_folder())
