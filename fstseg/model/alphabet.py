"""The numbering of characters that the packed tables use."""

import unicodedata

import numpy as np

from fstseg.errors import FstsegError
from fstseg.model.classes import RESERVED, wildcard
from fstseg.model.dtypes import JOININGS, NUMERAL
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array
from fstseg.text import clusters
from fstseg.text.characters import CODE_POINTS, Category, categories, code_points

MOST_SYMBOLS = 0xFFFF


class Alphabet:
    """A symbol for each character that the model names, and for each sort of other character.

    The arrays `labels`, `categories`, `shapes`, `joinings` and `features` are indexed by symbol;
    `symbols` is indexed by code point, and folds. The first symbols are the categories' own.
    """

    def __init__(self, model: Parameters) -> None:
        # Those with weights come first, so that common characters share cache lines.
        learned = np.append(model.characters.characters, code_points("".join(model.lexicon.words)))
        mentioned = np.concatenate([learned, *(c.labels for c in model.classes)]).astype(np.int64)
        named = mentioned[np.sort(np.unique(mentioned, return_index=True)[1])]
        named = named[named < RESERVED]

        sort_of = clusters.joinings().astype(np.uint16) * len(Category) + categories()
        sorts = np.union1d(np.flatnonzero(np.bincount(sort_of)), list(Category))
        if len(sorts) + len(named) > MOST_SYMBOLS:
            raise FstsegError(f"a model can name at most {MOST_SYMBOLS - len(sorts):,} characters")
        self.joinings, self.categories = divmod(np.append(sorts, sort_of[named]), len(Category))
        self.labels = np.append(wildcard(Category.SPACE) + self.categories[: len(sorts)], named)

        self._unfolded = np.searchsorted(sorts, np.arange(sorts[-1] + 1))[sort_of]
        self._unfolded[named] = len(sorts) + np.arange(len(named))
        folded = np.arange(CODE_POINTS)
        folded[list(model.folding)] = list(model.folding.values())
        self.symbols = self._unfolded[folded].astype(np.uint16)

        numerals = [unicodedata.numeric(chr(label), -1) >= 0 for label in self.labels.tolist()]
        is_numeral = numerals & (self.categories == Category.HAN)
        # A character keeps its category's weights if only a condition names it, or if it is a mark
        # that a class has named since training.
        parsed = np.concatenate([learned[:0], *(c.parse.arcs["label"] for c in model.classes)])
        is_parsed = np.isin(self.labels, parsed) & (self.categories != Category.PUNCTUATION)
        is_own = (np.isin(self.labels, learned) | is_parsed) & (self.labels < RESERVED)
        self.shapes = np.where(is_numeral & is_own, NUMERAL, self.categories)
        alike = np.isin(self.categories, [Category.SPACE, Category.DIGIT, Category.LETTER])
        self.features = np.where(is_own & ~alike, range(len(self)), self.categories)

    def __len__(self) -> int:
        return len(self.labels)

    def of_labels(self, labels: Array) -> Array:
        """The symbols of folded characters and wildcards."""
        return np.where(labels >= RESERVED, labels - RESERVED, self._unfolded[labels])

    def tables(self) -> dict[str, Array]:
        """Code point to symbol in two steps, so that like blocks are shared; and the clusters."""
        distinct: dict[bytes, int] = {}
        blocks = [
            distinct.setdefault(b.tobytes(), len(distinct)) for b in self.symbols.reshape(-1, 256)
        ]
        rows = clusters.transitions()
        steps = np.zeros((rows[-1][0] + 1, JOININGS, 3), np.uint8)
        for state, joining, target, joins in rows:
            steps[state, joining] = target, joins, joining is clusters.Joining.EMOJI_MAKER
        return {
            "blocks": np.array(blocks, np.uint16),
            "symbols": np.frombuffer(b"".join(distinct), np.uint16),
            "clusters": steps,
        }
