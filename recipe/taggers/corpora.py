"""The taggers' training text: GSDSimp, AISHELL-NER and the model-labelled text, in one form."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from fstseg.files.corpus import Span, read_names, read_tagged
from fstseg.text.kinds import KIND_OF_TAG
from recipe.sources import fold, lines

# GSD's fine tags, with one for all punctuation, and the Universal tag of each. Where several have
# one Universal tag, a user's word with that tag gets the first.
_FINE_TAGS = {
    "NOUN": "NN NNB SFN",
    "VERB": "VV SFV",
    "PUNCT": "PU",
    "ADV": "RB",
    "PROPN": "NNP",
    "PART": "DEC DEV UH",
    "ADP": "IN",
    "ADJ": "JJ SFA PFA",
    "NUM": "CD",
    "PRON": "PRP PRD WP",
    "AUX": "MD VC AS BB",
    "DET": "DT",
    "CCONJ": "CC",
    "X": "FW",
}
UNIVERSAL = {fine: universal for universal, tags in _FINE_TAGS.items() for fine in tags.split()}
# The function words whose Universal tag is not that of their fine one.
EXCEPTIONS = {
    "IN/SCONJ": "如果 若 若是 假如 要是 倘若 假使 一旦 只要 除非 既然 "
    "虽然 虽 尽管 即使 即便 就算 哪怕 无论 不论 不管",
    "RB/SCONJ": "如果 要是 虽然 只要 即使",
    "RB/CCONJ": "但 但是 但系 可是 而 而且 并且 且 不过",
    "BB/ADP": "把 将",
    "VV/ADP": "由 以 于 在",
}
TAG_LABELS = (*(f"{fine}/{universal}" for fine, universal in UNIVERSAL.items()), *EXCEPTIONS)
AS_IN_GSD = {"PFA/ADJ": "PFA/PART", "VV/ADP": "VV/VERB"}  # The model `ud` follows the treebank.

_LABEL_OF_TAG = {fine: number for number, fine in enumerate(UNIVERSAL)}
_LABEL_OF_WORD = {
    (word, label.partition("/")[0]): TAG_LABELS.index(label)
    for label, words in EXCEPTIONS.items()
    for word in words.split()
}
_CLAUSE_ENDS = frozenset("，。！？；：,!?;:\n")
_GSD_MARKS = {",", ".", "EC", "(", ")", "''", "``", "/", ":", "HYPH", "..."}
_LATIN_JOINT = re.compile(r"(?<=[A-Za-z]) (?=[A-Za-z])")
_LATIN_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)+")
_ANONYMOUS = re.compile("某{1,2}[甲乙丙丁]?")


class Sentence(NamedTuple):
    """Its words join to its text. A tag is None where none is known, as for a space."""

    words: list[str]
    tags: Sequence[str | None]
    names: Sequence[Span]

    @property
    def text(self) -> str:
        return "".join(self.words)


def tag_labels_of(sentence: Sentence) -> list[int]:
    """Each word's number in TAG_LABELS, or -1.

    GSD has a preposition as a verb wherever it opens a phrase. It is one only if it is the last
    verb of its clause, as in 他在北京, and has no localizer after it, as 在会议上 has.
    """
    labels, is_last = [], True
    for word, tag in zip(reversed(sentence.words), reversed(sentence.tags), strict=True):
        label = _LABEL_OF_TAG.get(tag or "", -1)
        if tag in ("IN", "RB", "BB") or (tag == "VV" and len(word) == 1):
            is_verb = word == "在" and is_last and tag == "VV"
            label = label if is_verb else _LABEL_OF_WORD.get((fold(word), tag), label)
        labels.append(label)
        is_last = word in _CLAUSE_ENDS or (is_last and tag not in ("VV", "VC", "IN", "MD"))
    return labels[::-1]


def gsd(data: Path, part: str) -> Iterator[Sentence]:
    """GSDSimp in UD's words, with Universal NER's names."""
    tagged = read_tagged(data / f"open/ud/gsdsimp_{part}.conllu.xz")
    named = read_names(data / f"open/ner/gsdsimp_{part}.iob2.xz")
    for sentence, (text, names) in zip(tagged, named, strict=True):
        tags = ["PU" if tag in _GSD_MARKS else tag for tag in sentence.tags or ()]
        if "".join(sentence.words) == text:
            yield Sentence(sentence.words, tags, names)


def aishell(data: Path) -> Iterator[Sentence]:
    """News that is marked for names only."""
    for text, names in read_names(data / "open/ner/aishell_dev.bio.xz"):
        yield Sentence([text], [None], _whole_persons(text, names))


def labelled(path: Path, drugs: Container[str], *, in_ud: bool = False) -> Iterator[Sentence]:
    """A file of model-labelled text, in the `words` standard or, where it has them, UD's words."""
    source = path.name.partition(".")[0]
    for line in lines(path):
        row = [*line.split("\t"), "", "", "", ""]
        spaced, tags = row[4:6] if in_ud else row[:2]
        spans = (name.split("-") for name in row[2].split())
        names = [Span(int(start), int(end), KIND_OF_TAG[kind]) for start, end, kind in spans]
        sentence = Sentence(spaced.split(" "), tags.split(" "), names)
        if _LATIN_JOINT.search(spaced):
            sentence = _with_spaces(sentence)
        if names:
            text = sentence.text
            names = [n for n in sentence.names if _is_sound(text, n, source, drugs)]
            sentence = sentence._replace(names=_whole_persons(text, names))
        if spaced:
            yield sentence


