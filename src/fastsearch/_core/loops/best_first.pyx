"""Best-first search: greedy, A*, anytime A*, Dijkstra, branch and bound, breadth- and depth-first.

`reference/best_first.py` has the same rules in plain form, and names their papers.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastsearch._core.containers.hash_set cimport Slot, first_slot, tag_of
from fastsearch._core.containers.heap cimport WideKey, rise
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
from fastsearch._core.loops.frontier cimport Frontier, attach, is_pruned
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
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, RULED_OUT

cdef enum:
    TOO_WIDE = 100  # not an ending: a priority did not fit a narrow key
    PAUSED = 101  # nor is this: successors wait for a batched heuristic
    BEYOND_CACHE = 1 << 15  # nodes


# The loop is compiled apart for the usual search, which then pays nothing for the others: those
# that keep an incumbent or a trace, or have no goal. These types only tell the two apart.
ctypedef char Usual
ctypedef short Unusual

ctypedef fused Variant:
    Usual
    Unusual


@cython.final
cdef class BestFirst(Frontier):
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
        if not (loop.start_count or loop.keeps_incumbent):
            return run(loop, domain, tally, order, key, <Usual>0)
    while (ending := run(loop, domain, tally, order, key, <Unusual>0)) == PAUSED:
        if Key is WideKey:
            enter_pending(loop, domain, tally, order, key)
    return ending


cdef int run(
    BestFirst loop, AnyDomain domain, Tally* tally, Order order, Key key, Variant variant
) except -1 nogil:
    """Go on until the search ends or, with a batched heuristic, `width` nodes have been taken."""
    cdef Node parent, child
    cdef Slot* place = NULL
    cdef OpenList queue = loop.queue
    cdef Node* nodes = attach(loop, &queue)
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

        if Variant is Unusual and (loop.start_count or loop.traces):
            loop.note_taken(number)
        if Variant is Unusual and loop.incumbent != ABSENT and is_pruned(loop, &parent):
            if open_size % 0x4000 == 0x3FFF:
                loop.monitor.poll()
            continue
        if parent.h < loop.least_h:
            loop.least_h, loop.closest_number = parent.h, number
        if not (Variant is Unusual and loop.start_count) and domain.is_goal(&parent):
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
                nodes = attach(loop, &queue)
            known = look_up(loop, domain, child.state, &place)
            if known != ABSENT and not (child.g < nodes[known].g and loop.takes_cheaper):
                continue
            child.h = domain.estimate(&parent, &child)
            if rarely(loop.by_depth):
                child.h = parent.h + 1
            child.parent = number
            if Key is WideKey and loop.is_batched:
                loop.postpone(&child)
            elif Variant is Unusual and child.g + child.h >= loop.incumbent_cost:
                continue  # a dead end, or no better than the incumbent
            elif not enter(loop, domain, &child, known, place, &order, &queue, &held, &open_size):
                return TOO_WIDE
            elif Variant is Unusual and loop.keeps_incumbent and domain.is_goal(&child):
                loop.note_incumbent(&child)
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
        put(queue, held, key, AnyDomain is PackedTiles or AnyDomain is GridDomain)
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
        if child.g + child.h >= loop.incumbent_cost:
            continue
        if loop.count == loop.room:
            loop.grow()
            attach(loop, &loop.queue)
        known = look_up(loop, domain, child.state, &place)
        if known == ABSENT or (loop.takes_cheaper and child.g < (<Node*>loop.nodes.data)[known].g):
            enter(loop, domain, &child, known, place, &order, &loop.queue, &held, &loop.open_size)
            if loop.keeps_incumbent and domain.is_goal(&child):
                loop.note_incumbent(&child)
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
