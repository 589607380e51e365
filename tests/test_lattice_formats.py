"""Each format, read back by a parser of its own or by OpenFst's tools."""

import json
import math
import os
import re
import shutil
import subprocess
from collections import defaultdict
from contextlib import closing
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from conftest import ROOT
from fstseg.errors import FstsegError
from fstseg.lattice.symbols import Symbols
from plf_readers import READERS, best_path, cdec_weight, joshua_lacks, moses_weight
from searches import (
    Search,
    chain,
    lattices,
    paths_of,
    probabilities,
    search,
    seeded,
    walks,
    words_of,
)

HOSTILE = [
    *["'", '"', "\\", "\\'", "\\\\", "|", "|||", "[X]", "(", ")", "),)", "',1,1),", "#", "="],
    *[
        "&",
        "&amp;",
        "&empty;",
        "<seg>",
        "<eps>",
        "*EPS*",
        "!NULL",
        "𠮷",
        "a b",
        "a\u2028b",
        "a\tb",
        "a\0b",
    ],
    "https://example.org/?q='(a|b)'&" + "x" * 170,
]
SVG = "{http://www.w3.org/2000/svg}"

dialects = pytest.mark.parametrize("dialect", READERS)
needs_openfst = pytest.mark.skipif(
    not shutil.which("fstcompile") and not os.environ.get("CI"), reason="needs libfst-tools"
)


def spelled(words):
    return [re.sub(r"\s", "\xa0", word).replace("\0", "␀") for word in words]


def read_plf(lattice, dialect):
    (line,) = lattice.format(dialect).splitlines()
    return READERS[dialect](line)


def by_words(lattice):
    """The probability of each path, by its words."""
    paths = probabilities(paths_of(lattice))
    return {tuple(spelled(words_of(lattice.text, path))): p for path, p in paths.items()}


@dialects
@seeded
@given(lattices())
def test_plf_scores_multiply_to_the_probability_of_each_path(dialect, lattice):
    nodes = read_plf(lattice, dialect)
    arcs = [(n, n + d, word, score) for n, node in enumerate(nodes) for word, score, d in node]
    read = {tuple(a[2] for a in path): math.exp(sum(a[3] for a in path)) for path in walks(arcs)}
    assert read == approx(by_words(lattice.compact()), rel=1e-5)
    assert best_path(nodes) == spelled(lattice.best())


@dialects
def test_plf_carries_hostile_words(dialect):
    lattice = chain(*HOSTILE)
    for shape in (lattice, lattice.with_characters()):
        assert best_path(read_plf(shape, dialect)) == spelled(HOSTILE)


@dialects
@seeded
@given(st.text("'\"\\|[](),&<>; \r\x85　1e甲", max_size=12))
def test_plf_carries_any_run_of_punctuation(dialect, text):
    lattice = search(text).lattice()
    assert best_path(read_plf(lattice, dialect)) == spelled(lattice.best())


@dialects
@pytest.mark.parametrize("line", ["()", '((("\'",1,1),),)', "((('a',1,2),),)", "((('a',1,1)))"])
def test_the_strict_readers_refuse_bad_plf(dialect, line):
    with pytest.raises(ValueError, match=r"lattice|node|arc"):
        READERS[dialect](line)


@pytest.mark.parametrize("dialect", ["moses", "cdec"])
@pytest.mark.parametrize("line", ["", "((('*EPS*',1,1),),)"])
def test_the_strict_readers_refuse_what_their_decoders_lose(dialect, line):
    with pytest.raises(ValueError, match=r"not a lattice|empty word"):
        READERS[dialect](line)


def test_the_manual_has_the_settings_that_the_decoders_need():
    page = (ROOT / "docs/lattices.md").read_text("utf-8")
    moses, cdec = re.findall(r"(?s)```ini\n(.*?)```", page)
    assert (moses_weight(moses), cdec_weight(cdec), joshua_lacks(page)) == (1, 1, [])


