cimport cython
from libc.math cimport INFINITY, fabs

from fastsearch._core.containers.memory cimport address
from fastsearch._core.domains.domain cimport GRAPH
from fastsearch._core.domains.targets cimport HAVERSINE, arc_between, metric_named, plane_distance

from fastsearch._model import values

cdef double EARTH_DIAMETER = 2 * values.EARTH_RADIUS, ROOT_TWO = values.ROOT_TWO


@cython.final
cdef class GraphDomain(Domain):
    def __init__(self, adjacency):
        self.kind = GRAPH
        self.adjacency = adjacency
        self.size = len(adjacency.offsets) - 1
        self.offsets = <uint32_t*>address(adjacency.offsets, 4)
        self.heads = <uint32_t*>address(adjacency.heads, 4)
        self.costs = <double*>address(adjacency.costs, 8)
        self.positions = <double*>address(adjacency.positions, 8)

    cdef int configure(self, options) except -1:
        Domain.configure(self, options)
        self.metric = metric_named(options.heuristic)
        self.scale = options.scale
        if self.adjacency.whole and self.metric == NO_METRIC and not self.has_custom:
            self.whole_ceiling = 0
        return 0

    cdef double measure(self, const Node* node) except -1 nogil:
        if self.has_custom:
            return self.ask(node)
        cdef const double* here = self.positions + 2 * node.state
        cdef const double* there
        cdef double distance, nearest = INFINITY
        cdef size_t index
        for index in range(self.query.goal_count):
            there = self.positions + 2 * <size_t>self.query.goals[index]
            if self.metric == HAVERSINE:
                distance = EARTH_DIAMETER * arc_between(here, there)
            else:
                distance = plane_distance(
                    self.metric, fabs(here[0] - there[0]), fabs(here[1] - there[1]), 1, ROOT_TWO
                )
            nearest = min(nearest, distance)
        return self.scale * nearest
