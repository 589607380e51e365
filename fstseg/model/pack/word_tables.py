"""The tables of characters and words. The trie's first two levels share the characters' records."""

import numpy as np

from fstseg.errors import FstsegError
from fstseg.model import dtypes
from fstseg.model.alphabet import Alphabet
from fstseg.model.dtypes import PAIR_RAISE, PLACE_RAISE
from fstseg.model.pack import slots
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array
from fstseg.model.scoring import NEVER
from fstseg.model.word_trie import Trie
from fstseg.text.characters import code_points


def pack_words(model: Parameters, alphabet: Alphabet) -> dict[str, Array]:
    lexicon, weights = model.lexicon, model.characters
    trie = Trie.of(alphabet.of_labels(code_points("".join(lexicon.words))), lexicon.lengths())
    rows = np.zeros(len(trie.sources), dtypes.EDGE)
    rows["symbol"], rows["cost"] = trie.symbols, NEVER
    rows["cost"][trie.ends - 1] = lexicon.costs
    rows["label"][trie.ends - 1] = dtypes.FIRST_WORD + np.arange(len(trie.ends))

    # Pairs tell no digit or letter from another, so a word that opens with one goes from the root.
    plain = alphabet.features[trie.symbols] == trie.symbols
    paired = (trie.depths == 2) & plain & plain[trie.sources - 1]
    walked = np.flatnonzero((trie.depths > 1) & ~paired)
    walked = np.union1d(walked, trie.sources[walked[trie.depths[walked] == 2]] - 1)
    sources, symbols = trie.sources[walked], trie.symbols[walked]
    order = np.append(0, 1 + np.argsort(trie.first_words, kind="stable"))
    bases = slots.bases_of(sources, symbols, walked + 1, order)
    if bases.max() >= 1 << 24:
        raise FstsegError("the lexicon is too large for its table; train with fewer words")
    rows["base"] = bases[1:]
    edges = rows[walked]
    edges["cost"][sources == 0] = NEVER  # The character's own record has that word.

    weighted = alphabet.of_labels(weights.characters)
    characters = np.zeros(len(alphabet), dtypes.CHARACTER)
    characters["context"] = PLACE_RAISE
    characters["context"][weighted] = weights.context + PLACE_RAISE
    characters["spelling"][weighted] = weights.spelling
    characters = characters[alphabet.features]
    characters["feature"], characters["shape"] = alphabet.features, alphabet.shapes
    characters["joining"], characters["cost"] = alphabet.joinings, NEVER
    ones = rows[trie.depths == 1]
    singles = np.zeros(len(alphabet), "<u4")
    characters["cost"][ones["symbol"]], singles[ones["symbol"]] = ones["cost"], ones["label"]

    weighted_keys = weighted[weights.pairs[:, 0]] | weighted[weights.pairs[:, 1]] << 16
    word_keys = trie.symbols[trie.sources[paired] - 1] | trie.symbols[paired] << 16
    keys = np.union1d(weighted_keys, word_keys)
    pairs = np.zeros(len(keys), dtypes.PAIR)
    pairs["key"], pairs["cost"], pairs["costs"] = keys, NEVER, PAIR_RAISE
    raised = weights.pair_costs.astype(np.int16) + PAIR_RAISE
    pairs["costs"][np.searchsorted(keys, weighted_keys)] = raised.transpose(0, 2, 1)
    at = np.searchsorted(keys, word_keys)
    followers = slots.followers(sources, symbols, len(order), 8)[1:][paired]
    pairs["cost"][at], pairs["onward"][at] = (
        rows["cost"][paired],
        rows["base"][paired] << 8 | followers,
    )
    table = slots.hashed("pairs", pairs, "key")
    labels = np.zeros(len(table["pairs"]), "<u4")
    by_key = np.argsort(table["pairs"]["key"])  # Free slots come last.
    labels[by_key[at]] = rows["label"][paired]
    return {
        "characters": characters,
        "singles": singles,
        "shapes": np.pad(weights.shapes + PLACE_RAISE, [(0, 1), (0, 0)]).astype("<u2"),
        **table,
        "pair_labels": labels,
        "edges": slots.displaced(edges, bases[sources], symbols, len(alphabet)),
        "root": bases[:1].astype("<u4"),
    }
