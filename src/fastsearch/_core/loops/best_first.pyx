"""Best-first search: greedy, A*, Dijkstra, branch and bound, breadth-first and depth-first."""

cimport cython
from libc.math cimport INFINITY, nextafter
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from fastsearch._core.containers.hash_set cimport Slot, first_slot, tag_of
from fastsearch._core.containers.heap cimport WideKey, rise
from fastsearch._core.containers.memory cimport address
from fastsearch._core.containers.open_list cimport OpenList, clear, put, take
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.domains.domain cimport GRAPH, GRID, PACKED_TILES, Node
from fastsearch._core.domains.graph cimport GraphDomain
from fastsearch._core.domains.grid cimport GridDomain
from fastsearch._core.domains.packed_tiles cimport PackedTiles
from fastsearch._core.loops.loop cimport AnyDomain, begin_expansion
from fastsearch._core.loops.tree cimport (
    DEFERRED,
    SETTLED,
    Key,
    Order,
    Tree,
    defer_key,
    look_up,
    make_key,
    number_of,
    remember,
)
from fastsearch._core.machine cimport prefetch, rarely
from fastsearch._core.searcher cimport Query, Tally
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, RULED_OUT, SOLVED

from collections import namedtuple

from fastsearch._core.monitor import Halt
from fastsearch._model.options import defers_cheaper

Setting = namedtuple(
    "Setting",
    [
        "g_factor",  # in the priority
        "h_factor",
        "takes_cheaper",  # whether a cheaper route to a known state counts
        "by_depth",  # the depth stands in for h
        "prunes_by_goal",
    ],
    defaults=[False] * 3,
)

SETTINGS = {
    "greedy": Setting(0, 1),
    "astar": Setting(1, 1, takes_cheaper=True),
    "dijkstra": Setting(1, 0, takes_cheaper=True),
    "branch-and-bound": Setting(1, 0, takes_cheaper=True, prunes_by_goal=True),
    "bfs": Setting(0, 1, by_depth=True),
    "dfs": Setting(0, -1, by_depth=True),
}

cdef enum:
    TOO_WIDE = 100  # not an ending: a priority did not fit a narrow key
    BEYOND_CACHE = 1 << 15  # nodes


@cython.final
cdef class BestFirst(Tree):
    cdef bint takes_cheaper, prunes_by_goal, is_narrow
    cdef Order narrow_order
    cdef uint64_t layer_mask
    cdef OpenList queue
    cdef int64_t open_size
    cdef size_t start_count  # in a search with no goal; otherwise 0
    cdef size_t start_bytes  # of a board, or 0 where the starts are indices
    cdef const void* starts

    def configure(self, options):
        Tree.configure(self, options)
        setting = SETTINGS[options.algorithm]
        self.order.g_factor, self.order.h_factor = setting.g_factor, setting.h_factor
        self.defers_cheaper = defers_cheaper(options)
        self.takes_cheaper = setting.takes_cheaper or self.defers_cheaper
        self.by_depth, self.prunes_by_goal = setting.by_depth, setting.prunes_by_goal
        if not (self.order.g_factor and self.order.h_factor):
            self.order.tie_factor = 0  # equal priorities have equal h
        self.order.h_factor *= self.weight
        self.order.offset = ABSENT if self.order.h_factor < 0 else 0  # keeps priorities positive
        self.start_count = 0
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
            span = 1 << int(ceiling).bit_length() if self.order.tie_factor else 1
            scale = denominator * span
            self.layer_mask = <uint64_t>-1
            if self.domain.kind == PACKED_TILES and self.order.g_factor:
                self.layer_mask = (min(span, 1 << 32) << 32) - 1
            self.narrow_order = self.order
            self.narrow_order.g_factor *= scale
            self.narrow_order.h_factor = self.order.h_factor * scale + self.order.tie_factor
        return 0

    cdef inline Node* attach(self, OpenList* queue) noexcept nogil:
        """Point OPEN at its memory, and return the nodes. Growing moves them all."""
        queue.heap, queue.later = self.heap.data, <uint64_t*>self.later.data
        return <Node*>self.nodes.data

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        cdef uint64_t narrow = 0
        cdef WideKey wide = WideKey(0, 0, 0)
        cdef int ending = TOO_WIDE
        if self.is_narrow:
            ending = dispatch(self, query, tally, self.narrow_order, narrow)
        if ending == TOO_WIDE:
            self.is_narrow = False
            ending = dispatch(self, query, tally, self.order, wide)
        return ending

    def settle(self, starts):
        """Dijkstra's search from an array of distinct indices or boards, until OPEN is empty."""
        cdef Query query = Query(NULL, 0, NULL, 0)
        cdef Tally tally = Tally(0, 0, 0, 0)
        cdef int ending = SOLVED
        self.starts, self.start_count = address(starts, starts.itemsize), len(starts)
        self.start_bytes = starts.shape[1] if starts.ndim == 2 else 0
        self.monitor.start()
        try:
            if not self.start_count:
                self.clear()
            elif self.calls_python:
                ending = self.search(&query, &tally)
            else:
                with nogil:
                    ending = self.search(&query, &tally)
        except Halt as halt:
            ending = halt.ending
        return self.settled(SOLVED if ending in (EXHAUSTED, MAX_COST) else ending)

    cdef int add_start(self, size_t position, Node* root) except -1 nogil:
        cdef Query query = Query(NULL, 0, NULL, 0)
        if self.start_bytes:
            query.board = <uint8_t*>self.starts + position * self.start_bytes
        else:
            query.start = (<uint32_t*>self.starts)[position]
        if position % 1024 == 1023:
            self.monitor.poll()
        if self.count == self.room:
            self.grow()
        root[0] = Node(0, 0, 0, self.count, 0)
        return self.domain.add_start(&query, root, position == 0)


