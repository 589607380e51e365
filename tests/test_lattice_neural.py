"""What neural models take from lattices: sampled text, and an encoder's arrays."""

import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

from fstseg import FstsegError
from fstseg.cli import main
from searches import chain, lattices, probabilities, seeded, walks

DOUBTFUL = "美国会通过对台售武法案"


@pytest.fixture
def segment(tmp_path):
    def run(*args, lines, status=0):
        text, output = tmp_path / "text", tmp_path / "out"
        text.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        with pytest.raises(SystemExit) as caught:
            main(["segment", str(text), "-o", str(output), *map(str, args)])
        assert caught.value.code == status
        return None if status else output.read_text("utf-8").split("\n")[:-1]

    return run


def test_sampled_lines_follow_the_lattice_and_depend_on_the_seed_alone(segment, segmenter):
    lines = [DOUBTFUL] * 3000
    drawn = segment("--sample", 1, "--seed", 7, lines=lines)
    assert drawn == segment("--sample", 1, "--seed", 7, "--jobs", 3, lines=lines)
    assert drawn != segment("--sample", 1, "--seed", 8, lines=lines)
    for words, probability in segmenter.lattice(DOUBTFUL).nbest(3):
        assert Counter(drawn)[" ".join(words)] / len(lines) == approx(probability, abs=0.03)


def test_samples_of_a_line_share_its_record(segment, tmp_path):
    (own := tmp_path / "own").write_text("New York\tns", "utf-8")
    lines, options = [DOUBTFUL, "", "New York\u2028好"], ["--user-dict", own]
    best = segment(*options, lines=lines)
    options += ["--sample", 2, "--temperature", 0]
    assert segment(*options, lines=lines) == [f"{line}\t{line}" for line in best]
    record = json.loads(segment(*options, "--format", "jsonl", lines=lines)[2])
    assert record == {"text": lines[2], "samples": [["New York", "好"]] * 2}


def test_heat_varies_the_samples(segment):
    def kinds(temperature):
        (line,) = segment("--sample", 200, "--temperature", temperature, lines=[DOUBTFUL])
        return len(set(line.split("\t")))

    assert kinds(0.5) < kinds(2) < kinds(8)


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        ("--seed 1", 2, "go with --sample"),
        ("--sample 1 --nbest 2", 2, "goes without"),
        ("--sample 1 --format conllu", 2, "text or jsonl"),
        ("--sample 1 --temperature nan", 1, "temperature"),
        ("--sample 10001", 1, "ask for 1 to 10000"),
    ],
)
def test_a_mistake_in_sampling_is_named(segment, capsys, args, status, message):
    segment(*args.split(), lines=["好"], status=status)
    assert message in capsys.readouterr().err


@seeded
@given(lattices())
def test_an_encoders_arrays_are_what_listing_the_paths_gives(lattice):
    arcs, arrays = lattice.arcs, lattice.arrays()
    paths = {path: sum(arc.cost for arc in path) for path in walks(arcs)}
    together, position = np.zeros((len(arcs), len(arcs))), [0] * len(arcs)
    for path, probability in probabilities(paths).items():
        numbers = list(map(arcs.index, path))
        for place, number in enumerate(numbers):
            together[number, numbers[place:]] += probability
            position[number] = max(position[number], place)
    assert list(zip(*arrays[:3], strict=True)) == [arc[2:5] for arc in arcs]
    assert arrays.position.tolist() == position
    assert (arrays.reachable == (together > 0)).all()
    assert arrays.posterior == approx(together.diagonal(), abs=1e-6)
    assert arrays.forward == approx(together / together.diagonal()[:, None], abs=1e-6)
    assert arrays.backward == approx(together.T / together.diagonal()[:, None], abs=1e-6)


def test_arrays_too_large_are_refused():
    with pytest.raises(FstsegError, match="at most 4,096 arcs"):
        chain(*"甲" * 4097).arrays()
