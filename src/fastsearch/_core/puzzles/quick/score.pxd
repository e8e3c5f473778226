# The beam's score of a board, as `features.py` defines it. Lower is better.
#
# Tiles are named by their home cells. Only changes are computed, so the start's score is 0.

cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint64_t

from fastsearch._core.domains.layout cimport MAX_CELLS, Layout

cdef enum:
    BLANK = 49  # as a heading; those of tiles are lower
    WINDOW = 16
    PARTNERS = 8


@cython.final
cdef class Score:
    cdef Layout layout
    cdef object tables  # keeps the arrays alive
    cdef int cells, blank  # the blank's name
    # By cell and tile.
    cdef const uint8_t* headings
    cdef const int32_t* distances
    cdef const int32_t* singles  # the distances, with the pairs that a tile makes with the walls
    cdef const double* urgencies  # by tile: how hard it draws the blank while it is not home
    cdef const uint8_t* windows  # by the blank's cell and move: WINDOW cells around the two
    cdef const uint8_t* partners  # by tile: the PARTNERS tiles whose homes are around its own
    # By move, whether the tile keeps its heading, its new heading, the place in the window or
    # among the partners, and the heading of the tile there: the change in their pairs.
    cdef const int16_t* pairs
    # For rows and then columns. Ranks differ by under 128 only where the homes share a line.
    cdef int32_t ranks[2][MAX_CELLS]
    cdef int32_t conflicts[2][MAX_CELLS]  # by tile: the weight of a conflict in its own line
    cdef uint64_t keys[2][MAX_CELLS]  # a board's hash sums a tile's key times its cell's

    cdef void steer(self, const uint8_t* tiles, double pull, int32_t* offsets) noexcept nogil


cdef inline int32_t change(
    Score score, const uint8_t* tiles, const uint8_t* headings, int blank, int move, int source
) noexcept nogil:
    """What it adds to slide the tile at `source`. `tiles` is by cell, and `headings` by tile."""
    cdef int place
    cdef size_t tile = tiles[source], here = blank * score.cells
    cdef size_t there = source * score.cells, heading = score.headings[here + tile]
    cdef const uint8_t* window = score.windows + (4 * blank + move) * WINDOW
    cdef const uint8_t* partners = score.partners + tile * PARTNERS
    cdef const int16_t* pairs = score.pairs + (
        (2 * move + (heading == headings[tile])) * BLANK + heading
    ) * ((WINDOW + PARTNERS) * (BLANK + 1))
    cdef int32_t total = score.singles[here + tile] - score.singles[there + tile]
    total += score.singles[there + score.blank] - score.singles[here + score.blank]
    for place in range(WINDOW):
        total += (pairs + place * (BLANK + 1))[headings[tiles[window[place]]]]
    for place in range(PARTNERS):
        total += (pairs + (WINDOW + place) * (BLANK + 1))[headings[partners[place]]]
    return total + conflict_change(score, tiles, tile, blank, source, move == 1 or move == 2)


cdef inline int32_t conflict_change(
    Score score, const uint8_t* tiles, int tile, int target, int source, bint is_column
) noexcept nogil:
    """Two tiles conflict if both are in the line of their homes, and in the wrong order."""
    cdef const uint8_t* line_of = &score.layout.row_of[0]
    cdef int first = tile - score.layout.column_of[tile], stride = 1, length = score.layout.columns
    cdef int own = score.layout.column_of[target]
    if is_column:
        line_of, first = &score.layout.column_of[0], score.layout.column_of[tile]
        stride, length, own = score.layout.columns, score.layout.rows, score.layout.row_of[target]
    cdef int sign = (line_of[tile] == line_of[target]) - (line_of[tile] == line_of[source])
    if sign == 0:
        return 0
    cdef const int32_t* ranks = score.ranks[is_column]
    cdef int place, gap, count = 0
    for place in range(length):
        gap = ranks[tiles[first + place * stride]] - ranks[tile]
        count += <uint16_t>((gap if place < own else -gap) - 1) < 127
    return sign * count * score.conflicts[is_column][tile]
