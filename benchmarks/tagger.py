"""Exact-match scores for names on GSDSimp's test part: python -m benchmarks.names DATA"""

from benchmarks import common
from fstseg.evaluate.name_scores import score_names
from fstseg.files.corpus import read_names
from fstseg.segmenter import Segmenter

if __name__ == "__main__":
    test = read_names(common.data_folder() / "open/ner/gsdsimp_test.iob2.xz")
    rows = (
        [kind, score.gold, *map(common.percent, (score.precision, score.recall, score.f1))]
        for kind, score in score_names(test, Segmenter().entities).items()
    )
    common.print_table(["GSDSimp test", "Names", "Precision", "Recall", "F"], rows)
