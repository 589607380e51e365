"""The entities of a text with a user's words in it: adding a word loses none that it need not."""

from collections.abc import Sequence

from fstseg.annotate.tokens import Token
from fstseg.text.kinds import NAME_KINDS, PROPER_NOUN_TAGS


def reconcile(tokens: Sequence[Token], found: list[Token], plain: list[Token]) -> list[Token]:
    """Choose between the entities `found` among `tokens` and the `plain` ones, without user words.

    A user's word may be a name or a brand, and so decides wherever it stands: 7天酒店 is no
    duration. If its tag says that it is an ordinary word, the model's own reading holds, so
    `第十五次 m` keeps its 第十五. Such a word is only no name itself.
    """
    decided = bytearray(tokens[-1].end)  # By offset.
    no_names = set()
    for token in tokens:
        if token.kind == "user" and (token.tag is None or token.tag in PROPER_NOUN_TAGS):
            decided[token.start : token.end] = b"\1" * len(token.text)
        elif token.kind == "user" and token.whole is None:
            no_names.add((token.start, token.end))

    chosen = [entity for entity in found if any(decided[entity.start : entity.end])]
    for entity in chosen:
        decided[entity.start : entity.end] = b"\1" * len(entity.text)
    for entity in plain:
        is_denied = entity.kind in NAME_KINDS and (entity.start, entity.end) in no_names
        if not is_denied and not any(decided[entity.start : entity.end]):
            chosen.append(entity)
    return sorted(chosen, key=lambda entity: entity.start)
