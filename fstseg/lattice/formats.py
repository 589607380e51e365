"""One record for one lattice, in each format that is text. docs/lattices.md describes them.

`write` picks the writer. A record is UTF-8, and ends in a line feed.
"""

import functools
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from fstseg.errors import FstsegError
from fstseg.lattice import printing, pruning, svg, weights
from fstseg.lattice.word_graph import WordGraph

NAMES = ("moses", "cdec", "joshua", "fst", "far", "kaldi", "slf", "jsonl", "svg")
WITH_SYMBOLS = ("fst", "kaldi")
ALWAYS_COMPACT = ("moses", "cdec", "joshua", "svg")
EPSILON = "<eps>"
LONGEST_SYMBOL = 900  # In characters. OpenFst's text readers stop at a line of 8,096 bytes.

Label = Callable[[str], int]


class Dialect(NamedTuple):
    """How one decoder wants its PLF."""

    escapes: list[bytes | None]
    logarithms: bool
    empty: bytes
    max_span: int | None = None  # For a lattice that has no limit of its own.


def _by_byte(escapes: Mapping[str, str]) -> list[bytes | None]:
    return [escapes[c].encode() if c in escapes else None for c in map(chr, range(256))]


_ENTITIES = {  # What Moses's tokenizer writes, and so what a phrase table holds.
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
DIALECTS = {
    # An empty line would stop Moses, and cdec would skip it, so they get a placeholder.
    "moses": Dialect(_by_byte(_ENTITIES | {"\\": "\\\\"}), False, b"((('&empty;',1,1),),)\n", 20),
    "cdec": Dialect(_by_byte({"'": "\\'", "\\": "\\\\"}), True, b"((('&empty;',0,1),),)\n"),
    # Joshua undoes no backslash, and finds the end of an arc by its bracket.
    "joshua": Dialect(
        _by_byte(_ENTITIES | {"(": "&#40;", ")": "&#41;", "\\": "&#92;"}), True, b"\n"
    ),
}

_NUL = "␀"
_WHITESPACE = re.compile(r"\s")
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")  # JSON allows them, but readers split at them.
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def write(lattice: WordGraph, name: str, number: int, label: Label) -> bytes:
    """The record of line `number`. The formats `WITH_SYMBOLS` have `label` number their words."""
    match name:
        case "moses" | "cdec" | "joshua":
            return _plf(lattice, DIALECTS[name])
        case "fst":
            return _openfst(lattice, label)
        case "kaldi":
            return _kaldi(lattice, key(number), label)
        case "slf":
            return _slf(lattice, key(number))
        case "jsonl":
            return b"".join(json_record(lattice.text, [lattice]))
        case "svg":
            return _utf8(f"{svg.draw(lattice)}\n")
        case "far":
            raise FstsegError("far is not text; write it with fstseg.fst.write_far")
        case _:
            raise FstsegError(f"no lattice format is called {name!r}; use {', '.join(NAMES)}")


def key(number: int) -> str:
    """A line's name in an archive, padded so that byte order is line order."""
    return f"{number:010}"


def symbols_of(lattice: WordGraph) -> list[str]:
    """The word of each arc, as an OpenFst symbol."""
    words = _words(lattice, EPSILON, "&lt;eps&gt;")
    return [word if len(word) <= LONGEST_SYMBOL else _shortened(word) for word in words]


def _shortened(word: str) -> str:
    return f"{word[:LONGEST_SYMBOL]}…{zlib.crc32(_utf8(word)):08x}"


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _unbroken(text: str) -> str:
    """The same length, with nothing in it that ends a field, a line or a C string."""
    return _WHITESPACE.sub("\xa0", text).replace("\0", _NUL)


def _words(lattice: WordGraph, reserved: str, escaped: str) -> list[str]:
    text = _unbroken(lattice.text)
    words = lattice.graph.words(text)
    return [escaped if word == reserved else word for word in words] if reserved in text else words


def _plf(lattice: WordGraph, dialect: Dialect) -> bytes:
    graph = lattice.graph
    if not graph.size:
        return dialect.empty
    if dialect.max_span and not lattice.max_span:
        graph = pruning.to_span(graph, dialect.max_span)
    text = _utf8(_unbroken(lattice.text))
    return printing.plf(graph, text, dialect.escapes, dialect.logarithms, lattice.is_weighted)


def _openfst(lattice: WordGraph, label: Label) -> bytes:
    """Arcs cost their regrets, and the final state the rest: every path costs what it did.

    OpenFst adds in 32-bit floats, so late in a long line raw costs would lose a close call.
    """
    sources, targets, *_ = lattice.graph.columns()
    words, regrets = symbols_of(lattice), weights.list_regrets(lattice.graph)
    for word in dict.fromkeys(words):
        label(word)
    arcs = printing.rows("%d\t%d\t%s\t%s\t%f\n", sources, targets, words, words, regrets)
    return b"%s%d\t%.9g\n\n" % (arcs, lattice.nodes - 1, lattice.cost)


def _kaldi(lattice: WordGraph, name: str, label: Label) -> bytes:
    """Weighted as `_openfst` is."""
    sources, targets, *_ = lattice.graph.columns()
    labels, regrets = list(map(label, symbols_of(lattice))), weights.list_regrets(lattice.graph)
    words = lattice.graph.words(lattice.text)
    frames = {word: _frames(word) for word in set(words)}
    arcs = printing.rows(
        "%d %d %d %f,0,%s\n", sources, targets, labels, regrets, [frames[word] for word in words]
    )
    return b"%s\n%s%d %.9g,0,\n\n" % (name.encode(), arcs, lattice.nodes - 1, lattice.cost)


def _frames(word: str) -> str:
    """A frame is a character, and its id the code point."""
    return "_".join([str(ord(c)) for c in "".join(word.split()).replace("\0", _NUL)])


def _slf(lattice: WordGraph, name: str) -> bytes:
    graph = lattice.graph
    sources, targets, _, _, _, costs = graph.columns()
    links = printing.rows(
        "J=%d S=%d E=%d W=%s l=%f p=%p\n",
        range(graph.size),
        sources,
        targets,
        _words(lattice, "!NULL", "&#33;NULL"),
        [-cost for cost in costs],
        weights.list_posteriors(graph),
    )
    nodes = max(lattice.nodes, 2)
    header = f"VERSION=1.0\nUTTERANCE={name}\nstart=0\nend={nodes - 1}\n"
    sizes = f"N={nodes} L={max(graph.size, 1)}\n"
    body = printing.rows("I=%d\n", range(nodes)) + (links or b"J=0 S=0 E=1 W=!NULL l=0 p=1\n")
    return (header + sizes).encode() + body + b"\n"


def json_record(text: str, parts: Iterable[WordGraph]) -> Iterator[bytes]:
    """The record of a line in blocks, from the lattices of its parts, one at a time."""
    yield b'{"text":%s,"arcs":[' % json_of(text)
    node = offset = 0
    for part in parts:
        kinds = list(map(_names_in_json(part.kinds).__getitem__, part.kind_numbers))
        yield from printing.json(part.graph, json_of(part.text), kinds, node, offset)
        node, offset = node + part.nodes - 1, offset + len(part.text)
    yield b'],"nodes":%d}\n' % (node + 1)


@functools.lru_cache
def _names_in_json(kinds: tuple[str, ...]) -> list[bytes]:
    return list(map(json_of, kinds))


def json_of(value: object) -> bytes:
    """On one line, to any reader."""
    return _utf8(_LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", _encode(value)))
