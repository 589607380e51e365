"""What raw text is worth: the tables of docs/raw-text.md.

python -m benchmarks.raw_text DATA [corpus] [default] [alone] [discover]
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from fstseg import Segmenter
from fstseg.evaluate import score
from fstseg.files.corpus import read_corpus
from fstseg.model.model import Model
from fstseg.train.discovery import discover
from fstseg.train.raw.strategy import train_with_raw
from fstseg.train.trainer import train

BAKEOFF = "research/sighan2005"
STAND_IN = f"{BAKEOFF}/pku_train_standin.utf8"
TESTS = {
    "PKU": f"{BAKEOFF}/pku_test_gold.utf8",
    "MSR": f"{BAKEOFF}/msr_test_gold.utf8",
    "AS": f"{BAKEOFF}/as_test_gold.utf8",
    "CityU": f"{BAKEOFF}/cityu_test_gold.utf8",
    "UD HK": "open/ud/hk_test.txt",
}
TOPS = (100, 300)


def read(path):
    return [sentence for sentence in read_corpus(path) if sentence]


def unspaced(sentences):
    return "".join("".join(sentence) + "\n" for sentence in sentences)


def with_raw(sentences, raw, base=None):
    """A model that has seen the sentences `raw` without their spaces."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "raw.txt")
        path.write_text(unspaced(raw), encoding="utf-8")
        return Model.unsaved(train_with_raw(sentences, [path], base=base))


def scored(model, gold, words=None, method="full"):
    return score(gold, Segmenter(model, method=method).cut_batch(map("".join, gold)), words)


def table(headings, *rows):
    for row in [headings, ["---"] * len(headings), *rows]:
        print("|", " | ".join(f"{100 * c:.2f}" if isinstance(c, float) else c for c in row), "|")
    print(flush=True)


def corpus(data):
    """Tsai's experiment; and how many of the words that `discover` finds are gold words."""
    sentences, gold = read(data / STAND_IN), read(data / TESTS["PKU"])
    words = set((data / BAKEOFF / "pku_training_words.utf8").read_text("utf-8").split())
    plain = Model.unsaved(train(sentences))
    scores = {
        "`--method crf`": scored(plain, gold, words, "crf"),
        "`full`": scored(plain, gold, words),
        "`full` with `--raw` (transductive)": scored(with_raw(sentences, gold), gold, words),
    }
    crf, full, _ = (1 - each.f1 for each in scores.values())
    table(
        ["Trained on the PKU stand-in", "F", "OOV recall", "% fewer errors than `crf`", "`full`"],
        *(
            [name, s.f1, s.oov_recall, 1 - (1 - s.f1) / crf, 1 - (1 - s.f1) / full]
            for name, s in scores.items()
        ),
    )
    truth = {word for sentence in gold for word in sentence}
    right = [found.word in truth for found in discover(unspaced(gold), plain)]
    table(
        ["`discover` on the PKU test", *(f"Top {n}" for n in TOPS), f"All {len(right)}"],
        ["% that are gold words", *(sum(right[:n]) / len(right[:n]) for n in (*TOPS, None))],
    )


def default(data):
    model, golds = Model.load(), [read(data / path) for path in TESTS.values()]
    before = [scored(model, gold).f1 for gold in golds]
    after = [scored(with_raw([], gold, model.parameters), gold).f1 for gold in golds]
    table(
        ["F", *TESTS, "Mean"],
        ["The default model", *before, mean(before)],
        ["With the set's own raw text (transductive)", *after, mean(after)],
    )


def alone(data):
    model, gold = with_raw([], read(data / STAND_IN)), read(data / TESTS["PKU"])
    result = scored(model, gold)
    table(
        ["On the PKU test", "Precision", "Recall", "F"],
        ["The stand-in without its spaces", result.precision, result.recall, result.f1],
    )


def discovery(data):
    command = [sys.executable, "-m", "fstseg", "discover", data / "open/raw/law.txt.xz"]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.count(b"\n")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = used.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    table(
        ["`discover`", "Words", "CPU seconds", "Peak MB"],
        ["The laws, 23 MB", str(lines - 1), f"{used.ru_utime + used.ru_stime:.0f}", str(megabytes)],
    )


if __name__ == "__main__":
    # `discover` is first, since a child's peak memory starts from its parent's.
    parts = {"discover": discovery, "corpus": corpus, "default": default, "alone": alone}
    if len(sys.argv) < 2 or not parts.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
