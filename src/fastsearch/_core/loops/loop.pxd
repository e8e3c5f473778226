# What the three loops share: a domain, the settings, the limits and writing a path out.

from libc.stdint cimport int64_t

from fastsearch._core.containers.steps cimport Steps
from fastsearch._core.domains.domain cimport Domain, Node
from fastsearch._core.domains.graph cimport GraphDomain
from fastsearch._core.domains.grid cimport GridDomain
from fastsearch._core.domains.packed_tiles cimport PackedTiles
from fastsearch._core.machine cimport rarely
from fastsearch._core.searcher cimport Query, Searcher, Tally
from fastsearch._core.monitor cimport MAX_EXPANSIONS

ctypedef fused AnyDomain:
    PackedTiles
    GraphDomain
    GridDomain
    Domain


cdef class Loop(Searcher):
    cdef readonly Domain domain
    cdef double weight
    cdef bint by_depth  # such an order has no use for h, so h carries the depth
    cdef bint is_informed
    cdef bint traces
    cdef int64_t max_expansions
    cdef int64_t check_interval, next_check  # in expansions
    cdef double last_check
    cdef size_t node_limit

    cdef int begin(self, const Query* query, Node* root, Tally* tally) except -1 nogil
    cdef int set_node_bytes(self, size_t size) except -1
    cdef int check_limits(self, const Tally* tally) except -1 nogil
    cdef int write(self, Steps* steps, const Node* path, size_t begin, size_t end) except -1 nogil
    cdef int write_solution(self, const Node* path, size_t length, Tally* tally) except -1 nogil
    cdef object export(self, const Steps* steps)


cdef inline int begin_expansion(Loop loop, Tally* tally) except -1 nogil:
    """Count one more expansion, or return the limit that forbids it."""
    if rarely(tally.expanded >= loop.next_check) and loop.check_limits(tally):
        return MAX_EXPANSIONS
    tally.expanded += 1
    return 0
