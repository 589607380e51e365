"""Everything that needs pynini: the grammar compiler, the export and the OpenFst engine."""

from fstseg.fst.acceptors import from_lattice, write_far
from fstseg.fst.transducers import from_text

__all__ = ["from_lattice", "from_text", "write_far"]
