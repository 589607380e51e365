"""Estimate the lists in grammars/names/lists: python -m recipe.names DATA

A name is a sequence of pieces, each in a role: 王 is a surname, 小 opens a given name and 明 closes
it. As in Sproat et al. (1996), a piece costs its negative log probability in its role. Counts are
of distinct names, since a new name resembles the rare ones more than the famous.
"""

import csv
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path

import regex

from recipe import labels, sources
from recipe.lists import (
    Counts,
    affordable,
    background,
    commonest,
    costs_of,
    defined,
    edited,
    is_han,
    raw_text,
    tally,
    telling,
    write,
    write_costs,
)
from recipe.sources import fold, lines

Roles = list[tuple[str, str]]  # The role and the text of each piece of a name.
Model = dict[str, dict[str, float]]  # For each role, the count of each piece.

GIVEN = ("alone", "first", "last")  # The roles of a character in a Chinese given name.
DOTS = "·‧•・"
NER = "Universal NER (GSDSimp train), AISHELL-NER (dev)"
CORPUS = "wainshine's Chinese-Names-Corpus"


def tagged_names(path: Path, column: int) -> list[tuple[str, list[str]]]:
    """The type and the folded tokens of each name in a file whose tags follow `column`."""
    names: list[tuple[str, list[str]]] = []
    for row in map(str.split, lines(path)):
        token, tag = [*row[column : column + 2], "", ""][:2]
        if tag.startswith("B-"):
            names.append((tag[2:], []))
        if tag.startswith(("B-", "I-")):
            names[-1][1].append(fold(token))
    return names


@cache
def annotated(data: Path, kind: str) -> list[str]:
    """Each mention of a PER, LOC or ORG in the training files."""
    names = tagged_names(data / "open/ner/gsdsimp_train.iob2.xz", column=1)
    names += tagged_names(data / "open/ner/aishell_dev.bio.xz", column=0)
    return ["".join(tokens) for tag, tokens in names if tag == kind]


def labelled_persons(data: Path) -> set[str]:
    """The distinct persons of the model-labelled text."""
    return {
        fold(sentence.words.replace(" ", "")[start:end])
        for genre in labels.GENRES
        for sentence in labels.read(data, genre)
        for (start, end), kind in sentence.named().items()
        if kind == "PER"
    }


@cache
def jieba(data: Path, *tags: str) -> dict[str, float]:
    entries = sources.jieba(data).items()
    return tally((fold(word), count or 1) for word, (count, tag) in entries if tag in tags)


def name_list(data: Path, name: str) -> list[str]:
    return [fold(line) for line in lines(data / "open/lexicon" / name) if is_han(line)]


def each(names: Iterable[str], weight: float = 1) -> dict[str, float]:
    return dict.fromkeys(names, weight)


def count_roles(names: Counts, roles: Callable[[str], Roles]) -> Model:
    model: Model = defaultdict(lambda: defaultdict(float))
    for name, weight in names.items():
        for role, piece in roles(name):
            model[role][piece] += weight
    return model


def estimate(sure: Counts, noisy: Counts, roles: Callable[[str], Roles], text: Counts) -> Model:
    """Count the roles in `sure` names, and in `noisy` ones as far as they are believed.

    Two rounds of EM weigh each noisy entry as a name against a stretch of ordinary text.
    """
    model = count_roles(sure, roles)
    for _ in range(2):
        totals = {role: sum(counts.values()) for role, counts in model.items()}
        believed = {}
        for name, weight in noisy.items():
            odds = 0.02
            for role, piece in roles(name):
                chance = math.prod(text[character] for character in piece)
                odds *= model[role].get(piece, 0) / totals[role] / chance + 0.01
            believed[name] = weight * odds / (1 + odds)
        model = count_roles({**believed, **sure}, roles)
    return model


def smoothed(model: Model, role: str, kindred: Iterable[str]) -> Counts:
    """The counts of a role, with a little of each kindred role's for what it has not seen."""
    borrowed = [(piece, n / 25) for other in kindred for piece, n in model[other].items()]
    return tally([*model[role].items(), *borrowed])