cdef int dispatch(
    BestFirst loop, const Query* query, Tally* tally, Order order, Key key
) except -1 nogil:
    if loop.domain.kind == PACKED_TILES:
        return search(loop, <PackedTiles>loop.domain, query, tally, order, key)
    if loop.domain.kind == GRAPH:
        return search(loop, <GraphDomain>loop.domain, query, tally, order, key)
    if loop.domain.kind == GRID:
        return search(loop, <GridDomain>loop.domain, query, tally, order, key)
    return search(loop, loop.domain, query, tally, order, key)


cdef int search(
    BestFirst loop, AnyDomain domain, const Query* query, Tally* tally, Order order, Key key
) except -1 nogil:
    """Put the starts in OPEN, and run. `key` is passed only for its type."""
    cdef Node root
    cdef Slot* place = NULL
    cdef size_t position
    if loop.start_count:
        loop.clear()
        loop.next_check, tally[0] = 0, Tally(0, 0, loop.start_count, loop.start_count)
    elif not loop.begin(query, &root, tally):
        return RULED_OUT
    elif root.h == INFINITY:
        return EXHAUSTED
    for position in range(max(loop.start_count, <size_t>1)):
        if loop.start_count:
            loop.add_start(position, &root)
        look_up(loop, domain, root.state, &place)
        if not make_key(&order, &root, remember(loop, domain, &root, place), &key):
            return TOO_WIDE
        rise(<Key*>loop.heap.data, loop.count, key)
    loop.queue = OpenList(NULL, loop.count, NULL, 0, loop.layer_mask, 0)
    loop.open_size = loop.count
    if Key is uint64_t:
        loop.queue.last_of_layer = key | loop.layer_mask
    return run(loop, domain, tally, order, key)


cdef int run(BestFirst loop, AnyDomain domain, Tally* tally, Order order, Key key) except -1 nogil:
    cdef Node parent, child
    cdef Slot* place = NULL
    cdef OpenList queue = loop.queue
    cdef Node* nodes = loop.attach(&queue)
    cdef Key held = key
    cdef uint32_t number, known, index, count
    cdef int64_t open_size = loop.open_size
    cdef double ceiling = loop.max_cost, least_h = INFINITY
    cdef int limit, ending = EXHAUSTED
    clear(&held)

    while open_size:
        take(&queue, &held, &key, loop.monitor)
        number = number_of(&order, key)
        parent = nodes[number]
        if rarely(parent.parent & SETTLED):
            continue  # a cheaper node has superseded it
        nodes[number].parent = parent.parent | SETTLED
        open_size -= 1

        if rarely(loop.start_count) or (Key is WideKey and loop.traces):
            loop.note_taken(number)
        if parent.h < least_h:
            least_h, loop.closest_number = parent.h, number
        if not loop.start_count and domain.is_goal(&parent):
            return loop.succeed(number, tally)
        if limit := begin_expansion(loop, tally):
            return limit

        count = domain.open(&parent)
        if AnyDomain is PackedTiles and rarely(loop.count > BEYOND_CACHE):
            prefetch_next(loop, domain, nodes + number, <Key*>queue.heap, queue.heap_size, order)

        for index in range(count):
            if not domain.produce(&parent, index, &child):
                break
            tally.generated += 1
            if rarely(child.g > ceiling):
                ending = MAX_COST
                continue
            if rarely(loop.count == loop.room):
                loop.grow()
                nodes = loop.attach(&queue)
            known = look_up(loop, domain, child.state, &place)
            if known != ABSENT and not (child.g < nodes[known].g and loop.takes_cheaper):
                continue
            child.h = domain.estimate(&parent, &child)
            if rarely(loop.by_depth):
                child.h = parent.h + 1
            if Key is WideKey and child.h == INFINITY:
                continue  # a dead end
            child.parent = number
            open_size += 1
            if rarely(known != ABSENT):
                if Key is uint64_t and loop.defers_cheaper:
                    return TOO_WIDE
                if loop.defers_cheaper:
                    child.parent |= DEFERRED
                if not loop.defers_cheaper or nodes[known].parent & DEFERRED:
                    open_size -= not nodes[known].parent & SETTLED
                    nodes[known].parent |= SETTLED
            if rarely(not make_key(&order, &child, remember(loop, domain, &child, place), &key)):
                return TOO_WIDE
            if Key is WideKey and rarely(child.parent & DEFERRED):
                defer_key(&child, &key)
            put(&queue, &held, key, AnyDomain is PackedTiles)
            if rarely(loop.prunes_by_goal) and domain.is_goal(&child):
                ceiling = nextafter(child.g, -INFINITY)
        tally.largest_open = max(tally.largest_open, open_size)
    return ending


cdef void prefetch_next(
    BestFirst loop, PackedTiles domain, const Node* parent, Key* heap, size_t size, Order order
) noexcept nogil:
    """The next node is a child with a lower h, or else the top of the heap."""
    cdef const Node* nodes = <Node*>loop.nodes.data
    cdef Node child
    cdef uint32_t index
    for index in range(3):
        domain.produce(parent, index, &child)
        prefetch_slots(loop, domain, <const Node*>&child if child.note < parent.note else parent)
    if size >= 3:
        prefetch_slots(loop, domain, nodes + number_of(&order, heap[1]))
        prefetch(nodes + number_of(&order, heap[2]))
        prefetch(nodes + number_of(&order, heap[3]))


cdef inline void prefetch_slots(Tree loop, PackedTiles domain, const Node* node) noexcept nogil:
    cdef Node child
    cdef uint32_t index
    for index in range(3):
        domain.produce(node, index, &child)
        prefetch(first_slot(&loop.hashed, tag_of(child.state)))
