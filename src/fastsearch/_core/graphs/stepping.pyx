"""Distances from some roots to everywhere, by delta-stepping (Meyer and Sanders, 2003).

Dijkstra's algorithm takes one node at a time from a heap. This takes a band of distances at a
time, and expands it in waves until no label in it improves. A few nodes are expanded twice, but
hardly a branch depends on a distance, and a wave's reads of memory overlap.

What lies beyond the band waits in an unsorted pile, as in the near-far method (Davidson, Baxter,
Garland and Owens, 2014). The width of a band follows the share of work that the last one wasted.
"""

from fastsearch._core.containers.heap cimport exchange, rise, sortable, unsortable
from fastsearch._core.containers.memory cimport reserve
from fastsearch._core.graphs.rows cimport rows_of
from fastsearch._core.machine cimport prefetch, rarely
from fastsearch._core.monitor cimport MAX_EXPANSIONS, MAX_MEMORY, halt

DAMAGED = "the matrix is damaged: an index or an index pointer is out of range"

cdef enum:
    NODE_STEPS = 4  # as `hierarchy.NODE_WORK`
    POLL_INTERVAL = 1 << 16  # in steps of work
    ENTRY_BYTES = 32  # in a list that is half full
    MANY_ARCS = 48  # of so many, most improve no label, and a branch can skip them
    FEW = 256  # entries, whose waste does not matter
    MOST_WAVES = 16  # a band ends once it has expanded this many times its first wave
    SCANS_PER_STEP = 4  # a pile that costs more than this to scan moves to the heap

# Shares of a band's expansions that were in vain.
cdef double WIDEN_BELOW = 0.06, NARROW_ABOVE = 0.15


