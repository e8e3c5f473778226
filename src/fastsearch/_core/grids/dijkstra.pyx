"""Dijkstra's algorithm on a grid, settling a band of cells at a time (Dinitz, 1978).

A band is a range of distances that is no wider than the cheapest step. No cell can shorten the
way to another in its own band, so they need no order, and are expanded in one tight loop.
"""

from libc.math cimport frexp, ldexp
from libc.stdint cimport uint8_t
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
from fastsearch._core.grids.label_pages cimport PAGE, empty_pages, finish_cell, reach_cell
from fastsearch._core.grids.node cimport NOWHERE
from fastsearch._core.machine cimport prefetch, rarely
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, MAX_EXPANSIONS, MAX_MEMORY, SOLVED

from fastsearch._core.domains.grid import DIRECTIONS

cdef enum:
    BLOCK = 64  # cells that are expanded before the heap hears of their successors
    AHEAD = 8  # cells, for prefetching
    CACHED_CELLS = 1 << 19  # a grid this small gains nothing from prefetching
    POLL_INTERVAL = 1 << 13  # expansions
    ONWARD_OF_4 = 3
    ONWARD_OF_8 = 5
    LISTED_SHARE = 16  # past this share of the cells, it is faster to clear them all

cdef double SUMMING_ERROR = 2.0 ** -20  # more than the order of 2**31 steps can change their sum

cdef double LENGTHS[2]
LENGTHS = true_step(1, False), true_step(1, True)

# By the direction of arrival, those to go on in. Only the first few are needed, since a cell that
# is at most one straight step from the last is never nearer by way of this one.
cdef uint8_t ONWARD[NOWHERE + 1][8]
ONWARD[<int>NOWHERE] = list(range(8))
for arrival, (down, right) in enumerate(DIRECTIONS):
    is_by_last = [abs(down + step[0]) + abs(right + step[1]) <= 1 for step in DIRECTIONS]
    ONWARD[<int>arrival] = sorted(range(8), key=is_by_last.__getitem__)


cdef class GridDijkstra(GridSearcher):
    """A search that can be resumed. It grows in one fixed order, and sums true costs."""

    def __init__(self, tables, bint reverse):
        GridSearcher.__init__(self, tables)
        self.reverse, self.neighbors = reverse, tables.terrain.neighbors
        self.outward_costs = reversed_costs(self.costs) if reverse else self.costs

    def configure(self, options):
        GridSearcher.configure(self, options)
        self.max_expansions = options.max_expansions

    cdef int begin(self, const uint32_t* roots, size_t count, Tally* tally) except -1 nogil:
        """Forget the last search, and make distinct open cells the first band of a new one."""
        cdef size_t index
        cdef int exponent
        self.load_exits()
        if not self.is_set_up:
            with gil:
                set_up(self)
        clear(self)
        frexp(self.costs.least * (1 - self.potential_share), &exponent)
        self.band_offset = ldexp(1, exponent + 51)
        self.last_band = band_of(self.max_cost * (1 + SUMMING_ERROR), self.band_offset)
        reserve(&self.settled, count * sizeof(uint32_t))
        for index in range(count):
            (<uint32_t*>self.settled.data)[index] = roots[index]
            if self.is_paged:
                reach_cell(&self.pages, roots[index])
            label_of(self, roots[index])[0] = as_label(0) | 1ULL << 63
            (<uint8_t*>self.directions.data)[roots[index]] = NOWHERE
        self.band_end = count
        tally.generated += count
        return 0

    cdef int settle_band(self, Tally* tally) except -1 nogil:
        """Expand the last band and settle the next. Return GROWING, or why there is none.

        The last band may hold cells that are a little past `max_cost`.
        """
        cdef size_t count = self.band_end - self.band_begin
        cdef size_t held = (self.unlisted + self.band_end) * self.cell_bytes
        if self.heap.least > self.last_band:
            return MAX_COST
        if rarely(tally.expanded + <int64_t>count > self.max_expansions):
            return MAX_EXPANSIONS
        if rarely(held + self.pages.slot_count * PAGE * sizeof(uint64_t) > self.max_memory):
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
        while not is_settled(label_of(self, cell)[0]):
            if (ending := self.settle_band(tally)) != GROWING:
                return ending
        return SOLVED

    cdef int write_path_from(self, uint32_t cell, Tally* tally) except -1 nogil:
        """The path between a settled cell and its root, and its cost as summed from its start."""
        cdef size_t index, old, first = self.steps.count
        cdef uint32_t way
        cdef double total = 0
        tally.cost = settled_cost(label_of(self, cell)[0])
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
    cdef int64_t way, down, right, columns = search.columns
    for way, (down, right) in enumerate(DIRECTIONS):
        search.shifts[way] = down * columns + right
    search.pages.passable = <uint8_t*>address(search.tables.terrain.passable, 1)
    search.pages.size = search.size
    search.is_set_up = True
    search.own(&search.labels)
    search.own(&search.directions)
    search.own(&search.settled)
    search.own(&search.pages.slot_numbers)
    search.own(&search.pages.waiting)
    search.own(&search.pages.slots)
    search.own(&search.heap.buckets[0].entries)
    return 0


