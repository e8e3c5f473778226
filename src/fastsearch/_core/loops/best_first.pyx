"""Best-first search: greedy, A*, anytime A*, Dijkstra, branch and bound, breadth- and depth-first.

`reference/best_first.py` has the same rules in plain form, and names their papers.
"""

cimport cython
from libc.math cimport INFINITY, nextafter
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from fastsearch._core.containers.hash_set cimport Slot, first_slot, tag_of
from fastsearch._core.containers.heap cimport WideKey, rise
from fastsearch._core.containers.memory cimport Buffer, address, reserve
from fastsearch._core.containers.open_list cimport (
    OpenList,
    clear,
    push,
    put,
    put_last,
    take,
    take_first,
)
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.domains.domain cimport GRAPH, GRID, PACKED_TILES, Domain, Node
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
from fastsearch._core.monitor cimport (
    EXHAUSTED,
    INTERRUPTED,
    MAX_COST,
    MAX_EXPANSIONS,
    MAX_MEMORY,
    RULED_OUT,
    SOLVED,
    halt,
)

from collections import namedtuple

from fastsearch._core.monitor import Halt
from fastsearch._model.algorithms import KEEP_INCUMBENT
from fastsearch._model.options import defers_cheaper

Setting = namedtuple(
    "Setting",
    [
        "g_factor",  # in the priority
        "h_factor",
        "takes_cheaper",  # whether a cheaper route to a known state counts
        "by_depth",  # the depth stands in for h
    ],
    defaults=[False] * 2,
)

SETTINGS = {
    "greedy": Setting(0, 1),
    "astar": Setting(1, 1, takes_cheaper=True),
    "anytime": Setting(1, 1, takes_cheaper=True),
    "dijkstra": Setting(1, 0, takes_cheaper=True),
    "branch-and-bound": Setting(1, 0, takes_cheaper=True),
    "bfs": Setting(0, 1, by_depth=True),
    "dfs": Setting(0, -1, by_depth=True),
}

cdef enum:
    TOO_WIDE = 100  # not an ending: a priority did not fit a narrow key
    PAUSED = 101  # nor is this: successors wait for a batched heuristic
    BEYOND_CACHE = 1 << 15  # nodes


