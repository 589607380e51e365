"""Estimate G by modified Kneser-Ney smoothing, or take it from an ARPA file; and prune it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fstseg.errors import InputError, StrPath
from fstseg.files.arpa import read_arpa
from fstseg.model import parts
from fstseg.model.ngrams import (
    END,
    MAX_ORDER,
    SPECIAL_TOKENS,
    START,
    TOKEN_BITS,
    TOKEN_MASK,
    NgramModel,
    Order,
    find,
)
from fstseg.model.parts import Array
from fstseg.text.characters import Folding

START_TOKEN, END_TOKEN = SPECIAL_TOKENS.index(START), SPECIAL_TOKENS.index(END)
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # For a text too small to estimate them from, as in KenLM.
UNLISTED = 20.0  # The cost of a special token that an ARPA file leaves out.


@dataclass(frozen=True)
class Estimate:
    """An `NgramModel` whose costs are still in nats."""

    vocabulary: list[str]
    priors: Array
    orders: tuple[Order, ...]

    def costs(self, keys: Array, length: int) -> Array:
        """The cost of the last token of each n-gram after the others, backing off as needed."""
        order = self.orders[length - 1]
        at = find(order.keys, keys)
        costs = np.append(order.costs, 0)[at]
        if (missing := at < 0).any():
            costs[missing] = self._backed_off(keys[missing], length)
        return costs

    def _backed_off(self, keys: Array, length: int) -> Array:
        histories = self.orders[length - 2]
        backoffs = np.append(histories.backoffs, 0)[find(histories.keys, keys >> TOKEN_BITS)]
        return backoffs + self.costs(_suffix(keys, length - 1), length - 1)

    def pruned(self, most: int) -> "Estimate":
        """Keep about `most` of the longer n-grams: those whose loss would move the model most."""
        if sum(len(order.keys) for order in self.orders[1:]) <= most:
            return self
        joint, worths = self.priors, []
        for length, order in enumerate(self.orders[1:], 2):
            joint = (
                joint[find(self.orders[length - 2].keys, order.keys >> TOKEN_BITS)] + order.costs
            )
            worths.append(
                np.exp(-joint) * np.abs(self._backed_off(order.keys, length) - order.costs)
            )
        threshold = np.sort(np.concatenate(worths))[-most - 1]
        orders: list[Order] = []
        needed = np.empty(0, np.int64)
        for order, worth in zip(self.orders[:0:-1], worths[::-1], strict=True):
            kept = (worth > threshold) | np.isin(order.keys, needed)
            orders.insert(0, Order(*(column[kept] for column in order)))
            needed = order.keys[kept] >> TOKEN_BITS
        return replace(self, orders=(self.orders[0], *orders))._renormalized()

    def _renormalized(self) -> "Estimate":
        """Set each back-off so that a history's probabilities sum to 1."""
        model = self
        for length, order in enumerate(self.orders[1:], 2):
            histories = model.orders[length - 2]
            history = find(histories.keys, order.keys >> TOKEN_BITS)
            lower = model.costs(_suffix(order.keys, length - 1), length - 1)
            left, lower_left = (
                np.maximum(1 - np.bincount(history, np.exp(-costs), len(histories.keys)), 1e-6)
                for costs in (order.costs, lower)
            )
            orders = list(model.orders)
            orders[length - 2] = histories._replace(backoffs=np.log(lower_left / left))
            model = replace(model, orders=tuple(orders))
        return model

    def quantized(self) -> NgramModel:
        orders = (Order(k, parts.to_ticks(c), parts.to_ticks(b)) for k, c, b in self.orders)
        return NgramModel(self.vocabulary, parts.to_ticks(self.priors), tuple(orders))


def _suffix(keys: Array, length: int) -> Array:
    return keys & (1 << TOKEN_BITS * length) - 1


