"""Generated rule lists: on the best path, in OpenFst, and on every path of a lattice."""

import math
from collections import Counter, defaultdict
from itertools import accumulate
from struct import iter_unpack

import pytest
import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fstseg
from fstseg.errors import FstsegError
from fstseg.model.model import Model
from fstseg.pipeline import Pipeline
from fstseg.standard import Standard, lattice_rewriter
from fstseg.standard.probe import Probe
from texts import SENTENCES, mixed_text

FIXED = ["?", "?", "??", "[的了一大]", "[!的]", "<word>?", "<!unknown>??", "<integer>?"]
FREE = ["*", "*", "*", "??*", "*[学生年]", "{北京,一,大学}*", "<word>", "<person,place>", "<!word>"]
fixed, anything = st.sampled_from(FIXED), st.sampled_from(FIXED + FREE + ["<date,weight>"])


def some(patterns, least, most):
    return st.lists(patterns, min_size=least, max_size=most).map(" ".join)


pieces = st.tuples(anything, some(fixed, 1, 2)).flatmap(st.permutations).map(" ".join)
changes = st.one_of(
    st.builds("join {}".format, some(anything, 2, 3)),
    st.builds("join {} -> {}".format, some(anything, 2, 2), anything),
    st.builds("join {} -> @terms".format, some(anything, 2, 3)),
    st.builds("split {}".format, st.sampled_from(FREE)),
    st.builds("split {} -> {}".format, anything, pieces),
    st.builds("move {} -> {}".format, some(anything, 2, 2), pieces),
)
contexts = st.just("") | st.builds(
    "/ {} {} _ {} {}".format,
    st.sampled_from(["", "", "^"]),
    some(anything, 0, 2),
    some(anything, 0, 1),
    st.sampled_from(["", "", "$"]),
)
marks = st.sampled_from(["《", "》", "[《的]", "[》，。]", "的", "?", "<word>??"])
paired = st.builds(
    str.format, st.sampled_from(["join {} ** {}", "join ** / {} _ {}"]), marks, marks
)
rule_files = st.lists(
    st.builds("{} {}".format, changes, contexts) | paired, min_size=1, max_size=5
).map("\n".join)
MARKED = ["《", "《", "》", "》", "的", "，", "研究生命", "王小明", "确实在理", " ", "\n", "🥳"]
texts = (
    mixed_text
    | st.lists(st.sampled_from(MARKED), max_size=9).map("".join)
    | st.sampled_from(["人工智能的知识产权", "中国建设银行和北京大学的自然语言处理"])
    | st.sampled_from([*SENTENCES, "王小明在北京大学买了5公斤", "哈" * 9, "a" * 70 + "的了"])
)


def under(rules, **options):
    return fstseg.Segmenter(standard=Standard(rules, "generated", Model.load()), **options)


def paths_of(arcs):
    """Every path of packed arcs, as its (start, end, kind)s and its cost."""
    paths = defaultdict(list, {0: [((), 0.0)]})
    for source, target, start, end, kind, _, cost in iter_unpack("=6id", arcs):
        paths[target] += [((*words, (start, end, kind)), c + cost) for words, c in paths[source]]
    return paths[max(paths)]


def count_paths(arcs):
    counts = Counter({0: 1})
    for source, target, *_ in iter_unpack("=6id", arcs):
        counts[target] += counts[source]
    return counts[max(counts)]


def searched(segmenter, text, beam, rewriter=None):
    """Packed arcs, with the kinds that rules see, and the ends of the best path's words."""
    return Pipeline(segmenter.pipeline.decoder, rewriter).arcs(text, beam)


def paired_alone(standard, probe, text, number, words):
    result, opened, kept = [], None, len(standard.rules[number].left)
    for word in words:
        result.append(word)
        if opened is not None and probe.passes(number, 2, word):
            place, opened = slice(opened + kept, len(result) - kept), None
            old = result[place]
            if len(old) > 1 and not any(standard.tables.frozen[kind] for *_, kind in old):
                result[place] = [probe.looked_up(old[0][0], old[-1][1])]
        elif probe.passes(number, 0, word):
            opened = len(result) - 1
        elif text[word[1] - 1] == "\n":
            opened = None
    return result


def rewritten_alone(standard, text, words):
    """One path, rule by rule and place by place, with no index."""
    probe = Probe.of_text(standard.book(), standard.model.tables, text)
    for number, rule in enumerate(standard.rules):
        if rule.is_paired:
            words = paired_alone(standard, probe, text, number, words)
            continue
        result, done = [], 0
        for at in range(len(rule.left), len(words) - len(rule.old) - len(rule.right) + 1):
            window = tuple(words[at - len(rule.left) :][: len(rule.window)])
            if at >= done and (new := probe.rewritten(number, window)):
                result += [*words[done:at], *new]
                done = at + len(rule.old)
        words = [*result, *words[done:]]
    return words


