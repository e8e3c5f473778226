# What a search from one end has reached, with its OPEN. Nodes are the graph's own objects.

cimport cython
from cpython.object cimport Py_EQ, PyObject, PyObject_RichCompareBool
from libc.stdint cimport uint32_t

from fastsearch._core.containers.hash_set cimport (
    HashSet,
    Slot,
    first_slot,
    next_slot,
    number_in,
)
from fastsearch._core.containers.heap cimport PairKey, exchange, rise, sortable
from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.monitor cimport Monitor


cdef struct Amount:
    double value
    uint32_t kind  # of the Python number that it stands for


# One for each time that a node enters OPEN. Its number is the order in which it did.
cdef struct Entry:
    Amount g
    uint32_t label
    uint32_t parent  # an entry; the root is its own
    bint is_prefetched


# One for each node.
cdef struct Label:
    PyObject* node  # `SearchTree.nodes` holds the reference
    double g  # of `latest`
    double h
    uint32_t latest  # entry
    uint32_t taken  # the entry last expanded, or ABSENT


@cython.final
cdef class SearchTree(Owner):
    cdef object rows  # a mapping from a node to its neighbours
    cdef list nodes  # by entry
    cdef Buffer entry_memory, label_memory, heap_memory
    cdef Entry* entries
    cdef Label* labels
    cdef PairKey* heap
    cdef uint32_t entry_count, label_count, heap_size, room
    cdef uint32_t expanded
    cdef bint is_beyond_cache
    cdef HashSet table
    cdef Monitor monitor

    cdef int begin(self, rows, root) except -1
    cdef int grow(self) except -1
    cdef uint32_t enter(
        self, node, uint32_t tag, uint32_t label, Amount g, double h, uint32_t parent
    ) except ABSENT
    cdef int prefetch_open(self, int levels) except -1
    cdef list rows_of(self, uint32_t begin, uint32_t end)
    cdef list trace_back(self, uint32_t entry, bint as_taken)

    cdef inline uint32_t find(self, node, uint32_t tag) except? 0xFFFFFFFFU:
        """The node's label, or ABSENT."""
        cdef Slot* slot = first_slot(&self.table, tag)
        cdef uint32_t label
        cdef PyObject* known
        while (label := number_in(&self.table, slot)) < ABSENT:
            if slot.tag == tag:
                known = self.labels[label].node
                if known == <PyObject*>node or PyObject_RichCompareBool(<object>known, node, Py_EQ):
                    return label
            slot = next_slot(&self.table, slot)
        return ABSENT

    cdef inline void push(self, uint32_t entry, double priority) noexcept:
        self.heap_size += 1
        rise(self.heap, self.heap_size, PairKey(sortable(priority), entry))

    cdef inline uint32_t pop(self) noexcept:
        self.heap_size -= 1
        return <uint32_t>exchange(self.heap, self.heap_size, self.heap[self.heap_size + 1]).order
