"""Make the default model's lists: python -m recipe.word_lists DATA

They depend on how the built model cuts, so run this after the words are retrained.
"""

import sys
from pathlib import Path

from fstseg.model import word_lists
from fstseg.model.parts import DEFAULT_PARTS, store
from fstseg.segmenter import Segmenter
from recipe.word_lists import terms, usage
from recipe.word_lists.witnesses import Evidence, Witnesses


def main(data: Path) -> None:
    segmenter, lists = Segmenter(), Witnesses(data)
    text = Evidence(data, lists.votes)
    chosen = terms.choose(lists, text, segmenter)
    whole = {*chosen, *segmenter.model.parameters.lexicon.words}
    parts = {
        word_lists.TERMS: word_lists.encode(chosen),
        word_lists.USAGE: usage.count(data, lists, text, whole),
    }
    store(parts, DEFAULT_PARTS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
