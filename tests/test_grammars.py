from pathlib import Path

import pytest

pytest.importorskip("pynini")

from fstseg.errors import InputError
from fstseg.fst.class_compiler import compile_class, grammar_files
from fstseg.fst.examples import check_examples
from fstseg.fst.grammar import entries
from fstseg.model import parts
from fstseg.model.folding import decode as decode_folding

GRAMMARS = Path(__file__).parents[1] / "grammars"
FOLDING = decode_folding((parts.DEFAULT_PARTS / "folding.npz").read_bytes())

PLURAL = """
from fstseg.fst.grammar import *

def grammar():
    plural = any_of("朋友", "同学") + PART + affix("们")
    weight = "5" + any_of(CUT, CUT + ANY_SPACE + CUT) + "kg"
    return Class(plural | weight | "甲" + optional(PART) + "乙")
"""


def write_grammar(folder, source, examples=None):
    path = folder / "family" / "sample.py"
    path.parent.mkdir(exist_ok=True)
    path.write_text(source, "utf-8")
    if examples is not None:
        path.with_suffix(".txt").write_bytes(examples.encode())
    return path


def check(path):
    return check_examples(path, compile_class(path, FOLDING), FOLDING)


@pytest.mark.parametrize(
    "path", grammar_files(GRAMMARS), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_grammar_agrees_with_its_examples(path):
    assert check(path) > 0


def test_examples_show_cuts_parts_affixes_and_spaces(tmp_path):
    examples = "# Plurals\n+ 朋友|{们}\n+ 同學|{們}\n\n+ ５ KG\n+ 5 ␣ kg\n- 朋友\n"
    assert check(write_grammar(tmp_path, PLURAL, examples)) == 5


def test_examples_may_be_saved_on_windows(tmp_path):
    assert check(write_grammar(tmp_path, PLURAL, "\ufeff+ 朋友|{们}\r\n- 朋友\r\n")) == 2


def test_grammar_needs_no_examples(tmp_path):
    assert check(write_grammar(tmp_path, PLURAL)) == 0


@pytest.mark.parametrize(
    ("example", "problem"),
    [
        ("+ 老师|{们}", "does not accept '老师们'"),
        ("+ 朋友 们", "the best parse is '朋友|{们}'"),
        ("- 朋友们", "should be refused"),
        ("+ 甲|乙", "tie"),
        ("朋友们", "start the line with"),
    ],
)
def test_failing_example_names_its_file_and_line(tmp_path, example, problem):
    path = write_grammar(tmp_path, PLURAL, f"# Plurals\n+ 朋友|{{们}}\n{example}\n")
    with pytest.raises(InputError) as caught:
        check(path)
    assert str(caught.value).startswith(f"{path.with_suffix('.txt')}:3: ")
    assert problem in str(caught.value)


@pytest.mark.parametrize(
    "statement",
    ["return Class('甲' +)", "return Class(missing)", "return Class(one_of('甲') + '[')"],
)
def test_grammar_error_names_its_file_and_line(tmp_path, statement):
    source = f"from fstseg.fst.grammar import *\n\ndef grammar():\n    {statement}\n"
    path = write_grammar(tmp_path, source)
    with pytest.raises(InputError) as caught:
        compile_class(path, FOLDING)
    assert str(caught.value).startswith(f"{path}:4: ")


def test_error_in_a_shared_piece_names_that_file(tmp_path):
    path = write_grammar(tmp_path, "from ._shared import piece\n\ndef grammar():\n    piece()\n")
    path.with_name("_shared.py").write_text("def piece():\n    return 1 / 0\n")
    with pytest.raises(InputError, match=r"_shared\.py:2: ZeroDivisionError"):
        compile_class(path, FOLDING)


def test_excluding_sees_through_marks(tmp_path):
    source = (
        "from fstseg.fst.grammar import *\n\ndef grammar():\n"
        "    return Class(excluding(one_of('一两') + CUT + '块', '一块'))\n"
    )
    assert check(write_grammar(tmp_path, source, "+ 两 块\n- 一块\n")) == 2


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("# 单位\n公斤\t1.5\n千克\t-2\n市斤\n", "utf-8"),
        ("# 常用的重量单位\r\n公斤\t1.5\r\n千克\t-2\r\n市斤\t\r\n", "gb18030"),
        ("公斤\t1.5\r\n\t\r\n千克\t-2\r\n市斤\r\n", "utf-16"),
        ('word,cost\n"公斤",1.5\n"千克",-2\n市斤,\n', "utf-8-sig"),
        ("公斤;1,5\n千克;-2\n市斤;\n", "utf-8"),
        ("公斤 1.5\n千克  -2\n 市斤 # 500克\n", "utf-8"),
    ],
)
def test_list_reads_the_same_however_it_is_saved(tmp_path, text, encoding):
    (path := tmp_path / "units.tsv").write_bytes(text.encode(encoding))
    assert entries(path) == [("公斤", 1.5), ("千克", -2), ("市斤", 0)]


@pytest.mark.parametrize("cost", ["很高", "nan", "#DIV/0!"])
def test_bad_cost_names_its_line(tmp_path, cost):
    (path := tmp_path / "units.tsv").write_text(f"公斤\t1\n千克\t{cost}\n", "utf-8")
    with pytest.raises(InputError, match=r"units\.tsv:2: "):
        entries(path)


def test_examples_may_be_utf16(tmp_path):
    path = write_grammar(tmp_path, PLURAL)
    path.with_suffix(".txt").write_text("+ 朋友|{们}\n- 朋友\n", "utf-16")
    assert check(path) == 2
