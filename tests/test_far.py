"""Archives of lattices, against OpenFst's own writer."""

import os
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
    for number, lattice in enumerate(lattices, 1):
        writer.add(key(number), from_lattice(lattice))
    del writer  # Only this writes the index.
    assert (tmp_path / "ours.far").read_bytes() == (tmp_path / "theirs.far").read_bytes()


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
