"""More training text, made by putting new names in the place of a sentence's own.

The labelled text has no web fiction and few judgments or contracts, and the segmenter has seen it.
Made-up names are new to the segmenter, so it also cuts them wrongly as it will in use.
"""

import csv
import math
import random
import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

from fstseg.files.corpus import Span
from recipe.sources import fold, lines
from recipe.taggers.corpora import Sentence

LISTS = Path(__file__).parents[2] / "grammars/names/lists"
FLATTENING = 0.7  # Of the lists' costs: the names of novels favour rare characters.
FORMS_OF_FIRM = ("有限公司", "有限公司", "股份有限公司", "有限责任公司", "集团", "公司")
_FIRM = re.compile(".{2,}(?:公司|集团)")


class Swapper:
    def __init__(self, data: Path) -> None:
        self.random = random.Random(0)
        self.surname, self.trade = self._drawing("surnames"), self._drawing("trades")
        self.given = [self._drawing(f"given_{place}") for place in ("alone", "first", "last")]
        self.surnames = {word for word, _ in _costs("surnames")}
        folder = data / "open/lexicon/names"
        self.brands = [b for b in lines(folder / "company_short_names.txt.xz") if 1 < len(b) < 5]
        self.cities, self.districts = (_divisions(folder / f"{n}.csv") for n in ("cities", "areas"))
        towns = (line.split("\t")[0] for line in lines(folder / "geonames_places.tsv.xz"))
        self.towns = [town for town in towns if 1 < len(town) < 8]

    def swapped(self, sentence: Sentence, *, pronouns: bool) -> Sentence | None:
        """None if nothing can be swapped. With `pronouns`, 他 and 她 may become names too."""
        text, edges = sentence.text, [0, *accumulate(map(len, sentence.words))]
        names = {name.start: name for name in sentence.names}
        words: list[str] = []
        tags: list[str | None] = []
        spans: list[Span] = []
        new: str | None
        shift = number = 0
        while number < len(sentence.words):
            start, word = edges[number], sentence.words[number]
            name = names.pop(start, None)
            if pronouns and word in ("他", "她") and name is None and self.random.random() < 0.5:
                name, new = Span(start, start + 1, "person"), self.person()
            else:
                new = self._like(text[start : name.end], name.kind) if name else None
            if name and new and name.end in edges:
                spans.append(Span(start + shift, start + shift + len(new), name.kind))
                shift += len(new) - (name.end - start)
                words, tags, number = [*words, new], [*tags, "NNP"], edges.index(name.end)
                continue
            inner = [names.pop(at) for at in range(start + 1, start + len(word)) if at in names]
            for kept in [name, *inner] if name else inner:
                spans.append(Span(kept.start + shift, kept.end + shift, kept.kind))
            words, tags, number = [*words, word], [*tags, sentence.tags[number]], number + 1
        return Sentence(words, tags, spans) if words != sentence.words else None

    def _like(self, name: str, kind: str) -> str | None:
        if kind == "person" and len(name) in (2, 3) and fold(name[0]) in self.surnames:
            return self.person()
        if kind == "organization" and _FIRM.fullmatch(fold(name)):
            return self.firm()
        if kind == "place" and len(name) > 2 and self.random.random() < 0.3:
            return self.random.choice(self.random.choice([self.districts, self.towns]))
        return None

    def person(self) -> str:
        alone, first, last = (draw() for draw in self.given)
        forms = {first + last: 55, alone: 33, last * 2: 4, "某": 4, "某某": 3, "某" + last: 1}
        return self.surname() + self.random.choices([*forms], [*forms.values()])[0]

    def firm(self) -> str:
        choose = self.random.choice
        city, brand = choose(self.cities), choose(self.brands)
        trades = "".join(self.trade() for _ in range(choose([0, 1, 1, 1, 2])))
        short = city.removesuffix("市")
        bracketed = choose([f"（{short}）", f"（{short}）", f"({short})"])
        forms = [city + brand + trades, short + brand + trades, brand + trades, brand + trades]
        forms += [brand + bracketed + trades, brand + trades + bracketed]
        return choose(forms) + choose(FORMS_OF_FIRM)

    def _drawing(self, name: str) -> Callable[[], str]:
        words, costs = zip(*_costs(name), strict=True)
        totals = list(accumulate(math.exp(-FLATTENING * cost) for cost in costs))
        return lambda: self.random.choices(words, cum_weights=totals)[0]


def _costs(name: str) -> Iterator[tuple[str, float]]:
    for line in (LISTS / f"{name}.tsv").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            word, cost = line.split("\t")[:2]
            yield word, float(cost)


def _divisions(path: Path) -> list[str]:
    with path.open(encoding="utf-8") as file:
        return [
            row["name"]
            for row in csv.DictReader(file)
            if len(row["name"]) < 6 and "辖" not in row["name"]
        ]
