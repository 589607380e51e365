"""What every command shares: finding it, and ending with one line on a fault."""

import contextlib
import json
import os
import select
import signal
import subprocess
import sys

import pytest

from fstseg import __version__
from fstseg.cli import main, score
from fstseg.errors import InputError

FSTSEG = [sys.executable, "-m", "fstseg"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


@pytest.fixture
def run(capsys):
    def command(*args):
        with pytest.raises(SystemExit) as caught:
            main([str(arg) for arg in args])
        return caught.value.code, *capsys.readouterr()

    return command


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.txt").write_bytes("北京 大学\n".encode())
    return tmp_path / "gold.txt"


def test_help_lists_the_commands_and_only_them(run):
    status, out, _ = run("--help")
    assert status == 0
    assert "\n  score " in out
    assert "\n  options" not in out
    assert run("--version") == (0, f"fstseg {__version__}\n", "")


def test_score_writes_json(run, gold):
    status, out, err = run("score", gold, gold, "--json")
    assert (status, json.loads(out)["f1"], err) == (0, 1, "")


@pytest.mark.parametrize(
    ("args", "expected", "message"),
    [
        (["nonsense"], 2, "No such command"),
        (["options"], 2, "No such command"),
        (["score", "--jsn"], 2, "fstseg score --help"),
        (["score", "-", "-"], 2, "standard input"),
        (["score", "a", "b", "--encoding", "klingon"], 1, "unknown encoding"),
        (["score", "absent\nfile", "b"], 1, "No such file"),
    ],
)
def test_a_mistake_is_one_line(run, args, expected, message):
    status, out, err = run(*args)
    assert (status, out, err.count("\n")) == (expected, "", 1)
    assert message in err


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (InputError("a.txt", 3, "is wrong"), "a.txt:3: is wrong"),
        (OSError(28, "No space left on device", "out.txt"), "out.txt: No space left on device"),
        (MemoryError(), "out of memory"),
        (ModuleNotFoundError(name="pynini.lib"), "pip install 'fstseg[fst]'"),
    ],
)
def test_a_fault_is_one_line(run, monkeypatch, fault, message):
    def fail(**_):
        raise fault

    monkeypatch.setattr(score.command, "callback", fail)
    status, _, err = run("score", "a", "b")
    assert (status, err.count("\n")) == (1, 1)
    assert message in err


@posix
def test_a_closed_pipe_ends_quietly(gold):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*FSTSEG, "score", gold, gold], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_command_quietly_and_leaves_no_file(tmp_path, name):
    os.mkfifo(pipe := tmp_path / "pipe")
    number = getattr(signal, name)
    with (
        subprocess.Popen(
            [*FSTSEG, "segment", pipe, "-o", tmp_path / "out.txt"],
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
        ) as process,
        open(pipe, "wb"),  # Returns once the command is reading.
    ):
        for _ in range(12):  # Python sleeps on a signal that comes just before it begins a read.
            process.send_signal(number)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(timeout=5)
        assert process.communicate(timeout=1) == (None, b"")
    assert (process.returncode, list(tmp_path.iterdir())) == (128 + number, [pipe])


@posix
def test_a_command_under_nohup_outlives_its_terminal(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with subprocess.Popen(
        [*FSTSEG, "segment", pipe],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
    ) as process:
        with open(pipe, "wb") as text:
            process.send_signal(signal.SIGHUP)
            text.write("北京\n".encode())
        assert process.communicate(timeout=60)[0].decode() == "北京\n"


def test_a_notice_about_a_file_is_one_line(run, gold):
    (words := gold.with_name("words.txt")).write_text("北京\t9\n大学\t7x\n", "utf-8")
    status, _, err = run("score", gold, gold, "--words", words)
    assert (status, err.count("\n")) == (0, 1)
    assert err.startswith(f"fstseg: {words}:2: '7x' is not a number")


def test_help_is_utf8_in_any_locale():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*FSTSEG, "--help"], env=environment, capture_output=True)
    assert "确实" in done.stdout.decode()


def test_reading_utf8_imports_nothing_heavy(gold):
    program = """
import sys, fstseg.cli.options, fstseg.files.output, fstseg.progress
from fstseg.files.dictionary import read_dictionary
list(read_dictionary(sys.argv[1]))
print({"numpy", "regex", "chardet", "tqdm"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program, gold]).strip() == b"set()"


@posix
@pytest.mark.parametrize("command", [["segment"], ["lattice", "--format", "moses"]])
def test_co_process_gets_each_answer_before_it_asks_again(command):
    arguments = [*FSTSEG, *command, "--jobs", "2"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for word in ("Python", "北京", "上海"):
            process.stdin.write(f"{word}\n".encode())
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 30)[0]
            assert word in process.stdout.readline().decode()


@pytest.mark.parametrize(
    "command",
    [
        ["segment", "--nbest", "2", "--jobs", "2"],
        ["lattice", "--format", "moses"],
        ["lattice", "--format", "moses", "--density", "2"],
    ],
)
def test_line_past_a_limit_is_named(tmp_path, capsys, command):
    (first := tmp_path / "first.txt").write_text("好\n" * 3, "utf-8")
    (second := tmp_path / "second.txt").write_text("好\n" * 9000 + "好" * 1_000_001, "utf-8")
    with pytest.raises(SystemExit):
        main([*command, str(first), str(second), "-o", os.devnull])
    assert capsys.readouterr().err.startswith(f"fstseg: {second}:9001: a lattice takes at most")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("segment --method fmm --nbest 2", "fstseg: maximum matching"),
        ("lattice --method fmm --format slf", "fstseg: maximum matching"),
        ("segment --model a --model b", "fstseg: --model may be given only once"),
        ("score a b --words c --words=d", "fstseg: --words may be given only once"),
        ("segment --without nothing --without names", "fstseg: cannot do without 'nothing'"),
        ("segment --user-dict -", "fstseg: Only one file"),
    ],
)
def test_bad_setting_is_refused_before_any_text_is_read(capsys, command, message):
    with pytest.raises(SystemExit):
        main(command.split())
    assert capsys.readouterr().err.startswith(message)


@posix
@pytest.mark.parametrize("descriptor", [0, 1])
def test_closed_standard_stream_gives_one_line(gold, descriptor):
    done = subprocess.run(
        [*FSTSEG, "segment", gold if descriptor else "-"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: os.close(descriptor),
    )
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