@cython.final
cdef class BestFirst(Tree):
    cdef bint takes_cheaper, is_narrow
    cdef Order narrow_order
    cdef uint64_t layer_mask

    # These outlive `run`, which can go on where it paused.
    cdef OpenList queue
    cdef bint is_sorted  # see `put_last`
    cdef size_t passed
    cdef int64_t open_size
    cdef uint32_t current  # the node last taken
    cdef double least_h
    cdef bint dropped  # whether `max_cost` has hidden anything
    cdef Buffer pending  # successors that wait for a batched heuristic
    cdef size_t pending_count

    cdef bint keeps_incumbent, ends_at_goal
    cdef uint32_t incumbent  # or ABSENT
    cdef double incumbent_cost
    cdef double ceiling  # on g: `max_cost`, or just under the incumbent's cost

    cdef size_t start_count  # in a search with no goal; otherwise 0
    cdef size_t start_bytes  # of a board, or 0 where the starts are indices
    cdef const void* starts

    def __cinit__(self):
        self.own(&self.pending)

    def configure(self, options):
        Tree.configure(self, options)
        setting = SETTINGS[options.algorithm]
        self.order.g_factor, self.order.h_factor = setting.g_factor, setting.h_factor
        self.defers_cheaper = defers_cheaper(options)
        self.takes_cheaper = setting.takes_cheaper or self.defers_cheaper
        self.by_depth = setting.by_depth
        self.keeps_incumbent = options.algorithm in KEEP_INCUMBENT
        self.ends_at_goal = options.algorithm != "anytime"
        if not self.order.g_factor or (not self.order.h_factor and options.heuristic == "zero"):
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
        return self.conclude(ending, tally)

    cdef int halted(self, int ending, Tally* tally) except -1:
        try:
            return ending if ending == INTERRUPTED else self.conclude(ending, tally)
        except Halt:
            return MAX_MEMORY  # there is none even for the incumbent's path

    cdef int conclude(self, int ending, Tally* tally) except -1 nogil:
        """Set the lower bound, and fall back on the incumbent."""
        if ending >= MAX_EXPANSIONS and ending != MAX_COST:
            if self.takes_cheaper and not self.defers_cheaper and self.current != ABSENT:
                self.lower_bound = max(self.lower_bound, self.least_f())
        elif self.keeps_incumbent:
            self.lower_bound = INFINITY
        if ending == SOLVED or self.incumbent == ABSENT:
            return ending
        tally.cost = 0
        return self.succeed(self.incumbent, tally)

    cdef double least_f(self) noexcept nogil:
        """A path not ruled out goes through OPEN, or a node whose successors have not entered."""
        cdef const Node* nodes = <Node*>self.nodes.data
        cdef const Node* node = nodes + self.current
        cdef double least = node.g + node.h
        cdef size_t number
        for number in range(self.count):
            if not nodes[number].parent & SETTLED:
                least = min(least, nodes[number].g + nodes[number].h)
        for number in range(self.pending_count):
            node = nodes + (<Node*>self.pending.data)[number].parent
            least = min(least, node.g + node.h)
        return least

    cdef int note_incumbent(self, const Node* goal) except -1 nogil:
        """For the newest node."""
        self.incumbent, self.incumbent_cost = self.count - 1, goal.g
        self.ceiling = nextafter(goal.g, -INFINITY)
        if self.traces:
            with gil:
                self.incumbents.append(self.incumbent)
        return 0

    cdef inline bint is_pruned(self, const Node* node) noexcept nogil:
        """Whether an incumbent has made it useless since it entered OPEN."""
        return node.g + node.h > (self.incumbent_cost if self.ends_at_goal else self.ceiling)

    cdef int postpone(self, const Node* child) except -1 nogil:
        if self.count + self.pending_count >= self.node_limit:
            halt(MAX_MEMORY)
        reserve(&self.pending, (self.pending_count + 1) * sizeof(Node))
        (<Node*>self.pending.data)[self.pending_count] = child[0]
        self.pending_count += 1
        return 0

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
    cdef int ending
    loop.current = loop.incumbent = ABSENT
    loop.least_h = loop.incumbent_cost = INFINITY
    loop.ceiling, loop.dropped, loop.pending_count = loop.max_cost, False, 0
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
    loop.is_sorted, loop.passed = not (loop.is_batched or order.flip), 0
    loop.open_size = loop.count
    if Key is uint64_t:
        loop.queue.last_of_layer = key | loop.layer_mask
    while (ending := run(loop, domain, tally, order, key)) == PAUSED:
        if Key is WideKey:
            enter_pending(loop, domain, tally, order, key)
    return ending


