"""`fstseg compile`, and the committed model against `grammars/`."""

import subprocess
import sys

import pytest

from conftest import ROOT
from fstseg.model import parts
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
    folder = tmp_path_factory.mktemp("compile")
    (folder / "grammars/lexicon").mkdir(parents=True)
    edits = "的了吗\n孙悟饭\t5\tperson\n朋友\t0\n"
    (folder / "grammars/lexicon/mine.tsv").write_text(edits, "utf-8")
    run("compile", folder / "grammars", "-o", folder / "build")
    return folder / "build"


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


def test_the_lexicon_transducer_writes_a_word_at_its_cost(built):
    lexicon = Model.load(built / "default.fstseg").parameters.lexicon
    symbols = pynini.SymbolTable.read_text(str(built / "lexicon.syms"))
    path = (
        pynini.accep("北京", token_type="utf8") @ pynini.Fst.read(built / "lexicon.fst")
    ).paths()
    assert [symbols.find(label) for label in path.olabels() if label] == ["北京"]
    assert float(path.weight()) == pytest.approx(
        lexicon.costs[lexicon.words.index("北京")] / 256, abs=1e-4
    )


def test_g_backs_off_by_failure_arcs_and_has_no_epsilon(built):
    g = pynini.Fst.read(built / "G.fst")
    phi = pynini.SymbolTable.read_text(str(built / "G.syms")).find("<phi>")
    assert g.properties(pynini.NO_EPSILONS, True) == pynini.NO_EPSILONS
    assert [arc.ilabel for arc in g.arcs(g.start())].count(phi) == 1


def test_only_a_changed_family_is_compiled_again(tmp_path):
    folding = (parts.DEFAULT_PARTS / "folding.npz").read_bytes()
    for family in ("lines", "others"):
        (tmp_path / family).mkdir()
        (tmp_path / family / "line.py").write_text(GRAMMAR.format("一二"), "utf-8")
    first = Build(tmp_path / "build").classes(tmp_path, folding)
    untouched = (tmp_path / "build/others/line.far").stat().st_mtime_ns
    (tmp_path / "lines/line.py").write_text(GRAMMAR.format("一二三"), "utf-8")
    second = Build(tmp_path / "build").classes(tmp_path, folding)
    assert [name for name in first if first[name] != second[name]] == ["classes/lines/line.npz"]
    assert (tmp_path / "build/others/line.far").stat().st_mtime_ns == untouched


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
