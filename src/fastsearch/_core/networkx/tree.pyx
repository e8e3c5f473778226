"""The steps of NetworkX's searches: best-first (`expand`) and breadth-first (`visit`).

They cannot be settings of the shared loops, since they must break every tie as NetworkX does,
which at times means expanding a superseded entry. They need the GIL only to read a new row or to
call the heuristic.
"""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from fastsearch._core.containers.heap cimport PairKey
from fastsearch._core.containers.memory cimport reserve
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.machine cimport lowest_bit, prefetch, rarely
from fastsearch._core.monitor cimport MAX_MEMORY, halt
from fastsearch._core.networkx.adjacency cimport (
    GROUP,
    KIND_BITS,
    KIND_MASK,
    UNREAD,
    Arc,
    as_python,
    check_exact,
    read_number,
)
from fastsearch._core.networkx.calendar_queue cimport (
    empty_queue,
    is_empty,
    pop,
    push,
    use_only_heap,
)

from contextlib import suppress

cdef enum:
    PREFETCH_EVERY = 16  # rows
    LAYER_PART = 32  # rows that a breadth-first search fetches together
    HEAP_TOP = 63  # the keys that will be expanded next, more or less
    BUCKETS_PER_ARC = 400  # of typical weight
    POLL_EVERY = 4096  # arcs
    KEYS_AHEAD = 8  # a node's object is fetched so many items before it goes in a dict

ctypedef object (*NewDict)(Py_ssize_t size)

# Growing takes a third of the time to fill a dict. CPython's way round it is not in the stable ABI.
cdef NewDict new_presized_dict = NULL
with suppress(ImportError, AttributeError):
    from ctypes import c_void_p, cast, pythonapi

    new_presized_dict = <NewDict><size_t>cast(pythonapi._PyDict_NewPresized, c_void_p).value


