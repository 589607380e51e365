"""Bytes to lines: encodings, line ends and faults."""

import gzip
import io
import lzma
import os
import re
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fstseg.errors import FstsegError, InputError
from fstseg.files import lines
from fstseg.files.lines import read_blocks, read_lines

SIMPLIFIED = ["我们明天从北京出发，先到上海，再去广州。", "", "这里的医生都认识他。"]
TRADITIONAL = ["我們明天從台北出發，先到台中，再去高雄。", "", "這裡的醫生都認識他。"]
seeded = settings(derandomize=True, deadline=None, max_examples=200)


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    def write(data, name="text.txt"):
        (folder / name).write_bytes(data)
        return folder / name

    folder = tmp_path_factory.mktemp("files")
    return write


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "bom", "lines"),
    [
        *(
            (name, bom, SIMPLIFIED)
            for name in ("utf-8", "utf-16-le", "utf-16-be", "gb18030")
            for bom in ("", "\ufeff")
        ),
        ("big5hkscs", "", TRADITIONAL),
        ("utf-16-le", "", ["plain text", "in wide characters", ""]),
    ],
)
def test_the_encoding_is_found(save, encoding, bom, lines, end):
    data = (bom + "".join(line + end for line in lines)).encode(encoding)
    assert list(read_lines(save(data))) == lines


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_of_long_paragraphs_needs_no_byte_order_mark(save, encoding):
    lines = [SIMPLIFIED[2] * 400] * 3
    assert list(read_lines(save("\n".join(lines).encode(encoding)))) == lines


@pytest.mark.parametrize("ascii_bytes", [300_000, lines.BLOCK_BYTES - 4, lines.BLOCK_BYTES + 99])
@pytest.mark.parametrize(("encoding", "lines"), [("gb18030", SIMPLIFIED), ("big5", TRADITIONAL)])
def test_a_long_ascii_start_is_not_misread(save, ascii_bytes, encoding, lines):
    lines = ["abc"] * (ascii_bytes // 4) + lines
    assert list(read_lines(save("\n".join(lines).encode(encoding)))) == lines


@seeded
@given(
    st.text(st.characters(codec="utf-8") | st.sampled_from("\r\n\0\x0b\x1c\x85\u2028a")),
    st.integers(1, 9),
)
def test_utf8_is_read_exactly_wherever_blocks_end(save, text, size):
    text = "\ufeff" + text
    expected = re.split(r"\r\n|\r|\n", text[1:])
    path = save(text.encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK_BYTES", size)
        blocks = list(read_blocks(path))
    assert all(block.endswith("\n") for block in blocks)
    assert "".join(blocks).split("\n")[:-1] == expected[: -1 if expected[-1] == "" else None]


@pytest.mark.parametrize(
    "text", ["é", "中", "a\0b", "a\0", "\0", "中文\0", "ab\0\nab\0\nab\0", "\x1b$B", "+AGE-"]
)
@pytest.mark.parametrize("end", ["", "\n"])
def test_short_utf8_is_never_taken_for_anything_else(save, text, end):
    assert list(read_lines(save((text + end).encode()))) == text.split("\n")


@pytest.mark.parametrize("before", [2, 70_000])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_bad_byte_names_its_line(save, before, end):
    path = save((SIMPLIFIED[2] + end).encode() * before + b"ab\xff\n")
    with pytest.raises(InputError, match="0xFF is not utf-8") as caught:
        list(read_lines(path))
    assert caught.value.line == before + 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_a_file_cut_inside_a_character_is_an_error(save, encoding):
    with pytest.raises(InputError) as caught:
        list(read_lines(save("一\n二\n三".encode(encoding)[:-1]), encoding))
    assert caught.value.line == 3


@pytest.mark.parametrize("before", [2, 3000])
@pytest.mark.parametrize(
    ("encoding", "line"), [("gb18030", SIMPLIFIED[0]), ("big5hkscs", TRADITIONAL[0])]
)
def test_a_bad_byte_does_not_hide_the_encoding(save, before, encoding, line):
    sound = f"{line}\n".encode(encoding)
    with pytest.raises(InputError, match=f"0xFF is not {encoding}") as caught:
        list(read_lines(save(sound * before + b"\xff" + sound * 2)))
    assert caught.value.line == before + 1


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("為什麼講英文有種日文腔", "cp950"), ("祥興公園", "cp950"), ("克勒什瑙吉豪尔沙尼", "gbk")],
)
def test_text_that_fits_two_encodings_is_never_misread(save, text, encoding):
    try:
        assert list(read_lines(save(f"{text}\n".encode(encoding)))) == [text]
    except InputError as error:
        assert "no other encoding is sure" in str(error) and "--encoding" in str(error)


def test_big5_has_the_signs_of_windows_and_the_characters_of_hong_kong(save):
    windows, hong_kong = "約翰‧史密斯明天９～１０點到台北，要付￥５００。", "佢哋喺度食緊嘢。"
    data = f"{windows}\n".encode("cp950") + hong_kong.encode("big5hkscs")
    assert list(read_lines(save(data))) == [windows, hong_kong]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_pipe_that_gives_a_byte_at_a_time_is_read_right(monkeypatch, encoding):
    data = io.BytesIO("\n".join(["abc", *SIMPLIFIED]).encode(encoding))
    pipe = SimpleNamespace(read1=lambda _: data.read(1), isatty=bool)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=pipe))
    assert "".join(read_blocks("-", eager=True)).splitlines() == ["abc", *SIMPLIFIED]


def test_a_weak_guess_asks_for_the_encoding(save):
    path = save("價格是€100，謝謝".encode("cp950"))
    with pytest.raises(InputError, match="--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, "cp950")) == ["價格是€100，謝謝"]


@pytest.mark.parametrize("name", ["klingon", "hex", ""])
def test_an_unknown_encoding_is_refused(save, name):
    with pytest.raises(FstsegError, match="unknown encoding"):
        list(read_lines(save(b"a"), name))


@seeded
@given(st.binary(), st.sampled_from([None, "utf-16", "utf-8-sig", "gb18030", "big5hkscs"]))
def test_any_bytes_give_lines_or_a_clear_error(save, data, encoding):
    try:
        assert not any("\r" in line for line in read_lines(save(data), encoding))
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".xz", lzma)])
def test_compressed_files_are_read_unless_cut_short(save, suffix, module):
    data = module.compress("\n".join(SIMPLIFIED).encode())
    assert list(read_lines(save(data, "text" + suffix))) == SIMPLIFIED
    with pytest.raises(InputError, match="cannot be read"):
        list(read_lines(save(data[:-9], "text" + suffix)))


def test_what_is_not_a_text_file_is_named_as_such(save, tmp_path):
    for path, problem in [
        (tmp_path / "absent", "No such file"),
        (tmp_path, "is a folder"),
        (save(b"PK\x03\x04\0\0\xff", "words.xlsx"), "save it as CSV"),
    ]:
        with pytest.raises(InputError, match=problem):
            list(read_lines(path))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal device")
@pytest.mark.parametrize("at_terminal", [False, True])
def test_each_line_is_given_as_it_arrives(monkeypatch, at_terminal):
    writer, reader = os.openpty() if at_terminal else os.pipe()[::-1]
    with open(reader, "rb") as source, open(writer, "wb", buffering=0) as sink:
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=source))
        blocks = read_blocks("-", eager=True)
        for line in ["hello", "你好", "再见"]:
            sink.write(f"{line}\n".encode())
            assert next(blocks) == f"{line}\n"
