import pytest

from fstseg import FstsegError, Segmenter
from fstseg.files.corpus import NamedSentence, Span
from fstseg.model.model import Model
from fstseg.model.taggers import NAMES
from fstseg.train.tagger.name_learner import learn_names

FRAMES = ["{}今天发布了公告。", "他在{}工作了三年。", "我们参观了{}。", "据{}介绍，情况良好。"]
SENTENCES = [
    NamedSentence(f.format("蓝色月亮"), (Span(f.index("{"), f.index("{") + 4, "organization"),))
    for f in FRAMES
]


def names(segmenter, text):
    return [(entity.text, entity.kind) for entity in segmenter.entities(text)]


@pytest.fixture(scope="module")
def learned(segmenter):
    return learn_names(segmenter.model.parameters, SENTENCES)


@pytest.mark.parametrize("text", ["约翰·肯尼迪访问了法国。", "約翰·肯尼迪訪問了法國。"])
def test_names_are_whole_in_both_scripts(segmenter, text):
    assert names(segmenter, text) == [(text[:6], "person"), (text[-3:-1], "place")]


@pytest.mark.parametrize(
    ("text", "persons"),
    [
        ("CEO马化腾表示", ["马化腾"]),
        ("ＣＥＯ马化腾表示", ["马化腾"]),
        ("作家JK·罗琳表示满意。", ["JK·罗琳"]),
        ("苹果CEO库克表示满意。", ["库克"]),
        ("FBI否认有此事。OK，收到。", []),
    ],
)
def test_acronym_is_no_person(segmenter, text, persons):
    assert [name for name, kind in names(segmenter, text) if kind == "person"] == persons


def test_acronym_is_a_person_if_the_user_says_so():
    segmenter = Segmenter()
    segmenter.add_word("AJ", tag="PER")
    assert names(segmenter, "AJ说他不来。") == [("AJ", "person")]


def test_name_may_be_part_of_a_token(segmenter):
    assert "中国人" in segmenter.cut("他是中国人。")
    assert names(segmenter, "他是中国人。") == [("中国", "place")]


def test_name_spreads_to_its_other_occurrences_in_a_text(segmenter):
    told, bare = "记者采访了白云飞先生，董事长白云飞表示同意。", "一朵白云飞过山头。"
    assert not names(segmenter, bare)
    assert names(segmenter, f"{told}\n{bare}") == [("白云飞", "person")] * 3


def test_name_that_recurs_sheds_a_word_that_was_glued_to_it(segmenter):
    told, glued = "记者采访了李明先生。\n" * 5, "李明刚进门就笑了。"
    assert names(segmenter, glued) == [("李明刚", "person")]
    assert names(segmenter, told + glued) == [("李明", "person")] * 6


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("被告人周某某已到案。", [("周某某", "person")]),
        ("甲方：瑞枫（天津）贸易有限公司", [("瑞枫（天津）贸易有限公司", "organization")]),
        ("医生给我开了奥美拉唑。", []),
    ],
)
def test_names_of_judgments_and_contracts_are_whole_and_drugs_are_none(segmenter, text, expected):
    assert names(segmenter, text) == expected


def test_new_name_is_learned_and_old_ones_are_kept(segmenter, learned):
    text, new = "记者王小明说，他加入了蓝色月亮。", ("蓝色月亮", "organization")
    assert new not in names(segmenter, text)
    assert names(Segmenter(Model.from_parameters(learned)), text) == [("王小明", "person"), new]


def test_learning_is_deterministic(segmenter, learned):
    assert learn_names(segmenter.model.parameters, SENTENCES).others == learned.others


def test_text_without_names_is_refused(segmenter):
    with pytest.raises(FstsegError, match="PER"):
        learn_names(segmenter.model.parameters, [NamedSentence("你好", ())])


def test_damaged_part_is_reported_with_its_file(segmenter):
    model = Model.load(segmenter.model.path)
    model.parts[NAMES] = model.parts[NAMES][:-1]
    with pytest.raises(FstsegError, match=r"default\.fstseg"):
        Segmenter(model).entities("好")
