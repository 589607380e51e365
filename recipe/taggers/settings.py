"""The taggers' templates, sizes and schedules, and how much of each source they read."""

from fstseg.model.taggers import USUAL_TAGS, TaggerWeights, name_transitions
from fstseg.train.tagger import tag_learner
from fstseg.train.tagger.fitting import Schedule
from recipe.taggers.batches import IN_UD, NAME_LABELS
from recipe.taggers.corpora import TAG_LABELS

NAME_FILTER = (
    "word[0]",
    "first[0] brevity[0]",
    "last[0] brevity[0]",
    "role+share+count[0] brevity[0]",
    "length+shape+kind+rarity[0] tag[0]",
    "flag+domain+count[0] brevity[0]",
    "share+tag[-1] share[0] share[1]",
    "word[1] share[0]",
    "share[-2] share[-1] share+tag[0]",
    "share[2] share+tag[1]",
    "head[0] tag[0]",
)
NAME_TEMPLATES = (
    *(f"word[{offset}]" for offset in range(-2, 3)),
    "word[-1] word[0]",
    "word[0] word[1]",
    "first[0] length[0]",
    "last[0] length[0]",
    "last[-1] single[-1]",
    "first[1] single[1]",
    "last[1] single[0]",
    "length+shape+kind+rarity+pattern[0]",
    "length+shape+kind+rarity[-1] length+kind[0]",
    "length+shape+kind+rarity[1] length+kind[0]",
    "role+share+count[0] brevity[0]",
    "tag+sureness+count[0] length[0]",
    "flag+domain+name+count[0] brevity[0]",
    "flag+domain[0] kind+length[0]",
    "role+share+tag[-1]",
    "role+share+tag[1]",
    "role+share[-2] tag[-1]",
    "role+share[2] tag[1]",
    "role+share[-1] role+share[0]",
    "role+share[0] role+share[1]",
    "tag[-1] tag+share[0] tag[1]",
    "word[1] role+tag[0]",
    "word[-1] role+tag[0]",
    "word[0] role+share[-1]",
    "word[0] role+share[1]",
    "word[0] last[1]",
    "last[0] tag[1] brevity[0]",
    "head+length+kind+rarity[0]",
    "head[0] tag+share[0]",
    "head[0] tag[-1] tag[0]",
    "characters",
    "first pair",
    "last pair",
    "place in run",
    "grammar matches",
    "known names",
)
UNTRAINED_NAMES = TaggerWeights(
    labels=NAME_LABELS,
    defaults=[0] * USUAL_TAGS,
    by_kind={},
    filter_templates=NAME_FILTER,
    templates=NAME_TEMPLATES,
    transitions=name_transitions(NAME_LABELS),
    cleared=tag_learner.WITHIN_LINE,
    filter=bytes(tag_learner.FILTER_SIZE),
    emissions=bytes(tag_learner.SIZE),
)
NAME_SCHEDULE = Schedule(passes=3, rate=0.1, odds=100, grain=2)
NAME_SHARES = {
    "*": 1,
    "gsd": 8,
    "aishell": 4,
    "wikipedia": 2,
    "encyclopedia": 2,
    "titles": 0.7,
    "law-swapped+": 2,
    "fiction-swapped+": 1.5,
    "medical-swapped+": 0.5,
    **dict.fromkeys(["old_novels", "taiwan", "technical", "cantonese"], 0.3),
    **{f"{source}-ud+": 0.1 for source in IN_UD},
}

_TAG_OF_KIND = {
    "punctuation": "PU/PUNCT",
    **dict.fromkeys(["integer", "decimal", "fraction", "percent"], "CD/NUM"),
    **dict.fromkeys(["url", "email", "emoji", "ip"], "FW/X"),
}
# The field `tag` of a word's classes is 1 more than its label.
_DEFAULTS = [0, *range(len(TAG_LABELS)), *[0] * USUAL_TAGS][:USUAL_TAGS]
TAG_TEMPLATES = (
    *tag_learner.TEMPLATES,
    "word[0] tag[2]",
    "word[0] tag[1] tag[2]",
    "word[0] tag[-2] tag[-1]",
    "last[0] tag+other_tag[0] tag[1]",
)
UNTRAINED_TAGS = tag_learner.untrained(TAG_LABELS, _DEFAULTS, TAG_TEMPLATES)._replace(
    by_kind={kind: TAG_LABELS.index(label) for kind, label in _TAG_OF_KIND.items()},
    emissions=bytes((1 << 23) - tag_learner.FILTER_SIZE),
)
TAG_SCHEDULE = Schedule(passes=3, rate=0.08, odds=30, grain=2)
TAG_SHARES: dict[str, dict[str, float]] = {
    "default": {
        "*": 1,
        "gsd": 8,
        "wikipedia": 3,
        "encyclopedia": 3,
        "stories+": 0,
        **dict.fromkeys(["titles", "old_novels", "medical-swapped+"], 0.3),
        **dict.fromkeys(["cantonese", "taiwan", "technical"], 0.5),
        **{f"{source}-ud+": 0 for source in ("gsd", *IN_UD)},
    },
    "ud": {"*": 0, "gsd-ud+": 5, **{f"{source}-ud+": 1 for source in IN_UD}},
}
