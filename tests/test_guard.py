"""No command writes over a file that it needs."""

import os
import subprocess
import sys

import click
import pytest

from fstseg import Segmenter
from fstseg.cli import main, score
from fstseg.files.lines import read_lines
from fstseg.files.output import open_output

GOLD = "我们 喜欢 北京 。\n他们 学习 中文 。\n" * 5
TEXTS = {"gold": GOLD, "guess": GOLD, "text": "我们喜欢北京\n", "list": "喜欢\n北京\n"}
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and a shell")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {**TEXTS, "rules": "join 我 们\n"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    Segmenter(words="list", method="unigram").model.save("model")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def status_of(command):
    with pytest.raises(SystemExit) as caught:
        main(command.split())
    return caught.value.code


@pytest.mark.parametrize(
    "command",
    [
        "segment text --model model --method unigram -o model",
        "segment text --user-dict list -o list",
        "segment list --user-dict list -o list",
        "segment text --words list --method fmm -o list",
        "segment text --standard rules -o ./rules",
        "lattice text --format moses -o text",
        "lattice text --format fst --symbols text -o new",
        "lattice text --format fst --user-dict list --symbols list",
        "score gold guess -o gold",
        "score gold guess --words list -o list",
        "analyze gold gold guess --json guess",
        "train gold -o gold",
        "train gold --lexicon list -o list",
        "adapt gold -o gold",
        "adapt gold --model model -o model",
        "discover text -o text",
    ],
)
def test_an_output_that_is_an_input_is_refused(folder, capsys, command):
    before = contents(folder)
    assert status_of(command) == 1
    assert "is an input, and would be lost" in capsys.readouterr().err
    assert contents(folder) == before


@posix
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_does_not_hide_an_input(folder, link):
    link("gold", "alias")
    assert status_of("score gold guess -o alias") == status_of("score alias guess -o gold") == 1
    assert (folder / "gold").read_text("utf-8") == GOLD


@pytest.mark.parametrize("reads_first", [False, True])
def test_a_new_command_is_guarded_without_asking(folder, monkeypatch, reads_first):
    @click.command()
    def command():
        lines = list(read_lines("list")) if reads_first else read_lines("list")
        with open_output("list") as file:
            file.write("".join(lines).encode())

    monkeypatch.setattr(score, "command", command)
    assert status_of("score") == 1
    assert (folder / "list").read_text("utf-8") == TEXTS["list"]


@posix
@pytest.mark.parametrize(
    "command",
    [
        "segment gold text >> text",
        "segment < text >> text",
        "segment text -o /dev/fd/3 3>> text",
        "info model >> model",
        "train -o gold < gold",
    ],
)
def test_a_redirection_does_not_hide_an_input(folder, command):
    before = contents(folder)
    script = f'ulimit -f 9999; "$0" -m fstseg {command}'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert contents(folder) == before


def test_an_output_may_replace_what_lives_on_in_it(folder):
    assert status_of("segment text --words list --method fmm -o text") == 0
    assert (folder / "text").read_text("utf-8") == "我 们 喜欢 北京\n"
    assert status_of("adapt gold --standard rules -o rules") == 0
    assert (folder / "rules").read_text("utf-8").startswith("join 我 们\n\n#")
    assert status_of("train gold -o model.gz --passes 1") == 0
    first = (folder / "model.gz").read_bytes()
    assert status_of("train gold --from model.gz -o model.gz --passes 1") == 0
    assert (folder / "model.gz").read_bytes() != first
    assert Segmenter("model.gz").cut("我们学习") == ["我们", "学习"]
