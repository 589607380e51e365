from libc.stdint cimport uint8_t

from fstseg.decode.maxmatch cimport MaxMatch
from fstseg.decode.settings cimport Settings
from fstseg.decode.structs cimport Text
from fstseg.decode.worker cimport Worker
from fstseg.model.layout cimport Index
from fstseg.model.tables cimport Tables


cdef class Overlay:
    cdef int constrain(self, Worker worker) except -1 nogil
    cdef bint reweigh(self, Worker worker, bint labelled) except -1 nogil

cdef class Decoder:
    cdef readonly Tables tables
    cdef readonly Settings settings
    cdef readonly MaxMatch maxmatch
    cdef readonly Overlay overlay

    cdef Index search(
        self, Worker worker, const Text* text, Index start, const uint8_t* constraints, bint labelled
    ) except -1 nogil