@dialects
def test_plf_holds_a_score_too_small_for_a_float(dialect):
    arcs = [(0, 1, 0, 1, 0, 5000), (0, 2, 0, 2, 0, 0), (1, 2, 1, 2, 0, 0)]
    assert best_path(read_plf(Search("甲乙", arcs, [2]).lattice(), dialect)) == ["甲乙"]


@dialects
def test_unweighted_plf_gives_every_arc_the_probability_1(dialect):
    nodes = read_plf(search("甲乙丙丁戊").lattice().unweighted(), dialect)
    assert {score for node in nodes for _, score, _ in node} == {0}


@pytest.mark.parametrize(("length", "moses_nodes"), [(20, 21), (21, 2)])
def test_for_moses_a_long_best_word_loses_the_nodes_under_it(length, moses_nodes):
    lattice = chain("x" * length, "好").with_characters()
    assert len(read_plf(lattice, "moses")) == moses_nodes
    assert len(read_plf(lattice, "cdec")) == length + 1


def test_for_moses_a_long_alternative_is_dropped():
    lattice = chain(*"x" * 22, extra=[(0, 20), (0, 21)])
    assert sorted(distance for *_, distance in read_plf(lattice, "moses")[0]) == [1, 20]


@seeded
@given(lattices(), st.integers(1, 4))
def test_a_limit_on_spans_keeps_the_best_path_and_holds_in_later_shapes(lattice, span):
    limited = lattice.with_max_span(span)
    assert paths_of(limited).keys() <= paths_of(lattice).keys()
    for shape in limited, limited.with_characters():
        nodes = READERS["moses"](shape.format("moses")[:-1], max_phrase_length=span)
        assert best_path(nodes) == spelled(lattice.best())


def test_a_limit_on_spans_may_be_over_the_default_of_moses():
    lattice = chain("x" * 25).with_characters().with_max_span(30)
    assert len(READERS["moses"](lattice.format("moses")[:-1], max_phrase_length=30)) == 25


@seeded
@given(lattices())
def test_json_scores_are_what_listing_the_paths_gives(lattice):
    record = json.loads(lattice.format("jsonl"))
    assert (record["text"], record["nodes"]) == (lattice.text, lattice.nodes)
    arcs = [(arc["source"], arc["target"], arc) for arc in record["arcs"]]
    forward = {
        tuple(spelled(a["word"] for *_, a in path)): math.exp(sum(a["forward"] for *_, a in path))
        for path in walks(arcs)
    }
    assert forward == approx(by_words(lattice))
    spans, entering = defaultdict(float), defaultdict(float)
    for *_, arc in arcs:
        spans[arc["start"], arc["end"]] += math.exp(arc["marginal"])
        entering[arc["target"]] += math.exp(arc["backward"])
    assert spans == approx(lattice.posteriors())
    assert entering == approx(dict.fromkeys(range(1, lattice.nodes), 1))


def test_json_keeps_hostile_words_as_they_are_on_one_line():
    (line,) = chain(*HOSTILE).format("jsonl").splitlines()
    assert [arc["word"] for arc in json.loads(line)["arcs"]] == HOSTILE


def read_slf(record):
    rows = [dict(f.split("=", 1) for f in line.split(" ")) for line in record.splitlines() if line]
    assert sum("VERSION" in row for row in rows) == 1, "SRILM reads a whole file as one lattice"
    header = {key: value for row in rows[:5] for key, value in row.items()}
    nodes, links = [row for row in rows if "I" in row], [row for row in rows if "J" in row]
    assert (int(header["N"]), int(header["L"])) == (len(nodes), len(links))
    assert int(header["end"]) == max(int(link["E"]) for link in links) == len(nodes) - 1
    assert all(link.keys() == set("JSEWlp") for link in links)
    return [(int(link["S"]), int(link["E"]), link["W"], float(link["l"])) for link in links]


@seeded
@given(lattices())
def test_slf_links_keep_the_weight_of_each_path(lattice):
    paths = walks(read_slf(lattice.format("slf")))
    read = {tuple(a[2] for a in p if a[2] != "!NULL"): -sum(a[3] for a in p) for p in paths}
    assert probabilities(read) == approx(by_words(lattice))


