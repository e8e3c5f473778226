"""Depth-first search that makes a few hundred nodes at a time.

The nodes of one depth still come in the order of their moves. Working in blocks lets one vector
loop permute them all, and lets their look-ups in a large table wait for memory together.
"""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from fastsearch._core.containers.memory cimport reserve, resize
from fastsearch._core.permutations.definition cimport SLACK
from fastsearch._core.pruning cimport Transition


@cython.final
cdef class Walk(Owner):
    """Call `start`, and then `advance` until it returns 0. After each, look at the latest block."""

    def __init__(self, Definition definition not None, MovePruning pruning not None):
        self.definition, self.pruning, self.stride = definition, pruning, definition.stride
        self.own(&self.block_memory)
        self.own(&self.link_memory)
        self.own(&self.row_memory)
        self.own(&self.hash_memory)

    cdef int make_room(self, size_t nodes) except -1 nogil:
        if nodes > self.room:
            reserve(&self.hash_memory, (BLOCK + self.definition.move_count) * sizeof(uint64_t))
            self.hashes = <uint64_t*>self.hash_memory.data
            resize(&self.link_memory, 2 * nodes * sizeof(Link))
            self.links = <Link*>self.link_memory.data
            resize(&self.row_memory, 2 * nodes * self.stride + SLACK)
            self.rows, self.room = <uint8_t*>self.row_memory.data, 2 * nodes
        reserve(&self.block_memory, (self.depth + 2) * sizeof(Block))
        self.blocks = <Block*>self.block_memory.data
        return 0

    cdef int start(self, const uint8_t* rows, const Link* links, size_t count) except -1 nogil:
        """Make up to BLOCK roots the latest block."""
        self.depth = self.first = self.expanded = 0
        self.make_room(count)
        memcpy(self.rows, rows, count * self.stride)
        memcpy(self.links, links, count * sizeof(Link))
        self.blocks[0].next = 0
        self.keep(count)
        return 1

    cdef int advance(self) except -1 nogil:
        """Expand the next few nodes of the deepest block that has any left."""
        while self.blocks[self.depth].next == self.blocks[self.depth].end:
            if self.depth == 0:
                return 0
            self.depth -= 1
        self.first = self.blocks[self.depth].end
        self.make_room(self.first + BLOCK + self.definition.move_count)

        cdef size_t parent = self.blocks[self.depth].next, count = 0, index, end = self.first
        cdef Link* links = self.links
        cdef Link* children = links + end
        cdef const uint32_t* offsets = self.pruning.offsets
        cdef const Transition* transitions = self.pruning.transitions
        cdef uint32_t state
        while parent < end and count < BLOCK:
            state = links[parent].state
            for index in range(offsets[state], offsets[state + 1]):
                children[count].parent = parent
                children[count].move = transitions[index].move
                children[count].state = transitions[index].state
                count += 1
            parent += 1
        cdef const uint8_t* moves = <uint8_t*>self.definition.move_rows.data
        self.definition.shuffle(self.row(end), self.rows, moves, children, count, self.stride)

        self.expanded = parent - self.blocks[self.depth].next
        self.blocks[self.depth].next = parent
        self.depth += 1
        self.blocks[self.depth].next = end
        self.keep(count)
        return 1