def chinese_persons(data: Path) -> None:
    listed = (data / "open/lexicon/names/surnames.txt").read_text("utf-8").split()
    glossed = defined(data, r"\[[A-Z].*/(two-character )?surname [A-Z]")
    surnames = {*filter(is_han, listed), *glossed} - {*"老小阿"}

    def roles(name: str) -> Roles:
        length = 2 if len(name) > 2 and name[:2] in surnames else 1
        surname, given = name[:length], name[length:]
        if surname not in surnames or not is_han(name) or len(given) not in (1, 2):
            return []
        places = ["alone"] if len(given) == 1 else ["first", "last"]
        return [("surname", surname), *zip(places, given, strict=True)]

    def doubt(name: str) -> float:
        """Many of jieba's persons are a name and the next word (郭靖笑), or a title (王大爷)."""
        extends_a_name = len(name) == 3 and persons.get(name[:2], 0) > 3 * persons[name]
        return 10 if extends_a_name or common.get(name[1:], 0) > 100 else 1

    persons, common = jieba(data, "nr", "nrfg"), jieba(data, "n", "v", "d", "r", "m")
    famous = defined(data, r"\[[A-Z]\S+ [A-Z]\S+( [a-z]\S+)?\] /[^/]*\(\d{3,4}-")
    sure = each(name_list(data, "names/ancient_names.txt.xz"), 0.02) | each(famous, 2)
    noisy = {name: 0.2 / doubt(name) for name in persons} | each(sorted(labelled_persons(data)))
    noisy |= each(annotated(data, "PER"), 2)
    text = background(data)
    model = estimate(sure, noisy, roles, text)
    source = f"From the model-labelled text, jieba's persons, CC-CEDICT, {NER} and {CORPUS}."

    surname = telling(commonest(model["surname"], 520), text, share=0.14)
    write("names/surnames", f"Surnames that friso or CC-CEDICT lists. {source}", surname)
    alone, first, last = (
        costs_of(telling(commonest(smoothed(model, role, GIVEN), 2150), text, share))
        for role, share in zip(GIVEN, (0.36, 0.38, 0.47), strict=True)
    )
    # The automaton needs a state for each distinct difference between these two costs.
    for c in alone.keys() & first.keys():
        alone[c] = first[c] + min((-1.5, 0, 1.5), key=lambda step: abs(first[c] + step - alone[c]))
    write_costs("names/given_alone", f"Given names of one character. {source}", alone)
    write_costs(
        "names/given_first", f"The first of two characters in a given name. {source}", first
    )
    write_costs("names/given_last", f"The last of two characters in a given name. {source}", last)


def transliterations(data: Path) -> None:
    def roles(name: str) -> Roles:
        if len(name) < 2 or not is_han(name):
            return []
        return [("first", name[0]), *(("later", character) for character in name[1:])]

    # One capitalised word of pinyin, glossed with no reference to a Chinese county or province.
    western = defined(data, r"\[[A-Z]\S+( [a-z]\S+){2,}\] /[A-Z][a-z]+( \(name| \(1|, c)[^\[]*$")
    dotted = [name for name in annotated(data, "PER") + defined(data, r"\[") if {*name} & {*DOTS}]
    pieces = tally(
        (piece, 2) for name in sorted({*dotted}) for piece in regex.split(f"[{DOTS}]", name)
    )
    # In raw text only the characters next to a dot are sure to be part of the name.
    after_dots = regex.findall(rf"(?<=\p{{Han}}[{DOTS}])\p{{Han}}{{2}}", raw_text(data))
    noisy = each(jieba(data, "nrt")) | each(after_dots)
    noisy |= each(name for name in jieba(data, "nr") if len(name) > 3)
    text = background(data)
    model = estimate(each(western) | pieces, noisy, roles, text)
    source = f"From jieba's names, CC-CEDICT, {NER} and the dotted names of Wikipedia."

    for name, role, about, rows, share in [
        ("first", "first", "The first character", 560, 0.125),
        ("second", "later", "The second character", 560, 0.125),
        ("later", "later", "A later character", 640, 0.27),
    ]:
        kept = telling(commonest(smoothed(model, role, ("first", "later")), rows), text, share)
        write(f"names/sound_{name}", f"{about} of a transliterated name. {source}", kept)


def japanese_persons(data: Path) -> None:
    names = [name for name in name_list(data, "names/japanese_names.txt.xz") if 3 <= len(name) <= 6]
    openings = Counter(name[:length] for name in names for length in (2, 3) if name[length:])
    # The list does not mark surnames. Most have two characters; 长谷川 takes a third because
    # most names that open with 长谷 go on with it.
    longer = {
        word[:2]: word for word, n in openings.items() if word[2:] and n > openings[word[:2]] / 2
    }
    surnames = commonest({w: n for w, n in openings.items() if longer.get(w[:2], w[:2]) == w}, 1400)

    def roles(name: str) -> Roles:
        surname = longer.get(name[:2], name[:2])
        given = name.removeprefix(surname)
        if surname not in surnames or given in ("", name):
            return []
        return [("first", given[0]), *(("later", character) for character in given[1:])]

    model = count_roles(each(names), roles)
    source = f"From the Japanese names in {CORPUS}."
    write("names/japanese_surnames", f"Japanese surnames. {source}", surnames)
    for role, about in [("first", "The first character"), ("later", "A later character")]:
        kept = telling(commonest(model[role], 1000), background(data), share=0.3)
        write(f"names/japanese_{role}", f"{about} of a Japanese given name. {source}", kept)


def split_ending(name: str, endings: Collection[str]) -> tuple[str, str]:
    """The name without its longest ending, and that ending, which may be empty."""
    cut = next((at for at in range(1, len(name)) if name[at:] in endings), len(name))
    return name[:cut], name[cut:]