def test_no_slf_word_is_the_empty_word_or_splits_a_link():
    words = [word for _, _, word, _ in read_slf(chain(*HOSTILE).format("slf"))]
    assert words == [word.replace("!NULL", "&#33;NULL") for word in spelled(HOSTILE)]


@seeded
@given(lattices())
def test_kaldi_paths_keep_their_weight_and_have_a_frame_for_each_character(lattice):
    key, *lines, final, blank = lattice.format("kaldi", 12).splitlines()
    assert (key, blank) == ("0000000012", "")
    assert final.startswith(f"{lattice.nodes - 1} ")
    words = dict(line.split("\t")[::-1] for line in lattice.symbols().splitlines())
    fields = [re.fullmatch(r"(\d+) (\d+) (\d+) (\S+),0,(\S+)", line).groups() for line in lines]
    read = {}
    for path in walks([(int(source), int(target), *rest) for source, target, *rest in fields]):
        frames = [chr(int(frame)) for arc in path for frame in arc[4].split("_")]
        assert "".join(frames) == lattice.text.replace(" ", "")
        read[tuple(words[arc[2]] for arc in path)] = sum(float(arc[3]) for arc in path)
    assert probabilities(read) == approx(by_words(lattice))


def test_symbols_keep_their_numbers_after_the_cache_forgets_them():
    with closing(Symbols()) as symbols:
        assert [symbols.label(word) for word in "甲乙甲"] == [1, 2, 1]
        symbols.label.cache_clear()
        assert [symbols.label(word) for word in "乙丙"] == [2, 3]
        assert b"".join(symbols.lines()).decode() == "<eps>\t0\n甲\t1\n乙\t2\n丙\t3\n"


def test_the_picture_marks_the_best_path_and_thickens_likely_arcs():
    picture = ElementTree.fromstring(chain("北京", extra=[(0, 1), (1, 2)])._repr_svg_())
    *others, best = picture.iter(f"{SVG}path")
    assert all(best.get("stroke") != other.get("stroke") for other in others)
    assert all(float(best.get("stroke-width")) > float(o.get("stroke-width")) for o in others)
    labels = [text.text for text in picture.iter(f"{SVG}text")]
    assert labels == ["北", "0.02", "京", "0.02", "北京", "0.98"]


@pytest.mark.parametrize("words", [[], [*HOSTILE, "\x01\uffff", "</svg><script>"]])
def test_the_picture_is_one_line_of_xml_whatever_the_words(words):
    (line,) = chain(*words).format("svg").splitlines()
    assert len(list(ElementTree.fromstring(line).iter(f"{SVG}text"))) == 2 * len(words)


@pytest.mark.parametrize("name", ["far", "plf"])
def test_a_name_that_is_no_text_format_is_refused(name):
    with pytest.raises(FstsegError, match="far"):
        chain("甲").format(name)


def awkward_lattices():
    """Twelve, since keys 9 and 10 are out of byte order. The last is too long for float sums."""
    found = [search("甲乙 丙丁戊己庚辛", seed, optimal=seed % 2).lattice() for seed in range(7)]
    dear = [(0, 1, 0, 1, 0, 1e6), (1, 2, 1, 2, 0, 0), (1, 3, 1, 3, 0, 1 / 256), (2, 3, 2, 3, 0, 0)]
    shapes = [found[0].compact(), found[0].with_characters()]
    return [*found, *shapes, chain(), chain(*HOSTILE), Search("甲乙丙", dear, [1, 2, 3]).lattice()]


def assert_openfst_finds_the_best_path(lattice, command, folder):
    pipeline = f"set -o pipefail; {command} | fstshortestpath | fsttopsort | fstprint"
    printed = subprocess.check_output(["bash", "-c", pipeline], cwd=folder, encoding="utf-8")
    *arcs, final = [line.split("\t") for line in printed.split("\n")[:-1]]
    expected = [word.replace("<eps>", "&lt;eps&gt;") for word in spelled(lattice.best())]
    assert [arc[2] for arc in arcs] == expected
    assert sum(map(float, [*final[1:], *(c for arc in arcs for c in arc[4:])])) == approx(
        lattice.cost, abs=1e-4
    )


