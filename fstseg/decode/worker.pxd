from fstseg.decode.chart cimport Chart
from fstseg.decode.latin cimport Memo
from fstseg.decode.matcher cimport Matcher
from fstseg.decode.path cimport Path
from fstseg.decode.search cimport Search
from fstseg.decode.structs cimport Vector
from fstseg.decode.window cimport Window
from fstseg.model.layout cimport Index


cdef class Worker:
    cdef Window window
    cdef Matcher matcher
    cdef Chart chart
    cdef Search search
    cdef Path path
    cdef Memo memo
    cdef Index untouched_end    # Up to this offset of the text, the overlay has no say.
    cdef Vector user_matches    # An overlay keeps its matches here while a window is searched,
    cdef Vector holders         # and for each cluster, which word of the model's path holds it.
    cdef Vector scratch         # Of bytes, for one stage. An overlay has it for a whole search.
