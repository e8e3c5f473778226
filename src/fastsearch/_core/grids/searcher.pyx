"""What the searches behind `auto` on a grid share."""

from fastsearch._core.containers.memory cimport address
from fastsearch._core.machine cimport seconds
from fastsearch._core.containers.goal_components cimport add_component, close_list, last_up_to
from fastsearch._core.domains.grid_steps cimport step_costs_of
from fastsearch._core.grids.components cimport component_of
from fastsearch._core.monitor cimport Monitor


cdef class GridSearcher(Searcher):
    def __init__(self, tables):
        self.own(&self.goal_components.numbers)
        self.steps.width = 4
        self.tables, terrain = tables, tables.terrain
        self.size, self.columns = terrain.passable.size, terrain.passable.shape[1]
        self.costs = step_costs_of(terrain)

    def configure(self, options):
        Searcher.configure(self, options)
        self.goal_components.goals = NULL

    cdef int load_exits(self) except -1 nogil:
        cdef double began
        if self.exits == NULL:
            began = seconds()
            with gil:
                self.exit_array = self.tables.exits
                self.exits = <uint8_t*>address(self.exit_array, 1)
            self.monitor.deadline += seconds() - began  # a timeout leaves table builds aside
        return 0

    cdef int is_connected(self, const Query* query) except -1 nogil:
        """Whether any goal is in the start's component."""
        cdef GoalComponents* listed = &self.goal_components
        cdef double began
        cdef size_t index
        if self.runs == NULL:
            began = seconds()
            with gil:
                self.run_array = self.tables.runs(Monitor(self.monitor.on_tick))
                self.runs = <CellRun*>address(self.run_array, 4)
                self.run_count = len(self.run_array)
            self.monitor.deadline += seconds() - began
        if listed.goals != query.goals:
            listed.goals, listed.count = NULL, 0
            for index in range(query.goal_count):
                add_component(listed, component_of(self.runs, self.run_count, query.goals[index]))
            close_list(listed, query)
        cdef uint32_t home = component_of(self.runs, self.run_count, query.start)
        return last_up_to(listed, home) == home
