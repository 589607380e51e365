"""Classes of a user's own, in a real segmenter: outputs, conditions, weights and compiled FSTs."""

from dataclasses import replace

import pytest

pynini = pytest.importorskip("pynini")

import fstseg  # noqa: E402
import tiny  # noqa: E402
from fstseg.errors import InputError  # noqa: E402
from fstseg.fst.class_compiler import compile_class, grammar_files  # noqa: E402
from fstseg.fst.trial import try_grammars  # noqa: E402
from fstseg.model.model import Model  # noqa: E402
from fstseg.model.parameters import class_part  # noqa: E402
from fstseg.train.trainer import train  # noqa: E402

ARTICLE = "delete('第') + mapping({'二百六十四': 264, '五': 5}) + delete('条')"


@pytest.fixture(scope="module")
def base(segmenter):
    """A small model, with few of our classes."""
    ours = segmenter.model.parameters
    kept = [each for each in ours.classes if each.kind in ("url", "code", "alphabetic")]
    return train(tiny.sentences(60), grammar=replace(ours, classes=kept, others={}))


@pytest.fixture
def build(base, tmp_path):
    """Compile a class, try its examples as `make` does, and give a segmenter and the notices."""
    (family := tmp_path / "mine").mkdir()

    def build(arguments=None, examples=""):
        if arguments:
            imports = "from pathlib import Path\nimport pynini\nfrom fstseg.fst.grammar import *"
            source = f"{imports}\n\ndef grammar():\n    return Class({arguments})\n"
            (family / "sample.py").write_text(source, "utf-8")
        (family / "sample.txt").write_text(examples, "utf-8")
        (path,) = grammar_files(tmp_path)
        compiled = compile_class(path, base.folding)
        model = Model.from_parameters(replace(base, classes=[*base.classes, compiled]))
        segmenter = fstseg.Segmenter(model)
        notices = list(try_grammars(tmp_path, model, segmenter.tokenize, [class_part(compiled)]))
        return segmenter, notices

    build.family = family
    return build


def found(segmenter, text):
    return [(e.text, e.value) for e in segmenter.entities(text) if e.kind == "sample"]


@pytest.mark.parametrize("strength", ["SURE", "FORCED"])
def test_a_class_writes_its_own_value(build, strength):
    segmenter, _ = build(f"{ARTICLE}, {strength}")
    assert found(segmenter, "依照第二百六十四條的规定") == [("第二百六十四條", 264)]


def test_a_class_with_no_output_has_no_value(build):
    segmenter, _ = build("'3-羟基苯甲酸'")
    assert found(segmenter, "3-羟基苯甲酸") == [("3-羟基苯甲酸", None)]


def test_a_wildcard_copies_what_it_reads_and_a_value_may_be_text(build):
    segmenter, _ = build("rewrite('港股', 'HK.') + repeat(ANY_DIGIT, 4, 4)")
    assert found(segmenter, "港股0700") == [("港股0700", "HK.0700")]


def test_the_cheapest_output_wins_and_a_tie_gives_none(build):
    readings = "rewrite('甲乙', '1') | costing(rewrite('甲乙', '2'), 1)"
    segmenter, _ = build(f"{readings} | rewrite('丙丁', '3') | rewrite('丙丁', '4')")
    assert found(segmenter, "甲乙，丙丁") == [("甲乙", 1), ("丙丁", None)]


def test_an_ambiguous_transducer_takes_bounded_time(build):
    segmenter, _ = build("repeat(rewrite('甲', '1') | rewrite('甲', '2'))")
    assert found(segmenter, "甲" * 60) == [("甲" * 60, None)]


def test_a_condition_looks_at_whole_words(build):
    segmenter, _ = build("not_preceded_by('我们') + '甲乙' + followed_by('老师', '研')")
    texts = "甲乙老师", "我们甲乙老师", "甲乙市长", "甲乙研究"
    assert [bool(found(segmenter, text)) for text in texts] == [True, False, False, False]


def test_a_forced_class_has_its_cuts_and_its_longest_match_that_meets_its_conditions(build):
    segmenter, _ = build("'喜' + CUT + repeat('欢') + not_followed_by('呀'), FORCED")
    assert segmenter.cut("喜欢欢欢呀")[:2] == ["喜", "欢欢"]
    assert found(segmenter, "喜欢欢欢呀") == [("喜欢欢", None)]


