"""One query, by bidirectional Dijkstra (Nicholson, 1966).

A search from the start and one from the goals take turns. They stop once their least distances
add up to the cheapest path through a node that both have labelled.
"""

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t

from fastsearch._core.graphs.labels cimport REACHABLE, UNKNOWN, UNREACHABLE, Side, least_g
from fastsearch._core.graphs.paths cimport PathSearcher
from fastsearch._core.graphs.rows cimport BACKWARD, FORWARD, NONE
from fastsearch._core.searcher cimport Query, Tally
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST

# Both in arcs.
cdef enum:
    TURN = 32  # how far one side goes before the other may
    HEAD_START = 128  # so that a near query does not wait for the arcs to be reversed


@cython.final
cdef class BothEnds(PathSearcher):
    def __init__(self, network, hierarchy):
        PathSearcher.__init__(self, network, hierarchy)
        self.always_sums = hierarchy is None

    cdef int find(self, const Query* query, Tally* tally) except -1 nogil:
        cdef const Side* forward = &self.sides[FORWARD]
        cdef const Side* backward = &self.sides[BACKWARD]
        cdef int way, reach = UNKNOWN
        cdef double rest
        # Finding the components takes a pass over the graph, which a short search does not repay.
        cdef int64_t patience = <int64_t>(3 * sqrt(self.graph.arcs))
        if self.ranks != NULL and (reach := self.reach(query)) == UNREACHABLE:
            return EXHAUSTED
        self.clear()
        self.begin_at(FORWARD, &query.start, 1, tally)
        self.begin_at(BACKWARD, query.goals, query.goal_count, tally)

        while least_g(forward) + least_g(backward) < self.best:
            if reach == UNKNOWN and tally.expanded > patience:
                patience = 1LL << 62
                if (reach := self.reach(query)) == UNREACHABLE:
                    return EXHAUSTED
            way = forward.work > HEAD_START and is_cheaper(backward, forward)
            if least_g(forward) + least_g(backward) > self.ceiling:
                if reach == REACHABLE or self.best < INFINITY:
                    return MAX_COST
                # If the start runs out of nodes within the limit, then the limit is not the cause.
                way = FORWARD
            if way == BACKWARD:
                self.need_backward()
            rest = least_g(&self.sides[1 - way])
            if not self.advance(way, rest, self.ceiling, TURN, tally):
                if way == FORWARD and self.ceiling < least_g(forward) < self.best:
                    return MAX_COST
        return self.conclude(query, tally)

    cdef int gather(self, const Query* query) except -1 nogil:
        self.follow(FORWARD, self.meeting, NONE)
        self.turn_around()
        self.follow(BACKWARD, self.meeting, NONE)
        return 0


cdef inline bint is_cheaper(const Side* one, const Side* other) noexcept nogil:
    """A narrow frontier gains distance for less work, but neither side may get far ahead."""
    if one.work > 3 * other.work or other.work > 3 * one.work:
        return one.work < other.work
    return one.heap_size < other.heap_size
