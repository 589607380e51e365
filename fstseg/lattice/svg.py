"""A picture of a compact lattice: nodes in a row, the best path above them, the rest below."""

import html
import itertools
import re
import unicodedata

from fstseg.lattice.word_graph import Arc, WordGraph

FONT = 17  # All sizes are in pixels.
PADDING = 23  # On each side of the characters between two nodes.
LANE = 46
MARGIN = 16
AXIS = MARGIN + LANE + FONT // 2
BEST, OTHER, INK = "#c2410c", "#3b6ea5", "#1f2937"
FONTS = "'Noto Sans CJK SC','PingFang SC','Microsoft YaHei',sans-serif"

_NOT_XML = re.compile("[\0-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def draw(lattice: WordGraph) -> str:
    """One line of SVG. The likelier a word, the thicker and darker its arc."""
    arcs = lattice.arcs
    starts = sorted({arc.start for arc in arcs} | {arc.end for arc in arcs[-1:]})
    gaps = [_width(lattice.text[a:b]) + 2 * PADDING for a, b in itertools.pairwise(starts)]
    xs = list(itertools.accumulate(gaps, initial=MARGIN))
    lanes = _lanes(arcs, lattice.nodes)
    placed = [(arc, xs[arc.source], xs[arc.target], AXIS + lanes[arc] * LANE) for arc in arcs]
    placed.sort(key=lambda item: item[0].posterior)  # So that the likely are drawn on top.
    width, height = xs[-1] + MARGIN, AXIS + max([0, *lanes.values()]) * LANE + FONT + MARGIN
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="0 0 {width} {height}" font-family="{FONTS}" text-anchor="middle">',
            f"<title>{_escape(' '.join(lattice.best()))}</title>",
            f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>',
            *(_curve(*item) for item in placed),
            *(_label(*item) for item in placed),
            *(f'<circle cx="{x}" cy="{AXIS}" r="5" fill="{INK}"/>' for x in xs),
            "</svg>",
        ]
    )


def _lanes(arcs: tuple[Arc, ...], nodes: int) -> dict[Arc, int]:
    """How far below the nodes each arc runs. Short arcs go first, so that long ones clear them."""
    lanes = {arc: -1 for arc in arcs if arc.best}
    depths = [0] * nodes
    for arc in sorted(arcs, key=lambda arc: arc.target - arc.source):
        if not arc.best:
            lanes[arc] = max(depths[arc.source : arc.target]) + 1
            depths[arc.source : arc.target] = [lanes[arc]] * (arc.target - arc.source)
    return lanes


def _curve(arc: Arc, left: int, right: int, y: int) -> str:
    bend = min((right - left) // 2, 2 * PADDING)
    return (
        f'<path d="M{left} {AXIS}Q{left} {y} {left + bend} {y}H{right - bend}'
        f'Q{right} {y} {right} {AXIS}" fill="none" stroke="{BEST if arc.best else OTHER}"'
        f' stroke-width="{1 + 4 * arc.posterior:.1f}" opacity="{0.4 + 0.6 * arc.posterior:.2f}"/>'
    )


def _label(arc: Arc, left: int, right: int, y: int) -> str:
    x, width = (left + right) // 2, _width(arc.word) + 8
    posterior = f"{arc.posterior:.2f}" if arc.posterior >= 0.005 else "&lt;0.01"
    return (
        f'<rect x="{x - width // 2}" y="{y - 11}" width="{width}" height="22" fill="#fff"/>'
        f'<rect x="{x - 16}" y="{y + 11}" width="32" height="13" fill="#fff"/>'
        f'<text x="{x}" y="{y + 6}" font-size="{FONT}" fill="{INK}">{_escape(arc.word)}</text>'
        f'<text x="{x}" y="{y + 22}" font-size="11" fill="{BEST if arc.best else OTHER}">'
        f"{posterior}</text>"
    )


def _width(text: str) -> int:
    return sum(FONT if unicodedata.east_asian_width(c) in "WFA" else FONT * 3 // 5 for c in text)


def _escape(text: str) -> str:
    return html.escape(_NOT_XML.sub(lambda found: "\xa0" if found[0].isspace() else "�", text))
