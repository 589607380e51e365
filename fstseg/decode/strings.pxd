from fstseg.decode.path cimport Path
from fstseg.decode.structs cimport Text, Vector
from fstseg.model.layout cimport Index


cdef object word_of(str text, const Text* codes, Index start, Index end)
cdef list words_of(str text, const Index* ends, Index count)
cdef int write_spaced(Path path, Vector* out) except -1 nogil
