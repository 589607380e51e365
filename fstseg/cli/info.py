"""fstseg info"""

import json
from collections import Counter

import click

from fstseg import __version__
from fstseg.model import container
from fstseg.model.model import Model
from fstseg.standard import names_in


@click.command("info")
@click.argument("path", metavar="[MODEL]", required=False)
@click.option("--model", metavar="FILE", help="The same as the argument.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object.")
def command(path: str | None, model: str | None, as_json: bool) -> None:
    """Check a model, and say what is in it and how it was trained.

    \b
    Example:
      fstseg info my.fstseg
    """
    loaded = Model.load(path or model)
    with loaded.reading():
        families = Counter(
            name.split("/")[1] for name in loaded.parts if name.startswith("classes/")
        )
        facts = {
            "fstseg": __version__,
            "model": loaded.path,
            "format": container.VERSION,
            "portable bytes": sum(map(len, loaded.parts.values())),
            "packed bytes": sum(map(len, loaded.packed.values())),
            **loaded.summary["sizes"],
            "classes by family": dict(families),
            "standards": names_in(loaded),
            "training": json.loads(bytes(loaded.parts["weights.json"]))["training"],
        }
    if as_json:
        click.echo(json.dumps(facts, ensure_ascii=False))
        return
    for name, value in facts.items():
        click.echo(f"{name + ':':<19}{_shown(value)}")


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_shown(each)}" for name, each in value.items())
    if isinstance(value, list):
        return " ".join(map(_shown, value)) or "none"
    return f"{value:,}" if type(value) is int else str(value)
