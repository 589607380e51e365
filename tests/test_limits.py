"""docs/limits.md: its figures are the code's, and what it says happens past a limit does."""

import gzip
import re
from importlib import import_module

import pytest

import tiny
from conftest import ROOT
from fstseg import FstsegError, Segmenter, cli

# What the page says, with the file and the constant that give its figure.
STATED = [
    ("have {} characters. The limit", "files/lines.py", "LONGEST_LINE"),
    ("{} for a lattice", "segmenter.py", "LONGEST_FOR_LATTICE"),
    ("{} for the OpenFst engine", "fst/engine.py", "LONGEST_LINE"),
    ("{} for `explain`", "evaluate/explanation.py", "LONGEST"),
    ("{} characters in a user dictionary", "user/matching.py", "LONGEST_WORD"),
    ("{} in any other list", "model/classes.py", "LONGEST_MATCH"),
    ("may have {}. - **A lattice", "decode/window.py", "LONGEST_SPAN"),
    ("{} arcs", "decode/search.py", "MOST_ARCS"),
    ("{} for `arrays()`", "lattice/neural.py", "MAX_ENCODED"),
    ("{} paths or samples", "lattice/lattice.py", "MAX_PATHS"),
    ("{} words in all", "lattice/lattice.py", "MAX_LISTED_WORDS"),
    ("{} steps on each arc", "standard/draft.py", "STEPS_PER_ARC"),
    ("{} on a window", "standard/draft.py", "MOST_STEPS"),
    ("{} rules", "standard/syntax.py", "MOST_RULES"),
    ("{} characters with its lists", "standard/syntax.py", "MOST_CHARACTERS"),
    ("writes {} words", "standard/syntax.py", "MOST_WORDS"),
    ("{} stages", "fst/rule_stages.py", "MOST_STAGES"),
    ("holds {} words", "model/pack/__init__.py", "MOST_WORDS"),
    ("{} different characters", "model/alphabet.py", "MOST_SYMBOLS"),
    ("spell {} characters", "fst/foreign.py", "MOST_CHARACTERS"),
    ("order {} and", "model/ngrams.py", "MAX_ORDER"),
    ("and {} words", "model/ngrams.py", "TOKEN_MASK"),
    ("has at most {} characters, apart", "model/scoring.py", "BAND"),
    ("{} tokens", "annotate/templates.pxd", "LONGEST_RUN"),
    ("match has at most {} characters", "model/classes.py", "LONGEST_MATCH"),
    ("{} characters without a match", "model/classes.py", "LONGEST_GAP"),
    ("take over {} characters", "decode/transducer.pxd", "LONGEST_FORM"),
    ("or {} steps", "decode/transducer.py", "MOST_STEPS"),
    ("found in {} steps", "model/parser.py", "MOST_STEPS"),
    ("word of over {} characters", "standard/rulebook.pxd", "LONGEST_WORD"),
    ("past {} characters", "lattice/formats.py", "LONGEST_SYMBOL"),
    ("pass {} bytes", "fst/acceptors.py", "MOST_TABLE_BYTES"),
    ("over {} characters as text", "lattice/lattice.py", "MAX_SHOWN"),
    ("at {} it ends", "decode/window.py", "LONGEST_WINDOW"),
]


@pytest.fixture
def refusal(tmp_path, monkeypatch, capfd):
    """The one line that a command fails with, given these files. It must write nothing else."""
    monkeypatch.chdir(tmp_path)

    def refusal(command, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, "utf-8")
        with pytest.raises(SystemExit) as stop:
            cli.main(command.split())
        output, message = capfd.readouterr()
        assert stop.value.code in (1, 2)
        assert (output, message.count("\n")) == ("", 1)
        return message

    return refusal


def value_in_code(file, name):
    """A kernel's constants are not attributes of its module, so they are read from its source."""
    path = ROOT / "fstseg" / file
    if path.suffix == ".py" and not path.read_text("utf-8").startswith("# cython:"):
        module = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        return getattr(import_module(f"fstseg.{module}"), name)
    pattern = rf"{name} = (?:cython.declare\(Index, )?([\d_]+)(?: << (\d+))?"
    number, shift = re.search(pattern, path.read_text("utf-8")).groups("0")
    return int(number) << int(shift)


def test_figures_on_the_page_are_those_in_the_code():
    page = " ".join((ROOT / "docs/limits.md").read_text("utf-8").split())
    phrases = [phrase.format(f"{value_in_code(file, name):,}") for phrase, file, name in STATED]
    assert [phrase for phrase in phrases if f" {phrase}" not in page] == []


def test_overlong_line_is_refused_before_its_end(refusal, tmp_path):
    megabyte = gzip.compress(b"a" * 2**20)
    (tmp_path / "text.gz").write_bytes(megabyte * 110 + b"damage that is never reached")
    message = refusal("segment text.gz --encoding utf-8")
    assert "text.gz:1: the line has over 100,000,000 characters" in message


