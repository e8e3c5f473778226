"""From a search's labels to its path and cost."""

from libc.math cimport INFINITY

from fastsearch._core.containers.memory cimport address, reserve
from fastsearch._core.containers.stamped_array cimport empty_array, number_at, set_number
from fastsearch._core.containers.steps cimport append, extend
from fastsearch._core.domains.targets cimport is_target
from fastsearch._core.graphs.labels cimport Link, Side
from fastsearch._core.graphs.rows cimport FORWARD, NONE, rows_of
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, SOLVED

from fastsearch._model.values import EXACT_INTEGERS

cdef double LEAST_INEXACT = EXACT_INTEGERS


cdef class PathSearcher(LabelSearcher):
    """A subclass gives `gather`, and a `find` that sets `best` and ends with `conclude`."""

    def __init__(self, network, hierarchy):
        LabelSearcher.__init__(self, network, hierarchy)
        self.own(&self.hops)
        self.own(&self.pending)
        self.own(&self.places.entries)
        self.steps.width = 4
        self.graph = rows_of(network.adjacency)
        self.is_whole = network.adjacency.whole
        if hierarchy is not None:
            self.halves = <uint32_t*>address(hierarchy.halves, 4)

    def configure(self, options):
        LabelSearcher.configure(self, options)
        self.ceiling = self.max_cost + self.rounding(self.max_cost)

    cdef double rounding(self, double cost) noexcept nogil:
        """More than a path of this cost can gain or lose by being summed in another order."""
        if self.is_whole and cost < LEAST_INEXACT:
            return 0
        return cost * ((self.graph.nodes + 64) * 8 / LEAST_INEXACT)

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        if is_target(query, query.start):
            append(&self.steps, query.start)
            return SOLVED
        self.next_poll = 0
        return self.find(query, tally)

    cdef int find(self, const Query* query, Tally* tally) except -1 nogil:
        """As `search`, for a start that is not a goal."""
        with gil:
            raise NotImplementedError

    cdef int gather(self, const Query* query) except -1 nogil:
        """Put the hops of the best path in order."""
        with gil:
            raise NotImplementedError

    cdef uint32_t follow(self, int way, uint32_t node, size_t end) except? 0xFFFFFFFFU nogil:
        """Add a hop for each link from `node` on, up to the rank `end`. Return the last node."""
        cdef const Side* side = &self.sides[way]
        cdef Link link
        cdef Hop* hop
        while node < end:
            link = (<Link*>self.links.data)[2 * <size_t>node + way]
            if link.parent == NONE:
                break
            hop = new_hop(self)
            if self.ranks == NULL:
                hop.cost = side.rows.costs[link.arc]
                hop.node = node if way == FORWARD else link.parent
            else:
                hop.piece = side.pieces[link.arc]
            node = link.parent
        return node

    cdef void turn_around(self) noexcept nogil:
        cdef Hop* hops = <Hop*>self.hops.data
        cdef size_t index, last = self.hop_count - 1
        for index in range(self.hop_count // 2):
            hops[index], hops[last - index] = hops[last - index], hops[index]

    cdef int conclude(self, const Query* query, Tally* tally) except -1 nogil:
        """The ending of a search that has proved `best`.

        A path that passes `max_cost` by a rounding error is SOLVED. The space looks for another.
        """
        if self.best == INFINITY:
            return EXHAUSTED
        if self.best > self.ceiling:
            return MAX_COST
        cdef bint is_close = self.best + self.rounding(self.best) > self.max_cost
        if not (self.wants_path or self.always_sums or is_close):
            tally.cost = self.best
            return SOLVED
        self.hop_count = 0
        self.gather(query)
        if self.ranks != NULL:
            self.unpack()
        self.write_path(query.start, tally)
        return SOLVED

    cdef int unpack(self) except -1 nogil:
        """Replace the hops, which are pieces, by the graph's own arcs."""
        cdef size_t index, count = self.hop_count
        cdef uint32_t piece
        cdef const uint32_t* halves
        reserve(&self.pending, (count + 1) * sizeof(uint32_t))
        for index in range(count):
            (<uint32_t*>self.pending.data)[count - 1 - index] = (<Hop*>self.hops.data)[index].piece
        self.hop_count = 0
        while count:
            count -= 1
            piece = (<uint32_t*>self.pending.data)[count]
            while piece >= self.graph.arcs:
                halves = self.halves + 2 * (piece - self.graph.arcs)
                reserve(&self.pending, (count + 1) * sizeof(uint32_t))
                (<uint32_t*>self.pending.data)[count] = halves[1]
                count += 1
                piece = halves[0]
            new_hop(self)[0] = Hop(self.graph.costs[piece], self.graph.heads[piece], piece)
        return 0

    cdef int write_path(self, uint32_t start, Tally* tally) except -1 nogil:
        cdef const Hop* hops = <Hop*>self.hops.data
        cdef double cost = 0, negligible = self.rounding(self.best)
        cdef size_t index
        # A shortest path can go round a loop only if that is free, which takes two hops or more.
        for index in range(1, self.hop_count):
            if hops[index - 1].cost + hops[index].cost <= negligible:
                self.cut_loops(start)
                break
        cdef uint32_t* steps = <uint32_t*>extend(&self.steps, self.hop_count + 1)
        steps[0] = start
        for index in range(self.hop_count):
            cost += hops[index].cost
            steps[index + 1] = hops[index].node
        tally.cost = cost
        return 0

    cdef int cut_loops(self, uint32_t start) except -1 nogil:
        cdef Hop* hops = <Hop*>self.hops.data
        cdef size_t index, place, kept = 0
        empty_array(&self.places, self.places_used, self.graph.nodes)
        self.places_used = min(self.hop_count, self.graph.nodes)
        for index in range(self.hop_count):
            place = number_at(&self.places, hops[index].node)
            if hops[index].node == start:
                kept = 0
            elif place < kept and hops[place].node == hops[index].node:
                kept = place + 1
            else:
                set_number(&self.places, hops[index].node, kept)
                hops[kept] = hops[index]
                kept += 1
        self.hop_count = kept
        return 0


cdef inline Hop* new_hop(PathSearcher searcher) except NULL nogil:
    reserve(&searcher.hops, (searcher.hop_count + 1) * sizeof(Hop))
    searcher.hop_count += 1
    return <Hop*>searcher.hops.data + searcher.hop_count - 1
