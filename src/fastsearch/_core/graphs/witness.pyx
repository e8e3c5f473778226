"""Which shortcuts must replace a node: those with no witness, a path as cheap that avoids it."""

cimport cython
from libc.math cimport INFINITY

from fastsearch._core.containers.heap cimport PairKey, exchange, precedes, rise, sortable
from fastsearch._core.containers.memory cimport reserve, resize
from fastsearch._core.graphs.overlay cimport ArcList
from fastsearch._core.graphs.rows cimport BACKWARD, FORWARD, poll_at

cdef size_t EFFORT_PER_PAIR = 20  # of arcs in and out


@cython.final
cdef class Witnesses(Owner):
    """A search may give up early. That only adds a shortcut which was not needed."""

    def __init__(self, Overlay overlay not None):
        cdef size_t node
        self.own(&self.marks)
        self.own(&self.shortcuts)
        self.overlay = overlay
        resize(&self.marks, overlay.graph.nodes * sizeof(Mark))
        for node in range(overlay.graph.nodes):
            poll_at(overlay.monitor, node)
            (<Mark*>self.marks.data)[node] = Mark(INFINITY, -1)

    cdef int find_shortcuts(self, uint32_t node, size_t first, size_t end) except -1 nogil:
        """Add to `shortcuts` those that begin with some of the arcs into a node that is no hub.

        In a symmetric graph, one search decides both a shortcut and its mirror image.
        """
        cdef const ArcList* inward = self.overlay.list_of(node, BACKWARD)
        cdef const ArcList* outward = self.overlay.list_of(node, FORWARD)
        cdef const Arc* exits = self.overlay.arcs_in(outward)
        cdef Mark* marks = <Mark*>self.marks.data
        cdef const Arc* entries = self.overlay.arcs_in(inward)
        cdef size_t row, column, skipped = 0, count = outward.count
        cdef bint is_needed, is_symmetric = self.overlay.is_symmetric
        cdef size_t effort = min(EFFORT_PER_PAIR * count * inward.count, <size_t>MOST_EFFORT)
        cdef Arc entry
        reserve(&self.shortcuts, inward.count * count * sizeof(Shortcut))
        cdef Shortcut* shortcuts = <Shortcut*>self.shortcuts.data
        if is_symmetric and first == 0:  # an arc and its mirror image then have one place
            sort_dearest_first(self.overlay.arcs_in(inward), count)
            sort_dearest_first(self.overlay.arcs_in(outward), count)
        for column in range(count):
            self.last_steps[column] = cheapest_way_in(self.overlay, exits[column].head, node)
        marks[node].g = -1  # which no search can improve on
        for row in range(first, end):
            entry, skipped = entries[row], row + 1 if is_symmetric else 0
            for column in range(skipped, count):
                marks[exits[column].head].wanted = entry.cost + exits[column].cost
            marks[entry.head].wanted = -1
            self.search(entry.head, exits, count, effort)
            for column in range(skipped, count):
                is_needed = marks[exits[column].head].wanted >= 0
                marks[exits[column].head].wanted = -1
                shortcuts[self.shortcut_count] = Shortcut(entry, exits[column])
                self.shortcut_count += is_needed
                if is_symmetric:
                    shortcuts[self.shortcut_count] = Shortcut(entries[column], exits[row])
                    self.shortcut_count += is_needed
            self.overlay.work += count
        marks[node].g = INFINITY
        return 0

    cdef double radius(self, const Arc* exits, size_t count) noexcept nogil:
        """No node farther than this from the source is on a witness that is still sought."""
        cdef const Mark* marks = <Mark*>self.marks.data
        cdef double farthest = -1
        cdef size_t column
        for column in range(count):
            farthest = max(farthest, marks[exits[column].head].wanted - self.last_steps[column])
        return farthest

    cdef void search(
        self, uint32_t source, const Arc* exits, size_t count, size_t effort
    ) noexcept nogil:
        """Dijkstra's algorithm, which clears `wanted` wherever it finds a witness."""
        cdef Mark* marks = <Mark*>self.marks.data
        cdef Mark* mark
        cdef const ArcList* listed
        cdef const Arc* arcs
        cdef size_t index, heap_size = 0, touched = 0, work = 0
        cdef uint32_t node = source
        cdef uint64_t key = key_of(0, source)
        cdef double onward, g = 0, radius = self.radius(exits, count)
        cdef bint has_found
        marks[source].g = 0
        while g <= radius and work < effort:
            listed = self.overlay.list_of(node, FORWARD)
            work += 1
            if key == key_of(g, node) and listed.count <= LONGEST_LIST:
                arcs, has_found = self.overlay.arcs_in(listed), False
                work += listed.count
                for index in range(listed.count):
                    mark, onward = marks + arcs[index].head, g + arcs[index].cost
                    if onward <= mark.wanted:
                        mark.wanted, has_found = -1, True
                    if (onward < mark.g) & (onward <= radius):
                        mark.g = onward
                        self.touched[touched] = arcs[index].head
                        touched += 1
                        heap_size += 1
                        rise(self.heap, heap_size, key_of(onward, arcs[index].head))
                if has_found:
                    radius = self.radius(exits, count)
            if heap_size == 0:
                break
            heap_size -= 1
            key = exchange(self.heap, heap_size, self.heap[heap_size + 1])
            node = <uint32_t>key
            g = marks[node].g
        marks[source].g = INFINITY
        for index in range(touched):
            marks[self.touched[index]].g = INFINITY
        self.overlay.work += work + 2 * touched


cdef inline void sort_dearest_first(Arc* arcs, size_t count) noexcept nogil:
    """By insertion. A search need then reach only the ends of arcs cheaper than its own."""
    cdef size_t index, place
    cdef Arc arc
    for index in range(1, count):
        arc, place = arcs[index], index
        while place and precedes(order_of(arcs[place - 1]), order_of(arc)):
            arcs[place] = arcs[place - 1]
            place -= 1
        arcs[place] = arc


cdef inline PairKey order_of(Arc arc) noexcept nogil:
    return PairKey(sortable(arc.cost + 0.0), arc.head)


cdef inline uint64_t key_of(double g, uint32_t node) noexcept nogil:
    """The order is only near that of g, but any path that is cheap enough will do."""
    return sortable(g) >> 32 << 32 | node


cdef inline double cheapest_way_in(Overlay overlay, uint32_t node, uint32_t avoided) noexcept nogil:
    cdef const ArcList* listed = overlay.list_of(node, BACKWARD)
    cdef const Arc* arcs = overlay.arcs_in(listed)
    cdef double cheapest = INFINITY
    cdef size_t index
    if listed.count > LONGEST_LIST:
        return 0
    for index in range(listed.count):
        cheapest = min(cheapest, INFINITY if arcs[index].head == avoided else arcs[index].cost)
    overlay.work += listed.count
    return cheapest
