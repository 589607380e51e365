"""Libraries that import jieba themselves, unchanged, after `install()`."""

import importlib
import json
import sys

import pytest

import fstseg.jieba

SENTENCES = ["人工智能正在改变医疗。", "医生用人工智能分析病历。", "今天的天气很好。"]
TEXT = "".join(SENTENCES)


def is_bound_to_jieba(name):
    return name.partition(".")[0] in ("jieba", "textrank4zh") or name == "sphinx.search.zh"


@pytest.fixture(scope="module", autouse=True)
def installed():
    """Other tests compare us with the real jieba, so it is put back."""
    finders = [*sys.meta_path]
    saved = {name: sys.modules.pop(name) for name in [*sys.modules] if is_bound_to_jieba(name)}
    fstseg.jieba.install()
    yield
    for name in [*filter(is_bound_to_jieba, sys.modules)]:
        del sys.modules[name]
    sys.modules.update(saved)
    sys.meta_path[:] = finders


@pytest.mark.parametrize("name", ["jieba", "jieba.posseg", "jieba.analyse", "jieba.analyse.tfidf"])
def test_a_module_of_jieba_is_ours_and_no_copy(name):
    assert importlib.import_module(name) is importlib.import_module(f"fstseg.{name}")


def test_a_module_that_we_lack_is_not_found():
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("jieba.lac_small")


def test_textrank4zh():
    ranker = pytest.importorskip("textrank4zh").TextRank4Keyword()
    ranker.analyze(TEXT)
    assert ranker.get_keywords(1)[0].word == "人工智能"


def test_whoosh_finds_words_and_phrases_and_highlights_them():
    pytest.importorskip("whoosh")
    from jieba.analyse import ChineseAnalyzer
    from whoosh import fields, qparser
    from whoosh.filedb.filestore import RamStorage

    schema = fields.Schema(body=fields.TEXT(stored=True, analyzer=ChineseAnalyzer()))
    index = RamStorage().create_index(schema)
    with index.writer() as writer:
        for sentence in [*SENTENCES, "Failed 的 Tests"]:
            writer.add_document(body=sentence)
    with index.searcher() as searcher:

        def hits(query):
            return searcher.search(qparser.QueryParser("body", schema).parse(query))

        assert {hit["body"] for hit in hits("智能")} == set(SENTENCES[:2])
        assert [hit["body"] for hit in hits('"人工智能分析"')] == [SENTENCES[1]]
        assert [hit["body"] for hit in hits('"今天的天气"')] == [SENTENCES[2]]
        assert (len(hits('"分析人工智能"')), len(hits("fail test"))) == (0, 1)
        assert ">病历</b>" in hits("病历")[0].highlights("body")


def test_sphinx_indexes_chinese(tmp_path):
    build = pytest.importorskip("sphinx.cmd.build")
    (tmp_path / "conf.py").write_text('language = "zh_CN"\n', "utf-8")
    (tmp_path / "index.rst").write_text(f"手册\n====\n\n{TEXT}\n", "utf-8")
    assert build.build_main(["-q", str(tmp_path), str(tmp_path / "out")]) == 0
    script = (tmp_path / "out/searchindex.js").read_text("utf-8")
    index = json.loads(script.removeprefix("Search.setIndex(").removesuffix(")"))
    assert {"人工智能", "智能", "病历"} <= index["terms"].keys()


def test_sumy():
    tokenizer = pytest.importorskip("sumy.nlp.tokenizers").Tokenizer("chinese")
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.luhn import LuhnSummarizer

    document = PlaintextParser.from_string(TEXT, tokenizer).document
    assert document.words[0] == "人工智能"
    assert str(LuhnSummarizer()(document, 1)[0]) in SENTENCES[:2]


def test_wordcloud():
    cloud = pytest.importorskip("wordcloud").WordCloud()
    import jieba

    assert cloud.process_text(" ".join(jieba.cut(TEXT)))["人工智能"] == 2
