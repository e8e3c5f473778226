# What `auto` estimates: the cost across an empty grid or, if it is higher, the landmarks' bound.

cimport cython
from libc.stdint cimport int32_t, uint32_t

from fastsearch._core.machine cimport prefetch
from fastsearch._core.grids.landmarks cimport LANDMARKS, GoalDistances, lower_bound
from fastsearch._core.searcher cimport Query

cdef enum:
    MOST_BOXES = 16  # with more goals, the estimate is to one box that holds them all


cdef struct Box:
    int32_t top, bottom, left, right


@cython.final
cdef class GridHeuristic:
    cdef object table  # kept alive
    cdef const int32_t* distances  # NULL if there are no landmarks
    cdef double unit
    cdef bint is_symmetric
    cdef GoalDistances goals
    cdef uint32_t columns
    cdef double straight, detour  # the least step, and how much more a diagonal move costs
    cdef Box boxes[MOST_BOXES]
    cdef size_t box_count

    cdef void set_goals(self, const Query* query) noexcept nogil

    cdef inline void prefetch_cell(self, size_t cell) noexcept nogil:
        if self.distances != NULL:
            prefetch(self.distances + cell * LANDMARKS)

    cdef inline double estimate(self, int32_t row, int32_t column, size_t cell) noexcept nogil:
        cdef double least = self.distance(row, column, self.boxes)
        cdef size_t index
        for index in range(1, self.box_count):
            least = min(least, self.distance(row, column, self.boxes + index))
        if self.distances == NULL:
            return least
        return max(least, self.unit * lower_bound(self.distances + cell * LANDMARKS, &self.goals))

    cdef inline double distance(self, int32_t row, int32_t column, const Box* box) noexcept nogil:
        cdef int32_t down = max(box.top - row, row - box.bottom, 0)
        cdef int32_t across = max(box.left - column, column - box.right, 0)
        return self.straight * max(down, across) + self.detour * min(down, across)