def _with_spaces(sentence: Sentence) -> Sentence:
    """The labelled text has no whitespace, but Latin words need it between them."""
    words, tags, gaps = sentence.words[:1], [*sentence.tags[:1]], list[int]()
    for word, tag, start in zip(
        sentence.words[1:], sentence.tags[1:], accumulate(map(len, sentence.words)), strict=False
    ):
        if _LATIN_JOINT.search(f"{words[-1][-1]} {word[0]}"):
            words, tags, gaps = [*words, " "], [*tags, None], [*gaps, start]
        words.append(word)
        tags.append(tag)
    names = [
        Span(start + bisect_right(gaps, start), end + bisect_right(gaps, end - 1), kind)
        for start, end, kind in sentence.names
    ]
    return Sentence(words, tags, names)


def _is_sound(text: str, name: Span, source: str, drugs: Container[str]) -> bool:
    """The teacher takes many identifiers in code for names, and many drugs for persons."""
    spelling = text[name.start : name.end]
    if source == "technical" and re.search("[A-Za-z]", spelling):
        return name.kind == "person" and bool(_LATIN_NAME.fullmatch(spelling))
    if name.kind == "person" and len(spelling) > 2 and (source == "medical" or spelling in drugs):
        return False
    return not spelling.isascii() or (spelling[0].isupper() and "_" not in spelling)


def with_homelands(sentence: Sentence, places: Container[str]) -> Sentence:
    """The corpora differ on whether 中国人 holds a name. To us, it does."""
    names, start = list(sentence.names), 0
    for word in sentence.words:
        end = start + len(word)
        is_free = word[-1] == "人" and not any(n.start < end and start < n.end for n in names)
        if is_free and fold(word[:-1]) in places:
            names.append(Span(start, end - 1, "place"))
        start = end
    return sentence._replace(names=sorted(names))


def _whole_persons(text: str, names: Sequence[Span]) -> list[Span]:
    """The corpora mark only the surname in 邵某 and in 老王. To us, each is a name as a whole."""
    whole: list[Span] = []
    for start, end, kind in names:
        if kind == "person" and end - start == 1:
            if anonymous := _ANONYMOUS.match(text, end):
                end = anonymous.end()
            elif text[start - 1 : start] in ("老", "小") and not (whole and whole[-1].end == start):
                start -= 1
        if not whole or whole[-1].end <= start:
            whole.append(Span(start, end, kind))
    return whole
