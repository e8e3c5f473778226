"""The uses of one search for many cells: queries that share an end, fields, and tables."""

cimport cython
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from fastsearch._core.containers.heap cimport sortable, unsortable
from fastsearch._core.containers.memory cimport Buffer, address, reserve
from fastsearch._core.containers.sorting cimport Keyed, sort_by_key
from fastsearch._core.grids.dijkstra cimport (
    GROWING,
    SEARCH_BYTES,
    GridDijkstra,
    band_of,
    is_settled,
    settled_cost,
)
from fastsearch._core.grids.node cimport NOWHERE
from fastsearch._core.machine cimport rarely
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, MAX_EXPANSIONS, MAX_MEMORY, SOLVED
from fastsearch._core.searcher cimport Query, Tally

import numpy as np

from fastsearch._core.monitor import Halt
from fastsearch._model.engine import Settled

CELL_BYTES = SEARCH_BYTES

cdef enum:
    FIELD_BYTES = SEARCH_BYTES + 20  # with a cell's place in `settled`, and in the result
    POLL_INTERVAL = 1 << 16  # cells


@cython.final
cdef class OneToMany(GridDijkstra):
    """The roots are the starts of the queries or, with `reverse`, their goals."""

    cdef const uint32_t* roots
    cdef size_t root_count  # 0 if there is no search to go on with
    cdef Buffer band

    def __init__(self, tables, bint reverse):
        GridDijkstra.__init__(self, tables, reverse)
        self.own(&self.band)

    def configure(self, options):
        GridDijkstra.configure(self, options)
        self.root_count, self.lists_all, self.cell_bytes = 0, False, SEARCH_BYTES

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        """Go on with the last query's search, if it has the same roots, as far as is needed."""
        if not self.is_connected(query):
            return EXHAUSTED
        if self.size * SEARCH_BYTES > self.max_memory:
            return MAX_MEMORY
        self.monitor.deadline = INFINITY  # like a table, the search serves more than this query
        self.take_roots(query, tally)
        cdef const uint32_t* leaves = &query.start if self.reverse else query.goals
        cdef const uint64_t* labels = <uint64_t*>self.labels.data
        cdef size_t index, leaf = 0
        cdef uint64_t best = 0
        for index in range(1 if self.reverse else query.goal_count):
            if self.settle_cell(leaves[index], tally) == SOLVED and labels[leaves[index]] > best:
                leaf, best = leaves[index], labels[leaves[index]]
        if not best:
            return MAX_COST
        self.write_path_from(leaf, tally)
        return SOLVED if tally.cost <= self.max_cost else MAX_COST

    cdef int take_roots(self, const Query* query, Tally* tally) except -1 nogil:
        cdef const uint32_t* roots = query.goals if self.reverse else &query.start
        cdef size_t count = query.goal_count if self.reverse else 1
        if count == self.root_count and not self.is_unfinished:
            if roots == self.roots if count > 1 else self.is_root(roots[0]):
                return 0
        self.root_count = 0
        self.begin(roots, count, tally)
        self.roots, self.root_count = roots, count
        return 0

    cdef inline bint is_root(self, uint32_t cell) noexcept nogil:
        return settled_cost((<uint64_t*>self.labels.data)[cell]) == 0

    def settle(self, starts):
        """Every cell within the limits, as `Settled`."""
        cdef const uint32_t* roots = <uint32_t*>address(starts, 4)
        cdef size_t count = len(starts)
        cdef Tally tally = Tally(0, 0, 0, 0)
        cdef int ending = GROWING
        self.lists_all, self.cell_bytes = True, FIELD_BYTES
        self.monitor.start()
        self.begin(roots, count, &tally)
        try:
            with nogil:
                while ending == GROWING:
                    ending = self.settle_band(&tally)
        except Halt as halt:
            ending = halt.ending
        self.monitor.deadline = INFINITY
        count = self.band_end
        states, parents = np.empty(count, np.uint32), np.empty(count, np.uint32)
        costs = np.empty(count)
        cdef uint32_t* state_data = <uint32_t*>address(states, 4)
        cdef uint32_t* parent_data = <uint32_t*>address(parents, 4)
        cdef double* cost_data = <double*>address(costs, 8)
        with nogil:
            self.list_nearest_first(state_data, cost_data, parent_data)
        while cost_data[count - 1] > self.max_cost:
            count, ending = count - 1, MAX_COST
        if <int64_t>count > self.max_expansions:  # the band in which that fell was settled whole
            count, ending = self.max_expansions + 1, MAX_EXPANSIONS
        if ending in (EXHAUSTED, MAX_COST):
            ending = SOLVED
        return Settled(ending, states[:count], costs[:count], parents[:count])

    cdef int list_nearest_first(
        self, uint32_t* states, double* costs, uint32_t* parents
    ) except -1 nogil:
        """Sort each band. As a cell is listed, its label gives way to its position."""
        cdef uint64_t* labels = <uint64_t*>self.labels.data
        cdef const uint32_t* settled = <uint32_t*>self.settled.data
        cdef const uint8_t* directions = <uint8_t*>self.directions.data
        cdef size_t index, count, room = 0, done = 0, total = self.band_end
        cdef uint32_t cell
        cdef double g, band_offset = self.band_offset
        cdef uint64_t band
        cdef Keyed* items = NULL
        while done < total:
            band, count = band_of(settled_cost(labels[settled[done]]), band_offset), 0
            while done + count < total:
                cell = settled[done + count]
                g = settled_cost(labels[cell])
                if band_of(g, band_offset) != band:
                    break
                if rarely(count == room):
                    room = 2 * room + 256
                    reserve(&self.band, 2 * room * sizeof(Keyed))
                    items = <Keyed*>self.band.data
                items[count] = Keyed(sortable(g), cell)
                count += 1
            sort_by_key(items, items + count, count)
            for index in range(count):
                states[done] = cell = items[index].value
                costs[done] = unsortable(items[index].key)
                labels[cell] = done
                if directions[cell] != NOWHERE:
                    cell -= self.shifts[directions[cell]]
                parents[done] = labels[cell]
                done += 1
                if done % POLL_INTERVAL == 0:
                    self.monitor.poll()
        return 0

    def fill_rows(self, rows, query):
        """A row of a distance table for each root, with a column for each leaf, or each cell.

        Returns whether any search ran out of memory.
        """
        cdef double* row = <double*>address(rows, 8)
        cdef const uint32_t* roots = <uint32_t*>address(query.roots, 4)
        cdef const uint32_t* leaves = <uint32_t*>address(query.leaves, 4)
        cdef const uint8_t* passable = <uint8_t*>address(self.tables.terrain.passable, 1)
        cdef size_t index, count = len(rows), width = rows.shape[1]
        cdef Tally tally
        cdef int ending
        cdef bint is_short = False
        for index in range(count):
            memset(&tally, 0, sizeof(Tally))
            self.monitor.start()
            self.begin(roots + index, 1, &tally)
            try:
                with nogil:
                    ending = self.settle_leaves(leaves, width, passable, &tally)
            except Halt as halt:
                ending = halt.ending
            with nogil:
                self.write_row(row + index * width, leaves, width, ending)
            is_short |= ending == MAX_MEMORY
        return is_short

    cdef int settle_leaves(
        self, const uint32_t* leaves, size_t count, const uint8_t* passable, Tally* tally
    ) except -1 nogil:
        cdef size_t index, cell
        cdef int ending
        for index in range(count):
            cell = index if leaves == NULL else leaves[index]
            if passable[cell] and (ending := self.settle_cell(cell, tally)) != SOLVED:
                return ending
        return SOLVED

    cdef void write_row(
        self, double* row, const uint32_t* leaves, size_t count, int ending
    ) noexcept nogil:
        cdef const uint64_t* labels = <uint64_t*>self.labels.data
        cdef double g, missing = INFINITY if ending in (SOLVED, EXHAUSTED, MAX_COST) else NAN
        cdef uint64_t label
        cdef size_t index
        for index in range(count):
            label = labels[index if leaves == NULL else leaves[index]]
            g = settled_cost(label)
            row[index] = (g if g <= self.max_cost else INFINITY) if is_settled(label) else missing
