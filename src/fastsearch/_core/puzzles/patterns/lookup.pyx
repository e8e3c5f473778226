cimport cython
from libc.string cimport memset

from fastsearch._core.containers.memory cimport address
from fastsearch._core.domains.layout cimport find_blank
from fastsearch._core.machine cimport lowest_bit, prefetch
from fastsearch._core.puzzles.patterns.ranking cimport (
    MOST_LINKS,
    MOST_TILES,
    Link,
    Ranking,
    footprint_of,
    list_links,
    order_of,
    block_of,
)

cdef int LONGEST_DESCENT = 1000


@cython.final
cdef class Patterns:
    """Made from the views of a partition, and a mapping from its patterns to their tables."""

    def __init__(self, views, tables):
        cdef Projection groups[MOST_GROUPS]
        cdef Projection* group
        if len(views) > MOST_VIEWS or sum(map(len, views)) > MOST_GROUPS:
            raise ValueError("the partition has too many groups")
        self.tables, self.views, self.count = tables, len(views), sum(map(len, views))
        for number, view in enumerate(views):
            memset(groups, 0, sizeof(groups))
            group = groups
            for pattern, cells in view:
                table = tables[pattern]
                group.index = &(<Ranking?>table.ranking).index
                group.table = <uint64_t*>address(table.words, 8)
                group.homes, group.words = pattern.homes, group.index.words
                for cell, turned in enumerate(cells):
                    group.cells[cell], group.bits[cell] = turned, 1 << turned
                group += 1
            self.set_view(number, groups, len(view))

    cdef void set_view(self, int view, const Projection* groups, int count) noexcept nogil:
        """To replace a view, give as many groups as it has."""
        cdef Projection* group
        cdef int number, cell, begin = self.begin(view)
        self.ends[view] = begin + count
        for number in range(count):
            group = &self.groups[begin + number]
            group[0] = groups[number]
            group.number = begin + number
            for cell in range(MOST_CELLS):
                if group.homes & group.bits[cell]:
                    self.group_of[view][cell] = group

    cdef int locate(self, Layout layout, Tiles board, Place* places) except -1 nogil:
        """Fill in a place for each group, and return the heuristic."""
        cdef int view
        for view in range(self.views):
            self.locate_view(view, layout, board, places)
        return self.estimate(places)

    cdef int locate_view(self, int view, Layout layout, Tiles board, Place* places) except -1 nogil:
        cdef uint8_t home_at[MOST_CELLS]
        cdef uint8_t labels[MOST_TILES]
        cdef const Projection* group
        cdef Place* place
        cdef int number, cell, count, blank = find_blank(board)
        for number in range(self.begin(view), self.ends[view]):
            group, place = &self.groups[number], places + number
            for cell in range(layout.cells):
                home_at[group.cells[cell]] = group.cells[layout.home[board[cell]]]
            place.occupied = count = 0
            for cell in range(layout.cells):
                if group.homes >> home_at[cell] & 1:
                    place.occupied |= 1 << cell
                    labels[count] = home_at[cell]
                    count += 1
            place.order = order_of(labels, count)
            place.distance = descend(
                group, place, group.cells[blank], group.cells[layout.home[0]]
            )
        return 0


cdef int descend(
    const Projection* group, const Place* place, int blank, int blank_home
) except -1 nogil:
    """A table holds no distances, but it shows the way down, and the steps can be counted."""
    cdef const Index* index = group.index
    cdef Link links[MOST_LINKS]
    cdef uint32_t orders[MOST_LINKS]
    cdef uint32_t block = block_of(footprint_of(index, place.occupied), blank), order = place.order
    cdef uint32_t goal = block_of(footprint_of(index, group.homes), blank_home)
    cdef uint32_t moved = place.occupied ^ group.homes, remainder = 0  # of the distance, over 4
    cdef int steps, number, count
    while moved:
        number = lowest_bit(moved)
        remainder ^= (number // index.columns + number % index.columns) & 1
        moved &= moved - 1
    remainder += 2 * bit_at(group, block, order)
    for steps in range(LONGEST_DESCENT):
        if block == goal and order == 0:
            return steps
        remainder = (remainder - 1) & 3
        count = list_links(index, block, links)
        for number in range(count):
            orders[number] = links[number].forth[order]
            prefetch(group.table + links[number].block * index.words + (orders[number] >> 6))
        for number in range(count):
            if bit_at(group, links[number].block, orders[number]) == remainder >> 1:
                block, order = links[number].block, orders[number]
                break
    with gil:
        raise RuntimeError("a pattern database was changed while it was in use")


cdef inline uint32_t bit_at(const Projection* group, uint32_t block, uint32_t order) noexcept nogil:
    return group.table[block * group.index.words + (order >> 6)] >> (order & 63) & 1
