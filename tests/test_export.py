"""The export, run with OpenFst's own tools, against the decoder."""

import random
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import fstseg
import tiny
from conftest import ROOT
from fstseg.evaluate import score
from fstseg.model.model import Model
from fstseg.train.trainer import train
from texts import PIECES, SENTENCES

pynini = pytest.importorskip("pynini")
pytestmark = pytest.mark.skipif(not shutil.which("fstcompose"), reason="needs OpenFst's tools")

from fstseg.fst import arrays, from_lattice, from_text  # noqa: E402
from fstseg.fst.compiler import Build  # noqa: E402
from fstseg.fst.labels import Labels  # noqa: E402
from fstseg.fst.word_transducer import UserEntries, WordTransducers  # noqa: E402

RULES = """
split <person> / _ 在                  # At its parts.
join <integer> ? -> <length>           # Only if a class takes the new word.
join 的 的                             # The left of two that overlap.
move 北京 大学 -> 北 京大学 / ^ _ $
join 《 ** 》
split * -> 喜 <!unknown>               # Only if the piece is listed, and it is not.
split 20?? -> ?? ??                    # Never inside a run.
"""
USER_WORDS = "正在讨论\nBlue Harbor咖啡\n师喜 !\n起源 0\n他 | 们\n"


@pytest.fixture(scope="module")
def model():
    return Model.from_parameters(train(tiny.sentences(300)))


@pytest.fixture(scope="module")
def plain(model, tmp_path_factory):
    Build(folder := tmp_path_factory.mktemp("plain")).export(model)
    return folder


@pytest.fixture(scope="module")
def segment(tmp_path_factory):
    """Run a `segment.sh` with nothing on the path but OpenFst's tools."""
    tools = tmp_path_factory.mktemp("tools")
    for tool in Path(shutil.which("fstcompose")).parent.glob("f[sa][tr]*"):
        (tools / tool.name).symlink_to(tool)

    def segment(folder, text, status=0):
        data = text.encode() if isinstance(text, str) else text
        options = {"input": data, "env": {"PATH": str(tools)}, "capture_output": True}
        done = subprocess.run([folder / "segment.sh"], **options, check=False)
        assert done.returncode == status, done.stderr
        return (done.stderr if status else done.stdout).decode()

    return segment


def test_the_script_finds_a_path_for_every_line_and_agrees_with_ngram(model, plain, segment):
    generator = random.Random(0)
    pieces = [piece for piece in PIECES if not {"\0", "\n"} & set(piece)]
    pieces += ["\U0010ffff", "\u0378", "\u3000", "\x1b", "한국", "क्षि", "\\", "<eps>"]
    lines = [*map("".join, tiny.sentences(300, seed=1)), *SENTENCES, "", " ", "-n"]
    lines += ["".join(generator.choices(pieces, k=8)) for _ in range(200)]
    printed = segment(plain, "\ufeff" + "\r\n".join(lines)).split("\n")
    assert printed.pop() == ""
    assert ["".join(line.split()) for line in printed] == ["".join(line.split()) for line in lines]
    expected = fstseg.Segmenter(model, method="ngram").cut_lines("\n".join(lines)).decode()
    assert score(map(str.split, expected.split("\n")), map(str.split, printed)).f1 > 0.99


def test_a_forced_class_is_cut_as_its_pattern_says(plain, segment):
    assert segment(plain, "喜欢75mg和http://a.cn/b2\n") == "喜欢 75 mg 和 http://a.cn/b2\n"


def test_the_script_refuses_text_that_is_not_utf8(plain, segment):
    assert "lines 1 to 2 are not all UTF-8" in segment(plain, "好\n我们\n".encode("gbk"), status=1)


def test_rules_and_user_words_reach_the_script_and_a_later_export_clears_them(
    model, segment, run, tmp_path
):
    files = {"--model": tmp_path / "m", "--standard": tmp_path / "r", "--user-dict": tmp_path / "u"}
    model.save(files["--model"])
    files["--standard"].write_text(RULES, "utf-8")
    files["--user-dict"].write_text(USER_WORDS, "utf-8")
    run("export", "-o", tmp_path / "out", *(part for option in files.items() for part in option))
    expected = [
        "歐陽 修 在 北京 大学",
        "12米",
        "12 本",
        "的的 的 问题",
        "北 京大学",
        "北 京大学",
        "《生命的问题》 《 我们",
        "我们 喜欢 2024",
        "市长 正在讨论 blue\xa0harbor咖啡",
        "老 师喜 欢",
        "他 们 研究 生命 的 起 源",
    ]
    text = "".join(line.replace(" ", "").replace("\xa0", " ") + "\n" for line in expected)
    assert segment(tmp_path / "out", text).splitlines() == expected
    decoder = fstseg.Segmenter(*files.values(), method="ngram")
    assert decoder.cut_lines(text).decode().splitlines() == expected

    Build(tmp_path / "out").export(model)
    assert not list((tmp_path / "out").glob("standard/*"))


