"""`fstseg train --from MODEL --arpa FILE`, with no corpus."""

import fstseg
import tiny
from fstseg.model.model import Model
from fstseg.train.trainer import train

ARPA = """\\data\\
ngram 1=7
ngram 2=2

\\1-grams:
-4\t<unk>
-99\t<s>\t-1
-1\t</s>
-1\t研究生\t-1
-1\t命\t-1
-2\t魑魅魍魎
-4\t生命

\\2-grams:
-0.1\t<s> 研究生
-0.1\t研究生 命

\\end\\
"""


def test_an_arpa_file_replaces_g_and_brings_its_words(run, tmp_path):
    old, new, arpa = tmp_path / "old.fstseg", tmp_path / "new.fstseg", tmp_path / "g.arpa"
    Model.from_parameters(train(tiny.sentences(100))).save(old)
    arpa.write_text(ARPA, "utf-8")
    run("train", "--from", old, "--arpa", arpa, "-o", new)
    before, after = (fstseg.Segmenter(path, method="ngram") for path in (old, new))
    assert before.cut("研究生命") == ["研究", "生命"]
    assert after.cut("研究生命") == ["研究生", "命"]
    assert before.cut("魑魅魍魉") != after.cut("魑魅魍魉") == ["魑魅魍魉"]
    without_g = [fstseg.Segmenter(path, without="ngram") for path in (old, new)]
    for text in map("".join, tiny.sentences(20, seed=1)):
        assert without_g[0].lattice(text).cost == without_g[1].lattice(text).cost
