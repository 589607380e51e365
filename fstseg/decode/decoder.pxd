from libc.stdint cimport uint8_t

from fstseg.decode.maxmatch cimport MaxMatch
from fstseg.decode.settings cimport Settings
from fstseg.decode.structs cimport Text
from fstseg.decode.worker cimport Worker
from fstseg.model.layout cimport Index
from fstseg.model.tables cimport Tables


cdef enum:  # How much the caller of a search will read.
    BOUNDARIES  # The path, whose labels need only tell whitespace from words.
    LABELS      # The path with its labels.
    RIVALS      # The chart too, with words that are far from the path.

cdef class Overlay:
    cdef bint has_removals  # Whether it may take a word out of the chart.

    cdef Index untouched_end(self, Tables tables, const Text* text, Index start) noexcept nogil
    cdef bint constrain(self, Worker worker) except -1 nogil
    cdef bint reweigh(self, Worker worker, bint labelled) except -1 nogil

cdef class Decoder:
    cdef readonly Tables tables
    cdef readonly Settings settings
    cdef readonly MaxMatch maxmatch
    cdef readonly Overlay overlay

    cdef Index search(
        self, Worker worker, const Text* text, Index start, const uint8_t* constraints, int detail
    ) except -1 nogil
