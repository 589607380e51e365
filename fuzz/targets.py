"""Each target takes any bytes, and may raise nothing but `FstsegError`."""

import contextlib
import functools
import lzma
import struct
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import fstseg
from fstseg.decode.methods import METHODS
from fstseg.errors import FstsegError
from fstseg.files.corpus import holds_names, read_corpus, read_names
from fstseg.lattice import formats
from fstseg.model import container, parts
from fstseg.model.model import Model
from fstseg.train.kneser_ney import from_arpa

RELEASED = Path(__file__).parents[1] / "tests" / "released" / "1"
TEXT = "王小明在2024年3月买了5公斤苹果，学生们 看看 a@b.cn café🥳。"
_FOLDER = tempfile.TemporaryDirectory()


class Target(NamedTuple):
    run: Callable[[bytes], None]
    seeds: list[bytes]


def attempt(target: Target, data: bytes) -> None:
    with contextlib.suppress(FstsegError):
        target.run(data)


@functools.cache
def _small_model() -> Model:
    return Model.load(_file(lzma.decompress((RELEASED / "model.fstseg.xz").read_bytes())))


def _file(data: bytes) -> Path:
    path = Path(_FOLDER.name, "input")
    path.unlink(missing_ok=True)  # A model may still have the old file mapped.
    path.write_bytes(data)
    return path


def _exercise(segmenter: fstseg.Segmenter, text: str) -> None:
    assert "".join(segmenter.cut(text)) == text
    for token in (*segmenter.tokenize(text), *segmenter.entities(text)):
        _ = token.parts, token.lemma, token.value
    segmenter.cut_for_search(text)
    segmenter.lattice(text, beam=4).nbest(3)


def model(data: bytes) -> None:
    """Edits to a real model, made after the checksum, so that they reach the tables and parts."""
    if data.startswith(container.MAGIC[:6]):
        Model.load(_file(data))
    good = _small_model()
    sections = {f"parts/{name}": bytes(part) for name, part in good.parts.items()}
    packed = container.read(_saved_small_model())[0]
    in_parts = data[:1] == b"\xff"  # Rarely, since it costs a new packing.
    names = sorted(sections if in_parts else (n for n in packed if n.startswith("packed")))
    if not in_parts:
        sections |= {name: bytes(packed[name]) for name in names}
    for which, at, stride, value in struct.iter_unpack(
        "<BIBB", data[1:][: (len(data) - 1) // 7 * 7][:70]
    ):
        name = names[which % len(names)]
        if name.endswith(".npz"):
            header, arrays = parts.decode(sections[name])
            key = sorted(arrays)[stride % len(arrays)]
            edited = _edited(arrays[key].tobytes(), at, 0, value)
            arrays[key] = arrays[key].copy()
            arrays[key].reshape(-1).view("u1")[:] = list(edited)
            sections[name] = parts.encode(header, **arrays)
        else:
            sections[name] = _edited(sections[name], at, stride, value)
    _exercise(fstseg.Segmenter(Model(sections, "fuzzed")), TEXT)


def _edited(data: bytes, at: int, stride: int, value: int) -> bytes:
    edited = bytearray(data)
    places = slice(at % (len(data) or 1), None, stride or len(data) or 1)
    edited[places] = bytes([value]) * len(edited[places])
    return bytes(edited)


@functools.cache
def _saved_small_model() -> Path:
    _small_model().save(path := Path(_FOLDER.name, "small.fstseg"))
    return path


def arpa(data: bytes) -> None:
    from_arpa(_file(data), {}).pruned(2).quantized().automaton()


def rules(data: bytes) -> None:
    segmenter = fstseg.Segmenter(_small_model(), standard=_file(data))
    _exercise(segmenter, TEXT + data.decode(errors="ignore")[:60])


def dictionary(data: bytes) -> None:
    segmenter = fstseg.Segmenter(_small_model(), user_dict=_file(data))
    _exercise(segmenter, TEXT + data.decode(errors="ignore")[:60])


def corpus(data: bytes) -> None:
    path = _file(data)
    list(read_names(path) if holds_names(path) else read_corpus(path))


def kernels(data: bytes) -> None:
    """Any text through the default model. New segmenters start with the tightest buffers."""
    choice, text = sum(data[:1]), data[1:].decode(errors="surrogateescape")
    assert "".join(fstseg.Segmenter(method=METHODS[choice % len(METHODS)]).cut(text)) == text
    segmenter = fstseg.Segmenter(standard=_standards()[choice % len(_standards())])
    _exercise(segmenter, text)
    segmenter.cut_lines(text)
    lattice = segmenter.lattice(text, density=1 + choice % 3, characters=choice > 127)
    assert lattice.best() == [word for word in segmenter.cut(text) if not word.isspace()]
    lattice.sample(choice)
    lattice.format([name for name in formats.NAMES if name != "far"][choice % 8])


@functools.cache
def _standards() -> list[object]:
    return ["words", *(fstseg.Segmenter(standard=name).standard for name in ("fine", "msr", "pku"))]


def _seeds(*texts: str) -> list[bytes]:
    return [text.encode() for text in texts]


ARPA = (
    "\\1-grams:\n-1 a -.5\n-1 b\n\\2-grams:\n-.2 a b -1\n-1 b a\n\\3-grams:\n-.1 a b a\n\\end\\\n"
)
TARGETS = {
    "model": Target(
        model, [bytes(range(8)), b"\xff" + bytes(range(7)), container.serialize({"a": b"b"})]
    ),
    "arpa": Target(arpa, _seeds(ARPA)),
    "rules": Target(rules, [(RELEASED / "house.rules").read_bytes()]),
    "dictionary": Target(
        dictionary,
        _seeds("小明 5 nr\n苹果 0\n学生 !\n看 | 看\nA b\n", "word,count\n买了,3\n", "花/n 开/v\n"),
    ),
    "corpus": Target(
        corpus,
        [
            *_seeds("我们 在 北京\n", "[北京/ns 大学/n]nt 好/a\n", "北 B-LOC\n京 I-LOC\n\n好 O\n"),
            "# text = 好\n1\t好\t好\tADJ\t_\t_\t0\troot\t_\t_\n\n".encode("utf-16"),
        ],
    ),
    "kernels": Target(kernels, _seeds("\0" + TEXT, "\1http://a.cn/b 三万五 e\u0301\r\n🇨🇳高高兴兴")),
}
