"""Breadth-first search outwards from the goals, which keeps every state that it meets."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastsearch._core.containers.byte_store cimport (
    ByteStore,
    empty_store,
    intern_draft,
    new_draft,
    set_up_store,
    state_at,
    tag_of_state,
)
from fastsearch._core.containers.hash_set cimport BYTES_PER_ITEM, MAX_ITEMS, first_slot
from fastsearch._core.containers.memory cimport Buffer, Owner, address, release, reserve
from fastsearch._core.machine cimport prefetch
from fastsearch._core.monitor cimport MAX_MEMORY, Monitor, halt
from fastsearch._core.permutations.definition cimport Definition, Link
from fastsearch._core.permutations.filters cimport Filter
from fastsearch._core.permutations.walk cimport BLOCK, Walk
from fastsearch._core.pruning cimport MovePruning, Transition

import numpy as np


@cython.final
cdef class Layers(Owner):
    """The moves of `definition` are those that lead away from the goals.

    A state is kept with the first shortest way to it, which pruning never forbids. So a walk from
    the last layer may go on from the automaton's state at the end of that way.

    Attributes:
        depth: The distance of the last whole layer.
        size: How many states that layer has.
        growth: That size, over the one before.
        branching: The nodes that were made in getting it, over the size of the one before.
        state_bytes: The memory for each state.
        most: Once it has more states than this, the search halts with MAX_MEMORY.
    """

    cdef Definition definition
    cdef MovePruning pruning
    cdef ByteStore store
    cdef Buffer links  # by state
    cdef size_t begin, end  # of the last whole layer
    cdef size_t expanded, generated  # of that layer's states, and their children
    cdef readonly size_t depth, size, state_bytes
    cdef public size_t most
    cdef readonly double growth, branching

    def __init__(self, Definition definition not None, MovePruning pruning not None):
        cdef Monitor monitor = Monitor()
        cdef size_t number
        self.definition, self.pruning = definition, pruning
        self.most = MAX_ITEMS
        self.own(&self.links)
        set_up_store(&self.store, self, definition.places)
        empty_store(&self.store)
        self.size = self.end = definition.goal_store.count
        self.growth = self.branching = definition.move_count
        self.state_bytes = definition.stride + sizeof(Link) + BYTES_PER_ITEM
        for number in range(self.size):
            goal = state_at(&definition.goal_store, number)
            self.add(goal, tag_of_state(goal, definition.stride), Link(number, 0, 0), monitor)

    @property
    def count(self):
        return self.store.count

    cdef inline int add(
        self, const uint8_t* state, uint32_t tag, Link link, Monitor monitor
    ) except -1 nogil:
        reserve(&self.links, (self.store.count + <size_t>1) * sizeof(Link))
        (<Link*>self.links.data)[self.store.count] = link
        memcpy(new_draft(&self.store), state, self.store.stride)
        intern_draft(&self.store, tag, monitor)
        return 0

    cdef size_t start_walk(self, Walk walk, size_t begin, size_t end) except 0 nogil:
        """From a block of the last layer's states, in this range of it. Returns how many."""
        cdef size_t count = min(end - begin, <size_t>BLOCK), first = self.begin + begin
        walk.start(state_at(&self.store, first), <Link*>self.links.data + first, count)
        return count

    def add_layer(self, Monitor monitor not None):
        """After an exception, another call goes on with the work."""
        cdef Walk walk = Walk(self.definition, self.pruning)
        cdef size_t roots
        try:
            with nogil:
                while self.expanded < self.size:
                    roots = self.start_walk(walk, self.expanded, self.size)
                    while walk.advance():
                        self.add_block(walk, monitor)
                        walk.keep(0)
                    self.expanded += roots
                    monitor.poll()
        finally:
            release(&self.store.known.spare)  # which a halted growth leaves half full
        self.growth = (self.store.count - self.end) / <double>self.size
        self.branching = self.generated / <double>self.size
        self.begin, self.end, self.expanded, self.generated = self.end, self.store.count, 0, 0
        self.depth, self.size = self.depth + 1, self.end - self.begin

    cdef int add_block(self, Walk walk, Monitor monitor) except -1 nogil:
        cdef uint64_t* tags = walk.hashes
        cdef size_t number
        cdef Link link
        if self.store.count > min(self.most, <size_t>MAX_ITEMS):
            halt(MAX_MEMORY)
        for number in range(walk.count):
            tags[number] = tag_of_state(walk.row(walk.first + number), walk.stride)
            prefetch(first_slot(&self.store.known, <uint32_t>tags[number]))
        for number in range(walk.count):
            link = walk.links[walk.first + number]
            link.parent += self.begin + self.expanded
            self.add(walk.row(walk.first + number), <uint32_t>tags[number], link, monitor)
        self.generated += walk.count
        return 0

    def export(self, size_t count):
        """The first so many states, and the number of each one's parent."""
        cdef size_t number, places = self.definition.places
        row_array, parent_array = np.empty((count, places), np.uint8), np.empty(count, np.uint32)
        cdef uint8_t* rows = <uint8_t*>address(row_array, 1)
        cdef uint32_t* parents = <uint32_t*>address(parent_array, 4)
        with nogil:
            for number in range(count):
                memcpy(rows + number * places, state_at(&self.store, number), places)
                parents[number] = (<Link*>self.links.data)[number].parent
        return row_array, parent_array

    def prune_by(self, MovePruning pruning not None):
        """Change to another automaton."""
        cdef Link* links = <Link*>self.links.data
        cdef const Transition* step
        cdef size_t number
        with nogil:
            for number in range(self.definition.goal_store.count, self.store.count):
                step = pruning.transitions + pruning.offsets[links[links[number].parent].state]
                while step.move != links[number].move:
                    step += 1
                links[number].state = step.state
        self.pruning = pruning

    def fill(
        self,
        Filter filter not None,
        size_t moves,
        size_t begin,
        size_t end,
        bint is_shared,
        Monitor monitor not None,
    ):
        """Add to a filter the states that are so many moves past a range of the last layer."""
        cdef Walk walk = Walk(self.definition, self.pruning)
        cdef size_t blocks = 0
        with nogil:
            while begin < end:
                begin += self.start_walk(walk, begin, end)
                while True:
                    if walk.depth == moves:
                        filter.add_block(walk, is_shared)
                        walk.keep(0)
                    blocks += 1
                    if blocks % 256 == 0:
                        monitor.poll()
                    if not walk.advance():
                        break
