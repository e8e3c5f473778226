from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastsearch._core.containers.heap cimport PairKey
from fastsearch._core.containers.memory cimport Buffer, address
from fastsearch._core.graphs.rows cimport Rows
from fastsearch._core.searcher cimport Searcher

# A label is the bits of a distance, so a row of a table can serve as the labels.
cdef extern from *:
    const uint64_t UNREACHED "0x7FF0000000000000ull"

# Its priority is a label, and its order has a node in the high half and its parent in the low.
ctypedef PairKey Entry


cdef struct Entries:
    Buffer buffer
    size_t count


cdef struct Nodes:
    const uint32_t* items  # NULL for all of them
    size_t count


cdef class SteppingSearcher(Searcher):
    cdef object arcs  # keeps the arrays alive
    cdef Rows rows
    cdef Entries expanded, pile, heap
    cdef Buffer own_labels
    cdef uint64_t* labels
    cdef bint is_consistent  # every label has its entry in one of the lists
    cdef uint64_t last_final  # no label up to this one will change
    cdef uint64_t least  # of the pile and the heap
    cdef size_t max_expansions
    cdef int64_t work, next_poll

    cdef int run(self, double* row, Nodes roots, Nodes leaves) except -1 nogil
    cdef int clear(self, double* row) except -1 nogil
    cdef double search_band(self, double width) except -1 nogil
    cdef int split(self, size_t begin, uint64_t threshold) except -1 nogil
    cdef int expand(self, size_t begin) except -1 nogil
    cdef uint64_t drop_stale(self, size_t begin) noexcept nogil
    cdef size_t count_final(self) noexcept nogil


cdef inline Entry* entries_of(const Entries* entries) noexcept nogil:
    return <Entry*>entries.buffer.data


cdef inline size_t node_of(Entry entry) noexcept nogil:
    return entry.order >> 32


cdef inline uint32_t parent_of(Entry entry) noexcept nogil:
    """A root is its own parent."""
    return <uint32_t>entry.order


cdef inline bint is_final(SteppingSearcher searcher, Entry entry) noexcept nogil:
    cdef uint64_t label = entry.priority
    return (label <= searcher.last_final) & (label == searcher.labels[node_of(entry)])


cdef inline Nodes nodes_of(object array) except *:
    """Of None, or an array that the caller keeps alive."""
    return Nodes(<uint32_t*>address(array, 4), 0 if array is None else len(array))
