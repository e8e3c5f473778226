# A binary min-heap in a plain array. The least key is at index 1, and index 0 is unused.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from fastsearch._core.machine cimport prefetch


cdef struct WideKey:
    uint64_t priority
    uint64_t tie
    uint64_t order


cdef struct PairKey:
    uint64_t priority
    uint64_t order


# A narrow key packs its fields into one integer.
ctypedef fused HeapKey:
    uint64_t
    PairKey
    WideKey


cdef inline uint64_t sortable(double value) noexcept nogil:
    """Doubles that are not negative have the same order as their bits."""
    cdef uint64_t bits
    memcpy(&bits, &value, 8)
    return bits


cdef inline double unsortable(uint64_t bits) noexcept nogil:
    cdef double value
    memcpy(&value, &bits, 8)
    return value


cdef inline bint precedes(HeapKey one, HeapKey other) noexcept nogil:
    if HeapKey is WideKey:
        # Each lesser field carries into the next, which leaves no branch to mispredict.
        return one.priority < other.priority + (one.tie < other.tie + (one.order < other.order))
    elif HeapKey is PairKey:
        return one.priority < other.priority + (one.order < other.order)
    else:
        return one < other


cdef inline void rise(HeapKey* keys, size_t place, HeapKey key) noexcept nogil:
    """Fill the hole at `place`. To push, call it with the heap's new size."""
    while place > 1 and precedes(key, keys[place >> 1]):
        keys[place] = keys[place >> 1]
        place >>= 1
    keys[place] = key


cdef inline HeapKey exchange(HeapKey* keys, size_t size, HeapKey key) noexcept nogil:
    """Take out the least key, and put `key` in. To pop, pass the new size and the last key."""
    cdef HeapKey least = keys[1]
    cdef size_t place = 1, child = 2
    # The new key most often belongs near the bottom, so it is not compared on the way down.
    while child < size:
        prefetch(keys + 8 * child)
        child += precedes(keys[child + 1], keys[child])
        keys[place] = keys[child]
        place = child
        child *= 2
    if child == size:
        keys[place] = keys[child]
        place = child
    rise(keys, place, key)
    return least
