"""The model file: it opens whole, or it is refused in one line."""

import contextlib
import json
import pickle
import struct
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fstseg
import tiny
from fstseg.errors import ModelError
from fstseg.model import container, parts
from fstseg.model.model import Model
from fstseg.train.trainer import train
from texts import SENTENCES


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    default = Model.load().parameters
    classes = [c for c in default.classes if c.name in ("factoids/weight", "factoids/email")]
    grammar = replace(default, classes=classes, others={})
    path = tmp_path_factory.mktemp("model") / "tiny.fstseg"
    Model.from_parameters(train(tiny.sentences(100), grammar=grammar)).save(path)
    return path


def sections_of(path):
    return {name: bytes(data) for name, data in container.read(path)[0].items()}


def test_the_portable_parts_survive_a_round_trip(saved):
    model = Model.load(saved)
    assert model.parameters.encode() == {name: bytes(data) for name, data in model.parts.items()}


def test_tables_of_another_layout_are_packed_anew(saved, tmp_path):
    sections = {n.replace("packed-", "packed-old-"): d for n, d in sections_of(saved).items()}
    (tmp_path / "old").write_bytes(container.serialize(sections))
    assert Model.load(tmp_path / "old").to_bytes() == saved.read_bytes()


def test_a_model_from_a_file_pickles_as_its_path(saved):
    data = pickle.dumps(fstseg.Segmenter(saved))
    assert len(data) < 1000
    assert pickle.loads(data).cut("学生们喜欢长江大桥") == ["学生", "们", "喜欢", "长江", "大桥"]


@pytest.mark.parametrize("fill", [b"", b"\0"], ids=["truncated", "zeroed"])
def test_a_loaded_model_outlives_its_file(saved, tmp_path, fill):
    (path := tmp_path / "model").write_bytes(saved.read_bytes())
    segmenter, expected = fstseg.Segmenter(path), fstseg.Segmenter(saved).tokenize(SENTENCES[1])
    path.write_bytes(fill * saved.stat().st_size)
    assert segmenter.tokenize(SENTENCES[1]) == expected
    assert pickle.loads(pickle.dumps(segmenter)).tokenize(SENTENCES[1]) == expected


def test_a_pickle_refuses_another_model_at_the_same_path(saved, tmp_path):
    (path := tmp_path / "model").write_bytes(saved.read_bytes())
    data = pickle.dumps(fstseg.Segmenter(path))
    Model.from_parameters(replace(Model.load(saved).parameters, training={})).save(path)
    with pytest.raises(ModelError, match="no longer the model that was pickled"):
        pickle.loads(data)


def test_a_model_whose_kinds_and_machines_disagree_with_its_tables_is_refused(saved, tmp_path):
    sections = sections_of(saved)
    (name,) = (name for name in sections if name.endswith("/summary"))
    summary = json.loads(sections[name])
    for machines in [], summary["machines"] * 3:
        sections[name] = json.dumps(summary | {"machines": machines}).encode()
        (tmp_path / "bad").write_bytes(container.serialize(sections))
        with pytest.raises(ModelError, match="damaged"):
            fstseg.Segmenter(tmp_path / "bad").entities("5公斤")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not an fstseg model"),
        (lambda data: pickle.dumps({"words": []}), "not an fstseg model"),
        (lambda data: data[:20], "truncated"),
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "checksum"),
        (lambda data: data[:16] + struct.pack("<I", 99) + data[20:], "too new; upgrade"),
        (lambda data: container.serialize({}), "damaged"),
    ],
)
def test_a_damaged_model_is_one_line_and_a_failure(run, saved, tmp_path, damage, message):
    (tmp_path / "bad").write_bytes(damage(saved.read_bytes()))
    error = run("segment", "--model", tmp_path / "bad", stdin="你好\n", status=1)
    assert message in error
    assert error.count("\n") == 1


@settings(max_examples=300)
@given(data=st.data())
def test_tables_with_a_right_checksum_cannot_crash_a_kernel(saved, data):
    sections = sections_of(saved)
    name = data.draw(
        st.sampled_from([n for n in sections if n.startswith("packed") and sections[n]])
    )
    table = bytearray(sections[name])
    stride, value = data.draw(st.integers(1, 64)), data.draw(st.sampled_from([0, 1, 127, 128, 255]))
    start = data.draw(st.integers(0, len(table) - 1))
    table[start::stride] = bytes([value]) * len(table[start::stride])
    sections[name] = bytes(table[: data.draw(st.none() | st.integers(0, len(table)))])
    text = "".join(SENTENCES)
    with contextlib.suppress(ModelError):
        assert "".join(fstseg.Segmenter(Model(sections, saved)).cut(text)) == text


def test_the_default_model_is_within_its_budget():
    model = Model.load()
    assert sum(map(len, model.parts.values())) < 20e6
    assert sum(map(len, model.packed.values())) < 32e6


def test_info_says_how_a_model_was_trained(run, saved):
    assert "sentences 100" in run("info", saved)


@pytest.mark.parametrize("field", [0, 1, 2])
def test_a_class_with_a_wild_arc_is_refused_before_it_is_packed(saved, tmp_path, field):
    sections = {name: data for name, data in sections_of(saved).items() if name.startswith("parts")}
    header, arrays = parts.decode(sections["parts/classes/factoids/email.npz"])
    arrays["single.gaps"][field, -1] = 1 << 30
    sections["parts/classes/factoids/email.npz"] = parts.encode(header, **arrays)
    (tmp_path / "bad").write_bytes(container.serialize(sections))
    with pytest.raises(ModelError, match="an automaton has"):
        Model.load(tmp_path / "bad")
