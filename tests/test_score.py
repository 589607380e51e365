"""Scores of words and of lattices."""

import json
from itertools import combinations, pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fstseg.errors import FstsegError, InputError
from fstseg.evaluate import Score, score
from fstseg.evaluate.coverage import Arc, score_lattice
from fstseg.evaluate.report import format_figures, score_files
from fstseg.evaluate.significance import bootstrap_interval, paired_test

GOLD = "他 说 的 确实 在理\n\n北京 大学\n"
TEXT = "甲乙甲乙甲乙甲"
seeded = settings(derandomize=True, deadline=None)
cuts = st.sets(st.integers(1, len(TEXT) - 1)).map(
    lambda s: list(pairwise([0, *sorted(s), len(TEXT)]))
)


@pytest.fixture(scope="module")
def figures(tmp_path_factory):
    def run(predicted, gold=GOLD, **others):
        texts = {"gold": gold, "predicted": predicted, **others}
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode())
        return score_files(**{name: folder / name for name in texts})

    folder = tmp_path_factory.mktemp("score")
    return run


def words(spans):
    return [TEXT[start:end] for start, end in spans]


@seeded
@given(cuts, cuts)
def test_counts_follow_their_definitions(gold, predicted):
    right = [span for span in gold if span in predicted]
    new = [(a, b) for a, b in gold if TEXT[a:b] != "甲"]
    crossed = sum(any(a < c < b < d or c < a < d < b for c, d in gold) for a, b in predicted)
    expected = len(gold), len(predicted), len(right), crossed, len(new), len({*new} & {*right})
    assert score([words(gold)], [words(predicted)], {"甲"}) == expected


def test_whitespace_tokens_are_not_words():
    assert score([["a", "b"], []], [["a", " ", "b", "\n"], []]).f1 == 1


@pytest.mark.parametrize("predicted", [[["甲"], ["丙"]], [["甲"]], [["甲"], ["乙"], ["丙"]]])
def test_other_text_is_refused(predicted):
    with pytest.raises(FstsegError, match=r"sentence [23]"):
        score([["甲"], ["乙"]], predicted)


@pytest.mark.parametrize(
    "predicted",
    [
        "他 说 的确 实在 理\n\n北京 大学\n",
        "\ufeff他\u3000说\u3000的确\u3000实在\u3000理  \r\n北京\u3000大学\r\n\r\n",
        "他 / 说 / 的确 / 实在 / 理\n北京 / 大学",
        "他|说|的确|实在|理\n北京|大学",
        "他_r 说_v 的确_d 实在_d 理_n\n北京_ns 大学_n",
        "\n".join(
            json.dumps({"tokens": [{"text": word} for word in line.split()]})
            for line in ["他 说 的确 实在 理", "", "北京 大学"]
        ),
    ],
)
def test_any_tools_output_gets_the_same_figures(figures, predicted):
    found = figures(predicted, words="他\n说\n的\n确实\n大学\n在理 0\n")
    expected = {
        **dict.fromkeys(["precision", "recall", "f1"], 4 / 7),
        "oov_rate": 2 / 7,
        "oov_recall": 1 / 2,
        "iv_recall": 3 / 5,
        "crossing": 2 / 7,
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected)


def test_tags_are_scored_where_the_cuts_agree(figures):
    found = figures("他/r 说/n 的确/d 实在/d 理/n\n", gold="他/r 说/v 的/u 确实/d 在理/a\n")
    assert (found["tag_f1"], found["tag_accuracy"]) == (0.2, 0.5)
    assert "tag accuracy     50.00" in format_figures(found)
    assert "tag_f1" not in figures("他 说\n", gold="他/r 说/v\n")


def test_names_are_scored_by_span_and_kind(figures):
    gold = "王 B-PER\n明 I-PER\n在 O\n北 B-LOC\n京 I-LOC\n"
    entities = [{"start": 0, "end": 2, "kind": "person"}, {"start": 4, "end": 5, "kind": "place"}]
    tokens = [{"text": word} for word in ["王明", "在", "北京"]]
    record = {"text": "王明 在北京", "tokens": tokens, "entities": entities}
    found = figures(json.dumps(record), gold=gold)
    assert [found[f"{kind}_f1"] for kind in ("names", "person", "place")] == [0.5, 1, 0]
    assert figures(gold, gold=gold)["names_f1"] == 1
    with pytest.raises(InputError, match="marks no names"):
        figures("王明 在 北京\n", gold=gold)


