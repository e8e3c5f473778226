cimport cython

from fastsearch._core.containers.hash_set cimport empty_set, fill, grow_set, room_in, tag_of
from fastsearch._core.containers.memory cimport reserve
from fastsearch._core.networkx.prefetching cimport prefetch_dicts
from fastsearch._core.monitor cimport MAX_MEMORY, halt

cdef enum:
    CACHED_NODES = 8000  # a smaller graph gains nothing from `prefetch_dicts`
    HEAP_TOP = 64

cdef size_t TABLE_OFFSET = dict.__basicsize__ - 2 * sizeof(void*)


@cython.final
cdef class SearchTree(Owner):
    def __init__(self, Monitor monitor not None):
        self.monitor = monitor
        self.own(&self.entry_memory)
        self.own(&self.label_memory)
        self.own(&self.heap_memory)
        self.own(&self.table.slots)
        self.own(&self.table.spare)

    cdef int begin(self, rows, root) except -1:
        """Forget the last search, and put the root in OPEN as entry 0."""
        empty_set(&self.table, self.label_count)
        self.rows, self.nodes = rows, []
        self.entry_count = self.label_count = self.heap_size = self.room = self.expanded = 0
        self.is_beyond_cache = type(rows) is dict and len(rows) > CACHED_NODES
        self.push(self.enter(root, tag_of(hash(root)), ABSENT, Amount(0, 0), 0, 0), 0)
        return 0

    cdef int grow(self) except -1:
        if self.entry_count >= ABSENT // 4:
            halt(MAX_MEMORY)
        if self.entry_count >= room_in(&self.table):
            grow_set(&self.table, self.label_count, self.monitor)
        cdef size_t room = room_in(&self.table)
        reserve(&self.entry_memory, room * sizeof(Entry))
        reserve(&self.label_memory, room * sizeof(Label))
        reserve(&self.heap_memory, (room + 2) * sizeof(PairKey))
        self.entries = <Entry*>self.entry_memory.data
        self.labels = <Label*>self.label_memory.data
        self.heap = <PairKey*>self.heap_memory.data
        self.room = room
        return 0

    cdef uint32_t enter(
        self, node, uint32_t tag, uint32_t label, Amount g, double h, uint32_t parent
    ) except ABSENT:
        """Record a route to a node, which is new if `label` is ABSENT. Return the entry."""
        cdef uint32_t entry = self.entry_count
        cdef Slot* slot
        if entry == self.room:
            self.grow()
        self.nodes.append(node)
        if label == ABSENT:
            label = self.label_count
            self.label_count += 1
            slot = first_slot(&self.table, tag)
            while number_in(&self.table, slot) < ABSENT:
                slot = next_slot(&self.table, slot)
            fill(&self.table, slot, tag, label)
            self.labels[label] = Label(<PyObject*>node, 0, h, 0, ABSENT)
        self.labels[label].g = g.value
        self.labels[label].latest = entry
        self.entries[entry] = Entry(g, label, parent, False)
        self.entry_count += 1
        return entry

    cdef int prefetch_open(self, int levels) except -1:
        """The top of the heap is what will be expanded next, more or less."""
        cdef uint32_t place, entry
        rows = []
        for place in range(1, min(self.heap_size + 1, <uint32_t>HEAP_TOP)):
            entry = <uint32_t>self.heap[place].order
            if not self.entries[entry].is_prefetched:
                self.entries[entry].is_prefetched = True
                rows.append(self.rows[self.nodes[entry]])
        prefetch_dicts(rows, levels, TABLE_OFFSET)
        return 0

    cdef list rows_of(self, uint32_t begin, uint32_t end):
        """The neighbours of each of a few entries."""
        cdef uint32_t entry
        rows = [self.rows[self.nodes[entry]] for entry in range(begin, end)]
        if self.is_beyond_cache:
            prefetch_dicts(rows, 1, TABLE_OFFSET)
        return rows

    cdef list trace_back(self, uint32_t entry, bint as_taken):
        """The nodes before an entry's, back to the root.

        Each is followed by the parent that it had when last expanded, or else by its latest.
        """
        cdef const Label* label
        path = []
        while entry:
            entry = self.entries[entry].parent
            path.append(self.nodes[entry])
            label = self.labels + self.entries[entry].label
            entry = label.taken if as_taken else label.latest
        return path
