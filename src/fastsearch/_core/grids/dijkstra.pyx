"""Dijkstra's algorithm on a grid, settling a band of cells at a time (Dinitz, 1978).

A band is a range of distances that is no wider than the cheapest step. No cell can shorten the
way to another in its own band, so they need no order, and are expanded in one tight loop.
"""

from libc.math cimport frexp, ldexp
from libc.string cimport memset

from fastsearch._core.containers.label cimport as_label
from fastsearch._core.containers.memory cimport address, reserve, resize_zeroed
from fastsearch._core.containers.radix_heap cimport (
    BUCKETS,
    RadixEntry,
    push,
    take_bucket,
    take_least,
)
from fastsearch._core.containers.steps cimport append
from fastsearch._core.domains.grid_steps cimport reversed_costs, true_step, unit_cost
from fastsearch._core.grids.node cimport NOWHERE
from fastsearch._core.machine cimport prefetch, rarely
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, MAX_EXPANSIONS, MAX_MEMORY, SOLVED

from fastsearch._core.domains.grid import DIRECTIONS

cdef enum:
    BLOCK = 64  # cells that are expanded before the heap hears of their successors
    AHEAD = 8  # cells, for prefetching
    CACHED_CELLS = 1 << 19  # a grid this small gains nothing from prefetching
    POLL_INTERVAL = 1 << 13  # expansions
    LISTED_SHARE = 16  # past this share of the cells, it is faster to clear them all

# The search is A* with this much of the potential. Each step then raises the priority by at least
# the remaining share of its cost, and the bands are that much narrower.
cdef double POTENTIAL_SHARE = 7 / 8.0
cdef double SUMMING_ERROR = 2.0 ** -20  # more than the order of 2**31 steps can change their sum


