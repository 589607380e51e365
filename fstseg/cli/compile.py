"""fstseg compile"""

from importlib.util import find_spec
from pathlib import Path

import click

from fstseg.files import guard
from fstseg.model import registry
from fstseg.model.model import Model, read_parts
from fstseg.standard import check_standards

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("compile")
@click.argument("grammars", default="grammars", type=_FOLDER)
@click.option("--model", default="default", metavar="M", help="A model file, or a folder of parts.")
@click.option(
    "-o",
    "--output",
    default="build",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the transducers and for the new model, default.fstseg, and its siblings.",
)
@click.option("--update", is_flag=True, help="Also store changed classes in the folder of parts.")
@guard.replaceable()
def command(grammars: Path, model: str, output: Path, update: bool) -> None:
    """Compile a folder of grammars into transducers, and into a model that uses them.

    The folder's classes replace the model's. Nothing is retrained.

    \b
    Example:
      fstseg compile grammars --model my.fstseg -o build
    """
    from fstseg.model import parts as encoding
    from fstseg.model.assembly import assemble, with_siblings
    from fstseg.model.parameters import CLASS_PARTS
    from fstseg.segmenter import Segmenter

    if Path(model).is_dir():
        parts = read_parts(model)
    elif update:
        raise click.UsageError("--update needs a folder of parts as --model")
    else:
        parts = {name: bytes(data) for name, data in Model.load(model).parts.items()}

    if find_spec("pynini") is None:
        notice = "pynini is not installed, so the model keeps its classes and no FST is written"
        click.echo(f"fstseg: {notice}; for those, pip install 'fstseg[fst]'", err=True)
        parts = assemble(parts, grammars)
    else:
        from fstseg.fst.compiler import Build
        from fstseg.fst.trial import changed_classes, try_grammars

        build = Build(output)
        classes = build.classes(grammars, parts["folding.npz"])
        changed = changed_classes(classes, parts)
        if classes:
            parts = {
                n: data for n, data in parts.items() if not n.startswith(CLASS_PARTS)
            } | classes
        trial = Segmenter(Model.from_parts(assemble(parts, grammars)))
        for notice in try_grammars(grammars, trial.model, trial.tokenize, changed):
            click.echo(f"fstseg: {notice}", err=True)
        if classes and update:
            encoding.store(classes, Path(model), CLASS_PARTS)
            parts = read_parts(model)
        parts = assemble(parts, grammars)
        build.transducers(parts)
    output.mkdir(parents=True, exist_ok=True)
    for name, own in with_siblings(
        parts, Path(model).parent if Path(model).is_dir() else None
    ).items():
        built = Model.from_parts(own)
        if name == registry.DEFAULT:
            check_standards(sorted(grammars.glob("standards/*.rules")), built)
        built.save(output / registry.file_name(name))