cdef int clear(GridDijkstra search) except -1 nogil:
    """Takes time in proportion to the last search, not to the grid."""
    reserve(&search.directions, search.size)
    if not search.is_paged:
        resize_zeroed(&search.labels, search.size * sizeof(uint64_t))
    cdef uint64_t* labels = <uint64_t*>search.labels.data
    cdef size_t index, bucket, count = 0
    if search.is_paged:
        empty_pages(&search.pages)
    elif search.is_unfinished or search.unlisted or search.band_end > search.size // LISTED_SHARE:
        memset(labels, 0, search.size * sizeof(uint64_t))
    else:
        for index in range(search.band_end):
            labels[(<uint32_t*>search.settled.data)[index]] = 0
    while (bucket := take_bucket(&search.heap, &count)) != BUCKETS:
        for index in range(0 if search.is_paged else count):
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
    cdef uint64_t* label
    for index in range(count):
        settled[end] = entries[index].cell
        label = label_of(search, settled[end])
        end += not is_settled(label[0])
        label[0] |= 1ULL << 63
    search.band_end = end
    return count


cdef inline int expand(GridDijkstra search, size_t count, Tally* tally) except -1 nogil:
    """The next few cells of the band."""
    cdef Improvement found[8 * BLOCK]
    cdef const uint32_t* cells = <uint32_t*>search.settled.data + search.band_begin
    cdef uint8_t* directions = <uint8_t*>search.directions.data
    cdef uint64_t least = search.heap.least
    cdef double priority, band_offset = search.band_offset
    cdef size_t index, found_count
    cdef uint32_t cell, row, columns = search.columns
    # Most calls have constant arguments, so that the compiler makes a loop for each case.
    if rarely(directions[cells[0]] == NOWHERE):
        found_count = relax(search, cells, count, search.neighbors, search.is_paged, found)
    elif search.is_paged and search.neighbors == 8:
        found_count = relax(search, cells, count, ONWARD_OF_8, True, found)
    elif search.is_paged:
        found_count = relax(search, cells, count, ONWARD_OF_4, True, found)
    elif search.neighbors == 8:
        found_count = relax(search, cells, count, ONWARD_OF_8, False, found)
    else:
        found_count = relax(search, cells, count, ONWARD_OF_4, False, found)
    if search.is_paged:
        found_count = write_to_pages(search, found, found_count)
        for index in range(count):
            finish_cell(&search.pages, cells[index])
    tally.expanded += count
    tally.generated += found_count
    for index in range(found_count):
        cell, priority = found[index].cell, g_of(found[index].label)
        directions[cell] = found[index].direction
        if search.potential_share:
            row = cell // columns
            priority += search.potential_share * search.potential.estimate(
                row, cell - row * columns, cell
            )
        # Where g dwarfs a step, rounding can lower the priority.
        push(&search.heap, RadixEntry(max(band_of(priority, band_offset), least), cell))
    return 0


cdef inline size_t relax(
    GridDijkstra search,
    const uint32_t* cells,
    size_t count,
    size_t way_count,
    bint is_paged,
    Improvement* found,
) noexcept nogil:
    """List the cheaper ways to the cells' neighbours, with no branch to mispredict.

    It also writes their labels, unless those are paged.
    """
    cdef StepCosts costs = search.outward_costs
    cdef LabelPages pages = search.pages
    cdef uint64_t* labels = <uint64_t*>search.labels.data
    cdef const uint8_t* exits = search.exits
    cdef Improvement* out = found
    cdef const uint8_t* directions = <uint8_t*>search.directions.data
    cdef const uint8_t* ways
    cdef size_t index, place, cell, other
    cdef size_t ahead = search.band_end - search.band_begin if search.size > CACHED_CELLS else 0
    cdef uint64_t label, known, open_ways
    cdef uint64_t by_length[2]
    cdef uint32_t way
    cdef double g
    for index in range(count):
        if index + AHEAD < ahead:
            prefetch_around(search, cells[index + AHEAD])
        cell, open_ways = cells[index], exits[cells[index]]
        g = settled_cost(paged_label(&pages, cell)[0] if is_paged else labels[cell])
        if costs.cells == NULL:
            by_length[0] = as_label(g + true_step(costs.least, False))
            by_length[1] = as_label(g + true_step(costs.least, True))
        ways = ONWARD[directions[cell]]
        for place in range(way_count):
            way = ways[place]
            # A step that is not allowed leads to the cell itself, which is settled.
            other = cell + (search.shifts[way] & -(open_ways >> way & 1))
            if costs.cells == NULL:
                label = by_length[way // 4]
            else:
                label = as_label(g + unit_cost(&costs, cell, other) * LENGTHS[way // 4])
            if is_paged:
                known = paged_label(&pages, other)[0]
            else:
                known = labels[other]
                labels[other] = max(known, label)
            out[0] = Improvement(label, other, way)
            out += label > known
    return out - found


cdef inline void prefetch_around(GridDijkstra search, size_t cell) noexcept nogil:
    cdef size_t line, other
    prefetch(search.exits + cell)
    prefetch(<uint8_t*>search.directions.data + cell)
    for line in range(3):
        other = cell + line * search.columns - search.columns
        if other < search.size:
            prefetch(label_of(search, other))
            if search.costs.cells != NULL:
                prefetch(search.costs.cells + other)


cdef inline size_t write_to_pages(
    GridDijkstra search, Improvement* found, size_t count
) except? 0 nogil:
    """Keep those that beat the earlier ones to the same cell, and count them."""
    cdef size_t index, kept = 0
    cdef uint64_t* label
    cdef Improvement each
    for index in range(count):
        each = found[index]
        found[kept] = each
        reach_cell(&search.pages, each.cell)
        search.potential.prefetch_cell(each.cell)
        label = paged_label(&search.pages, each.cell)
        kept += each.label > label[0]
        label[0] = max(label[0], each.label)
    return kept
