# cython: language_level=3
# mypy: allow-untyped-decorators
"""The text of a lattice, made without a Python call for each arc.

plf    ((('北京',0.9,2),('北',0.1,1),),(('京',1,1),),)
json   {"source":0,"target":2,"word":"北京",...},{"source":0,...}
rows   any format that repeats one template for each arc
"""

from collections.abc import Iterator, Sequence

import cython
from cython.cimports.fstseg.lattice.graph import Graph, Scratch
from cython.cimports.fstseg.lattice.weights import posteriors, push
from cython.cimports.libc.math import log
from cython.cimports.libc.string import memcmp, memcpy, strlen

LEAST = cython.declare(cython.double, 1e-37)  # The readers hold a score in a 32-bit float.
LONGEST_ESCAPE = cython.declare(cython.int, 6)
ARC_ROOM = cython.declare(cython.int, 48)  # Bytes for all of an arc and its node but the word.
NUMBER_ROOM = cython.declare(cython.int, 24)
JSON_ROOM = cython.declare(cython.int, 256)  # Bytes for all of an arc but its word and kind.
JSON_BLOCK = cython.declare(cython.int, 1 << 16)


def plf(
    graph: Graph,
    text: bytes,
    escapes: list[bytes | None],
    logarithms: cython.bint,
    weighted: cython.bint,
) -> bytes:
    """A tuple of nodes, each a tuple of arcs: the word, its score, and how many nodes on it ends.

    `text` is UTF-8, and `escapes` has what to write for each byte, if not itself. The line is
    escaped once, and each word is then a copy of a slice of it.
    """
    node: cython.int
    i: cython.int
    scratch: Scratch = Scratch()
    spelled: cython.p_char = cython.cast(cython.p_char, scratch.reserve(len(text) * LONGEST_ESCAPE))
    place = scratch.integers(len(text) + 1, 0)
    _spell(text, escapes, spelled, place)
    chances = scratch.doubles(graph.size, 1)
    if weighted:
        push(graph, 1, chances)

    room: cython.Py_ssize_t = ARC_ROOM
    for i in range(graph.size):
        room += place[graph.arcs[i].end] - place[graph.arcs[i].start] + ARC_ROOM
    line: cython.p_char = cython.cast(cython.p_char, scratch.reserve(room))
    out: cython.p_char = _copy(line, b"(", 1)
    for node in range(graph.final):
        out = _copy(out, b"(", 1)
        for i in range(graph.first[node], graph.first[node + 1]):
            start: cython.int = place[graph.arcs[i].start]
            size: cython.int = place[graph.arcs[i].end] - start
            out = _copy(out, b"('", 2)
            if size == 5 and not memcmp(spelled + start, b"*EPS*", 5):  # The readers' empty word.
                out = _copy(out, b"&#42;EPS*", 9)
            else:
                out = _copy(out, spelled + start, size)
            out = _copy(out, b"',", 2)
            out = _decimal(out, log(chances[i])) if logarithms else _probability(out, chances[i])
            out = _copy(out, b",", 1)
            out = _integer(out, graph.arcs[i].target - node)
            out = _copy(out, b"),", 2)
        out = _copy(out, b"),", 2)
    out = _copy(out, b")\n", 2)
    return bytes(line[: out - line])


def json(
    graph: Graph, quoted: bytes, kinds: list[bytes], node: cython.int, offset: cython.int
) -> Iterator[bytes]:
    """The arcs as objects with commas between them, in blocks.

    `quoted` is the text as a JSON string, and so is each arc's kind. The graph may be a part of a
    longer line's, which begins at that `node` and `offset`.
    """
    i: cython.int
    scratch: Scratch = Scratch()
    place = scratch.integers(len(quoted), 0)
    _find_characters(quoted, place)
    forward, marginal = scratch.doubles(graph.size, 0), posteriors(graph)
    push(graph, 1, forward)
    entering = scratch.doubles(graph.final + 1, 0)
    for i in range(graph.size):
        entering[graph.arcs[i].target] += marginal[i]

    room = JSON_BLOCK + JSON_ROOM + len(quoted) + max(map(len, kinds), default=0)
    block: cython.p_char = cython.cast(cython.p_char, scratch.reserve(room))
    spelled: cython.p_char = quoted
    out: cython.p_char = block
    for i in range(graph.size):
        arc = graph.arcs[i]
        out = _copy(out, b",", i > 0 or node > 0)
        out = _integer(_text(out, b'{"source":'), node + arc.source)
        out = _integer(_text(out, b',"target":'), node + arc.target)
        out = _text(out, b',"word":"')
        out = _copy(out, spelled + place[arc.start], place[arc.end] - place[arc.start])
        out = _integer(_text(out, b'","start":'), offset + arc.start)
        out = _integer(_text(out, b',"end":'), offset + arc.end)
        out = _bytes(_text(out, b',"kind":'), kinds[i])
        out = _decimal(_text(out, b',"forward":'), log(forward[i]))
        out = _decimal(_text(out, b',"marginal":'), log(marginal[i]))
        out = _decimal(_text(out, b',"backward":'), log(marginal[i] / entering[arc.target]))
        out = _text(out, b"}")
        if out - block >= JSON_BLOCK or i == graph.size - 1:
            yield bytes(block[: out - block])
            out = block


