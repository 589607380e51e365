import json
import random
import re
from collections import Counter
from html.parser import HTMLParser
from itertools import accumulate, pairwise

import pytest

from fstseg.annotate.tokens import Token
from fstseg.errors import InputError
from fstseg.evaluate.analysis import analyze_files
from fstseg.evaluate.exposure import Evidence, zipf
from fstseg.evaluate.mistakes import classify, find_mistakes
from fstseg.evaluate.page import render_page

TRAINING = "他 说 的 确实 在理\n的确 实在 理\n学生 会 游泳\n学生会 来 了\n"
GOLD = "他 说 的 确实 在理\n\n学生 会 游泳\n学生 会 来\n王小明 来 了\n他 游学 了 3.5%\n"
PREDICTED = "他 说 的确 实在 理\n学生会 游泳\n学生会 来\n王 小 明 来 了\n他 游 学 了 3 . 5 %\n"


def entities(text):
    """Stands in for a model, so that these tests do not change with one."""
    matches = re.finditer(r"(?P<person>王小明)|(?P<percent>[\d.]+%)|(?P<place>^燕郊$)", text)
    return [Token(m[0], m.start(), m.end(), m.lastgroup) for m in matches]


def random_cut(text, rng):
    cuts = [0, *(at for at in range(1, len(text)) if rng.random() < 0.5), len(text)]
    return [text[a:b] for a, b in pairwise(cuts)]


def random_corpus(size, rng):
    texts = ("".join(rng.choices("天地人和日月星", k=rng.randint(1, 9))) for _ in range(size))
    return [random_cut(text, rng) for text in texts]


@pytest.fixture
def files(tmp_path):
    def files(training=TRAINING, gold=GOLD, predicted=PREDICTED, encoding="utf-8"):
        paths = [tmp_path / name for name in ("training.txt", "gold.txt", "predicted.txt")]
        for path, text in zip(paths, (training, gold, predicted), strict=True):
            path.write_bytes(text.encode(encoding))
        return paths

    return files


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags[tag] += 1
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def test_mistakes_are_the_stretches_between_shared_boundaries():
    rng = random.Random(1)
    for gold in random_corpus(500, rng):
        predicted = random_cut("".join(gold), rng)
        ours, theirs = ({0, *accumulate(map(len, words))} for words in (gold, predicted))
        expected = [
            (start, end)
            for start, end in pairwise(sorted(ours & theirs))
            if (ours | theirs) & set(range(start + 1, end))
        ]
        mistakes = list(find_mistakes(gold, predicted))
        assert [(m.start, m.start + len(m.text)) for m in mistakes] == expected
        assert all("".join(m.predicted) == m.text for m in mistakes)


@pytest.mark.parametrize(
    ("gold", "predicted", "kind"),
    [
        ("的 确实", "的确 实", "overlap"),
        ("学生 会", "学生会", "combination"),
        ("学生会", "学生 会", "combination"),
        ("游学", "游 学", "new word"),
        ("的 确幸", "的确 幸", "new word"),
        ("3.5%", "3 . 5%", "factoid"),
        ("王 小明", "王小明", "name"),  # Known words, which together are a name.
        ("王小 明", "王 小 明", "name"),  # A piece of a name that only the sentence shows.
        ("会 燕郊", "会燕 郊", "name"),  # A name that is only found alone.
    ],
)
def test_an_error_has_its_kind(gold, predicted, kind):
    known = {"的", "确实", "学生", "会", "学生会", "王", "小明", "明"}
    mistakes = list(find_mistakes(gold.split(), predicted.split()))
    assert list(classify(gold.replace(" ", ""), mistakes, known, entities)) == [kind]


def test_kinds_come_commonest_first_with_their_examples(files):
    errors = analyze_files(*files(), entities)["errors"]
    assert [(kind["kind"], kind["count"]) for kind in errors] == [
        ("combination", 2),
        ("overlap", 1),
        ("new word", 1),
        ("factoid", 1),
        ("name", 1),
    ]
    assert errors[0]["share"] == 2 / 6
    assert errors[0]["examples"] == [
        {
            "gold": ["学生", "会"],
            "predicted": ["学生会"],
            "count": 2,
            "line": 3,
            "before": "",
            "after": "游泳",
        }
    ]


def test_feature_absence_follows_the_papers_definition():
    rng = random.Random(2)
    training = random_corpus(6, rng)
    seen, padded = Evidence(training), "".join(f"^{''.join(words)}$" for words in training)
    types = Counter()
    for text in ("".join(words) + rng.choice(["", "猫"]) for words in random_corpus(200, rng)):
        for at, character in enumerate(text):
            window = f"^{text}$"[at : at + 3]
            unseen = (window[:2] not in padded) + (window[1:] not in padded)
            expected = ["none", "III", "II"][unseen] if character in padded else "I"
            assert seen.absence(text, at) == expected
            types[expected] += 1
    assert len(types) == 4


