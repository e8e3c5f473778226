from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastsearch._core.containers.heap cimport sortable
from fastsearch._core.containers.label cimport g_of
from fastsearch._core.containers.memory cimport Buffer
from fastsearch._core.containers.radix_heap cimport RadixHeap
from fastsearch._core.domains.grid_steps cimport StepCosts
from fastsearch._core.grids.heuristic cimport GridHeuristic
from fastsearch._core.grids.label_pages cimport LabelPages, paged_label
from fastsearch._core.grids.searcher cimport GridSearcher
from fastsearch._core.searcher cimport Tally

cdef enum:
    GROWING = -2  # what `settle_band` returns if the search has not ended
    SEARCH_BYTES = 9  # for each cell: its label and its direction


cdef struct Improvement:
    uint64_t label
    uint32_t cell, direction


cdef inline bint is_settled(uint64_t label) noexcept nogil:
    """A settled label has its top bit set, so that no other beats it."""
    return label >> 63


cdef inline double settled_cost(uint64_t label) noexcept nogil:
    return g_of(label << 1 >> 1)


cdef inline uint64_t band_of(double priority, double band_offset) noexcept nogil:
    """Adding the offset rounds to the width of a band. Past it, each float is a band by itself."""
    return sortable(priority + max(priority, band_offset))


cdef class GridDijkstra(GridSearcher):
    cdef bint reverse  # the costs are those of the way to the roots
    cdef bint lists_all  # `settled` keeps every band, however many
    cdef size_t cell_bytes  # what `max_memory` is charged for each settled cell
    # With a potential the search is A*, but for a share of the estimate. Each step then raises
    # the priority by at least the rest of its cost, and the bands are that much narrower.
    cdef GridHeuristic potential
    cdef double potential_share
    cdef int64_t max_expansions

    cdef bint is_set_up
    cdef int64_t shifts[8]
    cdef int neighbors
    cdef StepCosts outward_costs  # of steps away from the roots
    cdef double band_offset
    cdef uint64_t last_band
    cdef Buffer labels, directions  # by cell
    cdef bint is_paged  # `pages` takes the place of `labels`
    cdef LabelPages pages
    cdef Buffer settled  # cells, band after band
    cdef size_t band_begin, band_end  # of the last band there, which is yet to be expanded
    cdef size_t unlisted  # how many cells have been dropped from `settled`
    cdef bint is_unfinished  # a halt left labels that are neither in `settled` nor in the heap
    cdef RadixHeap heap

    cdef int begin(self, const uint32_t* roots, size_t count, Tally* tally) except -1 nogil
    cdef int settle_band(self, Tally* tally) except -1 nogil
    cdef int settle_cell(self, uint32_t cell, Tally* tally) except -1 nogil
    cdef int write_path_from(self, uint32_t cell, Tally* tally) except -1 nogil


cdef inline uint64_t* label_of(GridDijkstra search, size_t cell) noexcept nogil:
    if search.is_paged:
        return paged_label(&search.pages, cell)
    return <uint64_t*>search.labels.data + cell
