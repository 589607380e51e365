"""The records of `fstseg segment`, one for each line in.

excerpts                annotates a batch of lines at once, and a long line a window at a time
writer                  goes through those, word by word, for a format
tagged, jsonl, conllu   the formats
buffer                  collects their bytes
"""

import re
from collections.abc import Callable, Iterator

from fstseg.errors import FstsegError
from fstseg.records.conllu import Conllu
from fstseg.records.jsonl import JsonLines
from fstseg.records.tagged import Tagged
from fstseg.segmenter import Segmenter

_SPACE = re.compile(r"\s")  # Inside a word, it must not read as a boundary.

Write = Callable[[int, str], Iterator[bytes]]


def record_writer(
    segmenter: Segmenter,
    format: str,
    *,
    search: bool = False,
    nbest: int | None = None,
    confidence: bool = False,
) -> Write:
    """A function from a line's number and some whole lines to their records, in UTF-8 pieces.

    Threads may share it. No record depends on the other lines.
    """
    if search and (nbest or confidence):
        raise FstsegError("--search gives terms, not paths; leave out --nbest and --confidence")
    if format in ("tagged", "conllu") and (search or nbest):
        raise FstsegError(f"{format} holds one segmentation; for --search or --nbest use jsonl")
    if format in ("text", "tagged") and confidence:
        raise FstsegError(f"{format} has no room for --confidence; use --format jsonl or conllu")
    if format == "tagged":
        return Tagged(segmenter).write
    if format == "conllu":
        return Conllu(segmenter, confidence).write
    if format == "jsonl":
        writer = JsonLines(segmenter, nbest, confidence)
        return writer.write_terms if search else writer.write

    def paths_of(line: str) -> list[list[str]]:
        if nbest:
            return [path.words for path in segmenter.lattice(line).nbest(nbest)]
        words = segmenter.cut_for_search(line) if search else segmenter.cut(line)
        return [[word for word in words if not word.isspace()]]

    def text(_number: int, lines: str) -> Iterator[bytes]:
        for line in lines.split("\n")[:-1]:
            spaced = (
                " ".join(_SPACE.sub("\xa0", word) for word in words) for words in paths_of(line)
            )
            yield ("\t".join(spaced) + "\n").encode()

    return text
