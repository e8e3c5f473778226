# Distance labels from either end of a query, and the two searches that set them: upward through
# the contracted nodes, and Dijkstra's algorithm on the core.
#
# Node `v` has the slot `2 * v + way`, so that its two labels share a cache line.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastsearch._core.containers.heap cimport PairKey, unsortable
from fastsearch._core.containers.memory cimport Buffer
from fastsearch._core.containers.goal_components cimport GoalComponents
from fastsearch._core.graphs.rows cimport Rows
from fastsearch._core.searcher cimport Query, Searcher, Tally


cdef enum Reach:
    UNREACHABLE
    UNKNOWN
    REACHABLE


cdef struct Link:
    uint32_t parent  # NONE where the search began
    uint32_t arc


cdef struct Side:
    Rows rows
    const uint32_t* pieces
    Buffer heap
    size_t heap_size
    int64_t work


cdef class LabelSearcher(Searcher):
    cdef object network, hierarchy, components  # these keep the arrays alive
    cdef Side sides[2]
    cdef const uint32_t* ranks  # NULL if there is no hierarchy
    cdef size_t contracted
    cdef const uint32_t* component_pairs
    cdef GoalComponents goal_components
    cdef Buffer labels, links
    cdef Buffer touched  # the slots to clear
    cdef size_t touched_count, touched_room, touched_limit, most_labels
    cdef Buffer waiting  # a bit for each node that the upward search has met, then for each word
    cdef size_t waiting_words
    cdef bint is_going_up
    cdef int64_t next_poll
    cdef double best  # the cheapest path so far, which passes through `meeting`
    cdef uint32_t meeting

    cdef int clear(self) except -1 nogil
    cdef int make_room(self, int way, size_t count) except -1 nogil
    cdef int poll(self, const Tally* tally) except -1 nogil
    cdef object fetch(self, build)
    cdef int need_backward(self) except -1 nogil
    cdef int reach(self, const Query* query) except -1 nogil
    cdef int begin_at(
        self, int way, const uint32_t* ends, size_t count, Tally* tally
    ) except -1 nogil
    cdef int search_upward(self, int way, size_t node, Tally* tally) except -1 nogil
    cdef int advance(
        self, int way, double rest, double ceiling, int64_t quota, Tally* tally
    ) except -1 nogil


cdef inline double least_g(const Side* side) noexcept nogil:
    """No path that is still to be found costs less on this side."""
    return unsortable((<PairKey*>side.heap.data)[1].priority) if side.heap_size else INFINITY


cdef inline uint32_t rank_of(LabelSearcher searcher, uint32_t node) noexcept nogil:
    return node if searcher.ranks == NULL else searcher.ranks[node]


cdef inline void touch(LabelSearcher searcher, size_t slot) noexcept nogil:
    (<uint32_t*>searcher.touched.data)[searcher.touched_count] = slot
    searcher.touched_count += 1
