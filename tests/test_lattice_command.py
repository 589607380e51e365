"""`fstseg lattice`, with the default model."""

import json
import math

import pytest

from fstseg.cli import main
from plf_readers import READERS, best_path
from test_lattice_formats import read_slf
from texts import SENTENCES

LINES = [
    "他说的确实在理",
    "",
    " \t",
    "研究生命的起源 and more",
    "中华人民共和国国务院在2024年3月5日开会",
    "他说：'a\\b' | [X] (\"引号\") &amp; <seg> !NULL",
    "见 https://example.org/" + "x/" * 90 + " 这里",
    "南京市长江大桥\u2028👨‍👩‍👧",
]


@pytest.fixture
def lattice(tmp_path):
    """Run the command on some lines, and give the path of its output."""

    def run(*args, lines=LINES, status=0, name="out"):
        text, output = tmp_path / "text", tmp_path / name
        text.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        with pytest.raises(SystemExit) as caught:
            main(["lattice", str(text), "-o", f"{tmp_path}/{name}", *map(str, args)])
        assert caught.value.code == status
        return output

    return run


def words(segmenter, line):
    return [word for word in segmenter.cut(line) if not word.isspace()]


@pytest.mark.parametrize("dialect", READERS)
@pytest.mark.parametrize("shape", [[], ["--density", 2, "--characters"], ["--beam", "inf"]])
def test_each_line_of_plf_has_the_words_of_cut_as_its_best_path(lattice, segmenter, dialect, shape):
    records = lattice("--format", dialect, *shape).read_text("utf-8").splitlines()
    found = [best_path(READERS[dialect](record)) for record in records]
    assert found == [words(segmenter, line) for line in LINES]


@pytest.mark.parametrize(
    ("name", "end"),
    [("fst", "\n\n"), ("kaldi", "\n\n"), ("slf", "\n\n"), ("jsonl", "\n"), ("svg", "\n")],
)
def test_every_line_gives_one_record(lattice, name, end):
    *records, rest = lattice("--format", name).read_text("utf-8").split(end)
    assert (len(records), rest) == (len(LINES), "")


def test_every_line_gives_one_entry_of_an_archive(lattice):
    pynini = pytest.importorskip("pynini")
    keys = [key for key, _ in pynini.Far(lattice("--format", "far"))]
    assert list(map(int, keys)) == list(range(1, len(LINES) + 1))


def test_density_counts_the_arcs_that_plf_has(lattice, segmenter):
    plf = lattice("--format", "cdec", "--density", 2, lines=LINES[:1]).read_text("utf-8")
    spans = segmenter.lattice(LINES[0], beam=8, compact=True, density=2).arcs
    written = [word for node in READERS["cdec"](plf[:-1]) for word, *_ in node]
    assert written == [arc.word for arc in spans]
    assert len(words(segmenter, LINES[0])) < len(written) <= 2 * len(words(segmenter, LINES[0]))


def test_lines_share_their_density(lattice, segmenter):
    lines = ["。 " * 10, "美国会通过对台售武法案"]
    records = lattice("--format", "jsonl", "--compact", "--density", 2, lines=lines)
    sure, doubtful = (len(json.loads(r)["arcs"]) for r in records.read_bytes().splitlines())
    assert sure + doubtful <= 2 * len(words(segmenter, " ".join(lines)))
    assert doubtful > 2 * len(words(segmenter, lines[1]))


def test_unweighted_arcs_all_score_nothing(lattice):
    plf = lattice("--format", "cdec", "--unweighted", lines=LINES[:1]).read_text("utf-8")
    assert {score for node in READERS["cdec"](plf[:-1]) for _, score, _ in node} == {0}


def test_one_symbol_table_beside_the_output_names_the_words_of_every_record(lattice):
    records = lattice("--format", "jsonl").read_text("utf-8").splitlines()
    expected = [arc["word"] for record in records for arc in json.loads(record)["arcs"]]
    archive = lattice("--format", "kaldi")
    table = archive.with_suffix(".syms").read_text("utf-8")
    names = dict(line.split("\t")[::-1] for line in table.splitlines())
    arcs = [line.split() for line in archive.read_text().splitlines()]
    assert [names[arc[2]] for arc in arcs if len(arc) == 4] == expected


@pytest.mark.parametrize("shape", [[], ["--characters"], ["--mix", "fine,msr", "--characters"]])
def test_moses_reads_every_line_under_its_max_phrase_length(lattice, segmenter, shape):
    records = lattice("--format", "moses", "--max-span", 3, *shape).read_text("utf-8").splitlines()
    found = [best_path(READERS["moses"](record, max_phrase_length=3)) for record in records]
    assert found == [words(segmenter, line) for line in LINES]


def test_a_folder_gets_a_file_for_each_line(lattice, segmenter, tmp_path, capsys):
    lattice("--format", "slf", name="slf/")
    paths = sorted((tmp_path / "slf").iterdir())
    assert [path.name for path in paths] == [f"{n + 1:010}.slf" for n in range(len(LINES))]
    for path, line in zip(paths, LINES, strict=True):
        assert len(read_slf(path.read_text("utf-8"))) == max(len(segmenter.lattice(line).arcs), 1)
    lattice("--format", "slf", name="slf", status=1)
    assert "new or empty folder" in capsys.readouterr().err
    assert sorted((tmp_path / "slf").iterdir()) == paths


def test_a_folder_is_left_empty_if_a_line_is_refused(lattice, tmp_path, monkeypatch):
    monkeypatch.setattr("fstseg.segmenter.LONGEST_FOR_LATTICE", 10)
    monkeypatch.setattr("fstseg.cli.lattice.GROUP", 1)
    lattice("--format", "fst", name="fst/", status=1)
    assert not list((tmp_path / "fst").iterdir())


def test_jsonl_holds_only_a_part_of_a_long_line_at_a_time(lattice, segmenter, monkeypatch):
    text = ("。".join(SENTENCES) + " " * 100) * 130
    expected = segmenter.lattice(text, compact=True)
    monkeypatch.setattr("fstseg.segmenter.LONGEST_FOR_LATTICE", len(text) // 2)
    records = lattice("--format", "jsonl", "--compact", lines=["好", text, "好"])
    _, record, _ = map(json.loads, records.read_bytes().splitlines())
    assert (record["text"], record["nodes"]) == (text, expected.nodes)
    assert [tuple(arc.values())[:5] for arc in record["arcs"]] == [a[:5] for a in expected.arcs]
    assert [math.exp(arc["marginal"]) for arc in record["arcs"]] == pytest.approx(
        [arc.posterior for arc in expected.arcs]
    )


def test_threads_change_nothing(lattice, tmp_path):
    def written(jobs):
        table = tmp_path / f"words{jobs}"
        lines = [f"第{number}个句子" + " " * 200 for number in range(500)]
        options = ["--symbols", table, "--density", 1.1, "--jobs", jobs]
        archive = lattice("--format", "kaldi", *options, lines=lines)
        return archive.read_bytes(), table.read_bytes()

    assert written(1) == written(3)


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["--format", "moses", "--density", 0.5], 2, "--density"),
        (["--format", "moses", "--mix", "pku,klingon"], 1, "no standard 'klingon'"),
        (["--format", "fst", "--density", "nan"], 1, "density"),
        (["--format", "moses", "--symbols", "words"], 2, "fst or kaldi"),
        (["--format", "fst", "--symbols", "out"], 2, "a file each"),
        (["--format", "fst", "--symbols", "absent/words"], 1, "No such file"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(
    lattice, args, status, message, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    lattice(*args, status=status)
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["text"]
