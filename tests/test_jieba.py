import inspect
import io
import pickle
import subprocess
import sys
from operator import attrgetter

import pytest
from hypothesis import given

import fstseg
import fstseg.jieba as ours
from fstseg.jieba import analyse, posseg
from texts import mixed_text

TEXT = "他说的确实在理，电视台也播了。"
ARTICLE = "人工智能正在改变医疗。北京的医生，用人工智能分析病历，减少错误。"
NAMES = """cut cut_for_search tokenize load_userdict add_word del_word suggest_freq initialize
setLogLevel set_dictionary Tokenizer enable_parallel get_FREQ strdecode posseg.cut posseg.lcut
posseg.POSTokenizer analyse.extract_tags analyse.textrank analyse.TFIDF analyse.set_idf_path
analyse.set_stop_words"""


@pytest.fixture(scope="module")
def jieba():
    pytest.importorskip("jieba.analyse")
    return sys.modules["jieba"]


@pytest.mark.parametrize("name", NAMES.split())
def test_signature_is_jiebas(jieba, name):
    def parameters(module):
        found = inspect.signature(attrgetter(name)(module)).parameters.values()
        return [(parameter.name, parameter.default) for parameter in found]

    assert parameters(ours) == parameters(jieba)


@pytest.mark.parametrize("name", ["cut", "lcut", "cut_for_search", "lcut_for_search", "tokenize"])
@pytest.mark.parametrize("guessing", [True, False])
def test_return_types_are_jiebas(jieba, name, guessing):
    mine, theirs = (getattr(module, name)(TEXT, HMM=guessing) for module in (ours, jieba))
    assert type(mine) is type(theirs)
    assert set(map(type, mine)) == set(map(type, theirs))


def test_cut_all_gives_overlapping_words():
    assert {"的确", "确实", "实在", "，"} <= set(ours.lcut(TEXT, cut_all=True))


def test_without_hmm_no_word_is_guessed():
    assert ours.lcut("魑翀砼", HMM=False) == ["魑", "翀", "砼"]


def test_open_binary_dictionary_may_be_utf16():
    tokenizer = ours.Tokenizer()
    tokenizer.load_userdict(io.BytesIO("云感裤 3 n\r\n也播了 3 v\r\n".encode("utf-16")))
    assert "也播了" in tokenizer.lcut(TEXT)


def test_tokenizers_keep_their_own_words():
    tokenizer = ours.Tokenizer()
    tokenizer.load_userdict(io.BytesIO("也播了 3 v\n".encode()))
    tokenizer.add_word("")
    assert tokenizer.suggest_freq(("电", "视台"), tune=True) == 0
    assert tokenizer.lcut(TEXT)[-4:] == ["电", "视台", "也播了", "。"]
    assert "也播了" not in ours.lcut(TEXT)


def test_terms_are_whole():
    assert ours.lcut("招商银行的人工智能") == ["招商银行", "的", "人工智能"]


def test_flags_are_jiebas():
    flagged = " ".join(map(str, posseg.cut("毛泽东在北京看了3本Python的书，招商银行")))
    assert (
        flagged
        == "毛泽东/nr 在/p 北京/ns 看/v 了/ul 3/m 本/q Python/eng 的/uj 书/n ，/x 招商银行/nt"
    )


def test_a_flag_is_chosen_by_context():
    assert dict(map(tuple, posseg.cut("我们要发展农业。")))["发展"] == "v"
    assert dict(map(tuple, posseg.cut("农业的发展很快。")))["发展"] == "vn"


@given(mixed_text)
def test_every_word_of_cut_has_a_flag(text):
    pairs = posseg.lcut(text)
    assert [each.word for each in pairs] == ours.lcut(text)
    assert all(each.flag.isalpha() for each in pairs)


def test_pair_unpacks_compares_and_pickles():
    one = posseg.pair("书", "n")
    assert (tuple(one), str(one), repr(one)) == (("书", "n"), "书/n", "pair('书', 'n')")
    assert pickle.loads(pickle.dumps(one)) == one != posseg.pair("书", "v")


def test_a_user_s_count_and_tag_can_be_read_back():
    tokenizer = ours.Tokenizer()
    tokenizer.load_userdict(["云感裤 30 goods"])
    assert (tokenizer.FREQ["云感裤"], tokenizer.user_word_tag_tab) == (30, {"云感裤": "goods"})
    assert posseg.POSTokenizer(tokenizer).lcut("买云感裤")[-1] == posseg.pair("云感裤", "goods")
    assert ours.get_FREQ("云感裤") is None
    assert ours.dt.total > ours.get_FREQ("的") > ours.get_FREQ("电视台") > 0


def test_parallel_cuts_heed_user_words_and_change_nothing(monkeypatch):
    monkeypatch.setattr(ours, "dt", ours.Tokenizer())
    ours.dt.add_word("也播了")
    text = f"{TEXT}\n" * 10_000
    expected = ours.dt.lcut(text), ours.dt.lcut_for_search(text)
    ours.enable_parallel(2)
    assert (ours.dt.lcut(text), ours.dt.lcut_for_search(text)) == expected
    assert expected[0].count("也播了") == 10_000


def test_extract_tags_gives_words_weights_or_flags():
    weighted = analyse.extract_tags(ARTICLE, 3, withWeight=True)
    assert weighted == fstseg.keywords(ARTICLE, 3)
    assert analyse.extract_tags(ARTICLE.encode(), 3) == [word for word, _ in weighted]
    assert analyse.extract_tags(ARTICLE, allowPOS=["ns"], withFlag=True) == [
        posseg.pair("北京", "ns")
    ]


def test_textrank_is_pagerank_over_neighbours():
    networkx = pytest.importorskip("networkx")
    words = [each and each.word for each in analyse.TextRank().candidates(ARTICLE, {"n", "v"})]
    near = ((a, b) for i, a in enumerate(words) for b in words[i + 1 : i + 5] if a and b)
    ranks = networkx.pagerank(networkx.MultiGraph(near))
    found = dict(analyse.textrank(ARTICLE, None, True, ("n", "v")))
    expected = {word: rank / max(ranks.values()) for word, rank in ranks.items()}
    assert {word: found[word] for word in expected} == pytest.approx(expected, abs=0.03)


def test_extractors_take_an_idf_and_stop_words(tmp_path):
    (tmp_path / "idf").write_text("医生 900\n北京 1\n医疗 1\n", "utf-8")
    (tmp_path / "stop").write_text("医生\n", "utf-8")
    extractor = analyse.TFIDF(tmp_path / "idf")
    assert extractor.extract_tags(ARTICLE, 1) == ["医生"]
    extractor.set_stop_words(tmp_path / "stop")
    assert "医生" not in extractor.extract_tags(ARTICLE) + extractor.extract_tags(
        ARTICLE, allowPOS=["n"]
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], "我 / 爱 / 北京\n\n"), (["-q", "-d", "|", "-p"], "我_r|爱_v|北京_ns\n\n")],
)
def test_command_line_has_jiebas_options(options, expected):
    command = [sys.executable, "-m", "fstseg.jieba", *options]
    assert subprocess.check_output(command, input="我爱北京\r\n\n".encode()).decode() == expected
