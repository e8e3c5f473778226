# Looking boards up in additive pattern databases.
#
# A view splits the tiles into groups, whose distances add up. The heuristic is the greatest sum of
# a few views. A tile goes by its home cell here, so that the names in the goal do not matter.

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fastsearch._core.domains.layout cimport Layout, Tiles
from fastsearch._core.puzzles.patterns.ranking cimport (
    MOST_CELLS,
    Index,
    Footprint,
    footprint_of,
    reorder_into,
    block_of,
)

cdef enum:
    MOST_VIEWS = 3
    MOST_GROUPS = 18


cdef struct Place:
    # Of one group, on its table's own board.
    uint32_t occupied
    uint16_t order
    uint16_t distance


cdef struct Projection:
    # One group, and the symmetry that turns it into the group that a table was built for.
    const Index* index
    const uint64_t* table
    size_t words
    size_t number  # of its place
    uint32_t homes
    uint8_t cells[MOST_CELLS]  # by the board's cell: the table's
    uint32_t bits[MOST_CELLS]  # the same, as a set


cdef struct Slide:
    # A look-up under way. Each of its steps reads the memory whose address the last one returned.
    const Projection* group
    const Footprint* footprint
    const uint16_t* order
    const uint64_t* block
    size_t source, target  # the tile's cells, on the table's board


@cython.final
cdef class Patterns:
    cdef readonly int views, count
    cdef Projection groups[MOST_GROUPS]
    cdef const Projection* group_of[MOST_VIEWS][MOST_CELLS]  # by the tile's home
    cdef int ends[MOST_VIEWS]  # of each view's groups
    cdef object tables

    cdef int locate(self, Layout layout, Tiles board, Place* places) except -1 nogil
    cdef int locate_view(self, int view, Layout layout, Tiles board, Place* places) except -1 nogil
    cdef void set_view(self, int view, const Projection* groups, int count) noexcept nogil

    cdef inline int begin(self, int view) noexcept nogil:
        return self.ends[view - 1] if view else 0

    cdef inline int total(self, const Place* places, int view) noexcept nogil:
        cdef int number, distance = 0
        for number in range(self.begin(view), self.ends[view]):
            distance += places[number].distance
        return distance

    cdef inline int estimate(self, const Place* places) noexcept nogil:
        cdef int view, greatest = 0
        for view in range(self.views):
            greatest = max(greatest, self.total(places, view))
        return greatest


cdef inline const Footprint* find_footprint(
    Slide* slide, const Projection* group, size_t source, size_t target, Place* place
) noexcept nogil:
    place.occupied ^= group.bits[source] ^ group.bits[target]
    slide.group, slide.source, slide.target = group, group.cells[source], group.cells[target]
    slide.footprint = footprint_of(group.index, place.occupied)
    return slide.footprint


cdef inline const uint16_t* find_order(Slide* slide, const Place* place) noexcept nogil:
    cdef const Projection* group = slide.group
    cdef const Footprint* footprint = slide.footprint
    cdef size_t source = slide.source
    slide.block = group.table + block_of(footprint, source) * group.words
    slide.order = reorder_into(group.index, footprint, source, slide.target) + place.order
    return slide.order


cdef inline const uint64_t* find_word(const Slide* slide, Place* place) noexcept nogil:
    place.order = slide.order[0]
    return slide.block + (place.order >> 6)


cdef inline const uint64_t* slide(
    const Projection* group, const Place* before, size_t source, size_t target, Place* after
) noexcept nogil:
    """Move a tile, and return the word of the table that `settle` will need."""
    cdef Slide steps
    after[0] = before[0]
    find_footprint(&steps, group, source, target, after)
    find_order(&steps, after)
    return find_word(&steps, after)


cdef inline uint32_t settle(Place* place, const uint64_t* word) noexcept nogil:
    """Finish a `slide`. Return 1 if the distance rose, and 0 if it fell."""
    cdef uint32_t lower = place.distance - 1
    cdef uint32_t rose = (word[0] >> (place.order & 63) ^ lower >> 1) & 1
    place.distance = lower + 2 * rose
    return rose
