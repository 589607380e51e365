# cython: language_level=3
"""The layout of a packed arc, for code in Python. `arcs.pxd` declares it."""

import struct

import cython
from cython.cimports.fstseg.decode.arcs import Arc

_BLANK = cython.cast(object, Arc(0, 0, 0, 0, 0, 0, 0))  # Cython makes a dict of a struct.

# The name of each field, in order, with its type as `struct` and NumPy write it.
FIELDS: dict[str, str] = {
    name: "d" if type(zero) is float else "i" for name, zero in _BLANK.items()
}
ARC = struct.Struct("=" + "".join(FIELDS.values()))