def test_a_weight_makes_an_example_win_that_is_reported_without_it(build):
    example = "+ 他们喜«欢研»究"
    with pytest.raises(InputError, match=r"sample\.txt:1: the segmenter gives 喜欢/word 研究/word"):
        build("'欢研'", example)
    segmenter, notices = build("'欢研', weight=30", example)
    assert "欢研" in segmenter.cut("他们喜欢研究") and not notices


def test_an_example_that_gets_another_kind_is_reported(build):
    stock = "repeat(ANY_DIGIT, 4, 4) + '.HK'"
    with pytest.raises(InputError, match=r"sample\.txt:2: the segmenter gives 0700\.HK/url"):
        build(stock, "# Stocks\n+ 0700.HK")
    assert build(f"{stock}, FORCED, priority=1", "+ 0700.HK")[1] == []


def test_a_class_names_what_a_forced_class_of_negative_priority_has_cut(build):
    assert found(build("'ISO-' + repeat(ANY_DIGIT)")[0], "通过ISO-9001") == [("ISO-9001", None)]


@pytest.mark.parametrize(
    ("example", "problem"),
    [
        ("+ 第五条 = 6", "the value of '第五条' is 5, not 6"),
        ("+ 第五条 = 5 kg", "is 5 none, not 5 kg"),
        ("- 见«第五条»", "should be refused"),
    ],
)
def test_a_wrong_value_or_context_is_reported(build, example, problem):
    with pytest.raises(InputError, match=problem):
        build(f"{ARTICLE} + not_followed_by('鱼')", example)


@pytest.mark.parametrize(
    ("pattern", "remedy"),
    [
        ("pynini.accep('公斤', token_type='byte')", "its labels are bytes"),
        ("literal('GB 1234')", r"CUT \+ ANY_SPACE \+ CUT"),
        ("'国发[2024]' + one_of('12')", r'write literal\("\[2024\]"\)'),
        ("'[注释]' + one_of('12')", r'write literal\("\[注释\]"\)'),
        ("literal('❤\\ufe0f')", "U\\+FE0F only goes with"),
        ("ANY_CAPITAL + '股'", "only a condition"),
        ("'甲' + repeat(insert('1'))", "write without end"),
        ("'甲', weight=500", "too large"),
    ],
)
def test_a_pattern_that_cannot_work_is_reported(build, pattern, remedy):
    with pytest.raises(InputError, match=rf"sample\.py.*{remedy}"):
        build(pattern)


def articles(token_type):
    rows = [("第二百六十四条", "264"), ("附则", "附则二")]
    return pynini.string_map(rows, input_token_type=token_type, output_token_type=token_type)


@pytest.mark.parametrize("token_type", ["byte", "utf8"])
@pytest.mark.parametrize("suffix", ["fst", "far"])
def test_a_compiled_fst_is_a_class(build, token_type, suffix):
    if suffix == "fst":
        articles(token_type).write(build.family / "sample.fst")
    else:
        with pynini.Far(str(build.family / "sample.far"), "w") as far:
            far["OTHER"], far["SAMPLE"] = pynini.accep("x"), articles(token_type)
    segmenter, _ = build(examples="+ 第二百六十四条 = 264")
    assert found(segmenter, "第二百六十四條和附則") == [("第二百六十四條", 264), ("附則", "附则二")]


def test_a_far_of_several_entries_needs_a_key(build):
    with pynini.Far(str(build.family / "sample.far"), "w") as far:
        far["A"], far["B"] = pynini.accep("x"), articles("byte")
    with pytest.raises(InputError, match="choose one of A, B"):
        build()
    segmenter, _ = build("compiled(Path(__file__).with_suffix('.far'), 'B')")
    assert found(segmenter, "附则") == [("附则", "附则二")]


def test_a_file_that_is_no_fst_is_named(build):
    (build.family / "sample.fst").write_text("0 1 a a\n1\n")
    with pytest.raises(InputError, match=r"sample\.fst: OpenFst cannot read"):
        build()