def test_without_a_word_list_there_are_no_oov_figures(figures):
    found = figures(GOLD)
    assert found["oov_recall"] is found["iv_recall"] is None
    assert "OOV" not in format_figures(found)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (
            "他说的确实在理\n南京 大学\n",
            r"predicted:2: reads '南京大学'.*'北京大学' \(its line 3\)",
        ),
        ("他说的确实在理\n", "ends before line 3"),
        (GOLD + "多余\n", "predicted:4: goes on"),
        ('{"text": "他", "arcs": []}', "predicted:1: .*no path"),
        ('{"tokens": [{}]}', "predicted:1: .*no 'text'"),
    ],
)
def test_the_first_line_that_differs_is_named(figures, predicted, message):
    with pytest.raises(InputError, match=message):
        figures(predicted)


def test_the_signature_follows_the_gold_words_and_the_list_only(figures):
    signature = figures(GOLD)["signature"]
    assert figures(GOLD.replace(" ", ""), gold=GOLD.replace(" ", "  "))["signature"] == signature
    assert figures(GOLD, gold=GOLD.replace("京 ", "京"))["signature"] != signature
    assert figures(GOLD, words="他")["signature"] != signature


def test_the_interval_is_the_binomials_for_one_word_sentences():
    low, high = bootstrap_interval([Score(1, 1, 1)] * 800 + [Score(1, 1, 0)] * 200)
    margin = 1.96 * (0.8 * 0.2 / 1000) ** 0.5
    assert (low, high) == pytest.approx((0.8 - margin, 0.8 + margin), abs=0.004)


def test_the_paired_test_agrees_with_trying_every_swap():
    one, other = [5, 4, 5, 3, 5, 2, 4, 5], [3, 4, 4, 4, 2, 2, 3, 4]
    gaps = [a - b for a, b in zip(one, other, strict=True)]
    swaps = [abs(sum(signed)) for signed in product(*((gap, -gap) for gap in gaps))]
    exact = sum(gap >= abs(sum(gaps)) for gap in swaps) / len(swaps)
    first, second = ([Score(5, 5, correct) for correct in counts] for counts in (one, other))
    assert paired_test(first, second) == pytest.approx(exact, abs=0.03)


def test_an_output_does_not_differ_from_itself(figures):
    found = figures(GOLD, against=GOLD)
    assert (found["against_f1"], found["p_value"]) == (1, 1)


@seeded
@given(cuts, st.lists(cuts, min_size=1, max_size=4))
def test_the_oracle_is_the_best_of_every_path(gold, paths):
    spans = {span for path in paths for span in path}
    inner = range(1, len(TEXT))
    every = [set(pairwise([0, *c, len(TEXT)])) for n in range(7) for c in combinations(inner, n)]
    best = max(2 * len(path & set(gold)) - len(path) for path in every if path <= spans)
    oracle = score_lattice(words(gold), [Arc(*span, *span, 0.0) for span in spans])
    assert 2 * oracle.oracle_correct - oracle.oracle_words == best
    assert oracle.held == len(spans & set(gold))


def test_a_lattice_file_gets_oracle_figures(figures):
    keys = "source", "target", "start", "end", "forward"
    arcs = [(0, 2, 1, 3, -0.1), (0, 1, 1, 2, -2.4), (1, 2, 2, 3, 0), (2, 3, 4, 6, 0)]
    record = {
        "text": " 北京\u3000大学",
        "arcs": [dict(zip(keys, arc, strict=True)) for arc in arcs],
    }
    found = figures('{"text": "", "arcs": []}\n' + json.dumps(record), gold="北 京 大 学")
    assert (found["f1"], found["oracle_recall"], found["density"]) == (0, 2 / 4, 4 / 2)
    assert found["oracle_f1"] == pytest.approx(2 * 2 / (4 + 3))
    assert "oracle F" in format_figures(found)


values = st.integers(-1, 3) | st.sampled_from([None, "北", "北京", [], {}, 0.5, float("inf")])
arcs = st.fixed_dictionaries(
    dict.fromkeys(["source", "target", "start", "end", "forward"], st.integers(-1, 2) | values)
)


@settings(seeded, max_examples=200)
@given(
    st.just("北京") | values,
    st.sampled_from(["arcs", "tokens"]),
    st.lists(arcs | values, max_size=4) | values,
)
def test_any_record_gives_figures_or_a_clear_error(figures, text, key, items):
    try:
        assert 0 <= figures(json.dumps({"text": text, key: items}), gold="北 京")["f1"] <= 1
    except InputError as error:
        assert error.path.name == "predicted"
