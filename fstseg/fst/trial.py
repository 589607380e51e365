"""Try a folder of grammars in the model that was built from it, as users will meet them."""

from collections.abc import Collection, Iterator
from pathlib import Path

from fstseg.fst.class_compiler import grammar_files
from fstseg.fst.examples import Tokenize, lost_examples
from fstseg.model.classes import CompiledClass
from fstseg.model.model import Model
from fstseg.model.parameters import CLASS_PARTS
from fstseg.model.registry import ORIGIN_NAME


def try_grammars(
    grammars: Path, model: Model, tokenize: Tokenize, changed: Collection[str]
) -> Iterator[str]:
    """Yield a notice for each example that gets another kind, and raise if its class is to blame.

    That is a `changed` class, unless it is one of ours in a model that the user has trained. An
    example that is only cut otherwise gets a notice if its class has changed.
    """
    for path in grammar_files(grammars):
        part = f"{CLASS_PARTS}{path.parent.name}/{path.stem}.npz"
        if part not in model.parts:
            continue
        compiled = CompiledClass.decode(bytes(model.parts[part]))
        is_foreign = ORIGIN_NAME not in model.parts and part in Model.load().parts
        is_to_blame = part in changed and not is_foreign
        for error, only_cut in lost_examples(path, compiled, tokenize):
            if is_to_blame and not only_cut:
                raise error
            if is_to_blame or not only_cut:
                yield str(error)
