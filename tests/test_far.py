"""Archives of lattices, against OpenFst's own writer."""

import os
import shutil
import subprocess
import sys

import pytest

from texts import SENTENCES

pywrapfst = pytest.importorskip("pywrapfst")


@pytest.mark.parametrize("lines", [[], ["", *SENTENCES]])
def test_archive_has_the_bytes_that_openfst_writes(segmenter, tmp_path, lines):
    from fstseg.fst import from_lattice, write_far
    from fstseg.lattice.formats import key

    lattices = [segmenter.lattice(line) for line in lines]
    write_far(lattices, tmp_path / "ours.far")
    writer = pywrapfst.FarWriter.create(tmp_path / "theirs.far")
    symbols = pywrapfst.SymbolTable("words")
    for lattice in lattices:  # So that the table is whole.
        from_lattice(lattice, symbols)
    for number, lattice in enumerate(lattices, 1):
        writer.add(key(number), from_lattice(lattice, symbols))
    del writer  # Only this writes the index.
    assert (tmp_path / "ours.far").read_bytes() == (tmp_path / "theirs.far").read_bytes()


@pytest.mark.skipif(not shutil.which("fstunion"), reason="needs OpenFst's tools")
@pytest.mark.parametrize("most_bytes", [1 << 20, 0])
def test_fstunion_takes_the_entries_of_an_archive(segmenter, tmp_path, monkeypatch, most_bytes):
    from fstseg.fst import acceptors

    monkeypatch.setattr(acceptors, "MOST_TABLE_BYTES", most_bytes)
    lattices = [segmenter.lattice(line, density=1) for line in ("我们学习", "学习中文")]
    acceptors.write_far(lattices, tmp_path / "two.far")
    command = "farextract two.far && fstunion 0000000001 0000000002 | fstprint --acceptor"
    arcs = subprocess.check_output(command, shell=True, cwd=tmp_path).decode()
    assert [word for word in arcs.split() if word.isalpha()] == ["我们", "学习", "学习", "中文"]
    second = pywrapfst.Fst.read(tmp_path / "0000000002")
    assert (second.input_symbols() is None) == (most_bytes == 0)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_full_disk_ends_an_archive_with_one_line(tmp_path):
    import resource

    done = subprocess.run(
        [sys.executable, "-B", "-m", "fstseg", "lattice", "--format", "far", "-o", "out.far"],
        input="我们学习中文\n".encode() * 200,
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert (done.returncode, done.stderr) == (1, b"fstseg: out.far: File too large\n")
    assert not list(tmp_path.iterdir())