def test_a_model_with_one_set_of_weights_and_no_class_is_exported_too(model, segment, tmp_path):
    unigrams = model.scorings["ngram"]._replace(machines={})
    bare = Model.from_parameters(replace(model.parameters, classes=[], scorings={"full": unigrams}))
    Build(tmp_path).export(bare)
    assert segment(tmp_path, "我们喜欢abc12\n") == "我们 喜欢 abc 12\n"


def test_every_transducer_has_the_one_table_with_all_its_labels(plain):
    table = pynini.SymbolTable.read_text(str(plain / "symbols.txt")).labeled_checksum()
    fsts = [pynini.Fst.read(path) for path in plain.rglob("*.fst")]
    assert len(fsts) == 9 and all(fst.verify() for fst in fsts)
    sides = (side for fst in fsts for side in (fst.input_symbols(), fst.output_symbols()))
    assert {side.labeled_checksum() for side in sides} == {table}


def test_the_readme_s_command_prints_kinds_and_tokens(plain):
    (command,) = re.findall(r"(?s)```sh\n(.*?)```", (plain / "README.md").read_text("utf-8"))
    arcs = subprocess.check_output(command, shell=True, cwd=plain).decode().splitlines()
    labels = [arc.split("\t")[2:4] for arc in arcs[:-1]]
    assert "".join(read for read, _ in labels if read[0] != "/") == "王小明在学习中文"
    assert "小明" in [token for read, token in labels if read[0] == "/"]


def test_classes_show_their_names_and_marks(plain):
    classes = pynini.Fst.read(plain / "classes.fst")
    parses = (pynini.accep("2024年3月", token_type="utf8") @ classes).paths(
        None, classes.output_symbols()
    )
    assert "factoids/date 2 0 2 4 <PART> 年 <CUT> 3 <PART> 月" in parses.ostrings()


def test_i_composed_with_w_and_g_gives_the_words_of_cut(model, plain):
    w, g = (pynini.Fst.read(plain / "full" / name) for name in ("W.fst", "G.fst"))
    decoder = fstseg.Segmenter(model)
    for text in [*map("".join, tiny.sentences(30, seed=2)), "他們喜歡 cafe\u0301和2024", ""]:
        best = pynini.shortestpath(from_text(text, w.input_symbols(), model) @ w @ g)
        words = best.project("input").string("utf8").split()
        assert words == [word for word in decoder.cut(text) if not word.isspace()]


@pytest.mark.parametrize(("surprisal", "is_word"), [(1, True), (30_000, False)])
def test_w_has_only_the_cheaper_of_a_word_and_a_sure_class(model, surprisal, is_word):
    parameters, row = model.parameters, model.parameters.lexicon.words.index("三")
    surprisals = parameters.lexicon.surprisals.copy()
    surprisals[row] = surprisal
    parameters = replace(parameters, lexicon=replace(parameters.lexicon, surprisals=surprisals))
    labels = Labels(parameters)
    w = WordTransducers(parameters, labels).to_tokens(
        parameters.scoring("ngram"), UserEntries({}, ())
    )
    paths = (arrays.string([ord("三"), labels.ends["integer"]]) @ w).paths(None, labels.table)
    assert [written == "三" for written in paths.ostrings()] == [is_word]


def test_a_lattice_composes_with_the_exported_g(model, plain):
    g = pynini.Fst.read(plain / "G.fst")
    lattice = fstseg.Segmenter(model).lattice("他們喜歡", density=1)
    best = pynini.shortestpath(from_lattice(lattice, g.input_symbols(), model.folding) @ g)
    assert best.string(g.output_symbols()) == "他们 喜欢"
    lattice = fstseg.Segmenter(model).lattice("魑魅魍魉 𠮷 龘 2024年 x")
    assert (from_lattice(lattice, g.input_symbols()) @ g).num_states()


def test_an_unchanged_export_is_not_written_again_unless_a_file_is_gone(model, plain):
    written = (plain / "W.fst").stat().st_mtime_ns
    Build(plain).export(model)
    assert (plain / "W.fst").stat().st_mtime_ns == written
    (plain / "G.fst").unlink()
    Build(plain).export(model)
    assert (plain / "G.fst").exists()


def test_an_export_replaces_no_file_of_another_s(run, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "README.md: would be replaced" in run("export", "-o", tmp_path, status=1)
    assert (tmp_path / "README.md").read_text() == "mine"


def test_the_manual_s_composition_runs(capsys):
    (code,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/export.md").read_text("utf-8"))
    exec(code.replace("cascade", str(ROOT / "build")))
    assert capsys.readouterr().out.split() == code.rpartition("#")[2].split()
