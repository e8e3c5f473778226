"""Best-first search: greedy, A*, Dijkstra, branch and bound, breadth-first and depth-first."""

cimport cython
from libc.math cimport INFINITY, nextafter
from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastsearch._core.containers.hash_set cimport Slot, first_slot, tag_of
from fastsearch._core.containers.heap cimport WideKey, exchange, precedes, rise
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.domains.domain cimport GRAPH, GRID, PACKED_TILES, Node
from fastsearch._core.domains.graph cimport GraphDomain
from fastsearch._core.domains.grid cimport GridDomain
from fastsearch._core.domains.packed_tiles cimport PackedTiles
from fastsearch._core.loops.loop cimport AnyDomain, begin_expansion
from fastsearch._core.loops.tree cimport (
    SETTLED,
    Key,
    Order,
    Tree,
    look_up,
    make_key,
    number_of,
    remember,
)
from fastsearch._core.machine cimport prefetch, rarely
from fastsearch._core.searcher cimport Query, Tally
from fastsearch._core.watch cimport EXHAUSTED, MAX_COST, RULED_OUT

SETTINGS = {
    # The factors of g and h in the priority, and whether a cheaper route to a known state counts.
    "greedy": (0, 1, False),
    "astar": (1, 1, True),
    "dijkstra": (1, 0, True),
    "branch-and-bound": (1, 0, True),
    "bfs": (0, 1, False),
    "dfs": (0, -1, False),
}

cdef enum:
    TOO_WIDE = 100  # not an ending: a priority did not fit a narrow key
    BEYOND_CACHE = 1 << 15  # nodes


@cython.final
cdef class BestFirst(Tree):
    cdef bint takes_cheaper, prunes_by_goal, is_narrow
    cdef Order narrow_order

    def configure(self, options):
        Tree.configure(self, options)
        algorithm = options.algorithm
        self.order.g_factor, self.order.h_factor, self.takes_cheaper = SETTINGS[algorithm]
        self.order.h_factor *= self.weight
        self.order.offset = ABSENT if algorithm == "dfs" else 0  # keeps priorities positive
        self.by_depth = algorithm in ("bfs", "dfs")
        self.prunes_by_goal = algorithm == "branch-and-bound"
        if algorithm != "astar":
            self.order.tie_factor = 0  # equal priorities have equal h
        self.choose_keys()

    cdef int choose_keys(self) except -1:
        """Where priorities and ties are whole, scale them into the top half of one integer."""
        cdef double ceiling = self.domain.whole_ceiling
        denominator = self.weight.as_integer_ratio()[1]
        self.is_narrow = (
            (ceiling >= 0 or self.by_depth)
            and denominator <= 64
            and self.order.label_ranks == NULL
            and not (self.traces or self.calls_python)  # these must not run twice
        )
        if self.is_narrow:
            scale = denominator * (ceiling + 1 if self.order.tie_factor else 1)
            self.narrow_order = self.order
            self.narrow_order.g_factor *= scale
            self.narrow_order.h_factor = self.order.h_factor * scale + self.order.tie_factor
        return 0

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        cdef uint64_t narrow = <uint64_t>-1
        cdef WideKey wide = WideKey(<uint64_t>-1 >> 1, 0, 0)
        cdef int ending = TOO_WIDE
        if self.is_narrow:
            ending = dispatch(self, query, tally, self.narrow_order, narrow)
        if ending == TOO_WIDE:
            self.is_narrow = False
            ending = dispatch(self, query, tally, self.order, wide)
        return ending


cdef int dispatch(
    BestFirst loop, const Query* query, Tally* tally, Order order, Key no_key
) except -1 nogil:
    if loop.domain.kind == PACKED_TILES:
        return run(loop, <PackedTiles>loop.domain, query, tally, order, no_key)
    if loop.domain.kind == GRAPH:
        return run(loop, <GraphDomain>loop.domain, query, tally, order, no_key)
    if loop.domain.kind == GRID:
        return run(loop, <GridDomain>loop.domain, query, tally, order, no_key)
    return run(loop, loop.domain, query, tally, order, no_key)


cdef int run(
    BestFirst loop, AnyDomain domain, const Query* query, Tally* tally, Order order, Key no_key
) except -1 nogil:
    """`no_key` comes after every real key."""
    cdef Node parent, child
    cdef Node* nodes
    cdef Slot* place = NULL
    cdef Key key
    cdef Key held = no_key  # the best child stays out of the heap, since it is often taken next
    cdef size_t heap_size = 0
    cdef uint32_t number, known, index, count
    cdef int64_t open_size = 1
    cdef double ceiling = loop.max_cost, least_h = INFINITY
    cdef int limit, ending = EXHAUSTED

    if not loop.begin(query, &child, tally):
        return RULED_OUT
    if child.h == INFINITY:
        return EXHAUSTED
    look_up(loop, domain, child.state, &place)
    if not make_key(&order, &child, remember(loop, domain, &child, place), &held):
        return TOO_WIDE
    nodes = <Node*>loop.nodes.data
    cdef Key* heap = <Key*>loop.heap.data

    while open_size:
        if not precedes(held, no_key):
            heap_size -= 1
            key = exchange(heap, heap_size, heap[heap_size + 1])
        elif heap_size and precedes(heap[1], held):
            key = exchange(heap, heap_size, held)
        else:
            key = held
        held = no_key
        number = number_of(&order, key)
        parent = nodes[number]
        if rarely(parent.parent & SETTLED):
            continue  # a cheaper node has superseded it
        nodes[number].parent = parent.parent | SETTLED
        open_size -= 1

        if Key is WideKey and loop.traces:
            loop.note_taken(number)
        if parent.h < least_h:
            least_h, loop.closest_number = parent.h, number
        if domain.is_goal(&parent):
            return loop.succeed(number, tally)
        if limit := begin_expansion(loop, tally):
            return limit

        count = domain.open(&parent)
        if AnyDomain is PackedTiles and loop.count > BEYOND_CACHE:
            prefetch(nodes + number_of(&order, heap[1 if heap_size else 0]))
            for index in range(count):
                domain.produce(&parent, index, &child)
                prefetch(first_slot(&loop.hashed, tag_of(child.state)))

        for index in range(count):
            if not domain.produce(&parent, index, &child):
                break
            tally.generated += 1
            if rarely(child.g > ceiling):
                ending = MAX_COST
                continue
            if rarely(loop.count == loop.room):
                loop.grow()
                nodes, heap = <Node*>loop.nodes.data, <Key*>loop.heap.data
            known = look_up(loop, domain, child.state, &place)
            if known != ABSENT and not (child.g < nodes[known].g and loop.takes_cheaper):
                continue
            child.h = parent.h + 1 if loop.by_depth else domain.estimate(&parent, &child)
            if Key is WideKey and child.h == INFINITY:
                continue  # a dead end
            if known != ABSENT:
                open_size -= not nodes[known].parent & SETTLED
                nodes[known].parent |= SETTLED
            child.parent = number
            open_size += 1
            if rarely(not make_key(&order, &child, remember(loop, domain, &child, place), &key)):
                return TOO_WIDE
            if precedes(key, held):
                key, held = held, key
            if precedes(key, no_key):
                heap_size += 1
                rise(heap, heap_size, key)
            if rarely(loop.prunes_by_goal) and domain.is_goal(&child):
                ceiling = nextafter(child.g, -INFINITY)
        tally.largest_open = max(tally.largest_open, open_size)
    return ending
