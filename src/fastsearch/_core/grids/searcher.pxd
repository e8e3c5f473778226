from libc.stdint cimport uint32_t

from fastsearch._core.containers.goal_components cimport GoalComponents
from fastsearch._core.grids.components cimport Run
from fastsearch._core.searcher cimport Query, Searcher


cdef class GridSearcher(Searcher):
    cdef object tables, run_array
    cdef const double* costs  # NULL if uniform
    cdef double least_cost
    cdef size_t columns, size
    cdef const Run* runs  # NULL until a search needs them
    cdef size_t run_count
    cdef GoalComponents goal_components

    cdef int is_joined(self, const Query* query) except -1 nogil