cdef class SteppingSearcher(Searcher):
    """After a search, the entries in `expanded` that are `is_final` make a tree of paths."""

    def __init__(self, arcs):
        self.own(&self.expanded.buffer)
        self.own(&self.pile.buffer)
        self.own(&self.heap.buffer)
        self.own(&self.own_labels)
        self.arcs, self.rows = arcs, rows_of(arcs)

    def configure(self, options):
        Searcher.configure(self, options)
        self.max_expansions = options.max_expansions

    cdef int clear(self, double* row) except -1 nogil:
        """Takes time in proportion to the last search, if both use the searcher's own labels."""
        cdef size_t index, nodes = self.rows.nodes, listed = self.expanded.count
        cdef bint was_consistent = self.is_consistent and self.labels == self.own_labels.data
        cdef uint64_t* labels
        self.is_consistent, self.labels = False, NULL
        self.expanded.count = self.last_final = 0
        if row == NULL:
            reserve(&self.own_labels, nodes * sizeof(uint64_t))
        labels = self.labels = <uint64_t*>(self.own_labels.data if row == NULL else row)
        if row == NULL and was_consistent and listed < nodes // 8:
            unlabel(labels, entries_of(&self.expanded), listed)
            unlabel(labels, entries_of(&self.pile), self.pile.count)
            unlabel(labels, entries_of(&self.heap) + 1, self.heap.count)
        else:
            for index in range(nodes):
                labels[index] = UNREACHED
        self.pile.count = self.heap.count = self.least = self.work = 0
        self.next_poll = POLL_INTERVAL if self.monitor.timeout else 0
        return 0

    cdef int run(self, double* row, Nodes roots, Nodes leaves) except -1 nogil:
        """Search from distinct roots until the leaves' labels are final.

        The labels are `row`, or the searcher's own if that is NULL.
        """
        cdef size_t index, done = 0, next_count = self.max_expansions
        cdef uint64_t root
        cdef double width = 0
        self.clear(row)
        self.monitor.start()
        make_room(&self.pile, roots.count)
        for index in range(roots.count):
            root = roots.items[index]
            self.labels[root], entries_of(&self.pile)[index] = 0, Entry(0, root << 32 | root)
        self.pile.count = roots.count
        while self.least != UNREACHED:
            width = self.search_band(width)
            self.last_final = self.least
            while done < leaves.count and self.labels[leaves.items[done]] <= self.last_final:
                done += 1
            if leaves.items != NULL and done == leaves.count:
                break
            if rarely(self.expanded.count > next_count):
                if self.count_final() > self.max_expansions:
                    halt(MAX_EXPANSIONS)
                next_count = self.expanded.count + self.expanded.count // 8
        self.is_consistent = True
        return 0

    cdef double search_band(self, double width) except -1 nogil:
        """Search from the least label to `width` beyond it, and return the width for the next."""
        cdef double low = unsortable(self.least)
        cdef uint64_t threshold = sortable(low + width) + 1
        cdef size_t index, fresh, first = self.expanded.count, wave = first
        cdef int64_t work_before = self.work
        cdef Entry* heap = entries_of(&self.heap)
        while self.heap.count and heap[1].priority < threshold:
            make_room(&self.pile, 1)
            self.heap.count -= 1
            entries_of(&self.pile)[self.pile.count] = exchange(
                heap, self.heap.count, heap[self.heap.count + 1]
            )
            self.pile.count += 1
        self.least = heap[1].priority if self.heap.count else UNREACHED
        self.split(0, threshold)

        cdef size_t last = first + MOST_WAVES * (self.expanded.count - first) + FEW
        while wave < self.expanded.count:
            fresh = self.pile.count
            self.expand(wave)
            wave = self.expanded.count
            self.split(fresh, threshold if wave < last else 0)

        if rarely(self.pile.count > <size_t>(SCANS_PER_STEP * (self.work - work_before) + FEW)):
            make_room(&self.heap, self.pile.count + 1)
            for index in range(self.pile.count):
                self.heap.count += 1
                rise(entries_of(&self.heap), self.heap.count, entries_of(&self.pile)[index])
            self.pile.count = 0

        cdef double high = unsortable(self.drop_stale(first))
        cdef size_t wasted = wave - self.expanded.count
        if wasted > NARROW_ABOVE * (wave - first):
            return max(high - low, 0.0) / 2
        if wasted <= WIDEN_BELOW * (wave - first):
            return max(1.5 * width, unsortable(self.least) - low)
        return width

    cdef int split(self, size_t begin, uint64_t threshold) except -1 nogil:
        """Move the pile's entries from `begin` on that are below `threshold` to `expanded`."""
        make_room(&self.expanded, self.pile.count - begin)
        cdef const uint64_t* labels = self.labels
        cdef Entry* pile = entries_of(&self.pile)
        cdef Entry* near = entries_of(&self.expanded) + self.expanded.count
        cdef Entry* kept = pile + begin
        cdef uint64_t least = self.least, is_near, is_current
        cdef size_t index
        cdef Entry entry
        for index in range(begin, self.pile.count):
            entry = pile[index]
            is_near = entry.priority < threshold
            is_current = entry.priority == labels[node_of(entry)]
            near[0] = kept[0] = entry
            near += is_current & is_near
            kept += is_current & (is_near ^ 1)
            least = min(least, entry.priority | -is_near)
        self.expanded.count, self.pile.count = near - entries_of(&self.expanded), kept - pile
        self.least = least
        return 0

    cdef int expand(self, size_t begin) except -1 nogil:
        """Relax the arcs of `expanded` from `begin` on. Each improved label joins the pile."""
        cdef Rows rows = self.rows
        cdef uint64_t* labels = self.labels
        cdef const Entry* wave = entries_of(&self.expanded)
        cdef size_t index, node, arc, end, count = self.pile.count, size = self.expanded.count
        cdef uint64_t head, old, onward, ceiling = sortable(self.max_cost + 0.0)
        cdef Entry* pile = entries_of(&self.pile)
        cdef size_t room = self.pile.buffer.capacity // sizeof(Entry)
        cdef int64_t work = self.work
        cdef double g
        cdef bint has_many
        if rarely((size + count + self.heap.count) * ENTRY_BYTES > self.max_memory):
            halt(MAX_MEMORY)
        for index in range(begin, size):
            node, g = node_of(wave[index]), unsortable(wave[index].priority)
            arc, end = rows.offsets[node], rows.offsets[node + 1]
            if rarely(arc > end or end > rows.arcs):
                refuse_arcs()
            if rarely(count + (end - arc) > room or work >= self.next_poll):
                self.next_poll, self.monitor.work = work + POLL_INTERVAL, index
                self.monitor.poll()
                reserve(&self.pile.buffer, (count + end - arc) * sizeof(Entry))
                pile, room = entries_of(&self.pile), self.pile.buffer.capacity // sizeof(Entry)
            work += NODE_STEPS + end - arc
            prefetch(rows.offsets + node_of(wave[min(index + 16, size - 1)]))
            head = rows.offsets[node_of(wave[min(index + 8, size - 1)])]
            prefetch(rows.heads + head)
            prefetch(rows.costs + head)
            has_many = end - arc > MANY_ARCS
            for arc in range(arc, end):
                head, onward = rows.heads[arc], sortable(g + rows.costs[arc])
                if rarely(head >= rows.nodes):
                    refuse_arcs()
                old = labels[head]
                if has_many and onward >= old:
                    continue
                onward |= -<uint64_t>(onward > ceiling)
                labels[head] = min(old, onward)
                pile[count] = Entry(onward, head << 32 | node)
                count += onward < old
        self.pile.count, self.work = count, work
        return 0

    cdef uint64_t drop_stale(self, size_t begin) noexcept nogil:
        """Drop from `expanded` what a better label has superseded. Return the highest seen."""
        cdef Entry* entries = entries_of(&self.expanded)
        cdef const uint64_t* labels = self.labels
        cdef size_t index, kept = begin
        cdef uint64_t highest = 0
        cdef Entry entry
        for index in range(begin, self.expanded.count):
            entry = entries[kept] = entries[index]
            highest = max(highest, entry.priority)
            kept += entry.priority == labels[node_of(entry)]
        self.expanded.count = kept
        return highest

    cdef size_t count_final(self) noexcept nogil:
        cdef size_t index, count = 0
        for index in range(self.expanded.count):
            count += is_final(self, entries_of(&self.expanded)[index])
        return count


cdef int refuse_arcs() except -1 nogil:
    """A SciPy matrix is searched in place, since a small search would not repay checking it all."""
    with gil:
        raise ValueError(DAMAGED)


cdef inline int make_room(Entries* entries, size_t more) except -1 nogil:
    return reserve(&entries.buffer, (entries.count + more) * sizeof(Entry))


cdef inline void unlabel(uint64_t* labels, const Entry* entries, size_t count) noexcept nogil:
    cdef size_t index
    for index in range(count):
        labels[node_of(entries[index])] = UNREACHED
