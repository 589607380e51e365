"""The sibling of a model: one with the same grammars, but trained in another standard."""

import functools

from fstseg.model import registry
from fstseg.model.model import Model


@functools.lru_cache(maxsize=2)
def sibling_of(model: Model, name: str) -> Model | None:
    """None unless `name` is a sibling's, and the model has the default's learned weights.

    A user's own build of the default gets the sibling's weights with the user's classes and edits.
    """
    if name not in registry.SIBLINGS or model.parts.get(registry.ORIGIN_NAME) != b"default":
        return None
    if model.shipped_as:
        return Model.shipped(name)

    from fstseg.model import assembly

    parts = {part: bytes(data) for part, data in model.parts.items()}
    return Model.from_parts(assembly.sibling(parts, name))
