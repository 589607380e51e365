"""Words from parallel text, as in Xu, Zens and Ney (2004).

Neighbouring Chinese characters that are aligned to the same word of the translation make a word.

    group_characters   does that for one sentence
    read_aligned       does it for files of parallel text and alignments
    aligned_words      counts the words, as a dictionary
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import regex

from fstseg.errors import FstsegError, InputError, StrPath
from fstseg.files.lines import name_of, read_lines

Link = tuple[int, int]  # A character and a word of the translation, each counted from 0.

_FEWEST_TO_TELL = 5  # Lines.
_HAN = regex.compile(r"\p{Han}")
_UNSPACED = regex.compile(r"\p{Han}\S|\S\p{Han}")
_MARK = regex.compile(r"[\p{P}\p{S}]+")
_SIDES = regex.compile(r"\|\|\||\t")
_LINK = regex.compile(r"([0-9]{1,9})[-?p]([0-9]{1,9})")  # `?` and `p` mark a possible link.


class Group(NamedTuple):
    word: str
    targets: frozenset[int]  # The words of the translation that all its characters are aligned to.


class AlignedWord(NamedTuple):
    word: str
    occurrences: int
    translation: str  # The commonest, or "" if the text came without its translation.


def group_characters(characters: Sequence[str], links: Iterable[Link]) -> list[Group]:
    """The words of a sentence. A character with no link, and a punctuation mark, stands alone.

    >>> [group.word for group in group_characters("我爱北京", [(0, 0), (1, 1), (2, 2), (3, 2)])]
    ['我', '爱', '北京']
    """
    targets: list[set[int]] = [set() for _ in characters]
    for position, target in links:
        targets[position].add(target)
    groups: list[Group] = []
    for character, own in zip(characters, targets, strict=True):
        if _MARK.fullmatch(character):
            groups.append(Group(character, frozenset()))
        elif groups and (shared := groups[-1].targets & own):
            groups[-1] = Group(groups[-1].word + character, shared)
        else:
            groups.append(Group(character, frozenset(own)))
    return groups


def read_aligned(
    texts: Sequence[StrPath], alignments: StrPath, encoding: str | None = None
) -> Iterator[list[tuple[str, str]]]:
    """For each line, its Chinese words, each with its translation or "".

    `texts` is a file for each language; or one file, with the sides parted by `|||` or a tab; or
    the Chinese alone. A link `i-j` of `alignments` counts `i` in the side that comes first, which
    may be either. The Chinese is counted in characters without its spaces, unless it is spaced
    out as an aligner needs it: then `我 用 iPhone` has three.
    """
    if not 1 <= len(texts) <= 2:
        raise FstsegError("parallel text is one file with both languages, or one file for each")
    paths = [*texts, alignments]
    rows = zip_longest(*(read_lines(path, encoding) for path in paths))
    within_words = Counter[bool]()  # Segmented lines, by whether words would fit the links.
    for number, row in enumerate(rows, start=1):
        if None in row:
            if not "".join(filter(None, row)).strip():
                continue
            problem = "ends too soon; texts and alignments need one line for each sentence"
            raise InputError(name_of(paths[row.index(None)]), number, problem)
        first, second, *_ = row[:2] if len(texts) == 2 else [*_SIDES.split(row[0]), ""]
        swapped = len(_HAN.findall(second)) > len(_HAN.findall(first))
        chinese, translation = (second, first.split()) if swapped else (first, second.split())
        tokens = chinese.split()
        characters = list("".join(tokens)) if _UNSPACED.search(chinese) else tokens
        try:
            links = [_link(f, swapped, len(characters), len(translation)) for f in row[-1].split()]
        except ValueError as error:
            raise InputError(name_of(alignments), number, str(error)) from None
        if links and 1 < len(tokens) < len(characters):
            within_words[max(links)[0] < len(tokens)] += 1
        yield [
            (word, " ".join(translation[j] for j in sorted(targets)) if translation else "")
            for word, targets in group_characters(characters, links)
        ]
    if within_words[True] >= _FEWEST_TO_TELL and not within_words[False]:
        problem = "links words, not characters; align the Chinese with a space after each character"
        raise InputError(name_of(alignments), None, problem)


def _link(field: str, swapped: bool, characters: int, words: int) -> Link:
    """`words` is 0 if the translation is not at hand."""
    if not (link := _LINK.fullmatch(field)):
        raise ValueError(f"{field[:40]!r} is not a link; write Pharaoh pairs, such as 0-0 1-0")
    i, j = int(link[1 + swapped]), int(link[2 - swapped])
    if i >= characters or 0 < words <= j:
        raise ValueError(
            f"the link {field} is outside a pair of {characters} characters and {words} words; "
            "count from 0, with the sides in the order of the text"
        )
    return i, j


def aligned_words(sentences: Iterable[Iterable[tuple[str, str]]]) -> list[AlignedWord]:
    """Every word of what `read_aligned` gives, the commonest first."""
    translations: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, translation in sentence:
            translations[word][translation] += 1
    words = [
        AlignedWord(word, counts.total(), max(counts, key=lambda t: (t != "", counts[t])))
        for word, counts in translations.items()
    ]
    return sorted(words, key=lambda found: (-found.occurrences, found.word))
