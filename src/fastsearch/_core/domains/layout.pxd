# The shape and goal of a sliding puzzle, and the heuristic kernels over them.

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.stdlib cimport abs

cdef enum:
    MAX_CELLS = 256
    NO_CELL = -1
    NO_MOVE = 4  # moves are 0 to 3 for U, L, R, D, and `3 - move` undoes `move`

cdef enum TileHeuristic:
    ZERO
    HAMMING
    MANHATTAN
    LINEAR_CONFLICT

ctypedef const uint8_t* Tiles

# Four bits a cell, or a byte.
ctypedef fused Board:
    uint64_t
    Tiles


@cython.final
cdef class Layout:
    cdef readonly int rows, columns, cells
    cdef uint8_t goal[MAX_CELLS]
    cdef uint8_t home[MAX_CELLS]  # by tile: its cell in the goal
    cdef uint8_t row_of[MAX_CELLS]
    cdef uint8_t column_of[MAX_CELLS]
    cdef int16_t neighbors[MAX_CELLS][4]  # by cell and move

    cdef bint can_solve(self, Tiles board) noexcept nogil
    cdef int measure(self, Tiles board, TileHeuristic heuristic) noexcept nogil

    cdef inline int tile_cost(self, TileHeuristic heuristic, int tile, int cell) noexcept nogil:
        """What one tile adds to a heuristic, conflicts aside."""
        cdef int home = self.home[tile]
        if heuristic == ZERO or tile == 0:
            return 0
        if heuristic == HAMMING:
            return home != cell
        return (
            abs(self.row_of[home] - self.row_of[cell])
            + abs(self.column_of[home] - self.column_of[cell])
        )


cdef TileHeuristic heuristic_named(object name) except *


cdef inline int tile_at(Board board, int cell) noexcept nogil:
    if Board is uint64_t:
        return board >> 4 * cell & 15
    else:
        return board[cell]


cdef inline int find_blank(Board board) noexcept nogil:
    cdef int cell = 0
    while tile_at(board, cell):
        cell += 1
    return cell


cdef inline int leavers(Layout layout, Board board, bint is_row, int line) noexcept nogil:
    """The fewest tiles that must leave their own line, so that the rest are in order."""
    cdef const uint8_t* line_of = &layout.row_of[0] if is_row else &layout.column_of[0]
    cdef int first = line * layout.columns if is_row else line
    cdef int stride = 1 if is_row else layout.columns
    cdef uint8_t least_ends[MAX_CELLS]  # of the rising runs of each length
    cdef int place, tile, length, longest = 0, count = 0
    for place in range(layout.columns if is_row else layout.rows):
        tile = tile_at(board, first + place * stride)
        if tile and line_of[layout.home[tile]] == line:
            length = longest
            while length and least_ends[length - 1] > layout.home[tile]:
                length -= 1
            least_ends[length] = layout.home[tile]
            longest += length == longest
            count += 1
    return count - longest


cdef inline int conflict_change(
    Layout layout, Board before, Board after, int source, int target
) noexcept nogil:
    """Of all lines, a move can change only the tile's own, if it enters or leaves that."""
    cdef bint is_row = layout.row_of[source] != layout.row_of[target]
    cdef const uint8_t* line_of = &layout.row_of[0] if is_row else &layout.column_of[0]
    cdef int line = line_of[layout.home[tile_at(before, source)]]
    if line != line_of[source] and line != line_of[target]:
        return 0
    return 2 * (leavers(layout, after, is_row, line) - leavers(layout, before, is_row, line))
