# What a search from one end has reached, with its OPEN.

cimport cython
from libc.stdint cimport uint32_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.monitor cimport Monitor
from fastsearch._core.networkx.adjacency cimport Adjacency, Amount, Row
from fastsearch._core.networkx.calendar_queue cimport CalendarQueue


cdef extern from *:
    const uint32_t NONE "0xFFFFFFFFU"


# One for each time that a node enters OPEN. Its number is the order in which it did.
cdef struct Entry:
    double g
    uint32_t node
    uint32_t name_and_kind  # as in `Arc`, but a root's name is its place in `SearchTree.roots`
    uint32_t parent  # an entry; a root is its own
    uint32_t arc


# One for each node. Until it is reached all its bits are set, which makes NaN and NONE.
cdef struct Label:
    double g  # of `latest`
    uint32_t latest  # entry
    uint32_t expanded  # the entry that was last


# An arc that gave an entry a route as short as the one that it had.
cdef struct Tie:
    uint32_t tail
    uint32_t head
    uint32_t arc
    uint32_t next_to_head  # for whoever reads the ties to fill in


# The best route so far through a node that two trees have both reached.
cdef struct Meeting:
    Amount length
    uint32_t entries[2]  # forward and backward, or NONE
    int finder  # which of the two came second


@cython.final
cdef class SearchTree(Owner):
    cdef Adjacency graph
    cdef int side
    cdef Monitor monitor
    cdef list roots

    # Settings, which `begin` clears.
    cdef double cutoff
    cdef object heuristic, target
    cdef bint records_ties
    cdef SearchTree opposite
    cdef Meeting* meeting
    cdef int direction  # its place in `meeting.entries`
    cdef uint32_t spur  # a node whose arcs to `cut_nodes` are hidden, or NONE
    cdef list cut_nodes

    cdef Buffer entry_memory, label_memory, heap_memory, order_memory, tie_memory, estimate_memory
    cdef Entry* entries
    cdef Label* labels
    cdef uint32_t* order  # the entries that Dijkstra's algorithm has settled
    cdef Tie* ties
    cdef uint32_t entry_count, settled_count, tie_count
    cdef uint32_t next_in_layer  # breadth-first search takes the entries in turn
    cdef size_t entry_room, label_room, unpolled, rows_used
    cdef size_t rows_read  # from the graph itself, by this search
    cdef Row fetched
    cdef CalendarQueue open

    cdef int begin(self, Adjacency graph, int side) except -1
    cdef void end(self) noexcept
    cdef void clear(self) noexcept nogil
    cdef int add_root(self, key) except -1
    cdef int hide(self, key) except -1
    cdef int start_at(self, uint32_t node, uint32_t name) except -1 nogil
    cdef int make_room(self, size_t entries) except -1 nogil

    cdef int reach(self, size_t most_nodes) except -1 nogil
    cdef int take_turns(self) except -1
    cdef int take_layers(self) except -1
    cdef uint32_t next_entry(self) noexcept nogil
    cdef int expand(self, uint32_t entry, uint32_t promising) except -1 nogil
    cdef int relax(self, uint32_t entry, uint32_t index) except -1 nogil
    cdef int visit_all(self, size_t most_nodes) except -1 nogil
    cdef int visit(self) except -1 nogil

    cdef int fetch_row(self, uint32_t node, Row* row) except -1 nogil
    cdef int read_row(self, uint32_t node, Row* row) except -1 with gil
    cdef double estimate(self, uint32_t node, uint32_t name) except -1 with gil
    cdef bint is_cut(self, uint32_t tail, uint32_t head) except -1 with gil
    cdef int record_tie(self, uint32_t tail, uint32_t head, uint32_t arc) except -1 nogil
    cdef void meet(self, uint32_t entry) noexcept nogil

    cdef object key_of(self, uint32_t entry)
    cdef object length_of(self, uint32_t entry)
