# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Tokens as Python strings, or as the bytes of a spaced text."""

import cython
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.ref import Py_INCREF, Py_XDECREF, Py_XINCREF, PyObject
from cython.cimports.cpython.unicode import (
    PyUnicode_DATA,
    PyUnicode_New,
    PyUnicode_Substring,
)
from cython.cimports.fstseg.decode.path import Path
from cython.cimports.fstseg.decode.strings import write_utf8
from cython.cimports.fstseg.decode.structs import (
    Py_UNICODE_ISSPACE,
    Text,
    Vector,
    code_at,
    reserve,
    text_of,
)
from cython.cimports.fstseg.model.layout import SPACE_LABEL, Index, prefetch, scramble
from cython.cimports.libc.stdint import uint8_t, uint16_t, uint64_t
from cython.cimports.libc.string import memcpy

# Making and freeing a string costs about as much as finding its word, so short words are kept
# under their code points and handed out again. A full slot admits only one miss in 16, which
# favours common words. The cache pays only because `words_of` fetches ahead. The GIL guards it.
Cached = cython.struct(key=uint64_t, word=cython.pointer[PyObject])
cache = cython.declare(Cached[65536])  # Indexed by the top 16 bits of a hash.
misses = cython.declare(cython.uint, 0)
FEWEST_FETCHED = cython.declare(Index, 10)  # Fewer Chinese words are made sooner than fetched.


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _key(codes: cython.pointer[cython.const[Text]], start: Index, end: Index) -> uint64_t:
    """A word's bytes, their number and their width, if it has under eight. Otherwise 0."""
    width: Index = codes.width
    size = (end - start) * width
    if size > 7:
        return 0
    key: uint64_t = 0
    data, first = cython.cast(cython.pointer[uint8_t], codes.data), start * width
    loaded = min(first, codes.length * width - 8)  # Near the text's end, its last eight bytes.
    if loaded >= 0:
        memcpy(cython.address(key), data + loaded, 8)
        key >>= 8 * (first - loaded)
    else:
        for i in range(size):
            key |= cython.cast(uint64_t, data[first + i]) << 8 * i
    return (key << 64 - 8 * size) | width << 3 | size


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _slot(key: uint64_t) -> cython.pointer[Cached]:
    return cython.address(cache[scramble(key) >> 48])


@cython.cfunc
@cython.inline
def _new_word(
    text: str, codes: cython.pointer[cython.const[Text]], start: Index, end: Index
) -> object:
    """A slice of the text, never empty. The first character shows that most need 16 bits."""
    if codes.width != 2 or code_at(codes, start) <= 0xFF:
        return PyUnicode_Substring(text, start, end)
    word = PyUnicode_New(end - start, 0xFFFF)
    units = cython.cast(cython.pointer[uint16_t], PyUnicode_DATA(word))
    given = cython.cast(cython.pointer[uint16_t], codes.data)
    units[0], units[end - start - 1] = given[start], given[end - 1]
    if end - start > 2:  # Most words are shorter, and spared the call.
        memcpy(units, given + start, 2 * (end - start))
    return word


def word_of(
    text: str, codes: cython.pointer[cython.const[Text]], start: Index, end: Index
) -> object:
    global misses
    key = _key(codes, start, end)
    slot = _slot(key)
    if key and slot.key == key:
        return cython.cast(object, slot.word)
    word = _new_word(text, codes, start, end)
    misses += 1
    if key and (misses % 16 == 0 or slot.word == cython.NULL):
        Py_INCREF(word)
        Py_XDECREF(slot.word)
        slot.key, slot.word = key, cython.cast(cython.pointer[PyObject], word)
    return word


def words_of(text: str, ends: cython.pointer[cython.const[Index]], count: Index) -> list:
    """The words that end at these offsets. Each starts where the one before it ends."""
    codes, words = text_of(text), PyList_New(count)
    if count < FEWEST_FETCHED and codes.width > 1:
        for i in range(count):
            word = _new_word(text, cython.address(codes), ends[i - 1] if i else 0, ends[i])
            Py_INCREF(word)
            PyList_SET_ITEM(words, i, word)
        return words
    keys = cython.declare(uint64_t[64])
    slots = cython.declare(cython.pointer[Cached][64])
    start: Index = 0
    for first in range(0, count, 64):
        size = min(count - first, 64)
        for i in range(size):
            keys[i] = _key(cython.address(codes), start, ends[first + i])
            slots[i] = _slot(keys[i])
            prefetch(slots[i])
            start = ends[first + i]
        for i in range(size):
            prefetch(slots[i].word)
        for i in range(size):
            at: Index = first + i
            if keys[i] and slots[i].key == keys[i]:
                Py_XINCREF(slots[i].word)
                PyList_SET_ITEM(words, at, cython.cast(object, slots[i].word))
            else:
                word = word_of(text, cython.address(codes), ends[at - 1] if at else 0, ends[at])
                Py_INCREF(word)
                PyList_SET_ITEM(words, at, word)
    return words


def write_spaced(path: Path, out: cython.pointer[Vector]) -> cython.int:
    """Add the path's words in UTF-8, one space apart. Of the whitespace, only LF is kept."""
    text, offsets, words = path.window.text, path.window.offsets, path.words
    room = out.size + 4 * (offsets[path.window.size] - offsets[0]) + path.size
    first = cython.cast(cython.pointer[uint8_t], reserve(out, room, 1))
    cursor: cython.pointer[uint8_t] = first + out.size
    in_line: cython.bint = out.size > 0 and (cursor - 1)[0] != ord("\n")
    for i in range(path.size):
        start, end = offsets[words[i].start], offsets[words[i].end]
        if words[i].label != SPACE_LABEL:
            cursor[0] = ord(" ")
            cursor, in_line = cursor + in_line, True
            for offset in range(start, end):
                cursor = _write_code(cursor, code_at(cython.address(text), offset))
        elif code_at(cython.address(text), end - 1) == ord("\n"):
            cursor[0] = ord("\n")
            cursor, in_line = cursor + 1, False
    out.size = cursor - first
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _write_code(out: cython.pointer[uint8_t], code: cython.uint) -> cython.pointer[uint8_t]:
    if code <= 0x3000 and Py_UNICODE_ISSPACE(code):
        code = 0xA0  # A space inside a word must not read as a boundary.
    return write_utf8(out, code)
