"""The rule file, and its rules on the decoder's best path."""

import lzma
import pickle
import subprocess
import sys

import pytest

import fstseg
from conftest import ROOT
from fstseg.errors import FstsegError, InputError
from fstseg.evaluate.explanation import rules_fired
from fstseg.model.model import Model
from fstseg.standard import Standard
from fstseg.standard.syntax import MOST_RULES, escaped

WORDS = "他 说 的 我们 人们 研究生 研究 生命 命 北京 大学 都是 很 好 哈 年 在 电视台"


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    """A model that takes the longest of a few words, so that a test knows what its rules read."""
    path = tmp_path_factory.mktemp("words") / "words.txt"
    path.write_text("\n".join(WORDS.split()), "utf-8")
    return fstseg.Segmenter(method="fmm", words=path).model


def under(rules, model=None, **options):
    model = Model.load(model)
    return fstseg.Segmenter(model, Standard(rules, "house.rules", model), **options)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("join 北京 大学", "在|北京大学"),
        ("split 都是 -> 都 是", "他|都|是"),
        ("move 研究生 命 → 研究 生命", "研究|生命"),
        ("split ??*台 -> * 台", "电视|台|的|我们"),
        ("split [!我]们 -> ? ?", "我们|人|们"),
        ("@unit = 月 日\n@unit += 年\njoin [0-9]* @unit", "5年|的|年"),
        ("join 很 {好，大学} # A comment", "很好|很大学|很|北京"),
        ("join 很 好 / 说 _", "很|好|说|很好"),
        ("join 很 好 / _ 的", "很好|的|很|好"),
        ("join 很 好 / ^ _", "很好|很|好| |很好"),
        ("join 很 好 / _ 的 $", "很|好|的|很好|的"),
        ("join ? ? -> ?好", "他|很好"),
        ("split ??? -> <word>?? ?", "研究|生|电视台"),
        ("join <!word> 年", "的|年|5年"),
        ("join 很 好\njoin 很好 的", "很好的"),
        ("join 很好 的\njoin 很 好", "很好|的"),
        ("join 很 好\nsplit 很好 -> 很 好 / _ 的", "很|好|的|很好"),
        ("join 哈 哈", "哈哈|哈哈|哈"),
        ("join 哈 哈 / 哈 _", "哈|哈哈|哈哈"),
        ("join * *", "他| |说的"),
        ("join 《 ** 》", "他|《研究生命的》|《》|《|很|《好》|》"),
        ("join 《 ** 》", f"《{'北京大学' * 40}》|很|好"),
        ("join 《 ** 》", "《|很| |好|》|《|很|\n|好|》"),
        ("join ** / 《 _ 》", "《|很好|》|很|好|《|》"),
        ("join ** / \\# _ \\#", "#|很好|#|很|好|#|很| |好|#|很|好|#|他说|#"),
        ("join 《 ** 》\njoin 《很好》 的", "《很好》的"),
        ("join 龘 好", "龘好|𠮷|好"),
        (f"join {escaped('#')} {escaped('*')}", "#*|#|好"),
    ],
)
def test_rules_do_what_they_say(listed, rules, expected):
    text = expected.replace("|", "")
    assert "|".join(under(rules, listed, method="fmm").cut(text)) == expected


def test_rules_match_across_width_case_and_script():
    assert under("join ok 的\njoin 他 說").cut("ＯＫ的，他说，他說") == [
        "ＯＫ的",
        "，",
        "他说",
        "，",
        "他說",
    ]


def test_a_run_of_digits_or_letters_is_never_cut():
    assert under("split * -> ? *").cut("2024，北京，abc") == ["2024", "，", "北", "京", "，", "abc"]


def test_a_word_splits_at_the_parts_of_its_class():
    assert under("split <person>").cut("毛泽东和欧阳修") == ["毛", "泽东", "和", "欧阳", "修"]


def test_a_result_is_tested_against_the_classes():
    assert under("join * * -> <date>").cut("在2024年3月出生") == ["在", "2024年3月", "出生"]


def test_forced_classes_and_the_users_words_are_left_alone():
    segmenter = under("split * -> ? *\njoin * *\njoin * *")
    segmenter.add_word("云原生")
    segmenter.add_split("中", "将")
    text = "看http://a.cn/b和云原生的中将"
    assert segmenter.cut(text) == ["看", "http://a.cn/b", "和", "云原生", "的中", "将"]
    assert segmenter.lattice(text).best() == segmenter.cut(text)


