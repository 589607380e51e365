"""Cuts that hold whatever the model has learned."""

import pytest

import fstseg
import tiny
from fstseg.model.model import Model
from fstseg.train.trainer import train

CONTEXTS = [
    ("", ""),
    ("氯吡格雷", "每日"),
    ("这款手机", "版"),
    ("第", "次"),
    ("，", "。"),
    (" ", " "),
]


@pytest.fixture(scope="module", params=["default", "glued"])
def any_model(request, segmenter):
    """The default, and one that was taught to run Chinese, figures and letters together."""
    if request.param == "default":
        return segmenter
    glued = [["格雷75mg每日", "手机12GB版"], ["C", "+", "+", "Vue", ".", "js"]]
    return fstseg.Segmenter(Model.from_parameters(train(tiny.sentences(30) + glued * 30)))


@pytest.mark.parametrize(
    "pieces",
    [
        *["75|mg", "12|GB", "4.7|kΩ", "1,000|ml", "5|mg/kg", "25|°C", "90|m2", "1|h|30|min"],
        *["15|k|-|25|k", "10|x|20|cm", "5G", "5|g", "1080p", "2024-03-05"],
        *["C++", ".NET", "Vue.js", "README.md", "os.path.join", "max_retry_count", "iPhone15"],
        *["CVE-2021-44228", "[流泪]", "^_^"],
    ],
)
def test_technical_text_is_cut_alike_in_every_context(any_model, pieces):
    for before, after in CONTEXTS:
        words = any_model.cut(before + pieces.replace("|", "") + after)
        assert f"|{pieces}|" in f"|{'|'.join(words)}|"


def test_a_dose_does_not_cut_a_users_word():
    segmenter = fstseg.Segmenter()
    segmenter.add_word("75mg装", forced=True)
    assert "75mg装" in segmenter.cut("买了75mg装的")
    assert segmenter.cut("每次75mg", spans=[(2, 6)])[-1] == "75mg"


@pytest.mark.parametrize("code", ["ValueError", "getElementById", "os.path.join", "Llama-2"])
def test_an_identifier_is_never_a_name(segmenter, code):
    for text in (f"{code}说，他同意。", f"记者{code}报道", f"他住在{code}。"):
        kinds = {entity.kind for entity in segmenter.entities(text) if code in entity.text}
        assert kinds <= {"code"}


@pytest.mark.parametrize("dot", "‧・．･•")
def test_every_dot_in_a_name_acts_as_the_middle_dot_does(segmenter, dot):
    text = "麥可·傑克森和约翰·F·肯尼迪见了保罗·麦卡尼"
    typed = segmenter.tokenize(text.replace("·", dot))
    assert [t[1:] for t in map(tuple, typed)] == [
        t[1:] for t in map(tuple, segmenter.tokenize(text))
    ]


def test_a_wide_full_stop_is_still_a_decimal_point(segmenter):
    assert [e.value for e in segmenter.entities("３．５，ｗｗｗ．ａ．ｃｏｍ")] == [3.5, None]
