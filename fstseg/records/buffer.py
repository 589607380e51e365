# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""A growing string of bytes. What adds to it is inlined, in `buffer.pxd`."""

import cython
from cython.cimports.fstseg.decode.structs import release


@cython.final
@cython.cclass
class Buffer:
    def __dealloc__(self) -> None:
        release(cython.address(self.store))

    def take(self) -> bytes:
        """The bytes so far. The buffer is then empty."""
        size, self.store.size = self.store.size, 0
        return cython.cast(cython.p_char, self.store.data)[:size] if size else b""
