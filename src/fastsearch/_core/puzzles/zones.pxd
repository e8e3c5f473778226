# How a pattern database numbers the placements of a group of tiles.
#
# A zone is the set of cells that the tiles occupy, with the free region that holds the blank.
# An order is the rank of the permutation that the tiles make when read in cell order.
# A move along a row keeps the order, and any other changes it through one small table.

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.watch cimport Watch

cdef enum:
    MOST_CELLS = 25
    MOST_TILES = 8  # so that an order fits 16 bits
    MOST_LINKS = 32
    HALF = 13  # a set of cells is looked up in two halves
    HALF_SETS = 8192
    FIRST_ZONE_SHIFT = 36


cdef struct Regions:
    uint64_t words[2]  # a nibble for each cell numbers its region; above them, the first zone


cdef struct Zone:
    uint32_t occupied
    uint32_t region


cdef struct Link:
    uint32_t zone  # one move away
    uint8_t source  # where the moved tile stands in the order, before and after
    uint8_t target


cdef struct Index:
    const Regions* regions  # by the rank of the occupied cells
    const Zone* zones
    size_t words  # that a zone takes, at a bit for each order
    int rows, columns
    const uint16_t* reorders[MOST_TILES][MOST_TILES]  # by source, target and order
    uint32_t high_rank[HALF_SETS]
    uint16_t low_rank[HALF_SETS]
    uint8_t ones[HALF_SETS]


@cython.final
cdef class Zones(Owner):
    cdef Index index
    cdef readonly int tiles
    cdef readonly size_t count, orders
    cdef Buffer regions, zones, reorders
    cdef object __weakref__

    cdef int list_zones(self, Watch watch) except -1 nogil
    cdef int list_reorders(self, Watch watch) except -1 nogil


cdef uint32_t order_of(const uint8_t* labels, int count) noexcept nogil


cdef inline int slot_of(const Index* index, uint32_t others, int cell) noexcept nogil:
    """How many of the other tiles come before a cell."""
    others &= (<uint32_t>1 << cell) - 1
    return index.ones[others & (HALF_SETS - 1)] + index.ones[others >> HALF]


cdef inline uint32_t zone_of(const Index* index, uint32_t occupied, int blank) noexcept nogil:
    cdef const uint64_t* words = index.regions[
        index.high_rank[occupied >> HALF] + index.low_rank[occupied & (HALF_SETS - 1)]
    ].words
    return (words[1] >> FIRST_ZONE_SHIFT) + (words[blank >> 4] >> 4 * (blank & 15) & 15)


cdef int list_links(const Index* index, uint32_t zone, Link* links) noexcept nogil
