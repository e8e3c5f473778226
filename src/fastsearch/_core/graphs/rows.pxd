# A view of arcs in compressed rows.

from libc.stdint cimport uint32_t

from fastsearch._core.containers.memory cimport address
from fastsearch._core.machine cimport rarely
from fastsearch._core.monitor cimport Monitor

cdef extern from *:
    const uint32_t NONE "0xFFFFFFFFu"

cdef enum:
    FORWARD
    BACKWARD


cdef struct Rows:
    size_t nodes, arcs
    const uint32_t* offsets
    const uint32_t* heads
    const double* costs


cdef inline Rows rows_of(object arcs) except *:
    """Of an `Adjacency` or `ArcRows`, which the caller keeps alive."""
    return Rows(
        len(arcs.offsets) - 1,
        len(arcs.heads),
        <uint32_t*>address(arcs.offsets, 4),
        <uint32_t*>address(arcs.heads, 4),
        <double*>address(arcs.costs, 8),
    )


cdef inline int poll_at(Monitor monitor, size_t index) except -1 nogil:
    """For each turn of a loop over all nodes or arcs."""
    return monitor.poll() if rarely(index % 0x4000 == 0) else 0