@cython.cfunc
def _find_characters(quoted: bytes, place: cython.p_int) -> cython.int:
    """Note where each character of a JSON string begins, and then its closing quote."""
    text: cython.p_uchar = quoted
    at: cython.int = 1
    while at < len(quoted):
        if (text[at] & 0xC0) != 0x80:
            place[0] = at
            place += 1
        at += 1 if text[at] != ord("\\") else 6 if text[at + 1] == ord("u") else 2
    return 0


def rows(template: str, *columns: Sequence[object]) -> bytes:
    """The template in UTF-8, filled in once for each row of the columns.

    `%s` takes a string, `%d` a count, `%f` a number to eight places, and `%p` a probability.
    """
    row: cython.Py_ssize_t
    opening, *fields = template.encode().split(b"%")
    size: cython.Py_ssize_t = len(columns[0])
    room: cython.Py_ssize_t = size * (len(template) * 4 + len(fields) * NUMBER_ROOM)
    plan = []
    for field, column in zip(fields, columns, strict=True):
        if len(column) != size:
            raise ValueError("the columns differ in length")
        if field[0] == ord("s"):
            column = [cython.cast(str, word).encode("utf-8", "surrogatepass") for word in column]
            room += sum(map(len, column))
        plan.append((field[0], list(column), field[1:]))

    scratch: Scratch = Scratch()
    text: cython.p_char = cython.cast(cython.p_char, scratch.reserve(room))
    out: cython.p_char = text
    form: cython.char
    values: list  # type: ignore[type-arg]
    for row in range(size):
        out = _bytes(out, opening)
        for form, values, following in plan:
            if form == ord("s"):
                out = _bytes(out, values[row])
            elif form == ord("d"):
                out = _integer(out, values[row])
            elif form == ord("f"):
                out = _decimal(out, values[row])
            else:
                out = _probability(out, values[row])
            out = _bytes(out, following)
    return bytes(text[: out - text])


@cython.cfunc
def _spell(
    text: bytes, escapes: list[bytes | None], spelled: cython.p_char, place: cython.p_int
) -> cython.int:
    """Write the escaped text to `spelled`, and where each character is in it to `place`."""
    byte: cython.uchar
    characters: cython.int = 0
    size: cython.int = 0
    for byte in text:
        place[characters] = size
        characters += (byte & 0xC0) != 0x80  # Any byte but a continuation begins a character.
        escape: bytes | None = escapes[byte]
        if escape is None:
            spelled[size] = byte
            size += 1
        else:
            _copy(spelled + size, escape, len(escape))
            size += len(escape)
    place[characters] = size
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _copy(out: cython.p_char, source: cython.p_const_char, size: cython.int) -> cython.p_char:
    memcpy(out, source, size)
    return out + size


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _text(out: cython.p_char, source: cython.p_const_char) -> cython.p_char:
    return _copy(out, source, strlen(source))


@cython.cfunc
@cython.inline
def _bytes(out: cython.p_char, source: bytes) -> cython.p_char:
    return _copy(out, source, len(source))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _integer(out: cython.p_char, value: cython.uint) -> cython.p_char:
    if value >= 10:
        out = _integer(out, value // 10)
    out[0] = ord("0") + value % 10
    return out + 1


@cython.cfunc
@cython.exceptval(check=False)
def _decimal(out: cython.p_char, value: cython.double) -> cython.p_char:
    """To eight places, with no zeros at the end. `printf` would take most of the time."""
    i: cython.int
    units: cython.ulonglong = cython.cast(cython.ulonglong, abs(value) * 1e8 + 0.5)
    if value < 0 and units:
        out = _copy(out, b"-", 1)
    out = _integer(out, units // 100_000_000)
    fraction: cython.uint = units % 100_000_000
    if not fraction:
        return out
    out[0] = ord(".")
    for i in range(8, 0, -1):
        out[i] = ord("0") + fraction % 10
        fraction //= 10
    out += 8
    while out[0] == ord("0"):
        out -= 1
    return out + 1


@cython.cfunc
@cython.exceptval(check=False)
def _probability(out: cython.p_char, value: cython.double) -> cython.p_char:
    if value >= 0.01:
        return _decimal(out, value)
    value = max(value, LEAST)
    exponent: cython.uint = 0
    while value < 1:
        value *= 10
        exponent += 1
    return _integer(_copy(_decimal(out, value), b"e-", 2), exponent)
