# A stable sort for keys that are spread over a narrow range: most-significant-digit radix sort,
# with as many buckets as items, and insertion sort to finish.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastsearch._core.machine cimport highest_bit

cdef enum:
    FEW_ITEMS = 12
    MOST_DIGIT_BITS = 10


cdef struct Keyed:
    uint64_t key
    uint32_t value


cdef inline void sort_by_key(Keyed* items, Keyed* scratch, size_t count) noexcept nogil:
    cdef size_t index, place
    cdef Keyed item
    if count > FEW_ITEMS:
        sort_roughly(items, scratch, count)
    for index in range(1, count):
        item, place = items[index], index
        while place and items[place - 1].key > item.key:
            items[place] = items[place - 1]
            place -= 1
        items[place] = item


cdef inline void sort_roughly(Keyed* items, Keyed* scratch, size_t count) noexcept nogil:
    """Leave no item more than FEW_ITEMS from its place."""
    cdef uint32_t ends[1 << MOST_DIGIT_BITS]
    cdef uint64_t least = items[0].key, most = least
    cdef size_t index, digit
    cdef uint32_t begin = 0, largest = 0
    for index in range(count):
        least, most = min(least, items[index].key), max(most, items[index].key)
    if least == most:
        return
    cdef int bits = min(highest_bit(count) + 1, <int>MOST_DIGIT_BITS)
    cdef int shift = max(highest_bit(most - least) + 1 - bits, 0)
    cdef size_t digits = (most - least >> shift) + 1
    memset(ends, 0, digits * sizeof(uint32_t))
    for index in range(count):
        ends[items[index].key - least >> shift] += 1
    for digit in range(digits):
        largest = max(largest, ends[digit])
        ends[digit], begin = begin, begin + ends[digit]
    memcpy(scratch, items, count * sizeof(Keyed))
    for index in range(count):
        digit = scratch[index].key - least >> shift
        items[ends[digit]] = scratch[index]
        ends[digit] += 1
    begin = 0
    for digit in range(digits if largest > FEW_ITEMS else 0):
        if ends[digit] - begin > FEW_ITEMS:
            sort_roughly(items + begin, scratch, ends[digit] - begin)
        begin = ends[digit]
