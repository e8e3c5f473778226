"""Beam search, and hill climbing as a beam of one that must go downhill."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from fastsearch._core.containers.hash_set cimport Slot
from fastsearch._core.containers.heap cimport WideKey, exchange, rise
from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.domains.domain cimport PACKED_TILES, Domain, Node
from fastsearch._core.domains.packed_tiles cimport PackedTiles
from fastsearch._core.loops.loop cimport AnyDomain, begin_expansion
from fastsearch._core.loops.tree cimport (
    SETTLED,
    Tree,
    forget_last,
    look_up,
    make_key,
    number_of,
    remember,
)
from fastsearch._core.searcher cimport Query, Tally
from fastsearch._core.monitor cimport MAX_COST, RULED_OUT, STUCK

cdef enum:
    AHEAD = 6  # nodes between a prefetch and its use
    BEYOND_CACHE = 1 << 14  # nodes


@cython.final
cdef class Beam(Tree):
    """The heap holds the candidates for the next layer. A SETTLED node is one that was kept."""

    cdef Buffer layer
    cdef size_t candidates
    cdef bint must_descend

    def __cinit__(self):
        self.own(&self.layer)

    def configure(self, options):
        Tree.configure(self, options)
        self.order.h_factor = 1
        self.must_descend = options.algorithm == "hill-climbing"

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        if self.domain.kind == PACKED_TILES:
            return run(self, <PackedTiles>self.domain, query, tally)
        return run(self, self.domain, query, tally)

    cdef void offer(self, uint32_t number) noexcept nogil:
        cdef WideKey key
        make_key(&self.order, <Node*>self.nodes.data + number, number, &key)
        self.candidates += 1
        rise(<WideKey*>self.heap.data, self.candidates, key)

    cdef int offer_all(self, uint32_t first) except -1 nogil:
        """The nodes from `first` on, once a batched heuristic has given their h."""
        cdef Node* nodes = <Node*>self.nodes.data
        cdef uint32_t number
        self.domain.ask_many(nodes + first, self.count - first)
        for number in range(first, self.count):
            if self.must_descend and nodes[number].h >= nodes[nodes[number].parent].h:
                nodes[number].h = INFINITY
            if nodes[number].h < INFINITY:
                self.offer(number)
        return 0

    cdef size_t keep_best(self) except 0 nogil:
        """Make the best candidates the layer, drop the rest, and return its size."""
        cdef WideKey* heap = <WideKey*>self.heap.data
        cdef size_t place, size = min(self.width, self.candidates)
        cdef uint32_t number
        reserve(&self.layer, size * sizeof(uint32_t))
        for place in range(size):
            if place % 0x4000 == 0x3FFF:
                self.monitor.poll()
            self.candidates -= 1
            number = number_of(
                &self.order, exchange(heap, self.candidates, heap[self.candidates + 1])
            )
            (<Node*>self.nodes.data)[number].parent |= SETTLED
            (<uint32_t*>self.layer.data)[place] = number
        self.candidates = 0
        return size


cdef int run(Beam loop, AnyDomain domain, const Query* query, Tally* tally) except -1 nogil:
    cdef Node parent, child
    cdef Slot* slot = NULL
    cdef size_t place, size
    cdef uint32_t number, known, index, first_candidate = 0
    cdef double least_h = INFINITY
    cdef int limit, ending = STUCK

    loop.candidates = 0
    if not loop.begin(query, &child, tally):
        return RULED_OUT
    if child.h < INFINITY:
        look_up(loop, domain, child.state, &slot)
        loop.offer(remember(loop, domain, &child, slot))

    while True:
        if loop.is_batched and 0 < first_candidate < loop.count:
            loop.offer_all(first_candidate)
        if not loop.candidates:
            return ending
        size = loop.keep_best()
        if loop.must_descend and first_candidate and not loop.traces:
            forget_rivals(loop, domain, first_candidate)
        first_candidate = loop.count
        for place in range(size):
            number = (<uint32_t*>loop.layer.data)[place]
            parent = (<Node*>loop.nodes.data)[number]
            if AnyDomain is Domain and place + AHEAD < size and loop.count > BEYOND_CACHE:
                domain.expect(<Node*>loop.nodes.data + (<uint32_t*>loop.layer.data)[place + AHEAD])
            if loop.traces:
                loop.note_taken(number)
            if parent.h < least_h:
                least_h, loop.closest_number = parent.h, number
            if domain.is_goal(&parent):
                return loop.succeed(number, tally)
            if limit := begin_expansion(loop, tally):
                return limit

            for index in range(domain.open(&parent)):
                if not domain.produce(&parent, index, &child):
                    break
                tally.generated += 1
                if child.g > loop.max_cost:
                    ending = MAX_COST
                    continue
                if loop.count == loop.room:
                    loop.grow()
                known = look_up(loop, domain, child.state, &slot)
                if known != ABSENT and (
                    known >= first_candidate or (<Node*>loop.nodes.data)[known].parent & SETTLED
                ):
                    continue
                child.h = domain.estimate(&parent, &child)
                child.parent = number
                if loop.is_batched:
                    child.h = INFINITY  # until the layer is whole
                    remember(loop, domain, &child, slot)
                elif child.h < (parent.h if loop.must_descend else INFINITY):
                    loop.offer(remember(loop, domain, &child, slot))
            tally.largest_open = max(
                tally.largest_open, <int64_t>(size - place - 1 + loop.count - first_candidate)
            )


cdef int forget_rivals(Beam loop, AnyDomain domain, uint32_t depth) except -1 nogil:
    """The first `depth` nodes are the path so far. Keep those, and the one in the layer."""
    cdef const Node* nodes = <Node*>loop.nodes.data
    cdef uint32_t* layer = <uint32_t*>loop.layer.data
    cdef Node chosen = nodes[layer[0]]
    cdef Slot* slot = NULL
    while loop.count > depth:
        forget_last(loop, domain)
    loop.domain.forget_between(nodes + depth - 1, &chosen)
    look_up(loop, domain, chosen.state, &slot)
    layer[0] = remember(loop, domain, &chosen, slot)
    return 0
