# A calendar queue (Brown, 1988) with one key to a bucket, in front of a binary heap.
#
# The buckets divide the priorities just above the last one popped. A key whose bucket is taken,
# or that has none, goes in the heap. So keys come out in the heap's own order whatever the width
# of a bucket, and a good width spares nearly all of the heap's work.

from libc.math cimport NAN
from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastsearch._core.containers.heap cimport (
    PairKey,
    exchange,
    precedes,
    rise,
    sortable,
    unsortable,
)
from fastsearch._core.machine cimport lowest_bit

cdef enum:
    BUCKETS = 4096  # 64 words of 64


cdef struct CalendarQueue:
    PairKey* heap  # the owner makes room in it for every key
    size_t heap_size
    double scale  # buckets per unit of priority
    int64_t first_word  # where the buckets begin; they wrap around
    uint64_t used_words
    uint64_t words[64]  # a bit for each bucket in use
    PairKey buckets[BUCKETS]


cdef inline void empty_queue(CalendarQueue* queue, double scale) noexcept nogil:
    while queue.used_words:
        queue.words[lowest_bit(queue.used_words)] = 0
        queue.used_words &= queue.used_words - 1
    queue.heap_size, queue.first_word, queue.scale = 0, 0, scale


cdef inline void use_only_heap(CalendarQueue* queue) noexcept nogil:
    """For the keys that are yet to come."""
    queue.scale = NAN


cdef inline bint is_empty(const CalendarQueue* queue) noexcept nogil:
    return not (queue.used_words | queue.heap_size)


cdef inline void push(CalendarQueue* queue, double priority, uint32_t item) noexcept nogil:
    """Among equal priorities the least item comes first."""
    cdef PairKey key = PairKey(sortable(priority), item)
    cdef uint64_t bucket, word, bit
    if priority * queue.scale < 2.0**62:
        bucket = <int64_t>(priority * queue.scale)
        word, bit = (bucket >> 6) & 63, <uint64_t>1 << (bucket & 63)
        if (bucket >> 6) - queue.first_word < 64 and not queue.words[word] & bit:
            queue.words[word] |= bit
            queue.used_words |= <uint64_t>1 << word
            queue.buckets[bucket % BUCKETS] = key
            return
    queue.heap_size += 1
    rise(queue.heap, queue.heap_size, key)


cdef inline uint32_t pop(CalendarQueue* queue) noexcept nogil:
    cdef uint64_t word, bits, used = queue.used_words
    cdef int ahead, turn = queue.first_word & 63
    cdef PairKey key
    if used:
        ahead = lowest_bit(used >> turn | used << (-turn & 63))
        word = (turn + ahead) & 63
        bits = queue.words[word]
        key = queue.buckets[64 * word + lowest_bit(bits)]
        if not queue.heap_size or precedes(key, queue.heap[1]):
            bits &= bits - 1
            queue.words[word] = bits
            queue.used_words = used ^ <uint64_t>(bits == 0) << word
            queue.first_word += ahead
            return <uint32_t>key.order
    queue.heap_size -= 1
    key = exchange(queue.heap, queue.heap_size, queue.heap[queue.heap_size + 1])
    cdef double position = unsortable(key.priority) * queue.scale
    if not used and position < 2.0**62:
        queue.first_word = <int64_t>position >> 6
    return <uint32_t>key.order
