from libc.stdint cimport uint32_t, uint64_t

from fstseg.model.layout cimport Index


cdef enum:
    HASH_BITS = 28

cdef struct Slot:
    uint32_t hash           # All ones if the slot is empty.
    uint32_t classes

cdef class WordClasses:
    cdef Slot* slots        # In order of hash, each at or after its home. The last is empty.
    cdef uint64_t homes
    cdef unsigned char[::1] store


cdef inline uint32_t longer_key(uint32_t key, uint32_t character) noexcept nogil:
    """The key of a string that is one character longer. That of the empty string is 0."""
    return (key + character) * 0x2C9277B5u

cdef inline uint32_t hash_of(uint32_t key) noexcept nogil:
    return key >> 32 - HASH_BITS

cdef inline const Slot* home_of(WordClasses table, uint32_t key) noexcept nogil:
    return table.slots + (hash_of(key) * table.homes >> HASH_BITS)

cdef inline uint32_t classes_of(WordClasses table, uint32_t key) noexcept nogil:
    """The fields of the string with this key, or 0."""
    cdef const Slot* slot = home_of(table, key)
    while slot.hash < hash_of(key):
        slot += 1
    return slot.classes if slot.hash == hash_of(key) else 0
