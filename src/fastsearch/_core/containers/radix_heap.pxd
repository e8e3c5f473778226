# A radix heap of cells (Ahuja, Mehlhorn, Orlin and Tarjan, 1990). No key that is put may be less
# than the last one taken. Equal keys come out in the order in which they were put.

from libc.stdint cimport uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.machine cimport highest_bit, lowest_bit

cdef enum:
    BUCKETS = 64  # a key has 63 bits


cdef struct RadixEntry:
    uint64_t key
    uint32_t cell


cdef struct RadixHeap:
    # Bucket 0 has the keys that equal `least`, and bucket i + 1 those that first differ in bit i.
    Buffer entries[BUCKETS]
    size_t counts[BUCKETS]
    size_t taken  # from bucket 0
    uint64_t filled  # a bit for each bucket, which in bucket 0 may outlast the entries
    uint64_t least


cdef inline void empty_heap(RadixHeap* heap) noexcept nogil:
    cdef int bucket
    for bucket in range(BUCKETS):
        heap.counts[bucket] = 0
    heap.filled = heap.least = heap.taken = 0


cdef inline int push(RadixHeap* heap, RadixEntry entry) except -1 nogil:
    cdef size_t bucket = highest_bit((entry.key ^ heap.least) << 1 | 1)
    reserve(&heap.entries[bucket], (heap.counts[bucket] + 1) * sizeof(RadixEntry))
    (<RadixEntry*>heap.entries[bucket].data)[heap.counts[bucket]] = entry
    heap.counts[bucket] += 1
    heap.filled |= 1ULL << bucket
    return 0


cdef inline int find_least(RadixHeap* heap) except -1 nogil:
    """Bring `least` up to date, ready for `pop`. Return 0 if the heap is empty."""
    if heap.taken < heap.counts[0]:
        return 1
    heap.taken = heap.counts[0] = 0
    if heap.filled <= 1:
        return 0
    cdef size_t index, bucket = lowest_bit(heap.filled >> 1) + 1, count = heap.counts[bucket]
    cdef const RadixEntry* entries = <RadixEntry*>heap.entries[bucket].data
    cdef uint64_t least = entries[0].key
    for index in range(1, count):
        least = min(least, entries[index].key)
    heap.least = least
    for index in range(count):
        push(heap, entries[index])  # into a lower bucket
    heap.counts[bucket] = 0
    heap.filled ^= 1ULL << bucket
    return 1


cdef inline uint32_t pop(RadixHeap* heap) noexcept nogil:
    heap.taken += 1
    return (<RadixEntry*>heap.entries[0].data)[heap.taken - 1].cell
