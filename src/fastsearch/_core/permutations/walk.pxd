cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.permutations.definition cimport Definition, Link
from fastsearch._core.pruning cimport MovePruning

cdef enum:
    BLOCK = 384  # nodes: enough to hide the wait for memory, and few enough for the nearest cache


# The nodes that a walk holds at one depth. They follow those of the depth before.
cdef struct Block:
    size_t next  # to be expanded
    size_t end


@cython.final
cdef class Walk(Owner):
    cdef Definition definition
    cdef MovePruning pruning
    cdef Buffer block_memory, link_memory, row_memory, hash_memory
    cdef Block* blocks  # by depth
    cdef Link* links  # by node
    cdef uint8_t* rows  # by node
    cdef size_t stride, room
    cdef int64_t expanded  # in making the latest block

    # The latest block.
    cdef size_t depth, first, count
    cdef uint64_t* hashes  # room for one a node, for the caller to use

    cdef int start(self, const uint8_t* rows, const Link* links, size_t count) except -1 nogil
    cdef int advance(self) except -1 nogil
    cdef int make_room(self, size_t nodes) except -1 nogil

    cdef inline uint8_t* row(self, size_t node) noexcept nogil:
        return self.rows + node * self.stride

    cdef inline void keep(self, size_t count) noexcept nogil:
        """Go below only this many of the latest block."""
        self.count = count
        self.blocks[self.depth].end = self.first + count
