"""Queries in a row that have one start, or one goal, and so share the search from that root.

In a hierarchy, a node's distance is the least over the arcs that come down to it. It is found by
recursion and remembered, which is Lazy RPHAST (Strasser and Zeitz, "A fast and tight heuristic
for A* in road networks", 2021).
"""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.machine cimport rarely
from fastsearch._core.containers.label cimport as_label, g_of
from fastsearch._core.graphs.labels cimport (
    REACHABLE,
    UNREACHABLE,
    Link,
    least_g,
    rank_of,
    touch,
)
from fastsearch._core.graphs.paths cimport PathSearcher
from fastsearch._core.graphs.rows cimport BACKWARD, FORWARD, NONE, Rows
from fastsearch._core.searcher cimport Query, Tally
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST


cdef struct Visit:
    double g
    Link link
    uint32_t node
    uint32_t arc  # the next to try


@cython.final
cdef class OneToMany(PathSearcher):
    """The search grows in one fixed order, so no path depends on the queries before it.

    It goes only as far as each query's leaves: its goals or, from the goals, its start. A
    contracted node keeps its distance in the slot of the unused way.
    """

    cdef int way
    cdef const uint32_t* roots
    cdef size_t root_count  # 0 if there is no search to go on with
    cdef uint32_t first_root
    cdef uint32_t nearest_leaf
    cdef size_t target_slot  # has a label of 0, so that the search of the core stops there
    cdef Buffer visits

    def __init__(self, network, hierarchy, bint from_goals):
        PathSearcher.__init__(self, network, hierarchy)
        self.own(&self.visits)
        self.way = BACKWARD if from_goals else FORWARD
        self.target_slot = NONE

    def configure(self, options):
        PathSearcher.configure(self, options)
        self.root_count = 0

    cdef int find(self, const Query* query, Tally* tally) except -1 nogil:
        cdef int reach = self.reach(query)
        if reach == UNREACHABLE:
            return EXHAUSTED
        if self.way == FORWARD:
            self.take_root(&query.start, 1, tally)
        else:
            self.take_root(query.goals, query.goal_count, tally)
        cdef const uint32_t* leaves = query.goals if self.way == FORWARD else &query.start
        cdef size_t index, leaf
        cdef double least = INFINITY
        cdef bint is_cut_short = False
        for index in range(query.goal_count if self.way == FORWARD else 1):
            leaf = rank_of(self, leaves[index])
            if leaf < self.contracted:
                self.best = self.descend(leaf, tally)
            else:
                # If there may be no path at all, search past the limit to find out.
                self.settle(leaf, self.ceiling if reach == REACHABLE else INFINITY, tally)
                if least_g(&self.sides[self.way]) < self.best:
                    is_cut_short = True
                    continue
            if self.best < least:
                least, self.nearest_leaf = self.best, leaf
        self.best = least
        return MAX_COST if is_cut_short and least == INFINITY else self.conclude(query, tally)

    cdef int take_root(self, const uint32_t* roots, size_t count, Tally* tally) except -1 nogil:
        if count == self.root_count and roots[0] == self.first_root:
            if count == 1 or roots == self.roots:
                return 0
        self.root_count = 0
        if self.way == BACKWARD:
            self.need_backward()
        self.clear()
        self.clear_target()
        self.begin_at(self.way, roots, count, tally)
        self.roots, self.root_count, self.first_root = roots, count, roots[0]
        return 0

    cdef void clear_target(self) noexcept nogil:
        if self.target_slot != NONE:
            (<uint64_t*>self.labels.data)[self.target_slot] = 0
        self.target_slot = NONE

    cdef int settle(self, size_t node, double ceiling, Tally* tally) except -1 nogil:
        """Make `best` the distance of a node of the core, unless that is past `ceiling`."""
        cdef uint64_t* labels = <uint64_t*>self.labels.data
        self.best = g_of(labels[2 * node + self.way])
        if least_g(&self.sides[self.way]) < self.best:
            self.clear_target()
            self.target_slot = 2 * node + 1 - self.way
            labels[self.target_slot] = as_label(0)
            self.advance(self.way, 0, ceiling, INT64_MAX, tally)
        return 0

    cdef double descend(self, uint32_t leaf, Tally* tally) except -1 nogil:
        """The distance of a contracted node: its own label, or a step down from a higher node."""
        cdef int down = 1 - self.way
        cdef Rows rows = self.sides[down].rows
        cdef uint64_t* labels = <uint64_t*>self.labels.data
        cdef size_t above, depth = 0
        cdef double g
        cdef Visit visit = self.visit_of(leaf)
        while not labels[2 * <size_t>leaf + down]:
            if visit.arc == rows.offsets[visit.node + 1]:
                self.keep(&visit, tally)
                if depth:
                    depth -= 1
                    visit = (<Visit*>self.visits.data)[depth]
                continue
            above = rows.heads[visit.arc]
            if rarely(above >= self.contracted):
                self.settle(above, INFINITY, tally)
                g = self.best
            elif labels[2 * above + down]:
                g = g_of(labels[2 * above + down])
            else:
                reserve(&self.visits, (depth + 1) * sizeof(Visit))
                (<Visit*>self.visits.data)[depth] = visit
                depth += 1
                visit = self.visit_of(above)
                continue
            if g + rows.costs[visit.arc] < visit.g:
                visit.g, visit.link = g + rows.costs[visit.arc], Link(above, visit.arc)
            visit.arc += 1
        g = g_of(labels[2 * <size_t>leaf + down])
        return INFINITY if g == DBL_MAX else g

    cdef inline Visit visit_of(self, size_t node) noexcept nogil:
        # A label of infinity would read as not yet known.
        cdef double g = min(g_of((<uint64_t*>self.labels.data)[2 * node + self.way]), DBL_MAX)
        return Visit(g, Link(NONE, 0), node, self.sides[1 - self.way].rows.offsets[node])

    cdef inline int keep(self, const Visit* visit, Tally* tally) except -1 nogil:
        cdef int down = 1 - self.way
        cdef size_t slot = 2 * <size_t>visit.node + down
        if rarely(tally.generated >= self.next_poll):
            self.poll(tally)
        self.touched_limit += 1  # or one query's status would depend on those before it
        if rarely(self.touched_count >= self.touched_room):
            self.make_room(down, 1)
        touch(self, slot)
        (<uint64_t*>self.labels.data)[slot] = as_label(visit.g)
        (<Link*>self.links.data)[slot] = visit.link
        tally.expanded += 1
        tally.generated += visit.arc - self.sides[down].rows.offsets[visit.node]
        return 0

    cdef int gather(self, const Query* query) except -1 nogil:
        cdef uint32_t peak = self.follow(1 - self.way, self.nearest_leaf, self.contracted)
        self.follow(self.way, peak, NONE)
        if self.way == FORWARD:
            self.turn_around()
        return 0