cdef int run(BestFirst loop, AnyDomain domain, Tally* tally, Order order, Key key) except -1 nogil:
    """Go on until the search ends or, with a batched heuristic, `width` nodes have been taken."""
    cdef Node parent, child
    cdef Slot* place = NULL
    cdef OpenList queue = loop.queue
    cdef Node* nodes = loop.attach(&queue)
    cdef Key held = key
    cdef uint32_t number, known, index, count
    cdef int64_t open_size = loop.open_size
    cdef size_t taken = 0
    cdef int limit
    clear(&held)

    while open_size:
        if Key is WideKey and loop.is_batched and taken == loop.width:
            break
        if AnyDomain is Domain and loop.is_sorted:
            take_first(&queue, &loop.passed, &key)
        else:
            take(&queue, &held, &key, loop.monitor)
        number = number_of(&order, key)
        parent = nodes[number]
        if rarely(parent.parent & SETTLED):
            continue  # a cheaper node has superseded it
        if Key is WideKey and rarely(loop.pending_count) and domain.is_goal(&parent):
            push(&queue, key)  # a pending successor may come before it
            break
        nodes[number].parent = parent.parent | SETTLED
        loop.current = number
        open_size -= 1
        taken += 1

        if rarely(loop.start_count) or (Key is WideKey and loop.traces):
            loop.note_taken(number)
        if rarely(loop.incumbent != ABSENT) and loop.is_pruned(&parent):
            if open_size % 0x4000 == 0x3FFF:
                loop.monitor.poll()
            continue
        if parent.h < loop.least_h:
            loop.least_h, loop.closest_number = parent.h, number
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
            if rarely(child.g > loop.ceiling):
                loop.dropped = True
                continue
            if rarely(loop.count == loop.room):
                loop.grow()
                nodes = loop.attach(&queue)
            known = look_up(loop, domain, child.state, &place)
            if known != ABSENT and not (loop.takes_cheaper and child.g < nodes[known].g):
                continue
            child.h = domain.estimate(&parent, &child)
            if rarely(loop.by_depth):
                child.h = parent.h + 1
            child.parent = number
            if Key is WideKey and loop.is_batched:
                loop.postpone(&child)
            elif not enter(loop, domain, &child, known, place, &order, &queue, &held, &open_size):
                return TOO_WIDE
        if not (Key is WideKey and loop.is_batched):
            tally.largest_open = max(tally.largest_open, open_size)

    loop.queue, loop.open_size = queue, open_size
    if open_size or loop.pending_count:
        return PAUSED
    return MAX_COST if loop.dropped else EXHAUSTED


cdef inline int enter(
    BestFirst loop,
    AnyDomain domain,
    Node* child,
    uint32_t known,
    Slot* place,
    const Order* order,
    OpenList* queue,
    Key* held,
    int64_t* open_size,
) except -1 nogil:
    """Put a node in OPEN, in place of the `known` one for its state. Return 0 if it is too wide."""
    cdef Node* nodes = <Node*>loop.nodes.data
    cdef Key key
    if Key is WideKey or rarely(loop.keeps_incumbent):
        if child.g + child.h >= loop.incumbent_cost:
            return True  # a dead end, or no better than the incumbent
    open_size[0] += 1
    if rarely(known != ABSENT):
        if Key is uint64_t and loop.defers_cheaper:
            return False
        if loop.defers_cheaper:
            child.parent |= DEFERRED
        if not loop.defers_cheaper or nodes[known].parent & DEFERRED:
            open_size[0] -= not nodes[known].parent & SETTLED
            nodes[known].parent |= SETTLED
    if rarely(not make_key(order, child, remember(loop, domain, child, place), &key)):
        return False
    if Key is WideKey and rarely(child.parent & DEFERRED):
        defer_key(child, &key)
    if AnyDomain is Domain and loop.is_sorted:
        loop.is_sorted = put_last(queue, loop.passed, key)
    if not (AnyDomain is Domain and loop.is_sorted):
        put(queue, held, key, AnyDomain is PackedTiles)
    if rarely(loop.keeps_incumbent) and domain.is_goal(child):
        loop.note_incumbent(child)
    return True


cdef int enter_pending(
    BestFirst loop, AnyDomain domain, Tally* tally, Order order, WideKey held
) except -1 nogil:
    cdef Node child
    cdef Slot* place = NULL
    cdef uint32_t known
    cdef size_t index
    clear(&held)
    if loop.pending_count:
        loop.domain.ask_many(<Node*>loop.pending.data, loop.pending_count)
    for index in range(loop.pending_count):
        child = (<Node*>loop.pending.data)[index]
        if loop.count == loop.room:
            loop.grow()
            loop.attach(&loop.queue)
        known = look_up(loop, domain, child.state, &place)
        if known == ABSENT or (loop.takes_cheaper and child.g < (<Node*>loop.nodes.data)[known].g):
            enter(loop, domain, &child, known, place, &order, &loop.queue, &held, &loop.open_size)
    push(&loop.queue, held)
    loop.pending_count = 0
    tally.largest_open = max(tally.largest_open, loop.open_size)
    return 0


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