@needs_openfst
def test_openfst_compiles_the_text_and_finds_our_best_path(tmp_path):
    command = "fstcompile --isymbols=words --osymbols=words --keep_isymbols --keep_osymbols text"
    for lattice in awkward_lattices():
        (tmp_path / "text").write_text(lattice.format("fst"), "utf-8")
        (tmp_path / "words").write_text(lattice.symbols(), "utf-8")
        assert_openfst_finds_the_best_path(lattice, command, tmp_path)


@needs_openfst
def test_a_word_too_long_for_a_line_of_fstcompile_is_shortened_and_stays_distinct(tmp_path):
    lattice = chain("𠮷" * 3000 + "1", "𠮷" * 3000 + "2", "好")
    (tmp_path / "words").write_text(lattice.symbols(), "utf-8")
    command = "fstcompile --isymbols=words --osymbols=words | fstprint --acceptor"
    printed = subprocess.check_output(
        command, shell=True, cwd=tmp_path, input=lattice.format("fst").encode()
    )
    assert [line.split()[2:3] for line in printed.splitlines()] == [[b"1"], [b"2"], [b"3"], []]


@needs_openfst
def test_openfst_opens_the_archive_and_finds_our_best_paths(tmp_path):
    fst = pytest.importorskip("fstseg.fst")
    fst.write_far(awkward_lattices(), tmp_path / "all.far")
    subprocess.run(["farextract", "all.far"], cwd=tmp_path, check=True)
    for number, lattice in enumerate(awkward_lattices(), 1):
        assert_openfst_finds_the_best_path(lattice, f"cat {number:010}", tmp_path)


def test_an_archive_of_no_lattices_is_empty(tmp_path):
    pynini, fst = pytest.importorskip("pynini"), pytest.importorskip("fstseg.fst")
    fst.write_far([], tmp_path / "none.far")
    assert pynini.Far(tmp_path / "none.far").done()


@seeded
@given(lattices())
def test_the_pynini_acceptor_has_the_same_paths_and_costs(lattice):
    acceptor = pytest.importorskip("fstseg.fst").from_lattice(lattice)
    paths = acceptor.paths(acceptor.input_symbols(), acceptor.output_symbols()).items()
    expected = {
        " ".join(spelled(words_of(lattice.text, path))): cost
        for path, cost in paths_of(lattice).items()
    }
    assert {words: float(cost) for _, words, cost in paths} == approx(expected, abs=1e-3)


def test_the_acceptor_composes_with_a_transducer_whose_symbols_it_is_given():
    pynini, fst = pytest.importorskip("pynini"), pytest.importorskip("fstseg.fst")
    symbols = pynini.SymbolTable()
    for word in ("<eps>", "京", "北"):
        symbols.add_symbol(word)
    acceptor = fst.from_lattice(chain("北京", extra=[(0, 1), (1, 2)]), symbols)
    assert (acceptor @ pynini.accep("北 京", token_type=symbols)).string(symbols) == "北 京"


@pytest.mark.parametrize(("tokens", "best"), [("北 京", "北 京"), ("北 <unk>", "<unk>")])
def test_the_acceptor_composes_with_a_g_that_lacks_some_of_its_words(tokens, best):
    pynini, fst = pytest.importorskip("pynini"), pytest.importorskip("fstseg.fst")
    symbols = pynini.SymbolTable()
    for token in ("<eps>", *tokens.split()):
        symbols.add_symbol(token)
    g = pynini.union(*(pynini.accep(t, 50, token_type=symbols) for t in tokens.split())).closure()
    g.set_input_symbols(symbols).set_output_symbols(symbols)
    path = pynini.shortestpath(
        fst.from_lattice(chain("北京", extra=[(0, 1), (1, 2)]), g.input_symbols()) @ g
    )
    assert path.string(symbols) == best
    assert path.project("input").string(path.input_symbols()) == best.replace("<unk>", "北京")
