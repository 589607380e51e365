"""Derive the model's folding from OpenCC's character tables: python -m recipe.folding DATA"""

import sys
from pathlib import Path

from fstseg.model import parts
from fstseg.model.folding import encode
from fstseg.text.characters import build_folding

# OpenCC keeps 著 for 著名, but Traditional text also writes it for the particle 着.
EXTRA = {"著": "着"}


def read_table(path: Path) -> dict[str, list[str]]:
    rows = [line.split() for line in path.read_text("utf-8").splitlines() if "\t" in line]
    return {source: targets for source, *targets in rows}


def variants(lexicons: Path) -> dict[str, str]:
    """Traditional characters, and their Taiwan and Hong Kong forms, to Simplified."""
    simplified = {t: s[0] for t, s in read_table(lexicons / "opencc_TSCharacters.txt").items()}
    known = {*simplified, *simplified.values()}
    for region in ("TW", "HK"):
        for standard, forms in read_table(lexicons / f"opencc_{region}Variants.txt").items():
            if forms[0] not in known:
                simplified.setdefault(forms[0], simplified.get(standard, standard))
    return {old: new for old, new in simplified.items() if old != new} | EXTRA


if __name__ == "__main__":
    folding = build_folding(variants(Path(sys.argv[1], "open", "lexicon")))
    (parts.DEFAULT_PARTS / "folding.npz").write_bytes(encode(folding))
