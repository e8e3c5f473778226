from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastsearch._core.containers.hash_set cimport HashSet
from fastsearch._core.containers.memory cimport Buffer
from fastsearch._core.domains.domain cimport Domain
from fastsearch._core.domains.layout cimport MAX_CELLS, Layout, Tiles


cdef class WideTiles(Domain):
    cdef Layout layout
    cdef int largest_h  # or -1
    cdef Buffer boards
    cdef size_t stride  # whole words, for the hash
    cdef uint32_t count, most
    cdef HashSet known
    cdef uint8_t counts[MAX_CELLS << 3]
    cdef uint8_t moves[MAX_CELLS << 3][4]  # by note

    cdef int measure(self, Tiles board) except -1 nogil
    cdef uint32_t intern(self) except? 0xFFFFFFFFU nogil

    cdef inline uint8_t* board(self, uint64_t state) noexcept nogil:
        return <uint8_t*>self.boards.data + state * self.stride