def enumerated(standard, text, arcs):
    """The weight of each segmentation that the standard makes of some path."""
    weights = Counter()
    for words, cost in paths_of(arcs):
        weights[tuple(w[:2] for w in rewritten_alone(standard, text, words))] += math.exp(-cost)
    return weights


@settings(max_examples=150)
@given(rules=rule_files, text=texts)
def test_no_rule_loses_text_or_cuts_a_cluster_or_takes_whitespace(rules, text):
    words = under(rules).cut(text)
    assert "".join(words) == text
    assert set(accumulate(map(len, words))) <= set(accumulate(map(len, regex.findall(r"\X", text))))
    assert [w for w in words if w.isspace()] == [w for w in fstseg.cut(text) if w.isspace()]


@settings(max_examples=150)
@given(rules=rule_files, text=texts)
def test_cdrewrite_gives_what_the_index_gives(segmenter, rules, text):
    pytest.importorskip("pynini")
    from fstseg.fst.engine import Word
    from fstseg.fst.rule_transducers import rewrite

    ruled = under(rules)
    arcs, ends = searched(segmenter, text, 0)
    kinds = {(start, end): kind for _, _, start, end, kind, *_ in iter_unpack("=6id", arcs)}
    spans = zip([0, *ends], ends, strict=False)
    words = [Word(*span, 0, segmenter.model.kinds[kinds[span]]) for span in spans]
    assert [text[w.start : w.end] for w in rewrite(ruled.standard, text, words)] == ruled.cut(text)


def test_the_openfst_engine_applies_the_standard():
    pytest.importorskip("pynini")
    ruled = under("split <person>\njoin 很 好", engine="openfst")
    assert ruled.cut("毛泽东说很好") == ["毛", "泽东", "说", "很好"]


@settings(max_examples=150)
@given(rules=rule_files, text=texts)
def test_the_best_path_of_a_lattice_is_what_cut_gives(rules, text):
    ruled = under(rules)
    assert ruled.lattice(text).best() == [word for word in ruled.cut(text) if not word.isspace()]


@settings(max_examples=150)
@given(rules=rule_files, text=texts)
def test_paths_that_become_equal_add_up(rules, text):
    ruled = under(rules)
    arcs, _ = searched(ruled, text, 7)
    assume(count_paths(arcs) < 500)
    expected = enumerated(ruled.standard, text, arcs)
    paths = paths_of(searched(ruled, text, 7, ruled.pipeline.rewriter)[0])
    assert len(paths) == len(expected)
    assert {tuple(w[:2] for w in words): math.exp(-cost) for words, cost in paths} == pytest.approx(
        expected, rel=1e-4
    )


@pytest.mark.parametrize("room", [0, 2])
def test_posteriors_stay_exact_when_nodes_are_pooled(monkeypatch, room):
    def by_span(weighted):
        spans = Counter()
        for words, weight in weighted:
            spans.update({word[:2]: weight for word in words})
        return spans

    monkeypatch.setattr(lattice_rewriter, "ROOM", room)
    ruled, text = under("split ?? -> ? ?\njoin [研生] ?"), "研究生命的起源很难"
    arcs, _ = searched(ruled, text, math.inf)
    paths = paths_of(searched(ruled, text, math.inf, ruled.pipeline.rewriter)[0])
    expected = by_span(enumerated(ruled.standard, text, arcs).items())
    assert by_span((w, math.exp(-cost)) for w, cost in paths) == pytest.approx(expected, rel=1e-9)


def test_a_text_of_several_windows_has_the_lattice_of_its_lines():
    ruled, text = under("join ? ?\nsplit <person>"), "\n".join(SENTENCES * 20)
    assert ruled.lattice(text).best() == [
        w for s in SENTENCES * 20 for w in ruled.lattice(s).best()
    ]


@pytest.mark.parametrize("standard", ["msr", "cityu", "fine"])
def test_a_repeated_word_takes_few_steps_and_leaves_few_arcs(segmenter, monkeypatch, standard):
    monkeypatch.setattr("fstseg.standard.draft.FREE_STEPS", 0)
    ruled, text = fstseg.Segmenter(standard=standard), "1年" * 2500
    lattice = ruled.lattice(text)
    assert lattice.best() == ruled.cut(text)
    assert lattice.graph.size <= 3 * segmenter.lattice(text).graph.size


def test_a_lattice_that_rules_blow_up_is_refused(monkeypatch):
    monkeypatch.setattr("fstseg.standard.draft.FREE_STEPS", 0)
    with pytest.raises(FstsegError, match="narrow the beam"):
        under("join * * / * * _ * *").lattice("哈" * 30, beam=math.inf)
