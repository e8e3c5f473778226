"""What a search to everywhere is used for: a field of distances, or the rows of a table."""

cimport cython
from libc.math cimport NAN
from libc.stdint cimport int32_t, uint32_t, uint64_t

from fastsearch._core.containers.heap cimport unsortable
from fastsearch._core.containers.memory cimport Buffer, address, reserve
from fastsearch._core.graphs.stepping cimport (
    UNREACHED,
    Entry,
    Nodes,
    SteppingSearcher,
    entries_of,
    is_final,
    node_of,
    nodes_of,
    parent_of,
)
from fastsearch._core.machine cimport highest_bit
from fastsearch._core.monitor cimport MAX_EXPANSIONS, MAX_MEMORY, SOLVED

from contextlib import suppress

import numpy as np

from fastsearch._core.monitor import Halt
from fastsearch._model.engine import Settled

cdef size_t POLL_ENTRIES = 1 << 18  # of a table, whose searches may each be too short to poll


@cython.final
cdef class OneToAll(SteppingSearcher):
    """Follows an `ArcRows`: the graph's own, or the reversed ones."""

    cdef Buffer positions  # of each node in a `Settled`

    def __init__(self, arcs):
        SteppingSearcher.__init__(self, arcs)
        self.own(&self.positions)

    def settle(self, starts):
        """The `Settled` of one search from all these starts."""
        cdef Nodes roots = nodes_of(starts)
        cdef int ending = SOLVED
        try:
            with nogil:
                self.run(NULL, roots, Nodes(NULL, 0))
        except Halt as halt:
            ending = halt.ending
        order = self.nearest_first()
        cdef size_t index, count = len(order)
        if count > self.max_expansions:
            ending, count = MAX_EXPANSIONS, self.max_expansions + 1
        arrays = np.empty(count, np.uint32), np.empty(count), np.empty(count, np.uint32)
        cdef const uint64_t* places = <uint64_t*>address(order, 8)
        cdef uint32_t* states = <uint32_t*>address(arrays[0], 4)
        cdef double* costs = <double*>address(arrays[1], 8)
        cdef uint32_t* parents = <uint32_t*>address(arrays[2], 4)
        reserve(&self.positions, self.rows.nodes * sizeof(uint32_t))
        cdef uint32_t* positions = <uint32_t*>self.positions.data
        cdef Entry entry
        with nogil:
            for index in range(count):
                entry = entries_of(&self.expanded)[places[index]]
                states[index], costs[index] = node_of(entry), unsortable(entry.priority)
                positions[node_of(entry)] = index
                parents[index] = positions[parent_of(entry)]
        return Settled(ending, *arrays)

    cdef object nearest_first(self):
        """The places of the final entries. Ties keep their order, so parents come first."""
        cdef const Entry* entries = entries_of(&self.expanded)
        cdef size_t index, count = 0, size = self.expanded.count
        cdef uint64_t low_bits = (2ULL << highest_bit(size | 1)) - 1, label, last = 0
        cdef bint is_sorted = True
        order = np.empty(size, np.uint64)
        cdef uint64_t* keys = <uint64_t*>address(order, 8)
        # NumPy sorts integers many times faster than it does a stable argsort. So each place
        # takes over the last bits of its label, which seldom decide the order.
        with nogil:
            for index in range(size):
                keys[count] = entries[index].priority & ~low_bits | index
                count += is_final(self, entries[index])
        order = order[:count]
        order.sort()
        labels = np.empty(count, np.uint64)
        cdef uint64_t* sorted_labels = <uint64_t*>address(labels, 8)
        with nogil:
            for index in range(count):
                keys[index] &= low_bits
                label = sorted_labels[index] = entries[keys[index]].priority
                is_sorted, last = is_sorted & (last <= label), label
        return order if is_sorted else order[labels.argsort(kind="stable")]

    def work_for(self, query):
        """That of one search from the roots, as far as the limits let it go."""
        cdef Nodes roots = nodes_of(query.roots), leaves = nodes_of(query.leaves)
        with suppress(Halt), nogil:
            self.run(NULL, roots, leaves)
        return self.work

    def fill_nearest(self, row, starts, parents=None, sources=None):
        """Each node's distance from the nearest start and, if wanted, its parent and that start.

        The last two hold -1 or less to begin with, which stays where there is none.
        """
        cdef double* labels = <double*>address(row, 8)
        cdef int32_t* parent = <int32_t*>address(parents, 4)
        cdef int32_t* source = <int32_t*>address(sources, 4)
        cdef Nodes roots = nodes_of(starts)
        cdef size_t index, node, above
        with nogil:
            self.run(labels, roots, Nodes(NULL, 0))
            self.write_parents(parent)
            for index in range(0 if source == NULL else self.expanded.count):
                node = above = node_of(entries_of(&self.expanded)[index])
                while source[above] < 0 and parent[above] >= 0:
                    above = parent[above]
                if source[above] < 0:
                    source[above] = above
                while source[node] < 0:
                    source[node], node = source[above], parent[node]

    def fill_rows(self, rows, query, parents=None):
        """One search for each root. Return whether one ran out of memory.

        `parents` is as in `fill_nearest`, with a row for each root. It needs all nodes as leaves.
        """
        cdef size_t done = 0, count = len(rows)
        is_short = False
        while done < count:
            try:
                self.fill_from(&done, count, rows, query, parents)
            except Halt as halt:
                is_short |= halt.ending == MAX_MEMORY
                row = <double*>address(rows[done], 8)
                self.write_row(row, nodes_of(query.leaves).items, rows.shape[1])
                done += 1
        return is_short

    def fill_first_rows(self, rows, query, parents=None):
        """As `fill_rows`, until a search meets a limit. Return how many came before that."""
        cdef size_t done = 0, count = len(rows), step = 1 + POLL_ENTRIES // rows.shape[1]
        with suppress(Halt):
            while done < count:
                self.monitor.poll()
                self.fill_from(&done, min(done + step, count), rows, query, parents)
        return done

    cdef int fill_from(self, size_t* done, size_t end, rows, query, parents) except -1:
        cdef int32_t* parent = <int32_t*>address(parents, 4)
        cdef double* table = <double*>address(rows, 8)
        cdef Nodes roots = nodes_of(query.roots), leaves = nodes_of(query.leaves)
        cdef size_t begin, columns = rows.shape[1]
        with nogil:
            while done[0] < end:
                begin = done[0] * columns
                if leaves.items == NULL:
                    self.run(table + begin, Nodes(roots.items + done[0], 1), leaves)
                    self.write_parents(NULL if parent == NULL else parent + begin)
                else:
                    self.run(NULL, Nodes(roots.items + done[0], 1), leaves)
                    self.write_row(table + begin, leaves.items, columns)
                done[0] += 1
        return 0

    cdef void write_row(self, double* row, const uint32_t* leaves, size_t columns) noexcept nogil:
        cdef size_t column
        cdef uint64_t label = UNREACHED
        for column in range(columns):
            if self.labels != NULL:
                label = self.labels[column if leaves == NULL else leaves[column]]
            row[column] = unsortable(label) if label <= self.last_final else NAN

    cdef void write_parents(self, int32_t* parents) noexcept nogil:
        """A node's last entry is its best."""
        cdef size_t index
        cdef Entry entry
        for index in range(0 if parents == NULL else self.expanded.count):
            entry = entries_of(&self.expanded)[index]
            if parent_of(entry) != node_of(entry):
                parents[node_of(entry)] = parent_of(entry)
