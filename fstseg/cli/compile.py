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
    help="The folder for the new model, default.fstseg, for its siblings and for its export.",
)
@click.option(
    "--drop", multiple=True, metavar="NAME", help="Remove a class, or a family. Repeatable."
)
@click.option("--drop-missing", is_flag=True, help="Remove the classes that have no grammar here.")
@click.option("--update", is_flag=True, help="Also store changed classes in the folder of parts.")
@guard.replaceable()
def command(
    grammars: Path,
    model: str,
    output: Path,
    drop: tuple[str, ...],
    drop_missing: bool,
    update: bool,
) -> None:
    """Compile a folder of grammars into a model that uses them, and export that model.

    Each class joins the model's, or replaces the one of its name. Nothing is retrained.

    \b
    Examples:
      fstseg compile grammars --model my.fstseg -o build
      fstseg compile grammars --drop factoids/ip
    """
    from fstseg.model import parts as encoding
    from fstseg.model.assembly import assemble, class_changes, with_classes, with_siblings
    from fstseg.model.parameters import CLASS_PARTS
    from fstseg.segmenter import Segmenter

    if Path(model).is_dir():
        given = read_parts(model)
    elif update:
        raise click.UsageError("--update needs a folder of parts as --model")
    else:
        given = {name: bytes(data) for name, data in Model.load(model).parts.items()}

    if find_spec("pynini") is None:
        notice = "pynini is not installed, so no class is compiled and no FST is written"
        click.echo(f"fstseg: {notice}; for those, pip install 'fstseg[fst]'", err=True)
        build, parts = None, with_classes(given, {}, drop)
    else:
        from fstseg.fst.compiler import Build

        build = Build(output)
        parts = with_classes(
            given, build.classes(grammars, given["folding.npz"]), drop, drop_missing
        )

    folder_of_models = Path(model).parent if Path(model).is_dir() else None
    models = with_siblings(assemble(parts, grammars), folder_of_models)
    built = Model.from_parts(models.pop(registry.DEFAULT))
    check_standards(sorted(grammars.glob("standards/*.rules")), built)
    if build:
        from fstseg.fst.trial import try_grammars

        changed = {name for name, part in parts.items() if part != given.get(name)}
        for notice in try_grammars(grammars, built, Segmenter(built).tokenize, changed):
            click.echo(f"fstseg: {notice}", err=True)
        build.export(built)

    if update:
        classes = {name: part for name, part in parts.items() if name.startswith(CLASS_PARTS)}
        encoding.store(classes, Path(model), CLASS_PARTS)
    output.mkdir(parents=True, exist_ok=True)
    for name, own in models.items():
        Model.from_parts(own).save(output / registry.file_name(name))
    path = output / registry.file_name(registry.DEFAULT)
    built.save(path)  # Last of all, since make goes by its time.
    click.echo(f"{path}: {class_changes(given, parts)}")
