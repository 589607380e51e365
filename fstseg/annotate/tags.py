# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The tagger's use for parts of speech. A label is a corpus's own tag and a Universal one: NN/NOUN.

It needs no other stage: the kinds that it sees are those that the search gave.
"""

from array import array
from collections.abc import Sequence

import cython
from cython.cimports.fstseg.annotate.annotations import NO_TAG, Annotations
from cython.cimports.fstseg.annotate.profiles import REACH, Passage, Profiler
from cython.cimports.fstseg.annotate.tagger import OPEN, Tagger
from cython.cimports.fstseg.decode.window import has_letter
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.model.lookup import is_common
from cython.cimports.libc.stdint import int16_t

from fstseg.model.taggers import FORBIDDEN, TaggerWeights
from fstseg.text.kinds import PROPER_NOUN_TAGS

SPACE = "SPACE"  # Both tags of whitespace.

# The flags of jieba and of Peking University, by their first letter.
_UNIVERSAL_OF_INITIAL = {
    **dict.fromkeys("nqst", "NOUN"),
    **dict.fromkeys("abz", "ADJ"),
    **dict.fromkeys("fp", "ADP"),
    **dict.fromkeys("uy", "PART"),
    "v": "VERB",
    "d": "ADV",
    "m": "NUM",
    "r": "PRON",
    "c": "CCONJ",
    "w": "PUNCT",
}
_UNIVERSAL_OF_FLAG = {
    **dict.fromkeys(PROPER_NOUN_TAGS, "PROPN"),
    **dict.fromkeys(["vn", "an"], "NOUN"),
    **dict.fromkeys(["vd", "ad"], "ADV"),
}


@cython.final
@cython.cclass
class Tags(Tagger):
    """`pos` and `xpos` have each label's two tags and, last, those of whitespace."""

    pos = cython.declare(tuple, visibility="readonly")
    xpos = cython.declare(tuple, visibility="readonly")
    by_kind: int16_t[::1]
    of_figures: Index  # The label of a number in digits, whatever match it is part of.
    by_tag: dict  # The first label that has each tag.

    def __init__(self, weights: TaggerWeights, profiler: Profiler, kinds: Sequence[str]) -> None:
        super().__init__(weights, profiler, {})
        own, _, universal = zip(*[label.rpartition("/") for label in weights.labels], strict=True)
        self.pos, self.xpos = (*universal, SPACE), (*own, SPACE)
        self.by_tag = {tag: tags.index(tag) for tags in (universal, own) for tag in tags}
        labels = [weights.by_kind.get(kind, OPEN) for kind in kinds]
        allowed = set(range(OPEN, self.edge))
        if len(labels) < profiler.tables.kind_count or not allowed >= {*weights.by_kind.values()}:
            raise ValueError("a tagger's labels do not fit its kinds")
        self.by_kind, self.of_figures = array("h", labels), weights.by_kind.get("integer", OPEN)
        # Only its kind makes a word punctuation. Untrained, that label would win wherever all lose.
        if "punctuation" in weights.by_kind:
            for state in range(self.edge + 1):
                self.leaving[state * self.width + weights.by_kind["punctuation"]] = FORBIDDEN

    @cython.cfunc
    def prepare(self, annotations: Annotations) -> object:
        """A user's tag decides. But dictionaries flag a common word by one of its many uses."""
        number: Index
        for number, tag in annotations.user_tags:
            own = annotations.of + number
            if tag and not (tag.islower() and is_common(self.profiler.tables, own.label)):
                label = self.by_tag.get(tag)
                if label is None:
                    label = self.by_tag.get(universal_of_flag(tag), NO_TAG)
                own.part_of_speech = label
        return None

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def constrain(self, annotations: Annotations, passage: cython.pointer[Passage]) -> cython.void:
        for i in range(REACH, passage.end):
            number = passage.profiles[i].number
            label: Index = annotations.of[number].part_of_speech
            if label == NO_TAG:
                label = self.by_kind[annotations.of[number].kind]
            if label == OPEN and passage.profiles[i].first == passage.profiles[i].last == ord("0"):
                word = annotations.path.words[number]
                if not has_letter(annotations.path.window, word.start, word.end):
                    label = self.of_figures
            passage.labels[i] = label

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def write(
        self, annotations: Annotations, passage: cython.pointer[cython.const[Passage]]
    ) -> cython.int:
        for i in range(REACH, passage.end):
            annotations.of[passage.profiles[i].number].part_of_speech = passage.labels[i]
        return 0


def universal_of_flag(flag: str) -> str | None:
    """The Universal tag that a dictionary's flag stands for, if it is one that we know."""
    is_short = len(flag) <= 2 and flag.islower()
    return _UNIVERSAL_OF_FLAG.get(flag) or (
        _UNIVERSAL_OF_INITIAL.get(flag[0]) if is_short else None
    )
