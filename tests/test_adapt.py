"""Learning a standard's rules from a sample."""

import itertools
import random
import re

import pytest

import fstseg
from fstseg.errors import FstsegError
from fstseg.evaluate import score
from fstseg.model.model import Model
from fstseg.standard import Standard
from fstseg.train.rules import learner
from fstseg.train.rules.learner import adapt
from texts import PIECES

NAMES = ["王小明", "张晓燕", "李建国", "陈志强", "刘德华", "赵丽娟"]
AMOUNTS = ["三本", "五本", "十二本", "20本"]


def house(name, amount):
    """A standard that cuts names, keeps a number with its measure, and joins 很好."""
    return [name[0], name[1:], "买", "了", amount, "书", "，", "很好", "。"]


SAMPLE = [house(name, amount) for name, amount in itertools.product(NAMES, AMOUNTS)]


def standard(text=""):
    return Standard(text, "house.rules", Model.load())


def errors(text, gold):
    """Wrong words plus missed words."""
    words = fstseg.Segmenter(standard=standard(text)).cut_batch(map("".join, gold))
    found = score(gold, words)
    predicted, expected = sum(map(len, words)), sum(map(len, gold))
    return predicted + expected - 2 * round(found.recall * expected)


def test_learned_rules_carry_over_to_unseen_words():
    segmenter = fstseg.Segmenter(standard=standard(adapt(SAMPLE, standard())))
    assert segmenter.cut("吴俊豪买了七本书，很好。") == house("吴俊豪", "七本")


def test_gains_add_up_to_the_errors_mended_and_each_has_an_example():
    learned = adapt(SAMPLE, standard())
    gains = re.findall(r"(?m)^[^#\n]+  # gain (\d+): \S.* -> \S.*$", learned)
    assert len(gains) == len(standard(learned).rules)
    assert sum(map(int, gains)) == errors("", SAMPLE) > errors(learned, SAMPLE) == 0


def test_the_rules_of_the_starting_standard_come_first():
    learned = adapt(SAMPLE, standard("# Ours\njoin 很 好\n"))
    assert learned.startswith("# Ours\njoin 很 好\n")
    assert learned.count("很") == 1
    assert errors(learned, SAMPLE) == 0


def test_learning_stops_where_the_held_back_text_gets_worse(monkeypatch):
    monkeypatch.setattr(learner, "FEWEST_HELD_BACK", 1)
    sample = [*SAMPLE, *SAMPLE][:40]
    sample[0] = ["天气", "不", "错"]
    sample[9] = sample[19] = ["天气", "不错"]
    learned = adapt(sample, standard())
    assert learner._rounds(sample, standard()) == learner.LEAST_GAINS[:-1]
    assert "不错" not in learned
    assert "很好" in learned


def test_any_text_gives_rules_that_load_and_help():
    generator = random.Random(0)
    pieces = [piece for piece in PIECES if piece.strip()] + list("#*?[]{}<>\\_^$|→") + ["->"]
    sample = [
        ["".join(generator.choices(pieces, k=generator.randint(1, 2))) for _ in range(6)]
        for _ in range(60)
    ] * 3
    assert errors(adapt(sample, standard()), sample) < errors("", sample) / 2


def test_an_empty_sample_is_refused():
    with pytest.raises(FstsegError, match="nothing to learn"):
        adapt([[], [" "]], standard())


def test_the_command_writes_rules_that_segment_reads(run, tmp_path):
    gold, output = tmp_path / "gold.txt", tmp_path / "house.rules"
    gold.write_text("\n".join(map(" ".join, SAMPLE)), "gb18030")
    run("adapt", gold, "-o", output, "--encoding", "gb18030")
    assert run("segment", "--standard", output, stdin="".join(SAMPLE[0])).split() == SAMPLE[0]


def test_unsegmented_text_is_refused_and_the_old_rules_are_kept(run, tmp_path):
    gold, output = tmp_path / "raw.txt", tmp_path / "house.rules"
    gold.write_text("\n".join(map("".join, SAMPLE)), "utf-8")
    output.write_text("join 很 好\n", "utf-8")
    assert "raw.txt" in run("adapt", gold, "-o", output, status=1)
    assert output.read_text("utf-8") == "join 很 好\n"


def test_several_standards_open_the_new_file_in_order(run, tmp_path):
    (first := tmp_path / "first.rules").write_text("@next = 学习\njoin 我们 @next\n", "utf-8")
    (second := tmp_path / "second.rules").write_text("@next = 中文\njoin 我们学习 @next\n", "utf-8")
    both = ["--standard", first, "--standard", second]
    run("adapt", *both, "-o", tmp_path / "new.rules", stdin="他们 喜欢 北京 。\n")
    cut = run("segment", "--standard", tmp_path / "new.rules", stdin="我们学习中文。")
    assert cut == "我们学习中文 。\n"
