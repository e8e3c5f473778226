cimport cython
from libc.string cimport memset

from fastsearch._core.containers.memory cimport reserve, resize
from fastsearch._core.machine cimport lowest_bit

import math


@cython.final
cdef class Ranking(Owner):
    """The numbering for any group of so many tiles on one shape."""

    def __init__(self, int rows, int columns, int tiles, Monitor monitor not None):
        if rows * columns > MOST_CELLS or not 0 < tiles <= min(MOST_TILES, rows * columns - 1):
            raise ValueError(f"no table holds {tiles} tiles of a {rows}x{columns} board")
        self.own(&self.footprints)
        self.own(&self.blocks)
        self.own(&self.reorders)
        self.index.rows, self.index.columns = rows, columns
        self.tiles, self.orders = tiles, math.factorial(tiles)
        self.index.words = (self.orders + 63) // 64
        resize(&self.footprints, (math.comb(rows * columns, tiles) + 1) * sizeof(Footprint))
        with nogil:
            self.list_blocks(monitor)
            self.list_reorders(monitor)

    @property
    def table_words(self):
        return self.count * self.index.words

    cdef int list_blocks(self, Monitor monitor) except -1 nogil:
        """The sets of cells are ranked in the order of their bit masks."""
        cdef Index* index = &self.index
        # Aligned, so that none lies across two cache lines.
        cdef size_t aligned = (<size_t>self.footprints.data | sizeof(Footprint) - 1) + 1
        cdef Footprint* footprint = <Footprint*>aligned
        cdef uint32_t everything = (<uint32_t>1 << index.rows * index.columns) - 1
        cdef uint32_t occupied = (1 << self.tiles) - 1, left, region, carried, first_column = 0
        cdef uint32_t rank = 0, high = HALF_SETS
        cdef int cell, number
        index.footprints = footprint
        rank_halves(index)
        for cell in range(index.rows):
            first_column |= 1 << cell * index.columns
        while occupied <= everything:
            if rank % 0x4000 == 0x3FFF:
                monitor.poll()
            if occupied >> HALF != high:
                high = occupied >> HALF
                index.high_rank[high] = rank
            footprint.first_block, number = self.count, 0
            for cell in range(MOST_CELLS):
                footprint.cells[cell] = number
                number += occupied >> cell & 1
            reserve(&self.blocks, (self.count + MOST_CELLS) * sizeof(Block))
            left, number = everything ^ occupied, 0
            while left:
                region = first_region(left, index.columns, first_column)
                left ^= region
                (<Block*>self.blocks.data)[self.count] = Block(occupied, region)
                while number and region:
                    footprint.cells[lowest_bit(region)] |= number << 4
                    region &= region - 1
                self.count += 1
                number += 1
            rank, footprint = rank + 1, footprint + 1
            # The next greater mask with as many bits.
            carried = occupied + (<uint32_t>1 << lowest_bit(occupied))
            occupied = carried | (carried ^ occupied) >> (2 + lowest_bit(occupied))
        index.blocks = <Block*>self.blocks.data
        return 0

    cdef int list_reorders(self, Monitor monitor) except -1 nogil:
        """A tile that passes several others passes them one at a time."""
        cdef int source, target, step, gap, tiles = self.tiles
        cdef size_t order, orders = self.orders
        cdef const uint16_t* by_slots[MOST_TILES][MOST_TILES]  # where the tile was, and where it is
        cdef const uint16_t* before
        cdef const uint16_t* last
        resize(&self.reorders, tiles * tiles * orders * sizeof(uint16_t))
        cdef uint16_t* table = <uint16_t*>self.reorders.data
        memset(by_slots, 0, sizeof(by_slots))
        for order in range(orders):
            table[order] = order
        for source in range(tiles):
            by_slots[source][source] = table
        for source in range(tiles - 1):
            table += orders
            list_swaps(table, tiles, source)
            by_slots[source][source + 1] = table
            by_slots[source + 1][source] = table
        for gap in range(2, self.index.columns):
            monitor.poll()
            for source in range(tiles):
                for step in range(-1, 2, 2):
                    target = source + step * gap
                    if 0 <= target < tiles:
                        before = by_slots[source][target - step]
                        last = by_slots[target - step][target]
                        table += orders
                        for order in range(orders):
                            table[order] = last[before[order]]
                        by_slots[source][target] = table
        for source in range(tiles + 1):
            for target in range(tiles):
                self.index.reorders[source][target] = by_slots[source - (target < source)][target]
        return 0


cdef void rank_halves(Index* index) noexcept nogil:
    """Rank each lower half among those with as many bits."""
    cdef uint16_t met[HALF + 1]
    cdef uint8_t ones[HALF_SETS]
    cdef int half
    ones[0] = 0
    for half in range(HALF + 1):
        met[half] = 0
    for half in range(HALF_SETS):
        ones[half] = ones[half >> 1] + (half & 1)
        index.low_rank[half] = met[ones[half]]
        met[ones[half]] += 1


cdef inline uint32_t first_region(uint32_t free, int columns, uint32_t first_column) noexcept nogil:
    cdef uint32_t last = 0, region = <uint32_t>1 << lowest_bit(free)
    while region != last:
        last = region
        region |= last << columns | last >> columns
        region |= (last << 1 & ~first_column) | (last & ~first_column) >> 1
        region &= free
    return region


cdef void list_swaps(uint16_t* table, int tiles, int slot) noexcept nogil:
    """Swapping two neighbours changes only their own two digits of a rank."""
    cdef int choices = tiles - slot, heads = 1, tails = 1, head, first, second, swapped, tail
    for head in range(choices + 1, tiles + 1):
        heads *= head
    for tail in range(2, choices - 1):
        tails *= tail
    for head in range(heads):
        for first in range(choices):
            for second in range(choices - 1):
                if first <= second:
                    swapped = (head * choices + second + 1) * (choices - 1) + first
                else:
                    swapped = (head * choices + second) * (choices - 1) + first - 1
                for tail in range(tails):
                    table[tail] = swapped * tails + tail
                table += tails


cdef uint32_t order_of(const uint8_t* labels, int count) noexcept nogil:
    cdef uint32_t order = 0
    cdef int slot, later
    for slot in range(count):
        order *= count - slot
        for later in range(slot + 1, count):
            order += labels[later] < labels[slot]
    return order


cdef int list_links(const Index* index, uint32_t block, Link* links) noexcept nogil:
    """Every move of a tile into the blank's region. Return how many there are."""
    cdef uint32_t movers, others, occupied = index.blocks[block].occupied
    cdef uint32_t region = index.blocks[block].region, first_column = 0
    cdef const Footprint* here = footprint_of(index, occupied)
    cdef const Footprint* there
    cdef int move, cell, target, count = 0, columns = index.columns
    cdef int[4] shifts = [-columns, -1, 1, columns]
    for cell in range(index.rows):
        first_column |= 1 << cell * columns
    cdef uint32_t[4] beside = [
        region << columns,
        region << 1 & ~first_column,
        (region & ~first_column) >> 1,
        region >> columns,
    ]
    for move in range(4):
        movers = occupied & beside[move]
        while movers:
            cell = lowest_bit(movers)
            movers &= movers - 1
            others, target = occupied ^ 1 << cell, cell + shifts[move]
            there = footprint_of(index, others | 1 << target)
            links[count].block = block_of(there, cell)
            links[count].forth = reorder_into(index, there, cell, target)
            links[count].back = reorder_into(index, here, target, cell)
            count += 1
    return count
