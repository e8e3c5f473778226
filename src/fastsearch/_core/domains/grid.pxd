# A grid. A state is the index of a cell, and a node's note is `row << 8 | exits`.
#
# Exits are one bit for each direction that is open, in the order U, L, R, D, UL, UR, DL, DR.

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int64_t, uint8_t, uint32_t

from fastsearch._core.containers.memory cimport Buffer
from fastsearch._core.domains.domain cimport Domain, Node
from fastsearch._core.domains.grid_steps cimport StepCosts
from fastsearch._core.domains.targets cimport NO_METRIC, Metric, is_target, plane_distance


cdef struct Passable:
    const uint8_t* cells
    size_t rows, columns
    uint8_t needed  # how many open cells a diagonal step needs beside it: 3 if there is none


cdef Passable passable_of(object terrain) except *
cdef uint8_t exits_at(const Passable* grid, size_t row, size_t column) noexcept nogil


cdef struct Direction:
    int64_t shift  # in the index
    int rows  # in the note
    double uniform_cost  # rounded
    bint is_diagonal


@cython.final
cdef class GridDomain(Domain):
    cdef object terrain, exit_array  # keep the arrays alive
    cdef const uint8_t* exits  # by cell
    cdef StepCosts costs
    cdef bint has_whole_steps
    cdef int64_t rows, columns
    cdef Direction directions[8]
    cdef uint8_t counts[256]
    cdef uint8_t chosen[256][8]  # by exits: the directions in order
    cdef Metric metric
    cdef double straight, diagonal
    cdef Buffer places  # the row and column of each goal, as doubles

    # These two stand apart, so that the compiler still inlines their callers into the loops.
    cdef double varied_step(self, size_t old, size_t new, bint is_diagonal) noexcept nogil
    cdef double distance_to_nearest(self, double row, double column) noexcept nogil

    cdef inline int is_goal(self, const Node* node) except -1 nogil:
        return is_target(&self.query, node.state)

    cdef inline uint32_t open(self, Node* node) except? 0xFFFFFFFFU nogil:
        return self.counts[node.note & 0xFF]

    cdef inline int produce(self, const Node* parent, uint32_t index, Node* child) except -1 nogil:
        cdef const Direction* direction = &self.directions[self.chosen[parent.note & 0xFF][index]]
        child.state = parent.state + direction.shift
        child.note = (parent.note & ~0xFF) + direction.rows + self.exits[child.state]
        if self.costs.cells == NULL:
            child.g = parent.g + direction.uniform_cost
        else:
            child.g = parent.g + self.varied_step(parent.state, child.state, direction.is_diagonal)
        return 1

    cdef inline double estimate(self, const Node* parent, Node* child) except -1 nogil:
        if self.metric == NO_METRIC:
            return self.ask(child) if self.has_custom else 0
        cdef int64_t row = child.note >> 8
        cdef int64_t column = <int64_t>child.state - row * self.columns
        if self.query.goal_count > 1:
            return self.distance_to_nearest(row, column)
        return self.distance(row, column, <double*>self.places.data)

    cdef inline double distance(self, double row, double column, const double* goal) noexcept nogil:
        return plane_distance(
            self.metric, fabs(row - goal[0]), fabs(column - goal[1]), self.straight, self.diagonal
        )
