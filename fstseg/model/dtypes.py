"""The records and constants of `layout.pxd`, for the code that writes tables with NumPy."""

import numpy as np

USER_LABEL, SPACE_LABEL, OPEN_LABEL, FIRST_CLASS = range(4)
FIRST_WORD = 1024
PAIR_TICKS = 16
PAIR_RAISE = 128
PLACE_RAISE = 6144  # Also the largest cost of a character or a shape: 24 nats.
NUMERAL = 7
SHAPES = 4096
JOININGS = 32
FILTERED = 3
NO_INPUT = 12


def _record(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


CHARACTER = _record(
    context="(3,3)<u2",
    spelling="(4,)<i2",
    cost="<i2",
    feature="<u2",
    shape="u1",
    joining="u1",
)
PAIR = _record(key="<u4", costs="(3,2)u1", cost="<i2", onward="<u4")
EDGE = _record(symbol="<u2", cost="<i2", label="<u4", base="<u4")
STEP = _record(column="<u2", cost="<i2", final="<i2", followers="<u2", state="<u4")
ENTRY = _record(token="<u4", surprisal="<i2", kind="<u2")
NODE = _record(first="<u4", named="<u4", final="<i2", reads_on="u1", shapes="u1")
MOVE = _record(symbol="<u2", cost="<i2", output="<u4", target="<u4")
MACHINE = _record(
    start="<u4",
    parse="<u4",
    columns="<u4",
    transducer="<u4",
    strength="u1",
    entity="u1",
    has_cuts="u1",
    yields="u1",
)
NGRAM = _record(history="<u4", token="<u4", next="<u4", cost="<i4")
HISTORY = _record(shorter="<u4", backoff="<i4", followers="<u8")
