# Which cells can reach each other, by runs of open cells along the rows.

from libc.stdint cimport uint32_t


cdef struct CellRun:
    uint32_t begin, end  # cells
    uint32_t component  # numbered from 0


cdef inline uint32_t component_of(const CellRun* runs, size_t count, uint32_t cell) noexcept nogil:
    """The cell must be open."""
    cdef size_t half
    while count > 1:
        half = count // 2
        runs += half if runs[half].begin <= cell else 0
        count -= half
    return runs.component
