"""What the open lists and the model-labelled text say of a string. Everything is folded."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container
from pathlib import Path

import regex

from fstseg.model.word_lists import SHORTEST_TERM
from recipe import labels, sources

LONGEST = 16  # Characters.
MOST_WORDS = 5  # As in `grammars/standards/coarse.rules`.
FEWEST_FOR_COMMON = 20  # Uses of a word as a common noun.
HEADS = {"NN", "NNP", "SFN", "FW"}
MODIFIERS = {*HEADS, "JJ", "PFA"}

_DAY = r".{1,2}月.{1,3}日$"  # Wikipedia has a page for each.
_SPELLING = regex.compile(rf"(?!{_DAY}|[a-z]+$)[\p{{Han}}a-z]{{{SHORTEST_TERM},{LONGEST}}}")


class Witnesses:
    """The open lists, and in `votes`, how many have each string that could be a term."""

    def __init__(self, data: Path) -> None:
        folder = data / "open" / "lexicon"
        self.lists = {
            name: {sources.fold(word): entry for word, entry in read(data).items()}
            for name, read in sources.READERS.items()
        }
        for name, path in {
            "wikipedia": folder / "zhwiki_titles.txt.xz",
            "companies": folder / "names" / "company_short_names.txt.xz",
        }.items():
            self.lists[name] = dict.fromkeys(map(sources.fold, sources.lines(path)), (None, None))
        self.votes = Counter(
            word for words in self.lists.values() for word in words if _SPELLING.fullmatch(word)
        )

    def entry(self, source: str, word: str) -> tuple[float, str]:
        count, tag = self.lists[source].get(word, (None, None))
        return count or 0, tag or ""


class Evidence:
    """What the labelled text makes of some strings.

    uses    for each: how often it is several words that are a name (PER, LOC, ORG), a `noun`
            phrase, or `other`
    tags    for each word: how often it has each
    counts  for each genre: how often it has each word
    """

    def __init__(self, data: Path, strings: Container[str]) -> None:
        self.uses: dict[str, Counter[str]] = defaultdict(Counter)
        self.tags: dict[str, Counter[str]] = defaultdict(Counter)
        self.counts: dict[str, Counter[str]] = {genre: Counter() for genre in labels.GENRES}
        for genre, sentence in ((g, s) for g in labels.GENRES for s in labels.read(data, g)):
            words, tags = sources.fold(sentence.words).split(), sentence.tags.split()
            self.counts[genre].update(words)
            names, start = sentence.named(), 0
            for first, word in enumerate(words):
                self.tags[word][tags[first]] += 1
                run = word
                for last in range(first + 1, min(first + MOST_WORDS, len(words))):
                    is_title = first == 0 and last == len(words) - 1  # Perhaps the list's own.
                    if (run := run + words[last]) in strings and not is_title:
                        is_noun = tags[last] in HEADS and MODIFIERS.issuperset(tags[first:last])
                        name = names.get((start, start + len(run)))
                        self.uses[run][name or ("noun" if is_noun else "other")] += 1
                start += len(word)

    def is_usually(self, word: str, among: Collection[str]) -> bool:
        """A word that the text lacks is taken for a noun."""
        tags = self.tags.get(word) or Counter(["NN"])
        return 2 * sum(tags[tag] for tag in among) > tags.total()

    def is_common_noun(self, word: str) -> bool:
        tags = self.tags.get(word, Counter())
        return len(word) > 1 and tags["NN"] >= max(FEWEST_FOR_COMMON, tags.total() / 4)
