# OPEN: a binary heap, and three short cuts around it that leave the order as it is.
#
# The best key put since the last `take` is held outside the heap, since it is often the next.
# Where priorities come in a few wide layers, keys past the current layer wait unsorted. A search
# ends inside a layer, and most of those are then never sorted at all.
# And for as long as keys are put in rising order, as where all steps cost the same, the array is a
# plain queue.

from libc.stdint cimport uint64_t
from libc.string cimport memmove

from fastsearch._core.containers.heap cimport HeapKey, exchange, precedes, rise
from fastsearch._core.machine cimport rarely
from fastsearch._core.monitor cimport Monitor


cdef struct OpenList:
    void* heap
    size_t heap_size
    uint64_t* later
    size_t later_size
    uint64_t layer_mask  # the bits of a narrow key that differ within a layer
    uint64_t last_of_layer


cdef inline void clear(HeapKey* key) noexcept nogil:
    """Make it the key that comes after every real one."""
    if HeapKey is uint64_t:
        key[0] = <uint64_t>-1
    else:
        key.priority = <uint64_t>-1 >> 1


cdef inline bint is_clear(HeapKey key) noexcept nogil:
    if HeapKey is uint64_t:
        return key == <uint64_t>-1
    else:
        return key.priority == <uint64_t>-1 >> 1


cdef inline void push(OpenList* queue, HeapKey key) noexcept nogil:
    """Straight onto the heap."""
    if not is_clear(key):
        queue.heap_size += 1
        rise(<HeapKey*>queue.heap, queue.heap_size, key)


cdef inline bint put_last(OpenList* queue, size_t passed, HeapKey key) noexcept nogil:
    """While OPEN is the sorted keys that follow the first `passed`, which have been taken.

    If this key is not the last, leave it out and return False, with OPEN now a heap.
    """
    cdef HeapKey* keys = <HeapKey*>queue.heap
    if rarely(queue.heap_size and precedes(key, keys[passed + queue.heap_size])):
        memmove(keys + 1, keys + 1 + passed, queue.heap_size * sizeof(key))
        return False
    queue.heap_size += 1
    keys[passed + queue.heap_size] = key
    return True


cdef inline void take_first(OpenList* queue, size_t* passed, HeapKey* least) noexcept nogil:
    """While OPEN is sorted."""
    passed[0] += 1
    queue.heap_size -= 1
    least[0] = (<HeapKey*>queue.heap)[passed[0]]


cdef inline void put(OpenList* queue, HeapKey* held, HeapKey key, bint in_layers) noexcept nogil:
    if HeapKey is uint64_t:
        if in_layers:  # by arithmetic, as a branch would mispredict
            queue.later[queue.later_size] = key
            queue.later_size += key > queue.last_of_layer
            key |= -<uint64_t>(key > queue.last_of_layer)
        key, held[0] = max(key, held[0]), min(key, held[0])
    elif precedes(key, held[0]):
        key, held[0] = held[0], key
    push(queue, key)


cdef inline int take(
    OpenList* queue, HeapKey* held, HeapKey* least, Monitor monitor
) except -1 nogil:
    cdef HeapKey* heap = <HeapKey*>queue.heap
    least[0] = held[0]
    if is_clear(held[0]):
        if HeapKey is uint64_t and queue.later_size:
            if rarely(not queue.heap_size or heap[1] > queue.last_of_layer):
                admit(heap, queue.heap_size, queue.later, queue.later_size, monitor)
                queue.heap_size += queue.later_size
                queue.later_size, queue.last_of_layer = 0, heap[1] | queue.layer_mask
        queue.heap_size -= 1
        least[0] = exchange(heap, queue.heap_size, heap[queue.heap_size + 1])
    elif queue.heap_size and precedes(heap[1], held[0]):
        least[0] = exchange(heap, queue.heap_size, held[0])
    clear(held)
    return 0


cdef inline int admit(
    uint64_t* heap, size_t size, const uint64_t* keys, size_t count, Monitor monitor
) except -1 nogil:
    cdef size_t index
    for index in range(count):
        if index % 0x40000 == 0x3FFFF:
            monitor.poll()
        rise(heap, size + index + 1, keys[index])
    return 0
