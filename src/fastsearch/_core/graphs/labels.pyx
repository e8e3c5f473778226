from libc.string cimport memset

from fastsearch._core.containers.heap cimport exchange, rise, sortable
from fastsearch._core.containers.memory cimport address, release, reserve, resize_zeroed
from fastsearch._core.machine cimport lowest_bit, prefetch, rarely, seconds
from fastsearch._core.containers.goal_components cimport add_component, close_list, last_up_to
from fastsearch._core.containers.label cimport as_label, g_of
from fastsearch._core.graphs.rows cimport BACKWARD, FORWARD, NONE, rows_of
from fastsearch._core.monitor cimport MAX_MEMORY, halt

LABEL_BYTES = 56  # with its link, and its entries in lists that are half full

cdef enum:
    POLL_INTERVAL = 1 << 13  # in arcs


cdef class LabelSearcher(Searcher):
    """Searches a hierarchy or, given None, the graph itself."""

    def __init__(self, network, hierarchy):
        self.own(&self.labels)
        self.own(&self.links)
        self.own(&self.touched)
        self.own(&self.waiting)
        self.own(&self.goal_components.numbers)
        self.own(&self.sides[FORWARD].heap)
        self.own(&self.sides[BACKWARD].heap)
        self.network, self.hierarchy = network, hierarchy
        self.sides[FORWARD].rows = rows_of(network.forward)
        if hierarchy is not None:
            for way, arcs in enumerate([hierarchy.forward, hierarchy.backward]):
                self.sides[way].rows = rows_of(arcs)
                self.sides[way].pieces = <uint32_t*>address(arcs.pieces, 4)
            self.ranks = <uint32_t*>address(hierarchy.ranks, 4)
            self.contracted = hierarchy.contracted
            self.waiting_words = len(hierarchy.ranks) // 64 + 1

    def configure(self, options):
        Searcher.configure(self, options)
        self.most_labels = self.max_memory // LABEL_BYTES
        self.goal_components.goals = NULL

    cdef int clear(self) except -1 nogil:
        cdef size_t index, slots = 2 * self.sides[FORWARD].rows.nodes
        if rarely(self.is_going_up):  # it was halted, with labels that `touched` does not list
            release(&self.labels)
            release(&self.waiting)
            self.is_going_up, self.touched_count = False, 0
        if rarely(self.waiting.data == NULL):
            resize_zeroed(&self.labels, slots * sizeof(uint64_t))
            reserve(&self.links, slots * sizeof(Link))
            resize_zeroed(&self.waiting, (self.waiting_words + self.waiting_words // 64 + 1) * 8)
        cdef uint64_t* labels = <uint64_t*>self.labels.data
        cdef const uint32_t* touched = <uint32_t*>self.touched.data
        if self.touched_count > slots // 8:
            memset(labels, 0, slots * sizeof(uint64_t))
        else:
            for index in range(self.touched_count):
                labels[touched[index]] = 0
        for index in range(2):
            self.sides[index].heap_size = self.sides[index].work = 0
        self.touched_count = self.touched_room = 0
        self.touched_limit = self.most_labels
        self.best = INFINITY
        return 0

    cdef int make_room(self, int way, size_t count) except -1 nogil:
        """For `count` more labels. The limit is a count, so earlier searches do not alter it."""
        cdef Side* side = &self.sides[way]
        if self.touched_count + count > self.touched_limit:
            halt(MAX_MEMORY)
        reserve(&self.touched, (self.touched_count + count) * sizeof(uint32_t))
        reserve(&side.heap, (side.heap_size + count + 1) * sizeof(PairKey))
        self.touched_room = min(self.touched.capacity // sizeof(uint32_t), self.touched_limit)
        return 0

    cdef int poll(self, const Tally* tally) except -1 nogil:
        self.next_poll = tally.generated + POLL_INTERVAL
        self.monitor.work = tally.generated
        return self.monitor.poll()

    cdef object fetch(self, build):
        """Call a method of the network. What it builds does not count against the timeout."""
        cdef double began = seconds()
        try:
            return build(self.monitor.on_tick)
        except MemoryError:
            halt(MAX_MEMORY)
        finally:
            self.monitor.deadline += seconds() - began

    cdef int need_backward(self) except -1 nogil:
        if rarely(self.sides[BACKWARD].rows.offsets == NULL):
            with gil:
                self.sides[BACKWARD].rows = rows_of(self.fetch(self.network.backward))
        return 0

    cdef int reach(self, const Query* query) except -1 nogil:
        """What the components say of a query."""
        if rarely(self.component_pairs == NULL):
            with gil:
                self.components = self.fetch(self.network.components)
                self.component_pairs = <uint32_t*>address(self.components, 4)
        cdef GoalComponents* listed = &self.goal_components
        cdef size_t index
        if listed.goals != query.goals:
            listed.goals, listed.count = NULL, 0
            for index in range(query.goal_count):
                add_component(listed, components_of(self, query.goals[index]))
            close_list(listed, query)
        cdef uint64_t start = components_of(self, query.start), goal = last_up_to(listed, start)
        if goal == start:
            return REACHABLE
        return UNKNOWN if goal < start and goal >> 32 == start >> 32 else UNREACHABLE

    cdef int begin_at(
        self, int way, const uint32_t* ends, size_t count, Tally* tally
    ) except -1 nogil:
        """Label all that lies between some ends and the core, and fill one side's heap."""
        cdef size_t index, node, lowest = NONE
        tally.generated += count
        self.sides[way].work += count
        self.make_room(way, count)
        self.is_going_up = self.ranks != NULL
        for index in range(count):
            node = rank_of(self, ends[index])
            (<uint64_t*>self.labels.data)[2 * node + way] = as_label(0)
            (<Link*>self.links.data)[2 * node + way].parent = NONE
            if self.is_going_up:
                mark(<uint64_t*>self.waiting.data, self.waiting_words, node)
                lowest = min(lowest, node)
            else:
                take(self, way, node)
        if self.is_going_up:
            self.search_upward(way, lowest, tally)
            self.is_going_up = False
        return 0

    cdef int search_upward(self, int way, size_t node, Tally* tally) except -1 nogil:
        """Arcs only lead up, so taking the waiting nodes by rank needs no heap."""
        cdef Rows rows = self.sides[way].rows
        cdef uint64_t* labels = <uint64_t*>self.labels.data + way
        cdef Link* links = <Link*>self.links.data + way
        cdef uint64_t* waiting = <uint64_t*>self.waiting.data
        cdef size_t arc, head, word, words = self.waiting_words, group
        cdef uint64_t* groups = waiting + words
        cdef uint64_t label
        cdef Link* link
        cdef Link unused
        cdef double g
        for group in range(node >> 12, words // 64 + 1):
            while groups[group]:
                word = 64 * group + lowest_bit(groups[group])
                node = 64 * word + lowest_bit(waiting[word])
                waiting[word] &= waiting[word] - 1
                groups[group] &= groups[group] - (waiting[word] == 0)
                if rarely(self.touched_count >= self.touched_room or node >= self.contracted):
                    self.make_room(way, 1)
                g = take(self, way, node)
                if g >= self.best or node >= self.contracted:
                    continue
                if rarely(tally.generated >= self.next_poll):
                    self.poll(tally)
                tally.expanded += 1
                tally.generated += rows.offsets[node + 1] - rows.offsets[node]
                for arc in range(rows.offsets[node], rows.offsets[node + 1]):
                    head, label = rows.heads[arc], as_label(g + rows.costs[arc])
                    # Whether it is cheaper is too hard to predict for a branch.
                    link = links + 2 * head if label > labels[2 * head] else &unused
                    link[0] = Link(node, arc)
                    labels[2 * head] = max(label, labels[2 * head])
                    mark(waiting, words, head)
        return 0

    cdef int advance(
        self, int way, double rest, double ceiling, int64_t quota, Tally* tally
    ) except -1 nogil:
        """Dijkstra's algorithm on the core, for about `quota` arcs. It can go on after a halt.

        Return 0 if it stopped sooner: at a g past `ceiling`, or one that with `rest` added is no
        better than the best path.
        """
        cdef Side* side = &self.sides[way]
        cdef Rows rows = side.rows
        cdef uint64_t* labels = <uint64_t*>self.labels.data
        cdef Link* links = <Link*>self.links.data
        cdef PairKey* heap = <PairKey*>side.heap.data
        cdef size_t node, slot, arc, degree, size
        cdef double g, onward, total
        cdef bint is_replaced
        while quota > 0:
            size = side.heap_size
            if size == 0:
                return 0
            g, node = unsortable(heap[1].priority), heap[1].order
            is_replaced = False
            if as_label(g) == labels[2 * node + way]:  # else a cheaper entry has superseded it
                if g + rest >= self.best or g > ceiling:
                    return 0
                degree = rows.offsets[node + 1] - rows.offsets[node]
                if rarely(tally.generated >= self.next_poll):
                    self.poll(tally)
                if rarely(
                    self.touched_count + degree > self.touched_room
                    or (size + degree + 1) * sizeof(PairKey) > side.heap.capacity
                ):
                    self.make_room(way, degree)
                    heap = <PairKey*>side.heap.data
                tally.expanded += 1
                tally.generated += degree
                side.work += degree
                quota -= degree
                for arc in range(rows.offsets[node], rows.offsets[node + 1]):
                    slot, onward = 2 * <size_t>rows.heads[arc] + way, g + rows.costs[arc]
                    if as_label(onward) <= labels[slot]:
                        continue
                    labels[slot], links[slot] = as_label(onward), Link(node, arc)
                    touch(self, slot)
                    if rarely(labels[slot ^ 1] != 0):
                        total = onward + g_of(labels[slot ^ 1])
                        if total < self.best:
                            self.best, self.meeting = total, slot >> 1
                    prefetch(rows.heads + rows.offsets[slot >> 1])
                    prefetch(rows.costs + rows.offsets[slot >> 1])
                    if is_replaced:
                        size += 1
                        rise(heap, size, PairKey(sortable(onward), slot >> 1))
                    else:
                        exchange(heap, size, PairKey(sortable(onward), slot >> 1))
                        is_replaced = True
            if not is_replaced:
                size -= 1
                exchange(heap, size, heap[size + 1])
            side.heap_size = size
        return 1


cdef inline uint64_t components_of(LabelSearcher searcher, size_t node) noexcept nogil:
    """The weak one in the high half, and the strong one in the low."""
    cdef const uint32_t* pair = searcher.component_pairs + 2 * node
    return <uint64_t>pair[1] << 32 | pair[0]


cdef inline void mark(uint64_t* waiting, size_t words, size_t node) noexcept nogil:
    waiting[node >> 6] |= 1ULL << (node & 63)
    waiting[words + (node >> 12)] |= 1ULL << (node >> 6 & 63)


cdef inline double take(LabelSearcher searcher, int way, size_t node) noexcept nogil:
    """Accept a node's first label, and return its g. A node of the core enters the heap."""
    cdef const uint64_t* labels = <uint64_t*>searcher.labels.data + 2 * node
    cdef Side* side = &searcher.sides[way]
    cdef double g = g_of(labels[way]), total = g + g_of(labels[1 - way])
    touch(searcher, 2 * node + way)
    if total < searcher.best:
        searcher.best, searcher.meeting = total, node
    if node >= searcher.contracted:
        side.heap_size += 1
        rise(<PairKey*>side.heap.data, side.heap_size, PairKey(sortable(g), node))
    return g
