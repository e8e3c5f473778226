# Looking boards up in additive pattern databases.
#
# A view splits the tiles into groups, whose distances add up. The heuristic is the greater sum of
# up to two views. A tile goes by its home cell here, so that the names in the goal do not matter.

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fastsearch._core.domains.layout cimport Layout, Tiles
from fastsearch._core.puzzles.zones cimport MOST_CELLS, Index, slot_of, zone_of

cdef enum:
    MOST_VIEWS = 2
    MOST_LENSES = 16


cdef struct Place:
    # Of one group, on its table's own board.
    uint32_t occupied
    uint16_t order
    uint16_t distance


cdef struct Lens:
    # One group, and the symmetry that turns it into the group that a table was built for.
    const Index* index
    const uint64_t* table
    uint32_t number  # of its place
    uint32_t homes
    uint8_t cells[MOST_CELLS]  # by the board's cell: the table's


@cython.final
cdef class Patterns:
    cdef readonly int views, count
    cdef Lens lenses[MOST_LENSES]
    cdef const Lens* lens_of[MOST_VIEWS][MOST_CELLS]  # by the tile's home
    cdef int ends[MOST_VIEWS]  # of each view's lenses
    cdef object tables

    cdef int locate(self, Layout layout, Tiles board, Place* places) except -1 nogil

    cdef inline int total(self, const Place* places, int view) noexcept nogil:
        cdef int number, distance = 0
        for number in range(self.ends[view - 1] if view else 0, self.ends[view]):
            distance += places[number].distance
        return distance

    cdef inline int estimate(self, const Place* places) noexcept nogil:
        return max(self.total(places, 0), self.total(places, self.views - 1))


cdef inline const uint64_t* slide(
    const Lens* lens, const Place* before, int source, int target, Place* after
) noexcept nogil:
    """Move a tile, and return the word of the table that `settle` will need."""
    cdef const Index* index = lens.index
    source, target = lens.cells[source], lens.cells[target]
    cdef uint32_t others = before.occupied ^ <uint32_t>1 << source
    cdef uint32_t occupied = others | <uint32_t>1 << target
    cdef uint32_t order = index.reorders[slot_of(index, others, source)][
        slot_of(index, others, target)
    ][before.order]
    after.occupied, after.order, after.distance = occupied, order, before.distance
    return lens.table + zone_of(index, occupied, source) * index.words + (order >> 6)


cdef inline uint32_t settle(Place* place, const uint64_t* word) noexcept nogil:
    """Finish a `slide`. Return 1 if the distance rose, and 0 if it fell."""
    cdef uint32_t lower = place.distance - 1
    cdef uint32_t rose = (word[0] >> (place.order & 63) ^ lower >> 1) & 1
    place.distance = lower + 2 * rose
    return rose