@cython.final
cdef class SearchTree(Owner):
    def __init__(self, Monitor monitor not None):
        self.monitor = monitor
        self.own(&self.entry_memory)
        self.own(&self.label_memory)
        self.own(&self.heap_memory)
        self.own(&self.order_memory)
        self.own(&self.tie_memory)
        self.own(&self.estimate_memory)

    cdef int begin(self, Adjacency graph, int side) except -1:
        """Forget the last search and its settings."""
        self.graph, self.side, self.roots = graph, side, []
        self.clear()
        self.cutoff, self.records_ties, self.spur = INFINITY, False, NONE
        self.heuristic = self.opposite = None
        return 0

    cdef void end(self) noexcept:
        """Let go of the user's objects."""
        self.graph = self.roots = self.heuristic = self.target = self.opposite = None

    cdef void clear(self) noexcept nogil:
        cdef uint32_t entry
        for entry in range(self.entry_count):
            memset(self.labels + self.entries[entry].node, 0xFF, sizeof(Label))
        self.entry_count = self.settled_count = self.tie_count = self.next_in_layer = 0
        self.rows_read = 0
        empty_queue(&self.open, BUCKETS_PER_ARC / self.graph.typical_weight())

    cdef int add_root(self, key) except -1:
        self.roots.append(key)
        return self.start_at(self.graph.number(key), len(self.roots) - 1)

    cdef int hide(self, key) except -1:
        """Keep the search off a node, by a route that none can better. Do it before the roots."""
        cdef uint32_t node = self.graph.number(key)
        self.make_room(1)
        enter(self, Entry(-1, node, 0, NONE, NONE))
        self.next_in_layer = self.entry_count
        return 0

    cdef int start_at(self, uint32_t node, uint32_t name) except -1 nogil:
        self.make_room(1)
        if self.labels[node].latest == NONE:
            entry = enter(self, Entry(0, node, name << KIND_BITS, self.entry_count, NONE))
            push(&self.open, 0, entry)
        return 0

    cdef int make_room(self, size_t entries) except -1 nogil:
        """For so many more entries, and for a label of each node that has a number."""
        cdef size_t room = self.entry_count + entries
        if room > self.entry_room:
            if room >= ABSENT:
                halt(MAX_MEMORY)
            room = max(room, 2 * self.entry_room, <size_t>256)
            reserve(&self.entry_memory, room * sizeof(Entry))
            self.entries = <Entry*>self.entry_memory.data
            reserve(&self.heap_memory, (room + 2) * sizeof(PairKey))
            self.open.heap = <PairKey*>self.heap_memory.data
            reserve(&self.order_memory, room * sizeof(uint32_t))
            self.order = <uint32_t*>self.order_memory.data
            self.entry_room = room
        if self.graph.node_count > self.label_room:
            room = max(self.graph.node_count, 2 * self.label_room)
            reserve(&self.label_memory, room * sizeof(Label))
            self.labels = <Label*>self.label_memory.data
            memset(self.labels + self.label_room, 0xFF, (room - self.label_room) * sizeof(Label))
            self.label_room = room
        return 0

    cdef int reach(self, size_t most_nodes) except -1 nogil:
        """Dijkstra's algorithm (1959) within the cutoff, or with no weights `visit_all`."""
        cdef uint32_t entry
        if not self.graph.is_weighted:
            return self.visit_all(most_nodes)
        while (entry := self.next_entry()) != NONE:
            self.order[self.settled_count] = entry
            self.settled_count += 1
            self.expand(entry, NONE)
        return 0

    cdef int take_turns(self) except -1:
        """Dijkstra's algorithm here and in the opposite tree. True once both settle one node."""
        cdef SearchTree tree = self, other = self.opposite
        cdef uint32_t entry = tree.next_entry(), waiting, promising = NONE, promising_next
        while not is_empty(&other.open):
            if entry != NONE and other.labels[tree.entries[entry].node].expanded != NONE:
                return True
            # The other tree's turn begins early, so that its loads overlap this tree's branches.
            waiting = other.next_entry()
            promising_next = NONE if waiting == NONE else screen_early(other, waiting)
            if entry != NONE:
                tree.expand(entry, promising)
            entry, promising = waiting, promising_next
            tree, other = other, tree
        return False

    cdef int take_layers(self) except -1:
        """Breadth-first search, a layer at a time in the tree with fewer nodes in its layer."""
        cdef SearchTree tree, other = self.opposite
        cdef uint32_t ahead, behind
        while True:
            ahead = self.entry_count - self.next_in_layer
            behind = other.entry_count - other.next_in_layer
            if not ahead or not behind:
                return False
            tree = self if ahead <= behind else other
            for _ in range(min(ahead, behind)):
                if tree.visit():
                    return True

    cdef inline uint32_t next_entry(self) noexcept nogil:
        """The next entry to expand, or NONE."""
        cdef uint32_t entry
        cdef Label* label
        while not is_empty(&self.open):
            entry = pop(&self.open)
            label = self.labels + self.entries[entry].node
            if label.expanded == NONE or label.latest == entry:
                label.expanded = entry
                return entry
            if self.opposite is not None:
                break  # NetworkX gives the other end its turn
        return NONE

    cdef inline int expand(self, uint32_t entry, uint32_t promising) except -1 nogil:
        """Put in OPEN each neighbour to which this entry gives a shorter route.

        `promising` is what `screen` gave for its first arcs, or NONE.
        """
        cdef double g = self.entries[entry].g
        cdef Row row
        row = self.graph.nodes[self.entries[entry].node].rows[self.side]
        if rarely(
            row.begin == UNREAD
            or self.entry_count + row.end - row.begin > self.entry_room
            or self.unpolled >= POLL_EVERY
        ):
            self.fetch_row(self.entries[entry].node, &self.fetched)
            row = self.fetched
        else:
            self.rows_used += 1
            self.unpolled += row.end - row.begin + 1
        while row.begin < row.end:
            if promising == NONE:
                promising = screen(self, g, row)
            while promising:
                self.relax(entry, row.begin + lowest_bit(promising))
                promising &= promising - 1
            row.begin, promising = row.begin + GROUP, NONE
        return 0

    cdef inline int relax(self, uint32_t entry, uint32_t index) except -1 nogil:
        """Put the head of one of the entry's arcs in OPEN, if that gives it a shorter route."""
        cdef const Entry* parent = self.entries + entry
        cdef Arc arc = self.graph.arcs[index]
        cdef double g = parent.g + arc.weight, priority = g
        if self.labels[arc.head].g <= g:
            if self.records_ties and self.labels[arc.head].g == g:
                self.record_tie(entry, self.labels[arc.head].latest, index)
            return 0
        if is_hidden(self, parent.node, arc.head):
            return 0
        arc.name_and_kind |= parent.name_and_kind & KIND_MASK
        if rarely(g >= 2.0**52):
            check_exact(Amount(g, arc.name_and_kind & KIND_MASK))
        if rarely(self.heuristic is not None):
            priority += self.estimate(arc.head, arc.name_and_kind >> KIND_BITS)
        if priority <= self.cutoff:
            entry = enter(self, Entry(g, arc.head, arc.name_and_kind, entry, index))
            push(&self.open, priority, entry)
            prefetch(self.graph.arcs + self.graph.nodes[arc.head].rows[self.side].begin)
            if self.opposite is not None and self.opposite.labels[arc.head].latest != NONE:
                self.meet(entry)
        return 0

    cdef int visit_all(self, size_t most_nodes) except -1 nogil:
        """Breadth-first search within the cutoff, which ends once it has reached so many nodes."""
        cdef uint32_t entry
        while (
            self.next_in_layer < self.entry_count < most_nodes
            and self.entries[self.next_in_layer].g < self.cutoff
        ):
            self.visit()
        for entry in range(self.entry_count):
            self.order[entry] = entry
        self.settled_count = self.entry_count
        return 0

    cdef inline int visit(self) except -1 nogil:
        """Enter the new neighbours of the next entry. True if the opposite tree has one too."""
        cdef uint32_t index, child, entry = self.next_in_layer, node = self.entries[entry].node
        cdef double g = self.entries[entry].g + 1
        cdef Row row
        self.fetch_row(node, &row)
        self.next_in_layer += 1
        cdef const Arc* arcs = self.graph.arcs
        cdef const Label* labels = self.labels
        cdef Arc arc
        for index in range(row.begin, row.end):
            arc = arcs[index]
            if labels[arc.head].latest == NONE and not is_hidden(self, node, arc.head):
                child = enter(self, Entry(g, arc.head, arc.name_and_kind, entry, index))
                if self.opposite is not None and self.opposite.labels[arc.head].latest != NONE:
                    self.meet(child)
                    return True
            if self.records_ties and labels[arc.head].g == g:
                self.record_tie(entry, labels[arc.head].latest, index)
        return False

    cdef inline int fetch_row(self, uint32_t node, Row* row) except -1 nogil:
        """Also make room for an entry for each of its arcs."""
        row[0] = self.graph.nodes[node].rows[self.side]
        if rarely(row.begin == UNREAD):
            self.read_row(node, row)
        cdef size_t arcs = row.end - row.begin
        if rarely(self.entry_count + arcs > self.entry_room):
            self.make_room(arcs)
        self.rows_used += 1
        self.unpolled += arcs + 1
        if rarely(self.unpolled >= POLL_EVERY):
            self.unpolled = 0
            self.monitor.poll()
        return 0

    cdef int read_row(self, uint32_t node, Row* row) except -1 with gil:
        cdef uint32_t soon[HEAP_TOP]
        cdef uint32_t place, count = 0
        self.rows_read += 1
        if not self.graph.is_beyond_cache:
            pass
        elif self.graph.is_weighted:
            if self.rows_read == PREFETCH_EVERY:  # fewer may be only the gaps in a copy
                use_only_heap(&self.open)  # whose top tells which rows to prefetch
            if self.rows_used % PREFETCH_EVERY == 0:
                count = min(self.open.heap_size, <size_t>HEAP_TOP)
                for place in range(count):
                    soon[place] = self.entries[self.open.heap[place + 1].order].node
        elif not self.graph.nodes[node].prefetched_sides >> self.side & 1:
            count = min(self.entry_count - self.next_in_layer, <uint32_t>LAYER_PART)
            for place in range(count):
                soon[place] = self.entries[self.next_in_layer + place].node
        if count > 1:
            self.graph.prefetch_rows(soon, count, self.side)
        row[0] = self.graph.read_row(node, self.side)[0]
        if self.opposite is not None:
            self.opposite.make_room(0)
        return self.make_room(0)

    cdef double estimate(self, uint32_t node, uint32_t name) except -1 with gil:
        """The heuristic is asked about a node until it has entered OPEN."""
        cdef Amount value
        reserve(&self.estimate_memory, self.label_room * sizeof(double))
        cdef double* estimates = <double*>self.estimate_memory.data
        if self.labels[node].latest == NONE:
            read_number(self.heuristic(self.graph.names[name], self.target), &value)
            estimates[node] = value.value
        return estimates[node]

    cdef bint is_cut(self, uint32_t tail, uint32_t head) except -1 with gil:
        return (head if tail == self.spur else tail) in self.cut_nodes

    cdef inline int record_tie(self, uint32_t tail, uint32_t head, uint32_t arc) except -1 nogil:
        reserve(&self.tie_memory, (self.tie_count + 1) * sizeof(Tie))
        self.ties = <Tie*>self.tie_memory.data
        self.ties[self.tie_count] = Tie(tail, head, arc, NONE)
        self.tie_count += 1
        return 0

    cdef inline void meet(self, uint32_t entry) noexcept nogil:
        """Note the route through a new entry, whose node the opposite tree has, if it is best."""
        cdef Entry* ours = self.entries + entry
        cdef uint32_t across = self.opposite.labels[ours.node].latest
        cdef Entry* theirs = self.opposite.entries + across
        if self.meeting.entries[0] == NONE or ours.g + theirs.g < self.meeting.length.value:
            self.meeting.length.value = ours.g + theirs.g
            self.meeting.length.kind = (ours.name_and_kind | theirs.name_and_kind) & KIND_MASK
            self.meeting.entries[self.direction] = entry
            self.meeting.entries[1 - self.direction] = across
            self.meeting.finder = self.direction

    def lengths(self):
        """A dict of what `reach` found, nearest first."""
        cdef uint32_t place, entry
        cdef dict lengths = dict_for(self.settled_count)
        for place in range(self.settled_count):
            entry = settled_entry(self, place)
            lengths[self.key_of(entry)] = self.length_of(entry)
        return lengths

    def paths(self, bint to_source=False):
        """As `lengths`, with each node's path from its source, or back to it."""
        cdef uint32_t place, entry, parent
        cdef list path, by_entry = [None] * self.entry_count
        cdef dict paths = dict_for(self.settled_count)
        for place in range(self.settled_count):
            entry = settled_entry(self, place)
            key, parent = self.key_of(entry), self.entries[entry].parent
            path = [key]
            if parent != entry:
                path = path + by_entry[parent] if to_source else by_entry[parent] + path
            paths[key] = by_entry[entry] = path
            if place % 256 == 0:
                self.monitor.poll()
        return paths

    cdef inline object key_of(self, uint32_t entry):
        cdef uint32_t name = self.entries[entry].name_and_kind >> KIND_BITS
        return self.roots[name] if self.entries[entry].parent == entry else self.graph.names[name]

    cdef inline object length_of(self, uint32_t entry):
        cdef Entry* found = self.entries + entry
        return as_python(Amount(found.g, found.name_and_kind & KIND_MASK))


