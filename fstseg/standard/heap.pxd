# A binary min-heap in a Vector. An entry is a pair of counts, ordered by its major one first.

from libc.stdint cimport uint32_t, uint64_t

from fstseg.decode.structs cimport Vector, push
from fstseg.model.layout cimport Index


cdef inline int heap_push(Vector* heap, Index major, Index minor) except -1 nogil:
    (<uint64_t*> push(heap, sizeof(uint64_t)))[0] = (<uint64_t> major) << 32 | minor
    sift_up(heap, heap.size - 1)
    return 0

cdef inline void sift_up(Vector* heap, Index at) noexcept nogil:
    """Put an entry in its place among those before it."""
    cdef uint64_t* entries = <uint64_t*> heap.data
    cdef uint64_t entry = entries[at]
    while at and entries[(at - 1) // 2] > entry:
        entries[at] = entries[(at - 1) // 2]
        at = (at - 1) // 2
    entries[at] = entry

cdef inline Index least_major(Vector* heap) noexcept nogil:
    """Of the least entry, or -1 if there is none."""
    return <Index> ((<uint64_t*> heap.data)[0] >> 32) if heap.size else -1

cdef inline Index pop_minor(Vector* heap) noexcept nogil:
    """Remove the least entry."""
    cdef uint64_t* entries = <uint64_t*> heap.data
    heap.size -= 1
    cdef uint64_t least = entries[0], entry = entries[heap.size]
    cdef Index at = 0, child = 1
    while child < heap.size:
        child += entries[child + 1] < entries[child]  # The last may be compared with `entry` itself.
        if entry <= entries[child]:
            break
        entries[at] = entries[child]
        at, child = child, 2 * child + 1
    entries[at] = entry
    return <uint32_t> least
