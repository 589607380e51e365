"""More training text, made by putting new names in the place of a sentence's own.

The labelled text has no web fiction and few judgments or contracts, and the segmenter has seen it.
Made-up names are new to the segmenter, so it also cuts them wrongly as it will in use. Drugs and
dishes are swapped too, since many are spelled like foreign names.
"""

import csv
import math
import random
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

from fstseg.files.corpus import Span
from recipe.sources import fold, lines, thuocl
from recipe.taggers.corpora import Sentence

LISTS = Path(__file__).parents[2] / "grammars/names/lists"
FLATTENING = 0.7  # Of the lists' costs: the names of novels favour rare characters.
FORMS_OF_FIRM = ("有限公司", "有限公司", "有限公司", "股份有限公司", "有限责任公司", "集团", "公司")
WITH_PRONOUNS = ("fiction", "web", "everyday")  # In these files, 他 and 她 may become persons.
# In the laws and the news, these may become persons or firms, or be followed by one.
PARTIES = (
    "当事人 申请人 被申请人 原告 被告 被告人 上诉人 被执行人 债务人 债权人 承租人 出租人 "
    "买受人 出卖人 甲方 乙方 纳税人 经营者 用人单位 供应商 中标人 投标人"
)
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
        self.parties, listed = PARTIES.split(), thuocl(data).items()
        self.terms = {
            domain: {word for word, (_, tag) in listed if tag == domain and 1 < len(word) < 8}
            for domain in ("medical", "food")
        }
        self.long_terms = {
            domain: sorted(word for word in words if len(word) > 2)
            for domain, words in self.terms.items()
        }

    def swapped(self, sentence: Sentence, source: str) -> Sentence | None:
        """None if nothing can be swapped."""
        edges = [0, *accumulate(map(len, sentence.words))]
        words: list[str] = []
        tags: list[str | None] = []
        names: list[Span] = []
        number = size = 0
        while number < len(sentence.words):
            start, end = edges[number : number + 2]
            touching = [name for name in sentence.names if name.start < end and start < name.end]
            word, tag = sentence.words[number], sentence.tags[number]
            if not touching:
                new = self._for_word(word, tag, tags[-1] if tags else "PU", source)
            elif (name := touching[0]).start == start and name.end in edges:
                new = self._for_name(sentence.text[start : name.end], name.kind)
                end = name.end if new else end
            else:
                new = None
            if new is None:
                begun = [Span(a - start, b - start, kind) for a, b, kind in touching if a >= start]
                new = Sentence([word], [tag], begun)
            names += [Span(a + size, b + size, kind) for a, b, kind in new.names]
            words += new.words
            tags += new.tags
            number, size = bisect_left(edges, end), size + len(new.text)
        return Sentence(words, tags, names) if words != sentence.words else None

    def field(self) -> Sentence:
        """A name alone or after a heading, as in a table or at the top of a contract."""
        heading = self.random.choice([[], [self.random.choice(self.parties), "："]])
        return self._party(heading, is_person=self.random.random() < 1 / 3)

    def _for_name(self, name: str, kind: str) -> Sentence | None:
        if kind == "person" and len(name) in (2, 3) and fold(name[0]) in self.surnames:
            return named([], self.person(), kind)
        if kind == "organization" and _FIRM.fullmatch(fold(name)):
            return named([], self.firm(), kind)
        if kind == "place" and len(name) > 2 and self.random.random() < 0.3:
            places = self.random.choice([self.districts, self.towns])
            return named([], self.random.choice(places), kind)
        return None

    def _for_word(
        self, word: str, tag: str | None, tag_before: str | None, source: str
    ) -> Sentence | None:
        """A name for a pronoun or a party; another term for a drug or a dish."""
        chance = self.random.random
        if source in WITH_PRONOUNS and word in ("他", "她") and chance() < 0.5:
            return named([], self.person(), "person")
        if source in ("law", "news") and tag_before in ("PU", "IN", "CC"):
            if word in ("企业", "公司"):
                return self._party([], is_person=False)
            if word in self.parties:
                heading = self.random.choice([[], [word]])
                return self._party(heading, is_person=word[-1] in "人告" and chance() < 0.4)
        if source in ("medical", "web") and tag == "NN":
            for domain, terms in self.terms.items():
                if word in terms and chance() < 0.5:
                    return Sentence([self.random.choice(self.long_terms[domain])], [tag], [])
        return None

    def _party(self, heading: list[str], *, is_person: bool) -> Sentence:
        if is_person:
            return named(heading, self.person(), "person")
        return named(heading, self.firm(), "organization")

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


def named(heading: list[str], name: str, kind: str) -> Sentence:
    """A heading is nothing, a noun, or a noun and a colon."""
    start, tags = len("".join(heading)), ["NN", "PU"][: len(heading)]
    return Sentence([*heading, name], [*tags, "NNP"], [Span(start, start + len(name), kind)])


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
