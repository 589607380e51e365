from libc.stdint cimport uint8_t, uint32_t

from fstseg.decode.window cimport Window
from fstseg.model.layout cimport Index


cdef enum:
    LONGEST_FORM = 256      # Code points.

cdef struct Form:           # What a class writes for a match: its normal form.
    Index size
    uint32_t codes[LONGEST_FORM]

cdef bint transduce(
    Window window, Index machine, Index start, Index end, const uint8_t* word_edges, Form* form
) noexcept nogil
cdef bint ends_line(Window window, Index at) noexcept nogil