def kneser_ney(vocabulary: list[str], tokens: Array, lengths: Sequence[int] | Array) -> Estimate:
    """From sentences of the given lengths, whose tokens stand end to end in one array."""
    ends = np.cumsum(lengths)
    stream = np.insert(
        tokens.astype(np.int64), np.repeat(ends, 2), [END_TOKEN, START_TOKEN] * len(ends)
    )
    stream = np.roll(stream, 1)
    frequencies = np.bincount(stream, minlength=len(vocabulary))

    counted = [(np.arange(len(vocabulary)), frequencies)]
    windows, inside = stream, np.ones(len(stream), bool)
    for length in range(2, MAX_ORDER + 1):
        windows = windows[:-1] << TOKEN_BITS | stream[length - 1 :]
        inside = inside[:-1] & (stream[length - 1 :] != START_TOKEN)
        counted.append(np.unique(windows[inside], return_counts=True))

    orders: list[Order] = []
    for length, (keys, counts) in enumerate(counted, 1):
        if length < MAX_ORDER:  # A shorter n-gram counts once for each token that it follows.
            contexts = np.bincount(find(keys, _suffix(counted[length][0], length)), None, len(keys))
            opens = keys >> TOKEN_BITS * (length - 1) == START_TOKEN
            counts = np.where(opens, counts * (length > 1), contexts)
        if orders:
            history = find(orders[-1].keys, keys >> TOKEN_BITS)
            lower = np.exp(-orders[-1].costs[find(orders[-1].keys, _suffix(keys, length - 1))])
        else:
            history, lower = np.zeros_like(keys), np.full(len(keys), 1 / (len(keys) - 1))
        discounts = _discounts(counts)[np.minimum(counts, 3)]
        totals, freed = np.bincount(history, counts), np.bincount(history, discounts)
        probabilities = (counts - discounts + freed[history] * lower) / totals[history]
        if orders:
            orders[-1].backoffs[history] = np.log(totals[history] / freed[history])
        orders.append(Order(keys, -np.log(probabilities), np.zeros(len(keys))))
    return Estimate(vocabulary, np.log(len(stream) / np.maximum(frequencies, 0.5)), tuple(orders))


def _discounts(counts: Array) -> Array:
    """What Chen and Goodman take from counts of 0, 1, 2, and 3 or more."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)
    if n[1:5].all():
        y = n[1] / (n[1] + 2 * n[2])
        discounts = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if min(discounts) > 0:
            return np.array([0, *discounts])
    return np.array([0, *FALLBACK_DISCOUNTS])


def from_arpa(path: StrPath, folding: Folding, encoding: str | None = None) -> Estimate:
    """Where words fold to the same, their likelier n-gram is kept."""
    tokens = {token: n for n, token in enumerate(SPECIAL_TOKENS)}
    by_spelling: dict[str, int] = {}
    rows: list[list[tuple[int, float, float]]] = [[(n, UNLISTED, 0.0) for n in tokens.values()]]
    for line, words, cost, backoff in read_arpa(path, encoding):
        if len(words) > MAX_ORDER:
            raise InputError(path, line, f"G is a trigram model; estimate one of order {MAX_ORDER}")
        if len(words) == 1:
            by_spelling[words[0]] = tokens.setdefault(words[0].translate(folding), len(tokens))
            if len(tokens) > TOKEN_MASK:
                raise InputError(
                    path, line, f"G holds at most {TOKEN_MASK:,} words; prune the file"
                )
        key = 0
        for word in words:
            if word not in by_spelling:
                raise InputError(path, line, f"{word!r} is missing from the 1-grams; add it there")
            key = key << TOKEN_BITS | by_spelling[word]
        rows += [[] for _ in range(len(words) - len(rows))]
        rows[len(words) - 1].append((key, 0.0 if words == [START] else cost, backoff))

    orders: list[Order] = []
    for listed in rows:
        table = np.sort(np.array(listed, [("key", "i8"), ("cost", "f8"), ("backoff", "f8")]))
        table = table[np.unique(table["key"], return_index=True)[1]]
        if orders:  # An n-gram whose history is not listed can never be reached.
            table = table[np.isin(table["key"] >> TOKEN_BITS, orders[-1].keys)]
        orders.append(Order(*(table[field].copy() for field in ("key", "cost", "backoff"))))
    priors = orders[0].costs.copy()
    priors[START_TOKEN] = priors[END_TOKEN]  # Equally common, though one is never predicted.
    return Estimate(list(tokens), priors, tuple(orders))
