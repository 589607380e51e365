from libc.stdint cimport int32_t, uint32_t, uint64_t

from fstseg.decode.window cimport Window
from fstseg.model.layout cimport Index
from fstseg.model.lookup cimport kind_of, listed_label, sure_label


cdef struct Segment:        # A word as rules see it: with the kind of its label at hand.
    int32_t start, end
    uint32_t label
    int32_t kind

cdef inline Segment segment_of(Window window, Index start, Index end, uint32_t label) noexcept nogil:
    return Segment(start, end, label, kind_of(window.tables, label))

cdef inline Segment listed(Window window, Index start, Index end) noexcept nogil:
    """The span as a word of the lexicon, or as an unknown one."""
    return segment_of(window, start, end, listed_label(window.tables, window.symbols + start, end - start))

cdef inline Segment looked_up(Window window, Index start, Index end) noexcept nogil:
    """The word that a rule makes of a span: from the lexicon, else from a sure class, else unknown."""
    return segment_of(window, start, end, sure_label(window.tables, window.symbols + start, end - start))

cdef bint in_class(Window window, Segment word, Index kind) noexcept nogil
cdef uint64_t parts_of(Window window, Segment word) noexcept nogil
