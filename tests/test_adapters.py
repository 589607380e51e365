"""Each adapter inside the real library. Spark has a file of its own."""

import io
import json
import os
import pickle
import sqlite3
import subprocess
import sys
import tomllib
import zipfile

import pytest
import regex
import spacy
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer
from spacy.cli.package import get_third_party_dependencies

from conftest import ROOT, examples_pass
from fstseg import FstsegError, Segmenter
from fstseg.adapters import archive, huggingface, sklearn, sqlite
from fstseg.adapters.spacy import NAME, set_tokenizer
from texts import SENTENCES, mixed_text

utf8_text = mixed_text.filter(lambda text: not any("\ud800" <= c <= "\udfff" for c in text))

TEXT = "我们喜欢蓝瘦香菇鸭。"
WORDS = ["我们喜欢", "蓝瘦香菇鸭", "。"]  # The first by a rule, the second by a user's entry.


@pytest.fixture
def files(tmp_path):
    """A standard and a dictionary that cut TEXT into WORDS."""
    rules, terms = tmp_path / "own.rules", tmp_path / "terms.txt"
    rules.write_text("join 我们 喜欢\n", "utf-8")
    terms.write_text("蓝瘦香菇鸭 nz\n", "utf-8")
    return {"standard": str(rules), "user_dict": str(terms)}


def remove(files):
    for path in files.values():
        os.remove(path)


# The archive


def test_archive_keeps_every_sort_of_user_entry():
    segmenter = Segmenter(beam=float("inf"), without="names")
    segmenter.add_word("New York", 500, "ns")
    segmenter.add_word("市长", forced=True)
    segmenter.remove_word("北京")
    segmenter.add_split("中", "文学")
    text = "南京市长江大桥，new york，北京，中文学"
    restored = archive.loads(archive.dumps(segmenter))
    words = restored.cut(text)
    assert {"市长", "new york", "中", "文学"} <= set(words)
    assert "北京" not in words
    assert restored.tokenize(text) == segmenter.tokenize(text)
    assert restored.user.snapshot().tag_of("New York") == "ns"
    assert restored.scoring == segmenter.scoring
    assert archive.dumps(restored) == archive.dumps(segmenter)


def test_archive_holds_a_custom_model_but_not_the_default(tmp_path, segmenter):
    (tmp_path / "words").write_text("们喜\n欢蓝\n", "utf-8")
    Segmenter(words=tmp_path / "words", method="fmm").model.save(tmp_path / "model")
    saved = archive.dumps(Segmenter(tmp_path / "model", method="fmm"))
    (tmp_path / "model").unlink()
    assert archive.loads(saved).cut("我们喜欢蓝") == ["我", "们喜", "欢蓝"]
    assert len(archive.dumps(segmenter)) < 1000


def test_damaged_or_newer_archive_is_refused(segmenter):
    saved, newer = archive.dumps(segmenter), io.BytesIO()
    for data in b"", saved[:-30], pickle.dumps(segmenter):
        with pytest.raises(FstsegError, match="damaged"):
            archive.loads(data)
    with zipfile.ZipFile(newer, "w") as file:
        file.writestr("segmenter.json", json.dumps({"version": archive.VERSION + 1}))
    with pytest.raises(FstsegError, match="upgrade"):
        archive.loads(newer.getvalue())


# spaCy


def pipeline(**settings):
    return spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": NAME, **settings}}})


def words_of(doc):
    return [token.text for token in doc]


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@given(text=utf8_text)
def test_spacy_doc_is_the_input_cut_into_words(nlp, segmenter, text):
    doc = nlp(text)
    assert doc.text == text
    assert [(t.idx, t.text) for t in doc if not t.text.isspace()] == [
        (t.start, t.text) for t in segmenter.tokenize(text) if t.kind != "space"
    ]


def test_spacy_whitespace_is_as_in_spacys_own_tokenizer(nlp):
    text = " one two   three \nfour\tfive "
    ours, theirs = nlp(text), spacy.blank("xx")(text)
    assert [(t.text, t.whitespace_) for t in ours] == [(t.text, t.whitespace_) for t in theirs]


def test_spacy_doc_has_our_tags_unless_a_component_gives_its_own():
    nlp = pickle.loads(pickle.dumps(pipeline()))
    tags = [(token.pos_, token.tag_) for token in nlp("我  吃。")]
    assert tags == [("PRON", "PRP"), ("SPACE", "SPACE"), ("VERB", "VV"), ("PUNCT", "PU")]
    nlp.add_pipe("tagger")
    assert not nlp.make_doc("我吃。").has_annotation("TAG")