cdef inline uint32_t screen(SearchTree tree, double g, Row row) noexcept nogil:
    """A bit for each of the row's first arcs that gives a route no longer than the known one."""
    cdef const Arc* arcs = tree.graph.arcs + row.begin
    cdef uint32_t promising = 0
    cdef int place
    # A branch for each arc would be mispredicted. Those past the row's end are masked.
    for place in range(GROUP):
        promising |= (not tree.labels[arcs[place].head].g < g + arcs[place].weight) << place
    return promising & (1 << min(row.end - row.begin, <uint32_t>GROUP)) - 1


cdef inline uint32_t screen_early(SearchTree tree, uint32_t entry) noexcept nogil:
    """NONE if the entry's row has not been kept."""
    cdef Row row = tree.graph.nodes[tree.entries[entry].node].rows[tree.side]
    if row.begin == UNREAD or row.begin == row.end:
        return NONE
    return screen(tree, tree.entries[entry].g, row)


cdef inline dict dict_for(Py_ssize_t size):
    return {} if new_presized_dict == NULL else new_presized_dict(size)


cdef inline uint32_t settled_entry(SearchTree tree, uint32_t place) noexcept:
    """For a loop over the nodes' objects, which lie anywhere in memory."""
    cdef uint32_t soon = tree.order[min(place + KEYS_AHEAD, tree.settled_count - 1)]
    prefetch(tree.graph.nodes[tree.entries[soon].node].key)
    return tree.order[place]


cdef inline uint32_t enter(SearchTree tree, Entry entry) noexcept nogil:
    cdef uint32_t number = tree.entry_count
    tree.entries[number] = entry
    tree.labels[entry.node].g = entry.g
    tree.labels[entry.node].latest = number
    tree.entry_count = number + 1
    return number


cdef inline bint is_hidden(SearchTree tree, uint32_t tail, uint32_t head) except -1 nogil:
    return rarely(tail == tree.spur or head == tree.spur) and tree.is_cut(tail, head)
