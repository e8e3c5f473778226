cimport cython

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
        cdef Projection* group
        if len(views) > MOST_VIEWS or sum(map(len, views)) > MOST_GROUPS:
            raise ValueError("the partition has too many groups")
        self.tables = tables
        for view in views:
            for pattern, cells in view:
                table = tables[pattern]
                group = &self.groups[self.count]
                group.index = &(<Ranking?>table.ranking).index
                group.table = <uint64_t*>address(table.words, 8)
                group.number, group.homes = self.count, pattern.homes
                group.words = group.index.words
                for cell, turned in enumerate(cells):
                    group.cells[cell], group.bits[cell] = turned, 1 << turned
                    if group.homes >> turned & 1:
                        self.group_of[self.views][cell] = group
                self.count += 1
            self.ends[self.views] = self.count
            self.views += 1

    cdef int locate(self, Layout layout, Tiles board, Place* places) except -1 nogil:
        """Fill in a place for each group, and return the heuristic."""
        cdef uint8_t home_at[MOST_CELLS]
        cdef uint8_t labels[MOST_TILES]
        cdef const Projection* group
        cdef Place* place
        cdef int number, cell, count, blank = find_blank(board)
        for number in range(self.count):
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
        return self.estimate(places)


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
