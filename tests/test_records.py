import json

import pytest

from fstseg import FstsegError, Segmenter
from fstseg.evaluate.explanation import Explanation
from fstseg.records import record_writer

LINE = "朋友们在2024年3月买了5 kg"


def written(segmenter, format, *lines, number=1, **options):
    write = record_writer(segmenter, format, **options)
    return b"".join(write(number, "".join(line + "\n" for line in lines))).decode()


def test_jsonl_carries_structure_and_entities(segmenter):
    record = json.loads(written(segmenter, "jsonl", LINE, nbest=2, confidence=True))
    words = [token["text"] for token in record["tokens"]]
    assert "".join(words) == LINE.replace(" ", "")
    assert record["tokens"][0]["lemma"] == "朋友"
    assert all(0 < token["confidence"] <= 1 for token in record["tokens"])
    assert [(e["text"], e["value"]) for e in record["entities"]] == [
        ("2024年3月", "2024-03"),
        ("5 kg", 5),
    ]
    assert record["nbest"][0]["words"] == words


@pytest.mark.parametrize("options", [("jsonl",), ("text", "--nbest", 3)])
def test_each_line_gives_one_line_whatever_it_holds(run, options):
    lines = ["好\u2028的\x85了\x1c吗\v", "", " \t", LINE]
    assert len(run("segment", "--format", *options, stdin="\n".join(lines)).splitlines()) == 4


def test_conllu_has_ten_columns_and_spells_the_text(segmenter):
    line = LINE + " a|b\\\u2028#"
    number, text, *rows, blank = written(segmenter, "conllu", line, number=7).splitlines()
    cells = [row.split("\t") for row in rows]
    misc = [dict(pair.split("=", 1) for pair in row[9].split("|")) for row in cells]
    spelled = (row[1] + " " * ("SpaceAfter" not in m) for row, m in zip(cells, misc, strict=True))
    assert (number, text, blank) == ("# sent_id = 7", "# text = " + "".join(spelled), "")
    assert {len(row) for row in cells} == {10}
    assert [m["NE"] for m in misc if "NE" in m] == ["B-date", "I-date", "B-weight", "I-weight"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("text", {"confidence": True}),
        ("conllu", {"nbest": 2}),
        ("conllu", {"search": True}),
        ("jsonl", {"search": True, "nbest": 2}),
    ],
)
def test_senseless_combination_is_refused(segmenter, name, options):
    with pytest.raises(FstsegError, match="--"):
        record_writer(segmenter, name, **options)


def test_explained_cost_of_a_listed_word_is_the_lexicons(segmenter):
    explanation, lexicon = (
        Explanation(segmenter, "他说的确实在理"),
        segmenter.model.parameters.lexicon,
    )
    [(_, best)] = explanation.paths(0)
    assert [arc.word for arc in best] == segmenter.cut("他说的确实在理")
    for word in map(explanation.costed, best):
        assert word.source == "lexicon"
        assert word.own == pytest.approx(lexicon.costs[lexicon.words.index(word.word)] / 256)


def test_explain_names_the_rules_that_fired(run):
    assert "[王小明] -> [王 小明]" in run("explain", "王小明来了", "--standard", "pku")


def test_explain_says_what_beat_a_user_word():
    segmenter = Segmenter()
    segmenter.add_word("大学生活")
    segmenter.add_word("生活动", 5)
    report = "\n".join(Explanation(segmenter, "大学生活动").report(0))
    assert report.count("beaten by") == 1


def test_explain_refuses_a_long_text(segmenter):
    with pytest.raises(FstsegError, match="one sentence"):
        Explanation(segmenter, "好" * 1001)