def test_spacy_tokenizer_takes_a_stream_of_texts(nlp):
    docs = nlp.tokenizer.pipe(iter(["北京，上海", ""]), batch_size=1)
    assert list(map(words_of, docs)) == [["北京", "，", "上海"], []]


def test_spacy_package_requires_fstseg():
    set_tokenizer(nlp := spacy.blank("zh"))
    assert [need.partition(">=")[0] for need in get_third_party_dependencies(nlp.config)] == [
        "fstseg"
    ]


def test_spacy_scores_the_tokens(nlp):
    gold = {"words": ["北", "京", "，", "上海"], "spaces": [False] * 4}
    scores = nlp.evaluate([spacy.training.Example.from_dict(nlp("北京，上海"), gold)])
    assert (scores["token_p"], scores["token_r"]) == pytest.approx((2 / 3, 2 / 4))


def test_spacy_pipeline_survives_bytes_and_pickling_without_its_files(files):
    nlp = pipeline(**files)
    saved, pickled = nlp.to_bytes(), pickle.dumps(nlp)
    remove(files)
    assert words_of(pipeline(**files).from_bytes(saved)(TEXT)) == WORDS
    unpickled = pickle.loads(pickled)
    assert words_of(unpickled(TEXT)) == WORDS
    assert unpickled.tokenizer.vocab is unpickled.vocab


def test_spacy_tokenizer_set_in_python_is_saved_with_words_added_later(files, tmp_path):
    nlp = spacy.blank("zh")
    set_tokenizer(nlp, Segmenter(standard=files["standard"]))
    nlp.tokenizer.segmenter.add_word("蓝瘦香菇鸭")
    nlp.to_disk(tmp_path / "saved")
    remove(files)
    assert words_of(spacy.load(tmp_path / "saved")(TEXT)) == WORDS


def test_spacy_loads_a_pipeline_through_the_entry_point_alone(files, tmp_path):
    pipeline(**files).to_disk(tmp_path / "saved")
    remove(files)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    target = project["entry-points"]["spacy_tokenizers"][NAME]
    installed = tmp_path / "fstseg-0.dist-info"  # As an installer would write it.
    installed.mkdir()
    (installed / "METADATA").write_text("Name: fstseg\nVersion: 0\n")
    (installed / "entry_points.txt").write_text(f"[spacy_tokenizers]\n{NAME} = {target}\n")
    script = f"import spacy; assert [t.text for t in spacy.load('saved')({TEXT!a})] == {WORDS!a}"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)


# Hugging Face


def subwords(segmenter, normalizer=None):
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = huggingface.pre_tokenizer(segmenter)
    return tokenizer


@given(texts=st.lists(utf8_text, max_size=8))
def test_pre_tokenizer_gives_the_words_with_their_offsets(segmenter, texts):
    text = "".join(texts)
    assert huggingface.pre_tokenizer(segmenter).pre_tokenize_str(text) == [
        (t.text, (t.start, t.end)) for t in segmenter.tokenize(text) if t.kind != "space"
    ]


def test_pre_tokenizer_offsets_are_those_before_normalizing(segmenter):
    words = ["𠮷", "，", "ﬁne", "，", "…", "北京", "，", "ＯＫ", "。"] * 20
    normalizer = tokenizers.normalizers.NFKC()  # It lengthens ﬁ and the ellipsis.
    text = " ".join(words)
    found = subwords(segmenter, normalizer).encode(text).offsets
    assert [text[start:end] for start, end in dict.fromkeys(found)] == words


def test_trained_subwords_never_cross_a_word(segmenter):
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    tokenizer.pre_tokenizer = huggingface.pre_tokenizer(segmenter)
    tokenizer.train_from_iterator(SENTENCES, tokenizers.trainers.BpeTrainer(show_progress=False))
    assert [encoding.tokens for encoding in tokenizer.encode_batch(SENTENCES)] == [
        [word for word in segmenter.cut(text) if not word.isspace()] for text in SENTENCES
    ]


# scikit-learn


def test_vectorizer_counts_words_and_not_punctuation():
    vectorizer = CountVectorizer(tokenizer=sklearn.Tokenizer(), token_pattern=None)
    counts = vectorizer.fit_transform(["北京， 北京 的 Python！"]).toarray()[0]
    found = dict(zip(vectorizer.get_feature_names_out(), counts, strict=True))
    assert found == {"北京": 2, "的": 1, "python": 1}


