"""Models and rule files of every released format still open, whole."""

import lzma
import pickle
import subprocess
import sys

import pytest

import fstseg
from conftest import ROOT
from fstseg.adapters import archive
from fstseg.model import container
from fstseg.model.assembly import LEARNED_PARTS
from fstseg.model.model import Model

FOLDERS = sorted((ROOT / "tests/released").iterdir())


def model_in(folder, scratch):
    (scratch / "model").write_bytes(lzma.decompress((folder / "model.fstseg.xz").read_bytes()))
    return scratch / "model"


def test_every_earlier_format_has_its_files():
    assert set(range(1, container.VERSION)) <= {int(folder.name) for folder in FOLDERS}


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("method", ["full", "ngram", "crf"])
def test_a_released_model_cuts_in_its_own_standard(folder, method, tmp_path):
    words = fstseg.Segmenter(model_in(folder, tmp_path), method=method).cut(
        "學生們參觀了長江大橋。"
    )
    assert words == ["學生", "們", "參觀", "了", "長江", "大橋", "。"]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_released_rule_file_applies_every_rule(folder, tmp_path):
    segmenter = fstseg.Segmenter(model_in(folder, tmp_path), standard=folder / "house.rules")
    assert segmenter.cut("学生们正在讨论长江大桥") == ["学生们", "正", "在讨论", "长江大桥"]
    assert segmenter.cut("研究生") == ["研究", "生"]


FIRST = ROOT / "tests/released/1"
DRESSED = "学生们正在讨论蓝湾咖啡，研究生喜欢生命的起源。"


def assert_has_its_user_words(segmenter):
    """Each saved segmenter has a tagged word, a marked one, a removal and a split."""
    tokens = segmenter.tokenize(DRESSED)
    words = [token.text for token in tokens]
    assert [(token.text, token.tag) for token in tokens if token.tag] == [("蓝湾咖啡", "nz")]
    assert "生命的" in words and "喜欢" not in words and "研究" in words


def assert_is_the_small_segmenter(segmenter):
    assert_has_its_user_words(segmenter)
    assert segmenter.cut(DRESSED)[:2] == ["学生们", "正在讨论"]
    assert segmenter.options.without == ("morphology",)
    assert [e.text for e in segmenter.entities("市长参观了长江大桥。")] == ["市长", "长江大桥"]


def test_a_released_model_finds_the_names_that_it_learned_and_its_values(tmp_path):
    (tmp_path / "model").write_bytes(lzma.decompress((FIRST / "names.fstseg.xz").read_bytes()))
    text = "市长正在讨论生命的起源。王小明参观了长江大桥，花了三百万元，占96.4%，在2024年3月5日。"
    assert [
        (e.text, e.kind, e.value) for e in fstseg.Segmenter(tmp_path / "model").entities(text)
    ] == [
        ("市长", "person", None),
        ("生命的起源", "organization", None),
        ("王小明", "person", None),
        ("长江大桥", "place", None),
        ("三百万元", "money", 3_000_000),
        ("96.4%", "percent", 0.964),
        ("2024年3月5日", "date", "2024-03-05"),
    ]


def test_a_released_rule_file_that_starts_from_ud_has_its_model_and_its_own_rules():
    segmenter = fstseg.Segmenter(standard=FIRST / "from_ud.rules")
    assert segmenter.model is Model.load("ud")
    assert segmenter.cut("我们参观了，这个问题") == ["我们", "参观了", "，", "这", "个", "问题"]
    other = fstseg.Segmenter(Model.load("ud"), standard=FIRST / "from_ud.rules")
    assert len(other.standard.rules) > len(segmenter.standard.rules) == 1


def test_a_released_build_of_the_default_keeps_the_ud_weights_that_it_holds(tmp_path):
    parts = {
        name: bytes(data) for name, data in Model.load(model_in(FIRST, tmp_path)).parts.items()
    }
    held = {f"standards/ud/{name}": parts[name] for name in LEARNED_PARTS}
    build = Model.from_parts(
        parts | held | {"standards/ud.rules": "join ?? 们\nweights ud".encode()}
    )
    segmenter = fstseg.Segmenter(build, standard="ud")
    assert segmenter.model is not build
    assert segmenter.model.parts["lexicon.npz"] == parts["lexicon.npz"]
    assert segmenter.cut("学生们") == ["学生", "们"]


def test_released_archives_open_whole():
    assert_is_the_small_segmenter(archive.loads((FIRST / "segmenter.zip").read_bytes()))
    default = archive.loads((FIRST / "default.zip").read_bytes())
    assert_has_its_user_words(default)
    assert default.cut("王小明") == ["王", "小明"]


def test_released_pickles_open_whole():
    saved = pickle.loads(lzma.decompress((FIRST / "objects.pickle.xz").read_bytes()))
    assert_is_the_small_segmenter(saved["own"])
    assert_has_its_user_words(saved["default"])
    assert saved["ud"].model is Model.load("ud")
    assert saved["sklearn"]("蓝湾咖啡，朋友们") == ["蓝湾咖啡", "朋友", "们"]
    assert saved["jieba"].lcut("蓝湾咖啡") == ["蓝湾咖啡"]
    first, *_, last = saved["tokens"]
    assert (first.tag, last.whole.text, last.value) == ("nz", "5公斤", 5)
    assert saved["lattice"].nbest(1) == [
        (["他", "说", "的", "确实", "在理"], pytest.approx(0.82143656))
    ]


def test_a_released_token_unpickles_before_fstseg_is_imported():
    code = r"import pickle; print(pickle.loads(b'cfstseg.decode.tokens\nToken\n.').__name__)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "Token\n"


def test_a_released_class_keeps_a_match_that_todays_grammar_would_refuse(tmp_path):
    (tmp_path / "model").write_bytes(lzma.decompress((FIRST / "names.fstseg.xz").read_bytes()))
    entities = fstseg.Segmenter(tmp_path / "model").entities("5美元 3块蛋糕")
    assert [(e.text, e.kind, e.value, e.unit) for e in entities if e.kind == "money"] == [
        ("5美元", "money", 5, "USD"),
        ("3块", "money", None, None),
    ]
