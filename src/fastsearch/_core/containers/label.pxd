# A g as an integer. Higher is cheaper and 0 is infinity, so new memory needs no filling.

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from fastsearch._core.containers.heap cimport sortable, unsortable


cdef inline uint64_t as_label(double g) noexcept nogil:
    return sortable(INFINITY) - sortable(g)


cdef inline double g_of(uint64_t label) noexcept nogil:
    return unsortable(sortable(INFINITY) - label)