@pytest.mark.parametrize("kind", [CountVectorizer, TfidfVectorizer, HashingVectorizer])
def test_vectorizer_survives_cloning_and_pickling_without_its_files(kind, files):
    tokenizer = sklearn.Tokenizer(Segmenter(**files))
    vectorizer = clone(kind(tokenizer=tokenizer, token_pattern=None)).fit([TEXT])
    pickled = pickle.dumps(vectorizer)
    remove(files)
    restored = pickle.loads(pickled)
    assert restored.build_analyzer()(TEXT) == WORDS[:-1]
    assert (restored.transform([TEXT]) != vectorizer.transform([TEXT])).nnz == 0


# SQLite


def indexed(documents, segmenter):
    """A function from a query to the documents that it finds."""
    db = sqlite3.connect(":memory:")
    sqlite.register(db, segmenter)
    db.execute("CREATE VIRTUAL TABLE notes USING fts5(body UNINDEXED, terms, tokenize=ascii)")
    insert = "INSERT INTO notes VALUES (:body, fstseg_terms(:body))"
    db.executemany(insert, [{"body": body} for body in documents])
    select = "SELECT body FROM notes WHERE notes MATCH fstseg_query(?) ORDER BY rowid"
    return lambda query: [body for (body,) in db.execute(select, [query])]


def test_sql_functions_may_stand_in_a_generated_column_and_an_index(segmenter):
    sqlite.register(db := sqlite3.connect(":memory:"), segmenter)
    db.execute("CREATE TABLE notes (body, terms AS (fstseg_terms(body)) STORED)")
    db.execute("CREATE INDEX by_query ON notes (fstseg_query(body))")
    db.execute("INSERT INTO notes VALUES ('北京')")
    assert db.execute("SELECT terms FROM notes").fetchall() == [("北京 ·北 ·京",)]


def test_search_finds_words_and_their_parts_in_either_script(segmenter):
    documents = ["中华人民共和国成立了", "我們在臺灣學習", "他学习Python", None, 2024]
    search = indexed(documents, segmenter)
    assert search("中华人民共和国") == search("共和国") == search("人民，成立？") == documents[:1]
    assert search("台湾") == documents[1:2]
    assert search("學習") == documents[1:3]
    assert search("学习 ＰＹＴＨＯＮ") == documents[2:3]
    assert search("2024") == [2024]
    assert search("") == search("。") == search(None) == []


def test_phrase_finds_the_document_that_holds_it_however_each_is_cut(segmenter):
    search = indexed(SENTENCES, segmenter)
    for text in SENTENCES:
        for run in regex.findall(r"\p{Han}+", text):
            for size in 1, 3, 5:
                assert all(text in search(run[i : i + size]) for i in range(len(run) - size + 1))


def test_word_of_two_characters_is_not_found_across_two_words():
    segmenter = Segmenter()
    segmenter.add_split("技术", "科学")
    segmenter.add_word("术科")
    assert indexed(["技术科学", "术科"], segmenter)("术科") == ["术科"]


def test_operators_in_a_query_are_text(segmenter):
    documents = ["北京", "上海", '北京 OR "上海"', "NOT 北京", "python", "terms: 上海"]
    search = indexed(documents, segmenter)
    assert search("北京 OR 上海") == search('"北京 OR') == [documents[2]]
    assert search("北京 NOT") == [documents[3]]
    assert search("terms:上海") == [documents[5]]
    assert search("pyth*") == search("NEAR(北京 上海)") == []


def test_user_word_with_separators_is_one_term():
    segmenter, documents = Segmenter(), ["C++", "C#", "C", 'a "b" c', "a b c"]
    for word in 'a "b" c', "C++", "C#":
        segmenter.add_word(word)
    search = indexed([f"学习{word}。" for word in documents], segmenter)
    for word in 'a "b" c', "C++", "C#":
        assert search(word) == [f"学习{word}。"]


@given(text=utf8_text, syntax=st.text("\"'*^:(){}+-,\\ \0", max_size=4))
def test_any_text_finds_itself(segmenter, text, syntax):
    text = f"{syntax}{text}{syntax} 北京"
    assert indexed([text, "上海"], segmenter)(text) == [text]


def test_query_may_have_thousands_of_words(segmenter):
    text = " ".join(f"w{number}" for number in range(3000))
    assert indexed([text], segmenter)(text) == [text]


def test_examples_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/pipelines.md").read_text("utf-8")
    assert examples_pass(page.partition("## Spark")[0])