def test_a_pair_of_marks_takes_in_unmarked_user_words_but_no_required_boundary():
    segmenter = under("join ** / 《 _ 》")
    segmenter.add_word("云原生", tag="nz")
    segmenter.remove_word("我的书")
    assert segmenter.cut("《云原生的故事》")[1] == "云原生的故事"
    assert segmenter.tokenize("《云原生》")[1].tag == "nz"
    assert segmenter.cut("《我的书》")[1:-1] == ["我", "的", "书"]
    assert segmenter.cut("《他的书》", boundaries=[1, 4])[1] == "他的书"
    assert segmenter.lattice("《他的书》", boundaries=[2]).best()[1] == "他"
    assert next(rules_fired(segmenter, f"《{'他，' * 40}》")).endswith(f"[{'他，' * 40}]")


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("merge 北京 大学", "begins with join, split, move or include"),
        ("join 北京", "wrong number of words"),
        ("split 都是", "say where to cut"),
        ("split 都是 -> 都 有", "cannot become"),
        ("split * -> * *", "fixed length"),
        ("join <name> 的", "no kind <name>"),
        ("join @units 的", "no list @units"),
        ("join [一二 个", "out of place"),
        ("join 很 好 / 的", "needs a _"),
        ("join {很*} 好", "plain words"),
        ("join ? ? ? ? ? ? ?", "at most 6 words"),
        ("@unit += 年", "begin @unit once"),
        ("@量词 = 个 本", "with an ASCII name"),
        ("join 《 ** 》 的", "between two marks"),
        ("split ** / 《 _ 》", "between two marks"),
        ("version 2", "upgrade"),
    ],
)
def test_a_mistake_names_its_file_and_line(line, problem):
    with pytest.raises(InputError, match=rf"^house\.rules:3: .*{problem}"):
        under(f"version 1\n\n{line}")


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("join <money> <money>", "a <money> is several words; join them first"),
        ("join 很 好 / <money,age> _", "a <money> is several words"),
        ("split <url> -> * ?", "no rule changes a <url>"),
        ("join 很 <space> 好", "no rule reads whitespace"),
        ("join 很 \\  好", "no rule reads whitespace"),
        ("join i phone", "between two letters"),
        ("split * -> *[0-9] 00", "between two digits"),
        ("split ?? -> ?? *", "differ in length"),
        (f"join {'?' * 63} *", "at most 63 characters"),
    ],
)
def test_a_rule_that_can_never_match_is_reported(tmp_path, caplog, line, problem):
    (path := tmp_path / "house.rules").write_text(f"join 一 个\n{line}", "utf-8")
    fstseg.Segmenter(standard=path)
    (message,) = caplog.messages
    assert "house.rules:2: this rule can never match" in message and problem in message


@pytest.mark.parametrize("first", ["join * * -> <money>", "join <integer> 元"])
def test_a_kind_that_an_earlier_rule_makes_can_be_matched(first):
    segmenter = under(f"{first}\njoin <money> <money>\njoin 很 好 / <url> _")
    assert not list(segmenter.standard.dead_rules())
    assert segmenter.cut("花了5元6元")[-1] == "5元6元"


def test_compiling_refuses_a_standard_with_a_dead_rule(run, tmp_path):
    (tmp_path / "standards").mkdir()
    (tmp_path / "standards/own.rules").write_text("split <email>", "utf-8")
    model = tmp_path / "model"
    model.write_bytes(lzma.decompress((ROOT / "tests/released/1/model.fstseg.xz").read_bytes()))
    message = run("compile", tmp_path, "--model", model, "-o", tmp_path / "build", status=1)
    assert "own.rules:1: this rule can never match" in message


def test_too_many_rules_are_refused():
    with pytest.raises(InputError, match=f":{MOST_RULES + 1}: .* at most"):
        under("join 很 好\n" * (MOST_RULES + 1))


def test_an_unknown_standard_lists_the_known():
    with pytest.raises(FstsegError, match=r"no standard 'ctb'.*words"):
        fstseg.Segmenter(standard="ctb")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_segmenter_pickles_without_its_rule_file(tmp_path, encoding):
    path = tmp_path / "house.rules"
    path.write_bytes("# 我们的分词标准，每行一条规则\r\njoin 很 好\r\n".encode(encoding))
    pickled = pickle.dumps(fstseg.Segmenter(standard=path))
    path.unlink()
    assert len(pickled) < 1000
    assert pickle.loads(pickled).cut("天气很好") == ["天气", "很好"]


def test_fired_rules_are_told_in_order(listed):
    segmenter = under("join 很 好\n\njoin 他 说\njoin 很好 的", listed, method="fmm")
    assert list(rules_fired(segmenter, "很好的")) == [
        "house.rules:1: join 很 好  [很 好] -> [很好]",
        "house.rules:4: join 很好 的  [很好 的] -> [很好的]",
    ]


def test_cutting_under_a_standard_needs_no_numpy(tmp_path):
    (tmp_path / "house.rules").write_text("join 很 好", "utf-8")
    code = "import fstseg, sys; fstseg.Segmenter(standard=sys.argv[1]).cut('很好'); "
    code += "sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, tmp_path / "house.rules"], cwd=ROOT, check=True)


@pytest.mark.parametrize("word", ["＃", "＜integer＞", "？？们", "副＊"])
def test_full_width_sign_is_refused_unless_escaped(word):
    with pytest.raises(InputError, match=r"house\.rules:1: .* is full-width"):
        under(f"join 很 好 {word}")
    assert len(under(f"join 很 好 {escaped(word)}\njoin ？ ？").standard.rules) == 2
