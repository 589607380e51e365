"""The words and boundaries that a caller requires of one text, as gates for the window."""

import operator
from collections.abc import Iterable

from fstseg.decode.window import GATES, LONGEST_SPAN
from fstseg.errors import FstsegError

_FREE, _CLOSED, _WALL, _OPENS_WORD = GATES

Spans = Iterable[tuple[int, int]] | None
Boundaries = Iterable[int] | None


def gates_for(text: str, spans: Spans, boundaries: Boundaries) -> bytes | None:
    """A gate for each offset of the text, its end included; None if nothing is required."""
    if spans is None and boundaries is None:
        return None
    spans, boundaries = () if spans is None else spans, () if boundaries is None else boundaries
    gates = bytearray([_FREE]) * (len(text) + 1)
    reached = 0
    for start, end in sorted({(operator.index(a), operator.index(b)) for a, b in spans}):
        if not 0 <= start < end <= len(text):
            raise FstsegError(f"the span {start, end} needs 0 <= start < end <= {len(text)}")
        if start < reached:
            raise FstsegError(f"the span {start, end} overlaps another; keep one of the two")
        if end - start > LONGEST_SPAN:
            raise FstsegError(f"the span {start, end} is over {LONGEST_SPAN:,} characters long")
        gates[start + 1 : end] = bytes([_CLOSED]) * (end - start - 1)
        gates[start], gates[end] = _OPENS_WORD, _WALL
        reached = end
    for at in map(operator.index, boundaries):
        if not 0 <= at <= len(text):
            raise FstsegError(f"the boundary {at} is outside the text, which ends at {len(text)}")
        if gates[at] == _CLOSED:
            raise FstsegError(f"the boundary {at} is inside a span; keep one of the two")
        gates[at] |= _WALL
    return bytes(gates) if gates.count(_FREE) < len(gates) else None
