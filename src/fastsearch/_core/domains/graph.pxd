# A graph in compressed rows. A node's note is the edge that led to it.

cimport cython
from libc.stdint cimport uint32_t

from fastsearch._core.domains.domain cimport Domain, Node
from fastsearch._core.domains.targets cimport NO_METRIC, Metric, is_target


@cython.final
cdef class GraphDomain(Domain):
    cdef object adjacency  # keeps the arrays alive
    cdef const uint32_t* offsets
    cdef const uint32_t* heads
    cdef const double* costs
    cdef const double* positions
    cdef Metric metric
    cdef double scale

    cdef double measure(self, const Node* node) except -1 nogil

    cdef inline int is_goal(self, const Node* node) except -1 nogil:
        return is_target(&self.query, node.state)

    cdef inline uint32_t open(self, Node* node) except? 0xFFFFFFFFU nogil:
        return self.offsets[node.state + 1] - self.offsets[node.state]

    cdef inline int produce(self, const Node* parent, uint32_t index, Node* child) except -1 nogil:
        child.note = self.offsets[parent.state] + index
        child.state = self.heads[child.note]
        child.g = parent.g + self.costs[child.note]
        return 1

    cdef inline double estimate(self, const Node* parent, Node* child) except -1 nogil:
        return self.measure(child) if self.metric != NO_METRIC or self.has_custom else 0

    cdef inline double step_cost(self, const Node* parent, const Node* child) noexcept nogil:
        return self.costs[child.note]
