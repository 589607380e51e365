"""Derive the decoder's tables, drawn in `layout.pxd`, from a model's portable form."""

from typing import Any, NamedTuple

import numpy as np

from fstseg.errors import FstsegError
from fstseg.model import dtypes
from fstseg.model.alphabet import Alphabet
from fstseg.model.dtypes import FIRST_CLASS, FIRST_WORD
from fstseg.model.ngrams import END, UNKNOWN, NgramModel, class_token
from fstseg.model.pack.class_tables import pack_classes
from fstseg.model.pack.slots import followers, hashed
from fstseg.model.pack.word_tables import pack_words
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array
from fstseg.text.kinds import FIXED_KINDS

MOST_WORDS = (1 << 24) - FIRST_WORD


class Packed(NamedTuple):
    tables: dict[str, Array]
    summary: dict[str, Any]  # What the Python side needs to know of them, fit for JSON.


def pack(model: Parameters) -> Packed:
    machines = model.machines
    if len(machines) > FIRST_WORD - FIRST_CLASS or len(model.lexicon.words) > MOST_WORDS:
        raise FstsegError(f"a model holds at most {MOST_WORDS:,} words and 500 classes")
    alphabet = Alphabet(model)
    label_kinds = kinds_by_label(model)
    kinds = {kind: n for n, kind in enumerate(dict.fromkeys([*FIXED_KINDS, *label_kinds]))}

    entries = np.zeros(len(label_kinds), dtypes.ENTRY)
    entries["kind"] = [kinds[kind] for kind in label_kinds]
    entries["token"] = tokens_by_label(model)
    entries["surprisal"][FIRST_WORD:] = model.lexicon.surprisals
    tables = {
        "entries": entries,
        **alphabet.tables(),
        **pack_words(model, alphabet),
        **pack_classes(machines, alphabet),
        **_ngrams(model.ngrams),
    }
    summary = {
        "kinds": list(kinds),
        "machines": [machine.name for machine in machines],
        "scorings": {method: model.scoring(method)._asdict() for method in model.scorings},
        "sizes": {
            "characters": len(model.characters.characters),
            "character pairs": len(model.characters.pairs),
            "words": len(model.lexicon.words),
            "classes": len(model.classes),
            **{f"{n}-grams": len(order.keys) for n, order in enumerate(model.ngrams.orders, 1)},
        },
    }
    return Packed(tables, summary)


def kinds_by_label(model: Parameters) -> list[str]:
    kinds = ["user", "space", "unknown", *(machine.owner.kind for machine in model.machines)]
    return kinds + ["unknown"] * (FIRST_WORD - len(kinds)) + model.lexicon.kinds


def tokens_by_label(model: Parameters) -> list[int]:
    """To G, a word is itself if it can be, else its class, else unknown. Space ends a sentence."""
    number = {token: n for n, token in enumerate(model.ngrams.vocabulary)}
    kinds = kinds_by_label(model)
    by_kind = {kind: number.get(class_token(kind), number[UNKNOWN]) for kind in set(kinds)}
    tokens = [by_kind[kind] for kind in kinds]
    tokens[dtypes.SPACE_LABEL] = number[END]
    for label, word in enumerate(model.lexicon.words, FIRST_WORD):
        if not word.startswith("<") or word == "<":
            tokens[label] = number.get(word, tokens[label])
    return tokens


def _ngrams(model: NgramModel) -> dict[str, Array]:
    arcs, shorter, backoffs = model.automaton()
    rows = np.zeros(len(arcs), dtypes.NGRAM)
    rows["history"], rows["token"], rows["next"] = arcs["source"], arcs["label"], arcs["target"]
    rows["cost"] = arcs["cost"] - model.priors[arcs["label"]]
    unigrams, longer = np.split(rows, [len(model.vocabulary)])
    histories = np.zeros(len(shorter), dtypes.HISTORY)
    histories["shorter"], histories["backoff"] = shorter, backoffs
    histories["followers"] = followers(longer["history"], longer["token"], len(shorter), 64)
    return {
        "unigrams": unigrams,
        "histories": histories,
        **hashed("ngrams", longer, "history", "token"),
    }
