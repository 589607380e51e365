"""Try a folder of grammars in the model that was built from it, as users will meet them."""

from collections.abc import Collection, Iterator
from pathlib import Path

from fstseg.fst.class_compiler import grammar_files
from fstseg.fst.examples import Tokenize, lost_examples
from fstseg.model.classes import CompiledClass
from fstseg.model.model import Model
from fstseg.model.parameters import CLASS_PARTS


def try_grammars(
    grammars: Path, model: Model, tokenize: Tokenize, changed: Collection[str]
) -> Iterator[str]:
    """Raise if the example of a `changed` class gets another kind.

    Yield a notice if an unchanged class's does, since the fault then lies with a new class or with
    a model of another standard. Yield one too if a changed class's is only cut otherwise.
    """
    for path in grammar_files(grammars):
        part = f"{CLASS_PARTS}{path.parent.name}/{path.stem}.npz"
        if part not in model.parts:
            continue
        compiled = CompiledClass.decode(bytes(model.parts[part]))
        for error, only_cut in lost_examples(path, compiled, tokenize):
            if part in changed and not only_cut:
                raise error
            if part in changed or not only_cut:
                yield str(error)
