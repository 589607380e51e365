import json
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given

from fstseg import FstsegError, Segmenter
from fstseg.evaluate.explanation import Explanation
from fstseg.evaluate.label_reasons import name_rows, tag_rows
from fstseg.records import record_writer
from texts import PIECES, SENTENCES, mixed_text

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


def as_object(token, keys):
    found = {key: getattr(token, key) for key in keys} | {"parts": token.parts}
    found["parts"] = [part for part in token.parts if not part.isspace()]
    return {k: v for k, v in found.items() if v is not None and (k != "parts" or len(v) > 1)}


@given(mixed_text)
def test_jsonl_says_what_the_tokens_and_entities_do(segmenter, text):
    line = text.replace("\n", "").encode(errors="replace").decode()
    record = json.loads(written(segmenter, "jsonl", "北京", line).split("\n")[1])
    keys = ["text", "start", "end", "kind", "lemma", "value", "unit", "pos", "xpos"]
    tokens = [token for token in segmenter.tokenize(line) if token.kind != "space"]
    assert record == {
        "text": line,
        "tokens": [as_object(token, keys) for token in tokens],
        "entities": [as_object(entity, keys) for entity in segmenter.entities(line)],
    }


def test_long_line_goes_out_in_pieces_with_the_words_of_cut(segmenter):
    line = "王小明在2024年3月买了三本书。" * 6000
    pieces = list(record_writer(segmenter, "jsonl")(1, line + "\n"))
    record = json.loads(b"".join(pieces))
    assert max(map(len, pieces)) < sum(map(len, pieces)) / 2
    assert [line[t["start"] : t["end"]] for t in record["tokens"]] == segmenter.cut(line)
    assert [line[e["start"] : e["end"]] for e in record["entities"]].count("2024年3月") == 6000


def test_tagged_text_keeps_a_word_with_a_space_in_one_piece():
    segmenter = Segmenter()
    segmenter.add_word("Blue Harbor", tag="NNP")
    assert written(segmenter, "tagged", "我 Blue Harbor。", "") == (
        "我/PRP Blue\xa0Harbor/NNP 。/PU\n\n"
    )


def test_conllu_passes_the_validator_of_universal_dependencies():
    segmenter = Segmenter()
    segmenter.add_word("Blue Harbor", tag="a|b c")
    awkward = " ".join(piece for piece in PIECES if not {*piece} & {*"\r\n"})
    lines = [*SENTENCES, "", " \t", "# 在Blue Harbor\u3000a|b=c _ ", LINE, awkward]
    text = written(segmenter, "conllu", *(unicodedata.normalize("NFC", line) for line in lines))
    command = [sys.executable, "-m", "udtools.cli", "--lang", "zh", "--level", "2"]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    assert b"PASSED" in done.stderr, done.stderr.decode()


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


def test_explain_gives_the_tags_and_names_of_the_tokens_with_reasons(segmenter):
    text = "记者王小明说，他们计划访问法国。"
    rows = list(tag_rows(segmenter, text))
    tokens = segmenter.tokenize(text)
    assert [row[:2] for row in rows] == [(t.text, f"{t.xpos}/{t.pos}") for t in tokens]
    assert rows[-1][2] == "by its kind or a user's tag"
    assert any(" against " in why for _, _, why in rows)
    names = [row[:2] for row in name_rows(segmenter, text) if row[1] != "O"]
    assert names == [("王小明", "S-person"), ("法国", "S-place")]


def test_explain_refuses_a_long_text(segmenter):
    with pytest.raises(FstsegError, match="one sentence"):
        Explanation(segmenter, "好" * 1001)
