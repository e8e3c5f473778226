cimport cython
from libc.string cimport memcpy

from fastsearch._core.containers.memory cimport address, reserve
from fastsearch._core.domains.domain cimport GRID
from fastsearch._core.domains.grid_steps cimport rounded_step, step_costs_of, true_step, unit_cost
from fastsearch._core.domains.targets cimport MANHATTAN, metric_named
from fastsearch._core.searcher cimport Query

import numpy as np

DIRECTIONS = (-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)


@cython.final
cdef class GridDomain(Domain):
    def __init__(self, terrain, exits, bint has_whole_steps):
        cdef int index, bits
        self.own(&self.places)
        self.kind = GRID
        self.terrain, self.exit_array, self.has_whole_steps = terrain, exits, has_whole_steps
        self.rows, self.columns = terrain.passable.shape
        self.size = self.rows * self.columns
        self.exits = <uint8_t*>address(exits, 1)
        self.costs = step_costs_of(terrain)
        for index, (down, right) in enumerate(DIRECTIONS):
            uniform_cost = rounded_step(&self.costs, self.costs.least, index >= 4)
            shift = down * self.columns + right
            self.directions[index] = Direction(shift, down * 256, uniform_cost, index >= 4)
            for bits in range(256):
                if bits >> index & 1:
                    self.chosen[bits][self.counts[bits]] = index
                    self.counts[bits] += 1

    cdef int configure(self, options) except -1:
        Domain.configure(self, options)
        self.metric = metric_named(options.heuristic)
        self.straight, self.diagonal = 1, self.costs.root_two
        if options.scale != 1:  # the default heuristic, in steps of the least cost
            self.straight = self.directions[0].uniform_cost
            self.diagonal = self.directions[7].uniform_cost
        if self.has_whole_steps and not self.has_custom:
            if self.metric == NO_METRIC:
                self.whole_ceiling = 0
            elif self.metric == MANHATTAN:
                self.whole_ceiling = self.straight * (self.rows + self.columns)
        return 0

    cdef int begin(self, const Query* query, Node* root) except -1 nogil:
        cdef size_t index, measured = 0 if self.metric == NO_METRIC else query.goal_count
        reserve(&self.places, 2 * measured * sizeof(double))
        for index in range(measured):
            (<double*>self.places.data)[2 * index] = query.goals[index] // self.columns
            (<double*>self.places.data)[2 * index + 1] = query.goals[index] % self.columns
        root.note = query.start // self.columns << 8 | self.exits[query.start]
        return Domain.begin(self, query, root)

    cdef double varied_step(self, size_t old, size_t new, bint is_diagonal) noexcept nogil:
        return rounded_step(&self.costs, unit_cost(&self.costs, old, new), is_diagonal)

    cdef double distance_to_nearest(self, double row, double column) noexcept nogil:
        cdef const double* places = <double*>self.places.data
        cdef double nearest = self.distance(row, column, places)
        cdef size_t index
        for index in range(1, self.query.goal_count):
            nearest = min(nearest, self.distance(row, column, places + 2 * index))
        return nearest

    cdef double step_cost(self, const Node* parent, const Node* child) noexcept nogil:
        cdef int64_t down = <int64_t>(child.note >> 8) - <int64_t>(parent.note >> 8)
        cdef int64_t right = <int64_t>(child.state - parent.state) - down * self.columns
        return true_step(unit_cost(&self.costs, parent.state, child.state), down * right != 0)


cdef Passable passable_of(object terrain) except *:
    """The caller keeps the terrain alive."""
    rows, columns = terrain.passable.shape
    needed = terrain.open_sides if terrain.neighbors == 8 else 3
    return Passable(<uint8_t*>address(terrain.passable, 1), rows, columns, needed)


cdef uint8_t exits_at(const Passable* grid, size_t row, size_t column) noexcept nogil:
    """One entry of `find_exits`, for a search that is too short to repay them all."""
    cdef uint8_t around[9]
    cdef uint8_t exits = 0
    cdef size_t place, down, across
    for place in range(9):
        down, across = row + place // 3 - 1, column + place % 3 - 1
        around[place] = (
            down < grid.rows and across < grid.columns and grid.cells[down * grid.columns + across]
        )
    find_row_exits(around, 3, grid.needed, &exits)
    return exits


def find_exits(terrain):
    """For each cell, one bit for each direction in which a step is allowed."""
    cdef size_t row, rows = terrain.passable.shape[0], columns = terrain.passable.shape[1]
    cdef size_t stride = columns + 2
    framed = np.zeros((rows + 2, stride), np.uint8)
    exits = np.empty((rows, columns), np.uint8)
    cdef uint8_t* cells = <uint8_t*>address(framed, 1)
    cdef uint8_t* out = <uint8_t*>address(exits, 1)
    cdef Passable grid = passable_of(terrain)
    with nogil:
        for row in range(rows):
            memcpy(cells + (row + 1) * stride + 1, grid.cells + row * columns, columns)
        for row in range(rows):
            find_row_exits(cells + row * stride, stride, grid.needed, out + row * columns)
    return exits


cdef void find_row_exits(
    const uint8_t* above, size_t stride, uint8_t needed, uint8_t* out
) noexcept nogil:
    cdef const uint8_t* level = above + stride
    cdef const uint8_t* below = level + stride
    cdef uint8_t up, left, right, down
    cdef size_t at
    for at in range(stride - 2):
        up, left, right, down = above[at + 1], level[at], level[at + 2], below[at + 1]
        out[at] = (
            up | left << 1 | right << 2 | down << 3
            | (above[at] & (<uint8_t>(up + left) >= needed)) << 4
            | (above[at + 2] & (<uint8_t>(up + right) >= needed)) << 5
            | (below[at] & (<uint8_t>(down + left) >= needed)) << 6
            | (below[at + 2] & (<uint8_t>(down + right) >= needed)) << 7
        )
