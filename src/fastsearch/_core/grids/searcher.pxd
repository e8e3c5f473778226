from libc.stdint cimport uint8_t, uint32_t

from fastsearch._core.containers.goal_components cimport GoalComponents
from fastsearch._core.domains.grid_steps cimport StepCosts
from fastsearch._core.grids.components cimport CellRun
from fastsearch._core.searcher cimport Query, Searcher


cdef class GridSearcher(Searcher):
    cdef object tables, run_array, exit_array
    cdef StepCosts costs
    cdef size_t columns, size
    cdef const uint8_t* exits  # by cell; NULL until `load_exits`
    cdef const CellRun* runs  # NULL until a search needs them
    cdef size_t run_count
    cdef GoalComponents goal_components

    cdef int load_exits(self) except -1 nogil
    cdef int is_connected(self, const Query* query) except -1 nogil
