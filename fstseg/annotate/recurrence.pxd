from fstseg.annotate.annotations cimport Annotations


cdef int spread_names(Annotations annotations) except -1 nogil
