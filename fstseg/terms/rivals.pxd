from libc.stdint cimport int32_t

from fstseg.decode.worker cimport Worker
from fstseg.decode.structs cimport Vector
from fstseg.model.layout cimport Index
from fstseg.standard.word_table cimport WordTable


cdef struct Term:           # A word for a search index that is not on the best path.
    Index start, end        # In code points.
    Index before            # The number of the token that it goes in front of.
    int32_t kind

cdef int append_terms(Worker worker, WordTable established, Index first_token, Vector* terms) except -1 nogil
