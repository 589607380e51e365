"""Columns of words and of lattices for Apache Spark, computed on Arrow batches.

A function carries its segmenter to the executors as bytes, so they need fstseg and no other file.
"""

import functools
from collections.abc import Callable

import pandas as pd
from pyspark.sql import Column, functions
from pyspark.sql.pandas.functions import pandas_udf
from pyspark.sql.types import ArrayType, DataType, StringType

from fstseg.adapters import archive
from fstseg.errors import FstsegError
from fstseg.segmenter import Segmenter

FORMATS = ("moses", "cdec", "joshua", "jsonl", "svg")  # Their records are lines that stand alone.


def words(column: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The words of each text, without whitespace: an array<string>."""
    return _mapped(column, segmenter, _words, ArrayType(StringType())).alias("words")


def lattices(
    column: Column | str,
    segmenter: Segmenter | None = None,
    *,
    format: str = "jsonl",
    beam: float | None = None,
    density: float | None = None,
    compact: bool = False,
    characters: bool = False,
) -> Column:
    """The lattice of each text, as a line of `fstseg lattice`. See `Segmenter.lattice`."""
    if format not in FORMATS:
        raise FstsegError(f"a column cannot hold the format {format!r}; use {', '.join(FORMATS)}")

    def record(segmenter: Segmenter, text: str) -> str:
        lattice = segmenter.lattice(
            text, beam=beam, density=density, compact=compact, characters=characters
        )
        return lattice.format(format).removesuffix("\n")

    record(segmenter or Segmenter(), "")  # A bad setting fails here, and not in every task.
    return _mapped(column, segmenter, record, StringType()).alias("lattice")


def _words(segmenter: Segmenter, text: str) -> list[str]:
    return [word for word in segmenter.cut(text) if not word.isspace()]


def _mapped(
    column: Column | str,
    segmenter: Segmenter | None,
    function: Callable[[Segmenter, str], object],
    result: DataType,
) -> Column:
    """A pandas UDF, which Spark 3.5 and 4 both have.

    Spark does not check that its strings are UTF-8, and Arrow fails on others without saying why.
    So the texts travel as bytes, beside the name of their type.
    """
    saved = archive.dumps(segmenter or Segmenter())

    def fstseg(batch: pd.Series, types: pd.Series) -> pd.Series:
        restored = _restored(saved)
        texts = _texts(batch, types.iloc[0] if len(types) else "void")
        rows = [None if text is None else function(restored, text) for text in texts]
        return pd.Series(rows, dtype=object)

    column = functions.col(column) if isinstance(column, str) else column
    mapped = pandas_udf(fstseg, result)  # type: ignore[call-overload]
    return mapped(column.cast("string").cast("binary"), functions.typeof(column))


@functools.lru_cache(maxsize=4)
def _restored(saved: bytes) -> Segmenter:
    """Spark keeps a worker process for many tasks, so it restores each segmenter once."""
    return archive.loads(saved)


def _texts(batch: pd.Series, type_name: str) -> list[str | None]:
    if not type_name.startswith(("string", "char", "varchar", "void")):
        raise FstsegError(f"the column holds {type_name}, not text; cast it to string")
    try:
        return [None if data is None else data.decode() for data in batch]
    except UnicodeDecodeError:
        raise FstsegError(
            "the column holds text that is not UTF-8; convert the file, or name its encoding to "
            "Spark's reader"
        ) from None
