"""Single sentences in Big5 and GBK, with no encoding named: python -m benchmarks.encodings DATA"""

import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks import common
from fstseg.errors import InputError
from fstseg.files.lines import read_lines

SENTENCES = 1500
TEXTS = {"cp950": ["AS", "CityU"], "gbk": ["PKU", "MSR"]}


def sentences(data: Path, encoding: str) -> list[str]:
    """A seeded sample of the bakeoff's test sentences that the encoding can spell."""
    paths = (data / common.TEST_SETS[name] for name in TEXTS[encoding])
    lines = ("".join(line.split()) for path in paths for line in read_lines(path))
    found = {s for line in lines for s in re.findall("[^。！？]+.?", line) if not s.isascii()}
    spelled = sorted(s for s in found if s.encode(encoding, "replace").decode(encoding) == s)
    return random.Random(0).sample(spelled, SENTENCES)


def outcome(sentence: str, encoding: str, path: Path) -> str:
    path.write_bytes(f"{sentence}\n".encode(encoding))
    try:
        return "right" if list(read_lines(path)) == [sentence] else "misread"
    except InputError:
        return "refused"


if __name__ == "__main__":
    results = ["right", "refused", "misread"]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in TEXTS:
            sample = sentences(common.data_folder(), name)
            seen = Counter(outcome(sentence, name, Path(folder, name)) for sentence in sample)
            rows.append([name, *(seen[result] for result in results)])
    common.print_table(["Encoding", *results], rows)
