from libc.stdint cimport uint64_t

from fstseg.decode.window cimport Window
from fstseg.model.layout cimport Index


cdef inline uint64_t length_bit(Index length) noexcept nogil:
    """A span's bit in `wanted`, at its start. None if it is empty, or longer than 64 clusters."""
    return <uint64_t> (0 < length <= 64) << ((length - 1) & 63)

cdef bint is_in_run(Window window, Index at) noexcept nogil
cdef void want_pieces(Window window, Index start, Index end, uint64_t* wanted) noexcept nogil
