"""The Arrow functions, on a real local session."""

import os
import sys
from unittest import mock

import pytest
from pyspark.errors import PythonException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from conftest import ROOT, examples_pass
from fstseg import FstsegError, Segmenter
from fstseg.adapters.spark import lattices, words
from texts import PIECES, SENTENCES

LINES = [*SENTENCES, "", " \t", "，".join(p for p in PIECES if "\n" not in p)]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    environment = {
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONPATH": str(ROOT),
    }
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",  # It starts sooner.
        "spark.ui.enabled": "false",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.sql.execution.arrow.maxRecordsPerBatch": "4",
    }
    with (
        mock.patch.dict(os.environ, environment),
        SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session,
    ):
        yield session


def collect(spark, texts, *columns):
    frame = spark.createDataFrame([(text,) for text in texts], "text string")
    return map(list, zip(*frame.select(*columns).collect(), strict=True))


def test_words_and_lattices_equal_the_commands_and_nulls_stay_null(spark, run):
    nulls, text = [None] * 5, "".join(f"{line}\n" for line in LINES)  # One batch is all nulls.
    cut, jsonl, plf = collect(
        spark,
        nulls + LINES,
        words("text"),
        lattices("text"),
        lattices(F.col("text"), format="moses", beam=4, characters=True),
    )

    def output(*args):
        return run(*args, stdin=text).split("\n")[:-1]

    assert cut == nulls + [line.split() for line in output("segment")]
    assert jsonl == nulls + output("lattice", "--format", "jsonl")
    assert plf == nulls + output("lattice", "--format", "moses", "--beam", 4, "--characters")


def test_model_standard_and_user_words_reach_executors_without_their_files(spark, tmp_path):
    files = {"words": "们喜\n欢蓝\n", "rules": "join 我 们喜\n", "terms": "瘦香菇\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    Segmenter(words=tmp_path / "words", method="unigram").model.save(tmp_path / "model")
    own = Segmenter(tmp_path / "model", tmp_path / "rules", tmp_path / "terms", method="unigram")
    own.add_word("New York")
    column = words("text", own)
    for path in list(tmp_path.iterdir()):
        path.unlink()
    (cut,) = collect(spark, ["我们喜欢蓝瘦香菇 New York"], column)
    assert cut == [["我们喜", "欢蓝", "瘦香菇", "New York"]]


def test_examples_in_the_manual_run(spark):
    page = (ROOT / "docs/pipelines.md").read_text("utf-8")
    assert examples_pass(page.partition("## Spark")[2], spark=spark)


def test_bad_settings_fail_before_any_task_runs():
    with pytest.raises(FstsegError, match="use moses"):
        lattices("text", format="kaldi")
    with pytest.raises(FstsegError, match="no lattice"):
        lattices("text", Segmenter(method="fmm"))


@pytest.mark.parametrize(
    ("value", "cause"), [("id", "cast it to string"), ("string(X'D6D0CEC4')", "not UTF-8")]
)
def test_column_that_is_not_text_fails_with_the_cause(spark, value, cause):
    with pytest.raises(PythonException, match=cause):
        spark.range(1).select(words(F.expr(value))).collect()
