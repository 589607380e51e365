from libc.stdint cimport uint8_t, uint32_t

from fstseg.decode.path cimport Path
from fstseg.decode.structs cimport Text, Vector
from fstseg.model.layout cimport Index


cdef object word_of(str text, const Text* codes, Index start, Index end)
cdef list words_of(str text, const Index* ends, Index count)
cdef int write_spaced(Path path, Vector* out) except -1 nogil


cdef inline uint8_t* write_utf8(uint8_t* out, uint32_t code) noexcept nogil:
    """Write up to four bytes, and return the place after them."""
    if 0x800 <= code < 0x10000:
        out[0], out[1], out[2] = 0xE0 | code >> 12, 0x80 | code >> 6 & 63, 0x80 | code & 63
        return out + 3
    if code < 0x80:
        out[0] = code
        return out + 1
    if code < 0x800:
        out[0], out[1] = 0xC0 | code >> 6, 0x80 | code & 63
        return out + 2
    out[0], out[1] = 0xF0 | code >> 18, 0x80 | code >> 12 & 63
    out[2], out[3] = 0x80 | code >> 6 & 63, 0x80 | code & 63
    return out + 4
