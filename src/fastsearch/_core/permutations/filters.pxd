cimport cython
from libc.stdint cimport uint64_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.permutations.walk cimport Walk


cdef struct Bits:
    uint64_t* words
    uint64_t count  # of the words; at most 2**32


@cython.final
cdef class Filter(Owner):
    cdef Buffer memory
    cdef Bits bits

    cdef void add_block(self, Walk walk, bint is_shared) noexcept nogil


cdef void sift_block(Bits bits, Walk walk) noexcept nogil
