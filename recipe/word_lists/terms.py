"""Choose the established terms among the entries of the open lists.

A list alone is not trusted: Wikipedia's titles include songs and sentences, and the others include
phrases. So a term needs a second witness: another list, its use in the model-labelled text, or,
for a title, that it is a compound of common nouns.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from fstseg.model.word_lists import TERM_KINDS
from fstseg.segmenter import Segmenter
from recipe.word_lists.witnesses import MODIFIERS, MOST_WORDS, Evidence, Witnesses

IDIOM = 4  # From this length, an entry of two dictionaries may hold function words: 一带一路.
FEWEST_USES = 2  # As a noun phrase, for the text to be a witness.
FEWEST_IN_THUOCL = 10  # Its own count, for a list of one field to need no witness.
FIELDS = ("medical", "food", "car")  # Its lists that have few phrases.

CONTENT = {*MODIFIERS, "VV", "SFV", "SFA"}
KIND_OF_NAME = {"LOC": "place", "ORG": "organization", "ns": "place", "nt": "organization"}


def choose(lists: Witnesses, text: Evidence, segmenter: Segmenter) -> dict[str, int]:
    """Each term, with the number of its kind. One that the model always has whole is left out."""
    cuts = dict(zip(lists.votes, segmenter.cut_batch(lists.votes), strict=True))
    kinds = {
        word: _kind(word, pieces, lists, text)
        for word, pieces in cuts.items()
        if 1 < len(pieces) <= MOST_WORDS or word in text.uses
    }
    return {
        word: 1 + TERM_KINDS.index(kind)
        for word, kind in kinds.items()
        if kind and not _is_address(word, cuts[word], kinds, lists, text)
    }


def _is_address(
    word: str,
    pieces: Sequence[str],
    kinds: Mapping[str, str | None],
    lists: Witnesses,
    text: Evidence,
) -> bool:
    """Whether it only says where an organization is, as 北京清华大学 does."""
    is_place_and_name = len(pieces) > 2 and all(text.is_usually(p, ["NNP"]) for p in pieces[:2])
    is_listed = word in lists.lists["cedict"] or word in lists.lists["jieba"]
    return is_place_and_name and not is_listed and kinds.get("".join(pieces[1:])) == "organization"


def _kind(word: str, pieces: Sequence[str], lists: Witnesses, text: Evidence) -> str | None:
    """None for a string that is no term."""
    uses = text.uses.get(word, Counter())
    as_name, flag = uses["LOC"] + uses["ORG"], lists.entry("jieba", word)[1]
    in_cedict, in_wikipedia = (word in lists.lists[name] for name in ("cedict", "wikipedia"))
    count, field = lists.entry("thuocl", word)
    if 2 * uses["PER"] > uses.total():
        return None
    if 2 * as_name > uses.total() and (in_wikipedia or lists.votes[word] + as_name > 2):
        return KIND_OF_NAME[max(["LOC", "ORG"], key=uses.__getitem__)]
    is_content = all(text.is_usually(piece, CONTENT) for piece in pieces) and word[-1] != "们"
    if in_cedict and (in_wikipedia or word in lists.lists["idioms"]):
        return KIND_OF_NAME.get(flag, "word") if is_content or len(word) >= IDIOM else None
    if 2 * uses["other"] > uses.total() >= FEWEST_USES or not is_content:
        return None
    is_used = uses["noun"] + as_name >= FEWEST_USES
    if is_used and text.is_usually(pieces[0], ["NNP"]) and not (in_cedict or field or flag == "nt"):
        return None  # Such as 中国经济, which is a topic and no name.
    is_established = (
        in_cedict
        or flag == "nt"
        or (in_wikipedia and (is_used or lists.votes[word] > 1))
        or (in_wikipedia and len(pieces) <= 3 and all(map(text.is_common_noun, pieces)))
        or (field and is_used)
        or (field in FIELDS and count >= FEWEST_IN_THUOCL)
    )
    return KIND_OF_NAME.get(flag, "word") if is_established else None
