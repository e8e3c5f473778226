"""Sets of states in two bytes each, which now and then claim a state that they do not hold.

They are Bloom filters that keep all of a state's bits in one word, so that a look-up touches
memory once (Putze, Sanders and Singler, "Cache-, hash- and space-efficient Bloom filters", 2007).
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from fastsearch._core.containers.byte_store cimport hash_of_state
from fastsearch._core.containers.memory cimport resize_zeroed
from fastsearch._core.machine cimport atomic_or, prefetch, prefetch_to_write, rarely

BYTES_PER_STATE = 2  # about one look-up in 200 is then wrongly found

cdef size_t ATOMIC_LAG = 64  # states between a prefetch and its write


@cython.final
cdef class Filter(Owner):
    def __init__(self, double states):
        self.own(&self.memory)
        self.bits.count = min(int(states * BYTES_PER_STATE) // 8 + 8, 1 << 32)
        resize_zeroed(&self.memory, self.bits.count * sizeof(uint64_t))
        self.bits.words = <uint64_t*>self.memory.data

    cdef void add_block(self, Walk walk, bint is_shared) noexcept nogil:
        """Add a walk's latest block. `is_shared` says that other threads are adding too."""
        cdef Bits bits = self.bits
        cdef uint64_t* hashes = walk.hashes
        cdef const uint8_t* rows = walk.row(walk.first)
        cdef size_t number, count = walk.count, stride = walk.stride
        # Atomic writes are slow, so they go between the prefetches. Plain ones are best left last.
        cdef size_t written = 0, lag = ATOMIC_LAG if is_shared else count
        for number in range(count):
            hashes[number] = hash_of(rows + number * stride, stride)
            prefetch_to_write(word_of(bits, hashes[number]))
            if number >= lag:
                atomic_or(word_of(bits, hashes[written]), mask_of(hashes[written]))
                written += 1
        for number in range(written, count):
            if is_shared:
                atomic_or(word_of(bits, hashes[number]), mask_of(hashes[number]))
            else:
                word_of(bits, hashes[number])[0] |= mask_of(hashes[number])


cdef void sift_block(Bits bits, Walk walk) noexcept nogil:
    """Keep only those nodes of a walk's latest block that the filter may hold."""
    cdef uint64_t* hashes = walk.hashes
    cdef const uint8_t* rows = walk.row(walk.first)
    cdef size_t number, kept = 0, first = walk.first, stride = walk.stride
    for number in range(walk.count):
        hashes[number] = hash_of(rows + number * stride, stride)
        prefetch(word_of(bits, hashes[number]))
    for number in range(walk.count):
        if rarely(mask_of(hashes[number]) & ~word_of(bits, hashes[number])[0] == 0):
            if kept < number:
                walk.links[first + kept] = walk.links[first + number]
                memcpy(walk.row(first + kept), walk.row(first + number), walk.stride)
            kept += 1
    walk.keep(kept)


cdef inline uint64_t hash_of(const uint8_t* state, size_t stride) noexcept nogil:
    return hash_of_state(state, stride) * 0x9E3779B97F4A7C15ULL


cdef inline uint64_t* word_of(Bits bits, uint64_t hashed) noexcept nogil:
    return bits.words + ((hashed >> 32) * bits.count >> 32)


cdef inline uint64_t mask_of(uint64_t hashed) noexcept nogil:
    cdef uint64_t one = 1
    return (
        one << (hashed >> 8 & 63)
        | one << (hashed >> 14 & 63)
        | one << (hashed >> 20 & 63)
        | one << (hashed >> 26 & 63)
    )
