# A map from dense indices to small numbers that is emptied at no cost.
#
# An entry holds `base + number`. Raising `base` past every entry empties the map.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from fastsearch._core.containers.memory cimport Buffer, resize_zeroed
from fastsearch._core.machine cimport rarely

cdef enum:
    ABSENT = 0x7FFFFFFF  # every number is less than this


cdef struct StampedArray:
    Buffer entries
    uint32_t base


cdef inline int empty_array(StampedArray* array, uint32_t used, size_t size) except -1 nogil:
    """Empty a map whose numbers were all below `used`, and make room for `size` indices."""
    if array.base == 0 or <uint64_t>array.base + used > ABSENT:
        if array.base:
            memset(array.entries.data, 0, array.entries.capacity)
        array.base = 1
    else:
        array.base += used
    return resize_zeroed(&array.entries, size * sizeof(uint32_t))


cdef inline int cover(StampedArray* array, size_t index) except -1 nogil:
    if rarely(index >= array.entries.capacity // sizeof(uint32_t)):
        resize_zeroed(&array.entries, (2 * index + 64) * sizeof(uint32_t))
    return 0


cdef inline uint32_t number_at(const StampedArray* array, size_t index) noexcept nogil:
    """ABSENT or more if there is none, since an older entry wraps around."""
    return (<uint32_t*>array.entries.data)[index] - array.base


cdef inline void set_number(StampedArray* array, size_t index, uint32_t number) noexcept nogil:
    (<uint32_t*>array.entries.data)[index] = array.base + number


cdef inline void clear_number(StampedArray* array, size_t index) noexcept nogil:
    (<uint32_t*>array.entries.data)[index] = 0
