# How a pattern database numbers the placements of a group of tiles.
#
# A block has the placements that occupy one set of cells, with the blank in one free region.
# An order is the rank of the permutation that the tiles make when read in cell order.
# A move along a row keeps the order, and any other changes it through one small table.

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.monitor cimport Monitor

cdef enum:
    MOST_CELLS = 25
    MOST_TILES = 8  # so that an order fits 16 bits
    MOST_LINKS = 32
    HALF = 13  # a set of cells is looked up in two halves
    HALF_SETS = 8192


cdef struct Footprint:
    # What there is to know about one set of occupied cells.
    uint32_t first_block
    uint8_t cells[28]  # `region << 4 | how many tiles come before`; a tile's region is 0


cdef struct Block:
    uint32_t occupied
    uint32_t region


cdef struct Link:
    uint32_t block  # one move away
    const uint16_t* forth  # takes an order here to its order there
    const uint16_t* back


cdef struct Index:
    const Footprint* footprints  # by the rank of the set
    const Block* blocks
    size_t words  # that a block takes, at a bit for each order
    int rows, columns
    # After a move, by how many tiles come before the cell it left, and before the one it entered.
    const uint16_t* reorders[16][MOST_TILES]
    uint32_t high_rank[HALF_SETS]
    uint16_t low_rank[HALF_SETS]


@cython.final
cdef class Ranking(Owner):
    cdef Index index
    cdef readonly int tiles
    cdef readonly size_t count, orders
    cdef Buffer footprints, blocks, reorders
    cdef object __weakref__

    cdef int list_blocks(self, Monitor monitor) except -1 nogil
    cdef int list_reorders(self, Monitor monitor) except -1 nogil


cdef uint32_t order_of(const uint8_t* labels, int count) noexcept nogil


cdef inline const Footprint* footprint_of(const Index* index, uint32_t occupied) noexcept nogil:
    return index.footprints + (
        index.high_rank[occupied >> HALF] + index.low_rank[occupied & (HALF_SETS - 1)]
    )


cdef inline size_t block_of(const Footprint* footprint, size_t blank) noexcept nogil:
    return <size_t>footprint.first_block + (footprint.cells[blank] >> 4)


cdef inline const uint16_t* reorder_into(
    const Index* index, const Footprint* footprint, size_t source, size_t target
) noexcept nogil:
    """For the move of a tile that leads to this set of cells."""
    return index.reorders[footprint.cells[source] & 15][footprint.cells[target]]


cdef int list_links(const Index* index, uint32_t block, Link* links) noexcept nogil