def test_absence_is_counted_over_the_characters_of_missed_and_found_new_words(files):
    paths = files("天地 人\n和 日\n", "天 地人和猫\n人天 人\n", "天 地人 和猫\n人天 人\n")
    assert analyze_files(*paths, entities)["feature_absence"] == {
        "missed": {"words": 1, "characters": 4, "I": 0.25, "II": 0.25, "III": 0.25, "none": 0.25},
        "found": {"words": 2, "characters": 3, "I": 0, "II": 2 / 3, "III": 0, "none": 1 / 3},
    }


def test_coverage_is_that_of_each_opening_part_of_the_corpus():
    rng = random.Random(3)
    training, gold = random_corpus(300, rng), random_corpus(30, rng)
    sizes = list(accumulate(map(len, training)))
    stages = Evidence(training).coverage(Evidence(gold))
    assert 10 < len(stages) < 40
    assert stages[-1]["training_words"] == sizes[-1]
    for stage in stages:
        part = training[: sizes.index(stage["training_words"]) + 1]
        for key, items in (("words", list), ("bigrams", lambda s: list(pairwise("".join(s))))):
            known = {item for words in part for item in items(words)}
            hits = [item in known for words in gold for item in items(words)]
            assert stage[key] == sum(hits) / len(hits)


def test_a_perfect_zipf_curve_has_slope_minus_one():
    curve = zipf(Counter({str(rank): 10**7 // rank for rank in range(1, 1001)}))
    assert curve["slope"] == pytest.approx(-1, abs=0.001)
    assert (curve["ranks"][0], curve["ranks"][-1], curve["counts"][-1]) == (1, 1000, 10**4)


def test_files_saved_another_way_give_the_same_figures(files):
    clean = analyze_files(*files(), entities)
    texts = (
        text.replace("\n", "\r\n").replace(" ", "\u3000") for text in (TRAINING, GOLD, PREDICTED)
    )
    assert analyze_files(*files(*texts, encoding="utf-16"), entities) == clean


def test_the_page_loads_nothing_and_is_the_same_each_time(files):
    figures = analyze_files(*files(), entities)
    html = render_page(figures)
    page = Page(html)
    assert page.tags["svg"] == 2
    assert not page.tags.keys() & {"script", "link", "img", "image", "iframe"}
    assert all(v.startswith("#") for k, v in page.attributes if k.endswith(("href", "src")))
    assert not re.search(r"@import|url\((?!#)", html)
    assert html == render_page(figures)


def test_markup_in_the_text_stays_text(files):
    word = "<script>&amp;</table>"
    figures = analyze_files(*files(TRAINING, f"<b> {word} <i>\n", f"<b> {word}<i>\n"), entities)
    figures["files"]["gold"] = "<img>.txt"
    page = Page(render_page(figures))
    assert not page.tags.keys() & {"script", "b", "i", "img"}
    assert f"<b>{word}<i>" in page.text
    assert "<img>.txt" in page.text


def test_a_perfect_output_of_a_one_word_corpus_has_a_page(files):
    figures = analyze_files(*files("好\n", "好\n", "好\n"), entities)
    assert not any(kind["count"] for kind in figures["errors"])
    assert "100.00%" in render_page(figures)


def test_an_unsegmented_output_does_not_swell_the_page(files):
    figures = analyze_files(*files(TRAINING, "他 说 " * 50_000, "他说" * 50_000), entities)
    assert len(render_page(figures)) < 60_000


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (("", GOLD, PREDICTED), "training.txt: .*empty"),
        ((TRAINING.replace(" ", ""), GOLD, PREDICTED), "training.txt: is not segmented"),
        ((TRAINING, "", ""), "gold.txt: is empty"),
        ((TRAINING, GOLD, PREDICTED.replace("来", "去")), "predicted.txt:3: reads"),
    ],
)
def test_bad_input_is_named(files, texts, message):
    with pytest.raises(InputError, match=message):
        analyze_files(*files(*texts), entities)


def test_the_command_writes_a_page_and_its_figures(run, files, tmp_path):
    page, data = tmp_path / "report.html", tmp_path / "report.json"
    assert run("analyze", *files(), "-o", page, "--json", data) == ""
    figures = json.loads(data.read_bytes())
    assert page.read_bytes().decode() == render_page(figures)
    examples = {kind["kind"]: [e["gold"] for e in kind["examples"]] for kind in figures["errors"]}
    assert (examples["name"], examples["factoid"]) == ([["王小明"]], [["3.5%"]])


def test_json_alone_makes_no_page(run, files):
    training, gold, _ = files()
    output = run("analyze", training, gold, "-", "--json", "-", stdin=GOLD)
    assert json.loads(output)["score"]["f1"] == 1


def test_the_page_and_the_figures_cannot_share_a_file(run, files, tmp_path):
    both = tmp_path / "report"
    assert "a file each" in run("analyze", *files(), "-o", both, "--json", both, status=1)
