"""Output files are written whole or not at all."""

import bz2
import gzip
import lzma
import os
import stat
import subprocess
import sys

import pytest

from fstseg.files.lines import read_lines
from fstseg.files.output import open_output
from fstseg.progress import progress

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out.txt"
    path.write_bytes(b"old\n")
    return path


@pytest.mark.parametrize("fault", [ValueError, KeyboardInterrupt])
def test_a_fault_leaves_the_old_file_and_nothing_else(old, fault):
    with pytest.raises(fault), open_output(old) as file:
        file.write(b"new")
        raise fault
    assert old.read_bytes() == b"old\n"
    assert list(old.parent.iterdir()) == [old]


@posix
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("os.kill(os.getpid(), 9)", ""),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))", "File too large: '{}'"),
    ],
)
def test_a_kill_or_a_full_disk_leaves_the_old_file(old, fault, message):
    program = f"""
import os, resource, sys
from fstseg.files.output import open_output
with open_output(sys.argv[1]) as file:
    file.write(b"new" * 10000)
    {fault}
    file.write(b"more")
"""
    done = subprocess.run([sys.executable, "-c", program, old], capture_output=True, text=True)
    assert done.returncode != 0
    assert message.format(old) in done.stderr
    assert old.read_bytes() == b"old\n"


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_a_compressed_name_gets_compressed_text(tmp_path, suffix, module):
    with open_output(path := tmp_path / f"out{suffix}") as file:
        file.write("词\n".encode())
    assert module.decompress(path.read_bytes()) == "词\n".encode()
    assert list(read_lines(path)) == ["词"]


def test_the_output_may_be_the_input(old):
    with open_output(old) as file:
        file.writelines(line.upper().encode() for line in read_lines(old))
    assert old.read_bytes() == b"OLD"


@posix
def test_links_and_permissions_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old.name)
    with open_output(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert old.read_bytes() == b"new"
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


def test_a_new_file_has_the_usual_permissions(old):
    with open_output(old.with_name("new")):
        pass
    assert old.with_name("new").stat().st_mode == old.stat().st_mode


@posix
def test_a_named_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with open_output(pipe) as file:
            file.write(b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


@pytest.mark.parametrize("name", ["absent/out.txt", "."])
def test_a_bad_place_fails_before_any_work_and_is_named(tmp_path, name):
    with pytest.raises(OSError) as caught, open_output(tmp_path / name):
        pytest.fail("the work began")
    assert caught.value.filename == str(tmp_path / name)


@pytest.mark.parametrize("path", [None, "-"])
def test_no_name_means_standard_output(capfdbinary, path):
    with open_output(path) as file:
        file.write("词\n".encode())
    assert capfdbinary.readouterr().out == "词\n".encode()


@pytest.mark.parametrize("at_terminal", [False, True])
def test_progress_shows_only_at_a_terminal(capsys, monkeypatch, at_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: at_terminal)
    items = [1, 2, 3]
    shown = progress(items, "counting")
    assert (shown is not items) == at_terminal
    assert list(shown) == items