cdef class GridDijkstra(GridSearcher):
    """A search that can be resumed. It grows in one fixed order, and sums true costs."""

    def __init__(self, tables, bint reverse):
        GridSearcher.__init__(self, tables)
        self.reverse, self.neighbors = reverse, tables.terrain.neighbors
        self.outward_costs = reversed_costs(self.costs) if reverse else self.costs
        self.cell_bytes = SEARCH_BYTES

    def configure(self, options):
        GridSearcher.configure(self, options)
        self.max_expansions = options.max_expansions

    cdef int begin(self, const uint32_t* roots, size_t count, Tally* tally) except -1 nogil:
        """Forget the last search, and make distinct open cells the first band of a new one."""
        cdef size_t index
        cdef int exponent
        if self.exits == NULL:
            with gil:
                set_up(self)
        clear(self)
        frexp(self.costs.least * (1 if self.potential is None else 1 - POTENTIAL_SHARE), &exponent)
        self.band_offset = ldexp(1, exponent + 51)
        self.last_band = band_of(self.max_cost * (1 + SUMMING_ERROR), self.band_offset)
        reserve(&self.settled, count * sizeof(uint32_t))
        for index in range(count):
            (<uint32_t*>self.settled.data)[index] = roots[index]
            (<uint64_t*>self.labels.data)[roots[index]] = as_label(0) | 1ULL << 63
            (<uint8_t*>self.directions.data)[roots[index]] = NOWHERE
        self.band_end = count
        tally.generated += count
        return 0

    cdef int settle_band(self, Tally* tally) except -1 nogil:
        """Expand the last band and settle the next. Return GROWING, or why there is none.

        The last band may hold cells that are a little past `max_cost`.
        """
        cdef size_t count = self.band_end - self.band_begin
        if self.heap.least > self.last_band:
            return MAX_COST
        if rarely(tally.expanded + <int64_t>count > self.max_expansions):
            return MAX_EXPANSIONS
        if rarely((self.unlisted + self.band_end) * self.cell_bytes > self.max_memory):
            return MAX_MEMORY
        self.is_unfinished = True
        while count := min(<size_t>BLOCK, self.band_end - self.band_begin):
            if rarely(-(self.unlisted + self.band_begin) % POLL_INTERVAL < count):
                self.monitor.work = tally.generated
                self.monitor.poll()
            expand(self, count, tally)
            self.band_begin += count
        if rarely(self.band_end > self.size // LISTED_SHARE and not self.lists_all):
            self.unlisted += self.band_end
            self.band_begin = self.band_end = 0
        count = take_band(self)
        self.is_unfinished = False
        return GROWING if count else EXHAUSTED

    cdef int settle_cell(self, uint32_t cell, Tally* tally) except -1 nogil:
        """Go on until the cell is settled, and return SOLVED, or why it is not."""
        cdef int ending
        while not is_settled((<uint64_t*>self.labels.data)[cell]):
            if (ending := self.settle_band(tally)) != GROWING:
                return ending
        return SOLVED

    cdef int write_path_from(self, uint32_t cell, Tally* tally) except -1 nogil:
        """The path between a settled cell and its root, and its cost as summed from its start."""
        cdef size_t index, old, first = self.steps.count
        cdef uint32_t way
        cdef double total = 0
        tally.cost = settled_cost((<uint64_t*>self.labels.data)[cell])
        if not self.wants_path and tally.cost * (1 + SUMMING_ERROR) <= self.max_cost:
            return 0
        self.monitor.poll()
        append(&self.steps, cell)
        while (way := (<uint8_t*>self.directions.data)[cell]) != NOWHERE:
            old, cell = cell, cell - self.shifts[way]
            total += true_step(unit_cost(&self.costs, old, cell), way >= 4)
            append(&self.steps, cell)
        if self.reverse:
            tally.cost = total
            return 0
        cdef uint32_t* path = <uint32_t*>self.steps.buffer.data + first
        cdef size_t last = self.steps.count - first - 1
        for index in range((last + 1) // 2):
            path[index], path[last - index] = path[last - index], path[index]
        return 0


cdef int set_up(GridDijkstra search) except -1:
    """Left until it is needed, since most searchers that could use this search never do."""
    cdef int bucket
    search.shifts = [down * search.columns + right for down, right in DIRECTIONS]
    search.exit_array = search.tables.exits
    search.exits = <uint8_t*>address(search.exit_array, 1)
    search.own(&search.labels)
    search.own(&search.directions)
    search.own(&search.settled)
    for bucket in range(BUCKETS):
        search.own(&search.heap.buckets[bucket].entries)
    return 0


cdef int clear(GridDijkstra search) except -1 nogil:
    """Takes time in proportion to the last search, not to the grid."""
    resize_zeroed(&search.labels, search.size * sizeof(uint64_t))
    reserve(&search.directions, search.size)
    cdef uint64_t* labels = <uint64_t*>search.labels.data
    cdef size_t index, bucket, count = 0
    if search.is_unfinished or search.unlisted or search.band_end > search.size // LISTED_SHARE:
        memset(labels, 0, search.size * sizeof(uint64_t))
    else:
        for index in range(search.band_end):
            labels[(<uint32_t*>search.settled.data)[index]] = 0
    while (bucket := take_bucket(&search.heap, &count)) != BUCKETS:
        for index in range(count):
            labels[(<RadixEntry*>search.heap.buckets[bucket].entries.data)[index].cell] = 0
    search.band_begin = search.band_end = search.unlisted = search.heap.least = 0
    search.is_unfinished = False
    return 0


cdef inline size_t take_band(GridDijkstra search) except? 0 nogil:
    """Settle the cells of the least band. Count its entries, superseded ones included."""
    cdef const RadixEntry* entries = NULL
    cdef size_t index, count = take_least(&search.heap, &entries), end = search.band_end
    reserve(&search.settled, (end + count) * sizeof(uint32_t))
    cdef uint32_t* settled = <uint32_t*>search.settled.data
    cdef uint64_t* labels = <uint64_t*>search.labels.data
    cdef uint32_t cell
    for index in range(count):
        settled[end] = cell = entries[index].cell
        end += not is_settled(labels[cell])
        labels[cell] |= 1ULL << 63
    search.band_end = end
    return count


cdef inline int expand(GridDijkstra search, size_t count, Tally* tally) except -1 nogil:
    """The next few cells of the band."""
    cdef Improvement found[8 * BLOCK]
    cdef Improvement* each = found
    cdef Improvement* end
    cdef const uint32_t* cells = <uint32_t*>search.settled.data + search.band_begin
    cdef uint8_t* directions = <uint8_t*>search.directions.data
    cdef uint32_t row, columns = search.columns
    cdef uint64_t least = search.heap.least
    cdef double priority, band_offset = search.band_offset
    cdef bint has_potential = search.potential is not None
    if search.neighbors == 8:
        end = relax(search, cells, count, 8, found)
    else:
        end = relax(search, cells, count, 4, found)
    tally.expanded += count
    tally.generated += end - each
    while each != end:
        directions[each.cell] = each.direction
        priority = g_of(each.label)
        if has_potential:
            row = each.cell // columns
            priority += POTENTIAL_SHARE * search.potential.estimate(
                row, each.cell - row * columns, each.cell
            )
        # Where g dwarfs a step, rounding can lower the priority.
        push(&search.heap, RadixEntry(max(band_of(priority, band_offset), least), each.cell))
        each += 1
    return 0


cdef inline Improvement* relax(
    GridDijkstra search, const uint32_t* cells, size_t count, uint32_t neighbors, Improvement* out
) noexcept nogil:
    """Lower the costs of the cells' neighbours and list them, with no branch to mispredict."""
    cdef StepCosts costs = search.outward_costs
    cdef uint64_t* labels = <uint64_t*>search.labels.data
    cdef const uint8_t* exits = search.exits
    cdef size_t index, cell, other, columns = search.columns
    cdef size_t ahead = search.band_end - search.band_begin if search.size > CACHED_CELLS else 0
    cdef uint64_t label, known, open_ways
    cdef uint32_t way
    cdef double g
    for index in range(count):
        if index + AHEAD < ahead:
            cell = cells[index + AHEAD]
            prefetch(exits + cell)
            for way in range(3):
                prefetch(labels + cell - columns + way * columns)
                if costs.cells != NULL:
                    prefetch(costs.cells + cell - columns + way * columns)
        cell = cells[index]
        g, open_ways = settled_cost(labels[cell]), exits[cell]
        for way in range(neighbors):
            # A step that is not allowed leads to the cell itself, which is settled.
            other = cell + (search.shifts[way] & -(open_ways >> way & 1))
            label = as_label(g + true_step(unit_cost(&costs, cell, other), way >= 4))
            known = labels[other]
            labels[other] = max(known, label)
            out[0] = Improvement(label, other, way)
            out += label > known
    return out
