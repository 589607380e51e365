"""What the sdist holds, and what a type checker is told. tests/installed.py checks a wheel."""

import ast
import shutil
import subprocess
import sys
import tarfile

from conftest import ROOT
from fstseg import Token
from fstseg.text import clusters
from fstseg.train.raw.adaptation import TextStatistics, listable


def test_sdist_holds_what_a_wheel_is_built_from_and_nothing_built(tmp_path):
    command = ["setup.py", "-q", "egg_info", "--egg-base", tmp_path, "sdist", "-d", tmp_path]
    subprocess.run([sys.executable, *command], cwd=ROOT, check=True, capture_output=True)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        names = {member.name.partition("/")[2] for member in sdist if member.isfile()}
    sources = ["fstseg/**/*.py*", "fstseg/**/*.pxd", "models/**/*.*", "grammars/**/*.*"]
    sources += ["licenses/*", "fstseg/fst/templates/*"]
    paths = (path for pattern in sources for path in ROOT.glob(pattern) if path.suffix != ".pyc")
    assert {path.relative_to(ROOT).as_posix() for path in paths} | {"fstseg/py.typed"} <= names
    assert not [name for name in names if name.endswith((".c", ".so", ".pyc", ".fstseg"))]
    assert not [name for name in names if name.startswith(("tests/", "build/", ".build/"))]


def test_importing_an_unbuilt_clone_says_what_to_do(tmp_path):
    (tmp_path / "fstseg").mkdir()
    for name in ("__init__.py", "errors.py", "pipeline.py"):
        shutil.copy(ROOT / "fstseg" / name, tmp_path / "fstseg")
    command = [sys.executable, "-c", "import fstseg"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.stderr.endswith("is not compiled; run `make`, or leave the clone\n")


def test_stub_of_token_names_its_public_members():
    stub = ast.parse((ROOT / "fstseg/annotate/tokens.pyi").read_text("utf-8"))
    (token,) = (node for node in stub.body if isinstance(node, ast.ClassDef))
    declared = {node.name for node in ast.walk(token) if isinstance(node, ast.FunctionDef)}
    assert {name for name in declared if name[0] != "_"} == {n for n in dir(Token) if n[0] != "_"}


def test_new_words_cost_the_same_under_another_version_of_unicode(segmenter, monkeypatch):
    """A wheel's model is packed with the builder's `regex`, and used with the user's."""

    def costs():
        statistics = TextStatistics(segmenter.model, "鸪獭很多。两只鸪獭。")
        return listable(statistics, statistics.strings.lengths > 1)[2].tolist()

    expected, joinings = costs(), clusters.joinings().copy()
    joinings[joinings == clusters.Joining.LVT] = clusters.Joining.LV
    monkeypatch.setattr(clusters, "joinings", lambda: joinings)
    assert costs() == expected != []
