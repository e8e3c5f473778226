cimport cython

from fastsearch._core.containers.memory cimport address
from fastsearch._core.domains.layout cimport find_blank
from fastsearch._core.machine cimport lowest_bit, prefetch
from fastsearch._core.puzzles.patterns.zones cimport (
    MOST_LINKS,
    MOST_TILES,
    Link,
    Zones,
    footprint_of,
    list_links,
    order_of,
    zone_in,
)

cdef int LONGEST_DESCENT = 1000


@cython.final
cdef class Patterns:
    """Made from the views of a partition, and a mapping from its patterns to their tables."""

    def __init__(self, views, tables):
        cdef Lens* lens
        if len(views) > MOST_VIEWS or sum(map(len, views)) > MOST_LENSES:
            raise ValueError("the partition has too many groups")
        self.tables = tables
        for view in views:
            for group in view:
                table = tables[group.pattern]
                lens = &self.lenses[self.count]
                lens.index = &(<Zones?>table.zones).index
                lens.table = <uint64_t*>address(table.words, 8)
                lens.number, lens.homes = self.count, group.pattern.homes
                lens.words = lens.index.words
                for cell, turned in enumerate(group.cells):
                    lens.cells[cell], lens.bits[cell] = turned, 1 << turned
                    if lens.homes >> turned & 1:
                        self.lens_of[self.views][cell] = lens
                self.count += 1
            self.ends[self.views] = self.count
            self.views += 1

    cdef int locate(self, Layout layout, Tiles board, Place* places) except -1 nogil:
        """Fill in a place for each lens, and return the heuristic."""
        cdef uint8_t home_at[MOST_CELLS]
        cdef uint8_t labels[MOST_TILES]
        cdef const Lens* lens
        cdef Place* place
        cdef int number, cell, count, blank = find_blank(board)
        for number in range(self.count):
            lens, place = &self.lenses[number], places + number
            for cell in range(layout.cells):
                home_at[lens.cells[cell]] = lens.cells[layout.home[board[cell]]]
            place.occupied = count = 0
            for cell in range(layout.cells):
                if lens.homes >> home_at[cell] & 1:
                    place.occupied |= 1 << cell
                    labels[count] = home_at[cell]
                    count += 1
            place.order = order_of(labels, count)
            place.distance = descend(
                lens, place, lens.cells[blank], lens.cells[layout.home[0]]
            )
        return self.estimate(places)


cdef int descend(const Lens* lens, const Place* place, int blank, int blank_home) except -1 nogil:
    """A table holds no distances, but it shows the way down, and the steps can be counted."""
    cdef const Index* index = lens.index
    cdef Link links[MOST_LINKS]
    cdef uint32_t orders[MOST_LINKS]
    cdef uint32_t zone = zone_in(footprint_of(index, place.occupied), blank), order = place.order
    cdef uint32_t goal = zone_in(footprint_of(index, lens.homes), blank_home)
    cdef uint32_t moved = place.occupied ^ lens.homes, remainder = 0  # of the distance, over 4
    cdef int steps, number, count
    while moved:
        number = lowest_bit(moved)
        remainder ^= (number // index.columns + number % index.columns) & 1
        moved &= moved - 1
    remainder += 2 * bit_at(lens, zone, order)
    for steps in range(LONGEST_DESCENT):
        if zone == goal and order == 0:
            return steps
        remainder = (remainder - 1) & 3
        count = list_links(index, zone, links)
        for number in range(count):
            orders[number] = links[number].forth[order]
            prefetch(lens.table + links[number].zone * index.words + (orders[number] >> 6))
        for number in range(count):
            if bit_at(lens, links[number].zone, orders[number]) == remainder >> 1:
                zone, order = links[number].zone, orders[number]
                break
    with gil:
        raise RuntimeError("a pattern database was changed while it was in use")


cdef inline uint32_t bit_at(const Lens* lens, uint32_t zone, uint32_t order) noexcept nogil:
    return lens.table[zone * lens.index.words + (order >> 6)] >> (order & 63) & 1
