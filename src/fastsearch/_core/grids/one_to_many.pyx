"""Dijkstra's algorithm for queries in a row that share their start, or their goals."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from fastsearch._core.containers.heap cimport sortable
from fastsearch._core.containers.memory cimport Buffer, address, reserve, resize_zeroed
from fastsearch._core.containers.steps cimport append
from fastsearch._core.domains.grid_steps cimport true_step, unit_cost
from fastsearch._core.machine cimport lowest_bit, rarely
from fastsearch._core.containers.radix_heap cimport (
    BUCKETS,
    RadixEntry,
    RadixHeap,
    empty_heap,
    find_least,
    pop,
    push,
)
from fastsearch._core.grids.searcher cimport GridSearcher
from fastsearch._core.grids.node cimport NOWHERE
from fastsearch._core.containers.label cimport as_label, g_of
from fastsearch._core.searcher cimport Query, Tally
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, MAX_MEMORY, SOLVED

import math

from fastsearch._core.domains.grid import DIRECTIONS

cdef enum:
    POLL_INTERVAL = 1 << 13  # expansions
    SETTLED = 16  # is added to the direction of the step that reached a cell
    BYTES_PER_CELL = 13  # its label, its mark and its place in `settled`

CELL_BYTES = BYTES_PER_CELL

cdef double SUMMING_ERROR = 2.0 ** -20  # more than the order of 2**31 steps can change their sum


@cython.final
cdef class OneToMany(GridSearcher):
    """The search grows in one fixed order, so no path depends on the queries before it.

    It goes only as far as each query's leaves: its goals or, from the goals, its start. The heap
    sorts cells only into bands that are no wider than the cheapest step, since no cell can
    shorten the way to another in its own band (Dinitz, 1978).
    """

    cdef bint from_goals
    cdef const uint8_t* exits
    cdef int64_t shifts[8]
    cdef double band_offset  # adding it to a g rounds that to its band
    cdef const uint32_t* roots
    cdef size_t root_count  # 0 if there is no search to go on with
    cdef Buffer labels, marks  # by cell
    cdef Buffer settled  # the cells, nearest first
    cdef size_t settled_count
    cdef RadixHeap heap

    def __init__(self, tables, bint from_goals):
        GridSearcher.__init__(self, tables)
        self.own(&self.labels)
        self.own(&self.marks)
        self.own(&self.settled)
        for bucket in range(BUCKETS):
            self.own(&self.heap.entries[bucket])
        self.from_goals = from_goals
        self.exits = <uint8_t*>address(tables.exits, 1)
        self.shifts = [down * self.columns + right for down, right in DIRECTIONS]
        self.band_offset = math.ldexp(1, math.frexp(self.costs.least)[1] + 51)

    def configure(self, options):
        GridSearcher.configure(self, options)
        self.root_count = 0

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        if not self.is_connected(query):
            return EXHAUSTED
        if self.size * BYTES_PER_CELL > self.max_memory:
            return MAX_MEMORY
        self.monitor.deadline = INFINITY  # like a table, the search serves more than this query
        self.take_roots(query, tally)
        cdef const uint32_t* leaves = &query.start if self.from_goals else query.goals
        cdef const uint64_t* labels = <uint64_t*>self.labels.data
        cdef size_t index, leaf = 0, root_count = self.root_count
        cdef uint64_t best = 0
        self.root_count = 0  # in case memory runs out halfway through a step
        for index in range(1 if self.from_goals else query.goal_count):
            if self.settle(leaves[index], tally) and labels[leaves[index]] > best:
                leaf, best = leaves[index], labels[leaves[index]]
        self.root_count = root_count
        if not best:
            return MAX_COST
        tally.cost = g_of(best)
        if self.wants_path or tally.cost * (1 + SUMMING_ERROR) > self.max_cost:
            self.write_path(leaf, tally)
        return SOLVED if tally.cost <= self.max_cost else MAX_COST

    cdef int take_roots(self, const Query* query, Tally* tally) except -1 nogil:
        cdef const uint32_t* roots = query.goals if self.from_goals else &query.start
        cdef size_t index, count = query.goal_count if self.from_goals else 1
        if count == self.root_count:
            if roots == self.roots if count > 1 else self.is_root(roots[0]):
                return 0
        self.root_count = 0
        self.clear()
        for index in range(count):
            push(&self.heap, RadixEntry(sortable(self.band_offset), roots[index]))
            (<uint64_t*>self.labels.data)[roots[index]] = as_label(0)
            (<uint8_t*>self.marks.data)[roots[index]] = NOWHERE
        tally.generated += count
        self.roots, self.root_count = roots, count
        return 0

    cdef inline bint is_root(self, uint32_t cell) noexcept nogil:
        return (<uint64_t*>self.labels.data)[cell] == as_label(0)

    cdef int clear(self) except -1 nogil:
        """Takes time in proportion to the last search, not to the grid."""
        resize_zeroed(&self.labels, self.size * sizeof(uint64_t))
        resize_zeroed(&self.marks, self.size)
        reserve(&self.settled, self.size * sizeof(uint32_t))
        cdef uint64_t* labels = <uint64_t*>self.labels.data
        cdef size_t index, cell
        cdef int bucket
        for index in range(self.settled_count):
            cell = (<uint32_t*>self.settled.data)[index]
            labels[cell] = (<uint8_t*>self.marks.data)[cell] = 0
        for bucket in range(BUCKETS):
            for index in range(self.heap.counts[bucket]):
                labels[(<RadixEntry*>self.heap.entries[bucket].data)[index].cell] = 0
        self.settled_count = 0
        empty_heap(&self.heap)
        return 0

    cdef int settle(self, uint32_t leaf, Tally* tally) except -1 nogil:
        """Grow the search until the way to `leaf` is known. Return 0 if none is within reach."""
        cdef uint64_t* labels = <uint64_t*>self.labels.data
        cdef uint8_t* marks = <uint8_t*>self.marks.data
        cdef uint64_t label, last_band
        cdef uint32_t cell, other, way, exits
        cdef double g, onward
        last_band = sortable(self.max_cost * (1 + SUMMING_ERROR) + self.band_offset)
        while marks[leaf] < SETTLED:
            if not find_least(&self.heap) or self.heap.least > last_band:
                return 0
            if rarely(self.settled_count % POLL_INTERVAL == 0):
                self.monitor.poll()
            cell = pop(&self.heap)
            if marks[cell] >= SETTLED:
                continue
            marks[cell] += SETTLED
            (<uint32_t*>self.settled.data)[self.settled_count] = cell
            self.settled_count += 1
            tally.expanded += 1
            g, exits = g_of(labels[cell]), self.exits[cell]
            while exits:
                way = lowest_bit(exits)
                exits &= exits - 1
                other = cell + self.shifts[way]
                onward = g + self.step_cost(cell if self.from_goals else other, way)
                label = as_label(onward)
                tally.generated += 1
                # Where g dwarfs a step, a band is wider than it, by no more than g's last bit.
                if label > labels[other] and marks[other] < SETTLED:
                    push(&self.heap, RadixEntry(sortable(onward + self.band_offset), other))
                    labels[other], marks[other] = label, way
        return 1

    cdef inline double step_cost(self, uint32_t entered, uint32_t way) noexcept nogil:
        return true_step(unit_cost(&self.costs, entered, entered), way >= 4)

    cdef int write_path(self, uint32_t cell, Tally* tally) except -1 nogil:
        """Every cell from the start on, and the cost summed in that order."""
        cdef size_t index, first = self.steps.count
        cdef uint32_t way
        cdef double total = 0
        self.monitor.poll()
        append(&self.steps, cell)
        while (way := (<uint8_t*>self.marks.data)[cell] - SETTLED) != NOWHERE:
            cell -= self.shifts[way]
            total += self.step_cost(cell, way)
            append(&self.steps, cell)
        if self.from_goals:
            tally.cost = total
            return 0
        cdef uint32_t* path = <uint32_t*>self.steps.buffer.data + first
        cdef size_t last = self.steps.count - first - 1
        for index in range((last + 1) // 2):
            path[index], path[last - index] = path[last - index], path[index]
        return 0