def divisions(data: Path, level: str) -> list[str]:
    with (data / "open/lexicon/names" / f"{level}.csv").open(encoding="utf-8") as file:
        return [row["name"] for row in csv.DictReader(file)]


def gazetteer(data: Path, *domains: str) -> list[str]:
    return [fold(word) for word, (_, domain) in sources.thuocl(data).items() if domain in domains]


def proper_nouns(data: Path, counts: Counts, kind: str) -> Counts:
    """Of the counted names and the annotated ones, those that CC-CEDICT capitalises."""
    proper = {fold(word) for word, (_, capital) in sources.cedict(data).items() if capital}
    counts = tally([*counts.items(), *((name, 100) for name in annotated(data, kind))])
    return {name: n for name, n in counts.items() if name in proper and name[1:] and is_han(name)}


def known_places(data: Path) -> Counts:
    """Places without their 省 or 市, which the grammar adds."""
    nouns = jieba(data, "ns", "nr", "nrt", "nz", "n")
    listed = [*gazetteer(data, "diming"), *provinces_and_cities(data), *annotated(data, "LOC")]
    counts = {name: nouns[name] for name in listed if name in nouns}
    names = proper_nouns(data, counts, "LOC").items()
    return {
        name: n
        for name, n in names
        if not (name[2:] and name[-1] in "省市县区州") and name[-1] != "族"
    }


def provinces_and_cities(data: Path) -> list[str]:
    official = divisions(data, "provinces") + divisions(data, "cities")
    return [name[:-1] for name in official if name[-1] in "省市"]


def places(data: Path) -> None:
    source = f"From jieba, CC-CEDICT, THUOCL, modood's Administrative-divisions-of-China and {NER}."
    known = known_places(data)
    stems = {name: known.get(name, 0) + 100 for name in provinces_and_cities(data)}
    write("names/divisions", f"China's provinces and cities. {source}", stems)
    famous = {name: count**0.75 for name, count in commonest({**known, **stems}, 1600).items()}
    provinces = {name[:length] for name in divisions(data, "provinces") for length in (2, 3)}
    always = {name: n for name, n in famous.items() if name in provinces}
    kept = affordable(famous, data, price=0.15) | always
    write("names/places", f"Well-known places. {source}", kept)
    endings = edited("names/place_endings")

    def roles(name: str) -> Roles:
        stem, ending = split_ending(name, endings)
        return [("first", stem[0]), ("last", stem[1])] if ending and len(stem) == 2 else []

    names = each(gazetteer(data, "diming"), 0.3) | each(
        [*jieba(data, "ns"), *divisions(data, "areas")]
    )
    model = count_roles(names | each(annotated(data, "LOC"), 2), roles)
    for role in ("first", "last"):
        kept = telling(commonest(model[role], 1500), background(data), share=0.45)
        write(
            f"names/place_{role}", f"The {role} of two characters before 县 or 河. {source}", kept
        )


def organizations(data: Path) -> None:
    """Read each name as a place, then words for its trade, then a head."""
    heads, known = edited("names/heads") | edited("names/offices"), known_places(data)
    firms = edited("names/firms")
    content = {fold(w) for w, (_, tag) in sources.jieba(data).items() if f"{tag}"[0] not in "pcdur"}
    common = {fold(word) for word, (_, capital) in sources.cedict(data).items() if not capital}
    words = (content & common) - known.keys()

    def roles(name: str) -> Roles:
        middle, head = split_ending(name, heads | firms)
        place = max((middle[:end] for end in range(7) if middle[:end] in known), default="")
        middle = middle.removeprefix(place).lstrip("省市县" if place else "")
        found: Roles = []
        while head and middle[1:] and middle[-2:] in words:
            found.append(("trade", middle[-2:]))
            middle = middle[:-2]
        return found

    mentions = Counter(annotated(data, "ORG"))
    listed = gazetteer(data, "diming", "caijing")  # Places and finance.
    model = count_roles(each(listed, 0.5) | each(jieba(data, "nt")) | each(mentions, 2), roles)
    source = f"From jieba's organisations, THUOCL and {NER}."
    trades = {w: n for w, n in model["trade"].items() if w not in heads | firms and is_han(w)}
    write(
        "names/trades",
        f"Words that say what an organisation does. {source}",
        commonest(trades, 500),
    )

    famous = {
        w: n**0.75
        for w, n in proper_nouns(data, jieba(data, "nt"), "ORG").items()
        if w not in known
    }
    kept = affordable(commonest(famous, 400), data, price=0.16)
    write("names/institutions", f"Well-known organisations that CC-CEDICT lists. {source}", kept)


if __name__ == "__main__":
    for step in (chinese_persons, transliterations, japanese_persons, places, organizations):
        step(Path(sys.argv[1]))
