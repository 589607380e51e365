from libc.stdint cimport int32_t, int64_t, uint64_t

from fstseg.decode.structs cimport Weights
from fstseg.model.layout cimport BANKS, FIRST_WORD


cdef class Settings:
    cdef bint learned               # Use the CRF's costs; otherwise the unigram model's.
    cdef bint characters
    cdef int32_t ngram_scale        # In 256ths.
    cdef int64_t beam               # In ticks.
    cdef Weights open_word
    cdef Weights machines[FIRST_WORD]
    cdef uint64_t enabled[BANKS] # A bit for each machine.
