from fstseg.decode.structs cimport Text
from fstseg.model.layout cimport Index


cdef Index plain_token_end(const Text* text, Index start) noexcept nogil