@pytest.mark.parametrize(
    ("command", "length", "expected"),
    [
        ("segment text --engine openfst", 4_001, "up to 4,000 characters"),
        ("lattice text --format moses", 1_000_001, "at most 1,000,000 characters"),
        ("segment text --nbest 10001", 3, "ask for 1 to 10000"),
        ("segment text --nbest 10000", 4_000, "ask for 1 to 5000"),
    ],
)
def test_line_is_refused_by_what_cannot_take_it(refusal, command, length, expected):
    if "openfst" in command:
        pytest.importorskip("pynini")
    assert expected in refusal(command, text=("的，" * length)[:length])


def test_explain_refuses_a_long_text(refusal):
    assert "up to 1,000 characters" in refusal("explain " + "的" * 1_001)


@pytest.mark.parametrize("entry", ["字" * 257, "字" * 256 + " | 字"], ids=["word", "split"])
def test_long_user_entry_is_refused(refusal, entry):
    assert "the limit is 256" in refusal("segment text --user-dict own", text="字", own=entry)


def test_user_word_at_the_limit_is_a_token():
    segmenter = Segmenter()
    segmenter.add_word("字" * 256)
    assert segmenter.cut("字" * 256) == ["字" * 256]


def test_long_word_in_the_grammars_is_refused(refusal, tmp_path):
    (tmp_path / "grammars/lexicon").mkdir(parents=True)
    (tmp_path / "grammars/lexicon/own.tsv").write_text("字" * 65, "utf-8")
    assert "over 64 characters" in refusal("compile grammars")


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("join 北 京\n" * 20_001, "rules:20001: a standard holds at most 20,000 rules"),
        (f"@long = {'字' * 100_000}\n" + "join @long 京\n" * 10, "1,000,000 characters"),
        ("join 一 二 三 四 / 五 六 _ 七", "rules:1: a rule reads at most 6 words"),
    ],
    ids=["rules", "characters", "words"],
)
def test_large_standard_is_refused(refusal, rules, expected):
    assert expected in refusal("segment text --standard rules", text="字", rules=rules)


def test_arpa_file_of_a_high_order_is_refused(refusal, tmp_path):
    tiny.write(tmp_path / "corpus", tiny.sentences(10))
    counts = "".join(f"ngram {n}=1\n" for n in range(1, 5))
    ngrams = "".join(f"\n\\{n}-grams:\n-1\t{' '.join('字' * n)}\n" for n in range(1, 5))
    arpa = f"\\data\\\n{counts}{ngrams}\n\\end\\\n"
    assert "of order 3" in refusal("train corpus --arpa arpa -o model", arpa=arpa)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("limit", "command", "expected"),
    [
        ("train.kneser_ney.TOKEN_MASK", "train corpus --arpa arpa -o model", "at most 3 words"),
        ("model.pack.MOST_WORDS", "segment corpus --method fmm --words list", "at most 3 words"),
        ("model.alphabet.MOST_SYMBOLS", "segment corpus --method fmm --words list", "can name"),
    ],
)
def test_model_past_a_lowered_limit_is_refused(refusal, monkeypatch, limit, command, expected):
    monkeypatch.setattr(f"fstseg.{limit}", 3)
    unigrams = "".join(f"-1\t{word}\n" for word in "甲乙丙丁")
    arpa = f"\\data\\\nngram 1=4\n\n\\1-grams:\n{unigrams}\n\\end\\\n"
    assert expected in refusal(command, corpus="我们 来 了", list="甲\n乙\n丙\n丁", arpa=arpa)


def test_standard_that_spends_its_steps_on_a_lattice_is_refused(monkeypatch):
    monkeypatch.setattr("fstseg.standard.draft.FREE_STEPS", 0)
    monkeypatch.setattr("fstseg.standard.draft.STEPS_PER_ARC", 0)
    with pytest.raises(FstsegError, match="narrow the beam"):
        Segmenter(standard="msr").lattice("2024年3月5日")


@pytest.mark.parametrize(
    "command", ["segment --jobs 257", "train -o model --passes 1001", "explain 字 --rivals 101"]
)
def test_option_out_of_range_is_refused(refusal, command):
    assert "is not in the range" in refusal(command)


def test_window_parts_an_endless_run_and_loses_nothing(segmenter):
    assert list(map(len, segmenter.cut("a" * 262_149))) == [262_144, 5]


def test_forced_class_may_be_long_but_gives_up_without_a_match(segmenter):
    url = "https://example.com/" + "a/" * 1000
    assert segmenter.cut(url) == [url]
    near, far = ("a" * length + "@example.com" for length in (200, 300))
    assert segmenter.cut(near) == [near]
    assert segmenter.cut(far)[0] == "a" * 300


@pytest.mark.parametrize("command", ["segment a --method fmm --words", "train a -o m --lexicon"])
def test_overlong_listed_word_is_refused_with_its_line(refusal, command):
    message = refusal(f"{command} list", a="我 爱 你", list="我\n" + "乙" * 65)
    assert re.search("list:2: .* the limit is 64", message)


def test_listed_word_matches_up_to_its_limit(tmp_path):
    (tmp_path / "list").write_text("甲" * 64, "utf-8")
    segmenter = Segmenter(method="fmm", words=tmp_path / "list")
    assert segmenter.cut("甲" * 65) == ["甲" * 64, "甲"]
