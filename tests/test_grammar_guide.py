import re
import shutil
from pathlib import Path

import pytest

from fstseg.model.model import Model
from fstseg.model.parameters import class_part

ROOT = Path(__file__).parents[1]


def test_following_the_guide_adds_a_kind(segmenter, run, tmp_path):
    pytest.importorskip("pynini")
    from fstseg.fst.class_compiler import compile_class
    from fstseg.fst.examples import check_examples

    guide = (ROOT / "docs" / "grammars.md").read_text("utf-8").partition("## Add a class")[2]
    shutil.copytree(ROOT / "grammars" / "factoids", tmp_path / "grammars" / "factoids")
    for name, content in re.findall(r"`(grammars/\S+)`.*?```\w+\n(.*?)```", guide, re.DOTALL):
        (tmp_path / name).write_text(content, "utf-8")

    grammar, folding = tmp_path / "grammars/factoids/power.py", segmenter.model.parameters.folding
    compiled = compile_class(grammar, folding)
    assert check_examples(grammar, compiled, folding) == 3
    parts = {**segmenter.model.parts, class_part(compiled): compiled.encode()}
    Model.from_parts(parts).save(tmp_path / "new.fstseg")

    command, result = re.search(r"\$ fstseg (.*)\n\.\.\.\n(.*\n)", guide).groups()
    assert run(*command.split(), "--model", tmp_path / "new.fstseg").endswith(result)
