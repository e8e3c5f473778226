# A radix heap of cells, with digits of six bits (Ahuja, Mehlhorn, Orlin and Tarjan, 1990).
#
# No key that is put may be less than the last one taken. All the entries that have the least key
# are taken at once, in the order in which they were put.

from libc.stdint cimport uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, release, reserve
from fastsearch._core.machine cimport highest_bit, lowest_bit, rarely

cdef enum:
    LEVELS = 11  # the digits of a key
    BUCKETS = 64 * LEVELS
    FIRST_BYTES = 2048  # of a bucket
    KEPT_BYTES = 8192  # a larger bucket is freed once its entries have moved down


cdef struct RadixEntry:
    uint64_t key
    uint32_t cell


cdef struct RadixBucket:
    Buffer entries
    size_t count


cdef struct RadixHeap:
    # A key's level is the highest digit in which it differs from `least`. It is in the bucket
    # `64 * level + its own digit there`.
    # An `Owner` must own the first one's entries, after some other buffer. The rest join its list
    # when they are first used.
    RadixBucket buckets[BUCKETS]
    uint64_t filled[LEVELS]  # a bit for each bucket
    uint64_t least
    size_t last_taken  # of the buckets of level 0


cdef inline int push(RadixHeap* heap, RadixEntry entry) except -1 nogil:
    cdef uint32_t level = 0, digit = entry.key & 63
    if entry.key ^ heap.least >= 64:
        level = <uint32_t>highest_bit(entry.key ^ heap.least) // 6
        digit = entry.key >> 6 * level & 63
    cdef RadixBucket* bucket = &heap.buckets[64 * level + digit]
    cdef size_t count = bucket.count
    if rarely(count * sizeof(RadixEntry) == bucket.entries.capacity):
        grow(heap, bucket)
    (<RadixEntry*>bucket.entries.data)[count] = entry
    bucket.count = count + 1
    heap.filled[level] |= 1ULL << digit
    return 0


cdef inline int grow(RadixHeap* heap, RadixBucket* bucket) except -1 nogil:
    """A first entry goes in the memory of the bucket last taken, which is still in the cache."""
    cdef RadixBucket* taken = &heap.buckets[heap.last_taken]
    cdef Buffer* first = &heap.buckets[0].entries
    if bucket.entries.next_owned == NULL:
        bucket.entries.next_owned, first.next_owned = first.next_owned, &bucket.entries
    if bucket.count == taken.count == 0 and bucket < heap.buckets + 64:
        bucket.entries.data, taken.entries.data = taken.entries.data, NULL
        bucket.entries.capacity, taken.entries.capacity = taken.entries.capacity, 0
    if bucket.count * sizeof(RadixEntry) == bucket.entries.capacity:
        reserve(&bucket.entries, bucket.entries.capacity + FIRST_BYTES)
    return 0


cdef inline size_t take_bucket(RadixHeap* heap, size_t* count) noexcept nogil:
    """Empty the first bucket that has entries, and return its number, or BUCKETS if none has."""
    cdef size_t level, number
    for level in range(<size_t>LEVELS):
        if heap.filled[level]:
            number = 64 * level + lowest_bit(heap.filled[level])
            heap.filled[level] &= heap.filled[level] - 1
            count[0], heap.buckets[number].count = heap.buckets[number].count, 0
            return number
    return BUCKETS


cdef inline size_t take_least(RadixHeap* heap, const RadixEntry** taken) except? 0 nogil:
    """Take the entries of the least key, which last until the next `push`, and count them."""
    cdef size_t index, number, count = 0
    cdef const RadixEntry* entries
    cdef uint64_t least
    while (number := take_bucket(heap, &count)) != BUCKETS:
        entries = <RadixEntry*>heap.buckets[number].entries.data
        least = entries[0].key
        if number < 64 or count == 1:
            heap.least, taken[0], heap.last_taken = least, entries, number % 64
            return count
        for index in range(1, count):
            least = min(least, entries[index].key)
        heap.least = least
        for index in range(count):
            push(heap, entries[index])  # to a lower level
        if heap.buckets[number].entries.capacity > KEPT_BYTES:
            release(&heap.buckets[number].entries)
    return 0
