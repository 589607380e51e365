"""The one symbol table of a model's transducers.

<eps>             0
们, <U+3000>      a character's label is its code point
<ANY_HAN>         a wildcard: any character of a category that the table lacks
<CUT>, <PART>     the marks of the grammars
/word, /date      the end of a word, with its kind
我们, <date>      a token of G
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pywrapfst
import regex

from fstseg.lattice.formats import EPSILON
from fstseg.model.character_costs import Line
from fstseg.model.classes import AFFIX_LABEL, CUT_LABEL, PART_LABEL, RESERVED, wildcard
from fstseg.model.pack import kinds_by_label
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array
from fstseg.text.characters import CODE_POINTS, Category, Folding, categories, code_points
from fstseg.text.kinds import FIXED_KINDS

LINE_END, ANY_SPACE = SPACES = ord("\n"), wildcard(Category.SPACE)  # What whitespace folds to.
WILDCARDS = {wildcard(category): f"<ANY_{category.name}>" for category in Category}
MARK_NAMES = {PART_LABEL: "<PART>", CUT_LABEL: "<CUT>", AFFIX_LABEL: "<AFFIX>"}

_UNPRINTABLE = regex.compile(r"[\p{C}\p{Z}]")


def end_name(kind: str) -> str:
    return f"/{kind}"


def kinds_of(model: Parameters) -> list[str]:
    return list(dict.fromkeys([*FIXED_KINDS, *kinds_by_label(model)]))


def category_of(labels: Array) -> Array:
    return np.where(labels >= RESERVED, labels - RESERVED, categories()[labels])


def folded_labels(
    clusters: Sequence[str], line: Line, folding: Folding, table: pywrapfst.SymbolTableView
) -> list[int]:
    """The labels of a line, in a table that may name more characters than the model does."""

    def label(cluster: str, own: int) -> int:
        code = folding.get(ord(cluster[0]), ord(cluster[0]))
        if categories()[own] == Category.SPACE or own == ANY_SPACE:
            return ANY_SPACE
        is_plain = own == wildcard(Category(categories()[code])) and 0 < code < RESERVED
        return code if is_plain and table.member(code) else own

    return list(map(label, clusters, line.labels))


class Labels:
    """The labels for a model, and for the characters of any other `text` that must be told apart.

    characters  all that the table has, with the wildcards. Every byte is among them.
    folded      those that folding writes, less whitespace: what a word is made of
    tokens      the label of each token of G
    ends        the label that ends a word, by its kind
    """

    def __init__(self, model: Parameters, text: str = "") -> None:
        words = code_points("".join([*model.lexicon.words, *model.ngrams.vocabulary, text]))
        known = np.zeros(CODE_POINTS, bool)
        known[[*range(256), *model.folding, *model.folding.values()]] = True
        in_classes = (compiled.labels for compiled in model.classes)
        for codes in (words, model.characters.characters, *in_classes):
            known[codes] = True
        known[0] = known[RESERVED:] = False

        self.table = pywrapfst.SymbolTable("fstseg")
        named = {code: _printable(chr(code)) for code in np.flatnonzero(known).tolist()}
        for label, name in ({0: EPSILON} | named | WILDCARDS | MARK_NAMES).items():
            self.table.add_symbol(name, label)
        self.characters = np.array([*named, *WILDCARDS])
        is_folded = ~np.isin(self.characters, list(model.folding))
        self.folded = self.characters[is_folded & (category_of(self.characters) != Category.SPACE)]
        self.ends = {kind: self.add(end_name(kind)) for kind in kinds_of(model)}
        self.tokens = self.add_all(model.ngrams.vocabulary)

    def add(self, name: str) -> int:
        """The label of a name. A new one gets the next number past the marks."""
        return self.table.add_symbol("&lt;eps&gt;" if name == EPSILON else _printable(name))

    def add_all(self, names: Iterable[str]) -> Array:
        return np.array([self.add(name) for name in names], np.int64)


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: f"<U+{ord(found[0]):04X}>", text)
