"""Strict readers of the three dialects of PLF, written apart from the writer.

Each takes one line and gives its nodes: for each a list of (word, ln p, distance). It raises
`ValueError` at anything that would stop its decoder or that the decoder would misread.
"""

import html
import math
import re
import struct

NUMBER = r"-?\d+(?:\.\d+)?(?:e-\d+)?"
BACKSLASHED = r"(?:[^'\\ \t\r\n\0]|\\['\\])+"
TOKENIZED = r"[^&|<>'\"\[\]]|&(?:amp|lt|gt|apos|quot|#42|#124|#91|#93);"


def moses(line, max_phrase_length=20):
    if line == "((('&empty;',1,1),),)":
        return []
    nodes = _nodes(line, BACKSLASHED)
    for word, score, distance in (arc for node in nodes for arc in node):
        _require(re.fullmatch(f"(?:{TOKENIZED})+", word), f"{word} is not tokenized")
        _require(0 < score <= 1, f"{score} is no probability")
        _require(distance <= max_phrase_length, f"{word} spans {distance} nodes")
    return [[(html.unescape(_unslash(w)), math.log(p), d) for w, p, d in node] for node in nodes]


def cdec(line):
    """An empty line is refused, since cdec would skip it and shift all later translations."""
    nodes = [] if line == "((('&empty;',0,1),),)" else _nodes(line, BACKSLASHED)
    return [[(_unslash(w).replace("&#42;", "*"), p, d) for w, p, d in node] for node in nodes]


def joshua(line):
    nodes = _nodes(line, r"[^'\\()\[\]| \t\r\n\0\x85\u2028\u2029]+") if line else []
    return [[(html.unescape(word), score, d) for word, score, d in node] for node in nodes]


READERS = {"moses": moses, "cdec": cdec, "joshua": joshua}


def moses_weight(ini):
    """What a `moses.ini` makes of an arc's score."""
    _require("[inputtype]\n2\n" in ini and "\nInputFeature " in ini, "the input is no lattice")
    return float((re.search(r"(?m)^InputFeature0= (\S+)", ini) or [0, 0])[1])


def cdec_weight(weights):
    """A feature that the weights file does not name counts for nothing, in silence."""
    return float(dict(map(str.split, weights.splitlines())).get("LatticeCost_0", 0))


def joshua_lacks(advice):
    """What Joshua needs to read a lattice and its scores, and is not told."""
    return [name for name in ("lattice-decoding", "CKY", "SourcePath") if name not in advice]


def best_path(nodes):
    """The likeliest words, once it is checked that all paths are whole and add up to 1."""
    way_in = {0: (0.0, None, None)}
    for source, node in enumerate(nodes):
        _require(source in way_in, f"nothing leads to node {source}")
        total = sum(math.exp(score) for _, score, _ in node)
        _require(abs(total - 1) < 1e-5, f"the arcs of node {source} add up to {total}")
        for word, score, distance in node:
            score += way_in[source][0]
            if source + distance not in way_in or score > way_in[source + distance][0]:
                way_in[source + distance] = score, source, word
    words, node = [], len(nodes)
    while node:
        _, node, word = way_in[node]
        words.append(word)
    return words[::-1]


def _nodes(line, word):
    arc = re.compile(rf"\('({word})',({NUMBER}),([1-9]\d*)\),")
    _require(line.startswith("((('"), "not a lattice")
    nodes, at = [], 1
    while line.startswith("(", at):
        nodes.append([])
        at += 1
        while found := arc.match(line, at):
            (score,) = struct.unpack("f", struct.pack("f", float(found[2])))
            _require(found[1] != "*EPS*", "an arc has the empty word, which is lost or fatal")
            nodes[-1].append((found[1], score, int(found[3])))
            at = found.end()
        _require(nodes[-1] and line.startswith("),", at), f"expected an arc at column {at}")
        at += 2
    _require(line[at:] == ")", f"expected the end at column {at}")
    for source, node in enumerate(nodes):
        _require(
            all(source + d <= len(nodes) for *_, d in node), f"node {source} runs past the end"
        )
    return nodes


def _unslash(word):
    return re.sub(r"\\(.)", r"\1", word)


def _require(condition, problem):
    if not condition:
        raise ValueError(problem)
