"""`fstseg compile`, and the committed model against `grammars/`."""

import re
import shutil
import subprocess
import sys

import pytest

from conftest import ROOT
from fstseg import FstsegError
from fstseg.model import parts
from fstseg.model.assembly import class_changes, with_classes
from fstseg.model.model import Model, read_parts
from fstseg.model.parameters import CLASS_PARTS

pynini = pytest.importorskip("pynini")

from fstseg.fst.compiler import Build  # noqa: E402

GRAMMAR = """from fstseg.fst.grammar import Class, one_of

def grammar():
    return Class(one_of("{}") + "号线")
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory, run):
    """A folder from `init`, with edits of the lexicon and the example's class, after `make`."""
    folder = tmp_path_factory.mktemp("compile") / "mine"
    run("init", folder)
    for path in folder.glob("grammars/*/[!_]*.py"):  # Quicker, and the model keeps their classes.
        path.unlink()
    edits = "的了吗\n孙悟饭\t5\tperson\n朋友\t0\n"
    (folder / "grammars/lexicon/mine.tsv").write_text(edits, "utf-8")
    shutil.copytree(ROOT / "examples/article", folder / "grammars/law")
    said = subprocess.check_output(["make", "DROP=factoids/ip"], cwd=folder).decode()
    kept = len(Model.load().parameters.classes) - 1
    assert f"added law/article; dropped factoids/ip; kept {kept} classes" in said
    return folder / "build"


def test_the_example_s_class_has_values_beside_the_model_s_own(built, capsys, monkeypatch):
    readme = (ROOT / "examples/article/README.md").read_text("utf-8")
    _, code, printed = re.findall(r"(?s)```\w+\n(.*?)```", readme)
    monkeypatch.chdir(built.parents[1])
    exec(code)
    assert capsys.readouterr().out == printed


def test_init_replaces_no_grammars(built, run):
    assert "grammars: is there already" in run("init", built.parent, status=1)


def test_the_committed_classes_are_what_the_grammars_compile_to(tmp_path):
    committed = read_parts(parts.DEFAULT_PARTS)
    compiled = Build(tmp_path).classes(ROOT / "grammars", committed["folding.npz"])
    assert set(compiled) == {name for name in committed if name.startswith(CLASS_PARTS)}
    for name, part in compiled.items():
        assert parts.content(part) == parts.content(committed[name]), f"run make; {name} is stale"


def test_a_listed_word_is_added_and_one_with_count_zero_removed(run, built):
    words = run("segment", "--model", built / "default.fstseg", stdin="孫悟飯的朋友是你的了吗\n")
    assert {"孫悟飯", "的了吗"} <= set(words.split())
    assert "朋友" not in words.split()


def test_a_build_is_exported_with_its_edits(built):
    text = pynini.accep("的了吗")
    for name in ("utf8", "fold", "W", "G"):
        text @= pynini.Fst.read(built / f"{name}.fst")
    assert pynini.shortestpath(text).string(text.output_symbols()) == "<unk>"


def test_compile_adds_replaces_and_drops_classes_by_name_and_says_so(tmp_path):
    for name in ("lines/metro", "factoids/ip"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / f"{name}.py").write_text(GRAMMAR.format("一二"), "utf-8")
    given = read_parts(parts.DEFAULT_PARTS)
    classes = Build(tmp_path / "build").classes(tmp_path, given["folding.npz"])
    count = sum(name.startswith(CLASS_PARTS) for name in given)
    said = "added lines/metro; replaced factoids/ip"
    assert class_changes(given, with_classes(given, classes)) == f"{said}; kept {count - 1} classes"
    dropped = with_classes(given, classes, ["factoids/url", "lines"])
    said = f"replaced factoids/ip; dropped factoids/url; kept {count - 2} classes"
    assert class_changes(given, dropped) == said
    only = with_classes(given, classes, drop_missing=True)
    assert {name for name in only if name.startswith(CLASS_PARTS)} == set(classes)
    with pytest.raises(FstsegError, match=r"cannot drop 'ip'; .*factoids/ip"):
        with_classes(given, classes, ["ip"])


def test_only_a_changed_family_is_compiled_again(tmp_path):
    folding = (parts.DEFAULT_PARTS / "folding.npz").read_bytes()
    for family in ("lines", "others"):
        (tmp_path / family).mkdir()
        (tmp_path / family / "line.py").write_text(GRAMMAR.format("一二"), "utf-8")
    first = Build(tmp_path / "build").classes(tmp_path, folding)
    untouched = (tmp_path / "build/classes/others/line.npz").stat().st_mtime_ns
    (tmp_path / "lines/line.py").write_text(GRAMMAR.format("一二三"), "utf-8")
    second = Build(tmp_path / "build").classes(tmp_path, folding)
    assert [name for name in first if first[name] != second[name]] == ["classes/lines/line.npz"]
    assert (tmp_path / "build/classes/others/line.npz").stat().st_mtime_ns == untouched


def test_segmenting_imports_no_heavy_package():
    code = "import sys, fstseg; fstseg.tokenize('你好'); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT, check=True
    )
    assert not {"numpy", "regex", "pynini", "chardet", "click"} & set(done.stdout.split())


def test_a_lexicon_edit_reaches_the_standard_ud(run, built):
    for options in (
        ("--model", built / "ud.fstseg"),
        ("--model", built / "default.fstseg", "--standard", "ud"),
    ):
        words = run("segment", *options, stdin="这个朋友是你的了吗\n").split()
        assert words[:2] == ["这", "个"] and "的了吗" in words and "朋友" not in words
