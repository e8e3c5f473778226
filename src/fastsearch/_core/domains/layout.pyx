cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memset

from fastsearch._core.containers.memory cimport address

import numpy as np

KERNELS = {
    "zero": ZERO, "hamming": HAMMING, "manhattan": MANHATTAN, "linear-conflict": LINEAR_CONFLICT
}


cdef enum:
    BLOCK = 1 << 15  # boards between two chances for Ctrl-C


cdef inline int let_signals_in(size_t row) except -1 nogil:
    if row % BLOCK == BLOCK - 1:
        with gil:
            PyErr_CheckSignals()
    return 0


cdef TileHeuristic heuristic_named(object name) except *:
    return KERNELS[name]


@cython.final
cdef class Layout:
    def __init__(self, int rows, int columns, bytes goal not None):
        cdef int cell, row, column
        self.rows, self.columns, self.cells = rows, columns, rows * columns
        for cell in range(self.cells):
            row, column = cell // columns, cell % columns
            self.goal[cell] = goal[cell]
            self.home[self.goal[cell]] = cell
            self.row_of[cell], self.column_of[cell] = row, column
            self.neighbors[cell][0] = cell - columns if row > 0 else NO_CELL
            self.neighbors[cell][1] = cell - 1 if column > 0 else NO_CELL
            self.neighbors[cell][2] = cell + 1 if column < columns - 1 else NO_CELL
            self.neighbors[cell][3] = cell + columns if row < rows - 1 else NO_CELL

    cdef bint can_solve(self, Tiles board) noexcept nogil:
        cdef uint8_t wanted[MAX_CELLS]  # by cell: the home of what is there
        cdef uint8_t found[MAX_CELLS]  # the inverse of that
        cdef int cell, other, blank = 0, swaps = 0, last = -1
        if self.rows == 1 or self.columns == 1:  # tiles in a line cannot pass each other
            for cell in range(self.cells):
                if board[cell]:
                    if self.home[board[cell]] < last:
                        return False
                    last = self.home[board[cell]]
            return True
        for cell in range(self.cells):
            wanted[cell] = self.home[board[cell]]
            found[wanted[cell]] = cell
            blank += cell * (board[cell] == 0)
        for cell in range(self.cells):
            other = found[cell]
            swaps += other != cell
            wanted[other] = wanted[cell]
            found[wanted[cell]] = other
        # A move swaps two cells and takes the blank one step, so it flips both parities.
        swaps += self.row_of[blank] + self.row_of[self.home[0]]
        swaps += self.column_of[blank] + self.column_of[self.home[0]]
        return swaps % 2 == 0

    cdef int measure(self, Tiles board, TileHeuristic heuristic) noexcept nogil:
        cdef int index, total = 0
        for index in range(self.cells):
            total += self.tile_cost(heuristic, board[index], index)
        if heuristic == LINEAR_CONFLICT:
            for index in range(self.rows):
                total += 2 * leavers(self, board, True, index)
            for index in range(self.columns):
                total += 2 * leavers(self, board, False, index)
        return total

    def first_invalid(self, boards):
        """The first row that does not hold each tile once, or None."""
        cdef Tiles tiles = <Tiles>address(boards, 1)
        cdef size_t valid, size, row = 0, count = len(boards)
        while row < count:
            size = min(count - row, <size_t>BLOCK)
            with nogil:
                if self.cells < 64:
                    valid = count_valid_small(tiles + row * self.cells, size, self.cells)
                else:
                    valid = count_valid(tiles + row * self.cells, size, self.cells)
            if valid < size:
                return row + valid
            row += size
            PyErr_CheckSignals()
        return None

    def is_solvable(self, boards):
        answers = np.empty(len(boards), np.bool_)
        cdef Tiles tiles = <Tiles>address(boards, 1)
        cdef uint8_t* out = <uint8_t*>address(answers, 1)
        cdef size_t row, count = len(boards)
        with nogil:
            for row in range(count):
                let_signals_in(row)
                out[row] = self.can_solve(tiles + row * self.cells)
        return answers


cdef uint64_t BIT_OF_TILE[MAX_CELLS]  # none for a tile past 63, so that some bit goes missing
for _tile in range(64):
    BIT_OF_TILE[_tile] = 1 << _tile


cdef size_t count_valid_small(Tiles tiles, size_t count, int cells) noexcept nogil:
    cdef uint64_t seen, everything = (<uint64_t>1 << cells) - 1
    cdef size_t row
    cdef int cell
    for row in range(count):
        seen = 0
        for cell in range(cells):
            seen |= BIT_OF_TILE[tiles[row * cells + cell]]
        if seen != everything:
            return row
    return count


cdef size_t count_valid(Tiles tiles, size_t count, int cells) noexcept nogil:
    cdef uint8_t seen[MAX_CELLS]
    cdef size_t row
    cdef int cell, tile
    for row in range(count):
        memset(seen, 0, MAX_CELLS)
        for cell in range(cells):
            tile = tiles[row * cells + cell]
            if tile >= cells or seen[tile]:
                return row
            seen[tile] = True
    return count
