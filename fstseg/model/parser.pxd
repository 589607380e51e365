from libc.stdint cimport uint8_t

from fstseg.model.layout cimport LONGEST_MATCH, Index, Symbol
from fstseg.model.tables cimport Tables


cdef struct Marks:
    uint8_t before[LONGEST_MATCH + 1]   # For each symbol and for the end, a bit for each mark.

cdef bint parse(
    Tables tables, Index machine, const Symbol* symbols, Index size, Marks* marks
) noexcept nogil
