from fstseg.decode.path cimport Path


cdef list tokens_of(str text, Path path, list words, object annotator)
