"""IDA* towards a perimeter: the states within some moves of the goals.

The idea is from Dillenburg and Nelson, "Perimeter search" (1994). Filter `k` holds the states that
are `k` moves from a goal. No iteration's bound is more than the shortest length, so a node with
`k` moves left can lead to a goal only if that filter holds it. One that is wrongly found costs a
few more nodes, and never changes the answer.
"""

from math import ceil, log  # C's `log` would tie the wheel to a recent glibc

cimport cython
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.containers.steps cimport extend
from fastsearch._core.idastar.search cimport IdaStar, State
from fastsearch._core.monitor cimport EXHAUSTED, SOLVED, STUCK
from fastsearch._core.permutations.definition cimport Definition, Link
from fastsearch._core.permutations.filters cimport Bits, Filter, sift_block
from fastsearch._core.permutations.walk cimport Walk
from fastsearch._core.searcher cimport Query, Tally

cdef double SHARED_WORK = 50  # nodes below each of a block that a team gives to one thread


@cython.final
cdef class PerimeterSearch(IdaStar):
    """With `is_complete`, the filters hold every state that can reach a goal."""

    cdef Definition definition
    cdef Walk walk
    cdef tuple filters
    cdef Buffer bits  # of each filter
    cdef int radius, shared_moves
    cdef bint is_complete
    cdef uint8_t root[256]

    def __init__(
        self, Definition definition not None, counter, pruning, filters, is_complete, branching
    ):
        IdaStar.__init__(self, counter, 1)
        self.steps.width = 1 if definition.move_count <= 256 else 4
        self.definition, self.walk = definition, Walk(definition, pruning)
        self.filters, self.radius, self.is_complete = filters, len(filters) - 1, is_complete
        self.shared_moves = ceil(log(SHARED_WORK, max(branching, 1.1)))
        self.own(&self.bits)
        reserve(&self.bits, len(filters) * sizeof(Bits))
        for distance, filter in enumerate(filters):
            (<Bits*>self.bits.data)[distance] = (<Filter?>filter).bits

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        cdef int ending = IdaStar.search(self, query, tally)
        return EXHAUSTED if ending == STUCK else ending

    cdef int begin(self, State start) except -1 nogil:
        memcpy(self.root, start, self.definition.places)
        return not self.definition.is_goal(self.root)

    cdef int search_within(self, int bound, Tally* tally) except -1 nogil:
        """STUCK means that no bound would do."""
        cdef Link no_link = Link(0, 0, 0)
        cdef size_t node, shared_depth = max(bound - self.radius - self.shared_moves, 1)
        cdef int left, ending
        if self.is_complete and bound > self.radius:
            return STUCK
        self.walk.start(self.root, &no_link, 1)
        while True:
            left = bound - <int>self.walk.depth
            if self.team is not None and self.walk.depth == shared_depth and not self.takes_next():
                self.walk.keep(0)
            if left <= self.radius:
                sift_block((<Bits*>self.bits.data)[left], self.walk)
            if left == 0:
                for node in range(self.walk.first, self.walk.first + self.walk.count):
                    if self.definition.is_goal(self.walk.row(node)):
                        return self.write_moves(node, bound)
                self.walk.keep(0)
            if not self.walk.advance():
                return EXHAUSTED
            tally.expanded += self.walk.expanded
            tally.generated += self.walk.count
            if tally.generated >= self.next_poll and (ending := self.poll(tally)):
                return ending

    cdef int write_moves(self, size_t node, size_t length) except -1 nogil:
        cdef void* moves = extend(&self.steps, length)
        while length:
            length -= 1
            if self.steps.width == 1:
                (<uint8_t*>moves)[length] = <uint8_t>self.walk.links[node].move
            else:
                (<uint32_t*>moves)[length] = self.walk.links[node].move
            node = self.walk.links[node].parent
        return SOLVED
