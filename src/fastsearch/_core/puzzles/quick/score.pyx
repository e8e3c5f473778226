cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t

from fastsearch._core.containers.memory cimport address
from fastsearch._core.domains.layout cimport MAX_CELLS, Layout

import numpy as np


@cython.final
cdef class Score:
    """Read-only, so any number of beams may share one."""

    def __init__(self, Layout layout not None, tables):
        self.layout, self.tables = layout, tables
        self.cells, self.blank = layout.cells, layout.home[0]
        if tables.pairs.shape != (4, 2, BLANK, WINDOW + PARTNERS, BLANK + 1):
            raise ValueError("score.pxd and features.py disagree about the features")
        self.headings = <uint8_t*>address(tables.headings, 1)
        self.distances = <int32_t*>address(tables.distances, 4)
        self.singles = <int32_t*>address(tables.singles, 4)
        self.urgencies = <double*>address(tables.urgencies, 8)
        self.windows = <uint8_t*>address(tables.windows, 1)
        self.partners = <uint8_t*>address(tables.partners, 1)
        self.pairs = <int16_t*>address(tables.pairs, 2)
        cdef int tile, row, column, inside, on_edge
        cdef uint64_t key = 0
        inside, on_edge = tables.conflicts
        for tile in range(self.cells):
            row, column = layout.row_of[tile], layout.column_of[tile]
            self.ranks[0][tile], self.ranks[1][tile] = 256 * row + column, 256 * column + row
            self.conflicts[0][tile] = on_edge if row in (0, layout.rows - 1) else inside
            self.conflicts[1][tile] = on_edge if column in (0, layout.columns - 1) else inside
            self.keys[0][tile], self.keys[1][tile] = next_key(&key), next_key(&key)
        self.ranks[0][self.blank] = self.ranks[1][self.blank] = -256
        self.keys[0][self.blank] = 0

    def offsets(self, bytes tiles, double pull):
        """What `steer` gives, for the fitting of the weights."""
        offsets = np.empty(self.cells, np.int32)
        self.steer(tiles, pull, <int32_t*>address(offsets, 4))
        return offsets

    cdef void steer(self, const uint8_t* tiles, double pull, int32_t* offsets) noexcept nogil:
        """By the blank's cell, what to add to the scores of boards that are much like this one.

        As the blank goes outwards it pushes tiles to the middle, which brings most of them nearer
        home. That gain is lost on the way back, and would keep the blank in a corner, so its mean
        is taken off. The blank is also pulled towards the tiles that have far to go.
        """
        cdef double sums[2][MAX_CELLS]
        cdef double loads[2][MAX_CELLS]
        cdef double load, passed, total = 1
        cdef int axis, cell, line, stride, length, tile, cells = self.cells
        cdef const uint8_t* line_of
        for cell in range(cells):
            sums[0][cell] = sums[1][cell] = loads[0][cell] = loads[1][cell] = 0
        for cell in range(cells):
            tile = tiles[cell]
            load = self.urgencies[tile] * max(self.distances[cell * cells + tile], 0)
            loads[0][self.layout.row_of[cell]] += load
            loads[1][self.layout.column_of[cell]] += load
            total += load
        for axis in range(2):
            line_of = &self.layout.column_of[0] if axis else &self.layout.row_of[0]
            stride = 1 if axis else self.layout.columns
            length = self.layout.columns if axis else self.layout.rows
            for cell in range(cells):
                if line_of[cell]:
                    sums[axis][line_of[cell]] += (
                        slope(self, tiles[cell], cell, stride)
                        + slope(self, tiles[cell - stride], cell, stride)
                    )
            passed = 0
            for line in range(1, length):
                passed += loads[axis][line - 1]
                sums[axis][line] *= length / (2.0 * cells)
                sums[axis][line] += sums[axis][line - 1] + pull * (2 * passed / total - 1)
        for cell in range(cells):
            offsets[cell] = <int32_t>(
                sums[0][self.layout.row_of[cell]] + sums[1][self.layout.column_of[cell]]
            )


cdef inline int32_t slope(Score score, int tile, int cell, int stride) noexcept nogil:
    """How much more a tile costs in this cell than in the one before."""
    cdef const int32_t* here = score.distances + cell * score.cells + tile
    return 0 if tile == score.blank else here[0] - (here - stride * score.cells)[0]


cdef inline uint64_t next_key(uint64_t* state) noexcept:
    """SplitMix64 (Steele, Lea and Flood, 2014)."""
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t key = (state[0] ^ state[0] >> 30) * 0xBF58476D1CE4E5B9ULL
    key = (key ^ key >> 27) * 0x94D049BB133111EBULL
    return key ^ key >> 31
