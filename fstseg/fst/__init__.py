"""Everything that needs pynini: the grammar compiler and the OpenFst engine."""

from fstseg.fst.acceptors import from_lattice, write_far

__all__ = ["from_lattice", "write_far"]
